libperfsift_a_SOURCES += \
	%D%/anchor.c \
	%D%/anchor.h \
	%D%/census.c \
	%D%/census.h \
	%D%/engine.c \
	%D%/engine.h \
	%D%/event_choice.c \
	%D%/event_choice.h \
	%D%/lanes.c \
	%D%/lanes.h \
	%D%/matcher.c \
	%D%/matcher.h \
	%D%/outcome.c \
	%D%/outcome.h \
	%D%/path_sort.c \
	%D%/path_sort.h \
	%D%/paths.c \
	%D%/paths.h \
	%D%/query.h \
	%D%/sample.h \
	%D%/selection.c \
	%D%/selection.h \
	%D%/tally.c \
	%D%/tally.h \
	%D%/translator.c \
	%D%/translator.h \
	%D%/trie.c \
	%D%/trie.h \
	%D%/window.c \
	%D%/window.h

include %D%/match/local.mk
include %D%/sources/local.mk
include %D%/rules/local.mk
include %D%/ranges/local.mk
include %D%/statistics/local.mk
