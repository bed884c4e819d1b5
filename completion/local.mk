bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = %D%/perfsift
zshcompletiondir = $(datadir)/zsh/site-functions
dist_zshcompletion_DATA = %D%/_perfsift
