include %D%/match/local.mk
