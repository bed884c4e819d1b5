libperfsift_a_SOURCES += \
	%D%/assets.h \
	%D%/graph.h \
	%D%/html.c \
	%D%/names.c \
	%D%/names.h \
	%D%/poll.c \
	%D%/poll.h \
	%D%/svg.c \
	%D%/tree.c \
	%D%/tree.h

flame_assets = %D%/page.css %D%/page.html %D%/page.js
nodist_libperfsift_a_SOURCES = %D%/assets.c
EXTRA_DIST += $(flame_assets)
CLEANFILES += %D%/assets.c

# Each file becomes a NUL-terminated array, by POSIX tools alone.
%D%/assets.c: $(flame_assets)
	$(AM_V_GEN)$(MKDIR_P) %D% && { \
		echo '#include "%D%/assets.h"'; \
		for type in css html js; do \
			echo "const unsigned char flame_page_$$type[] = {"; \
			od -An -v -tu1 <$(srcdir)/%D%/page.$$type | sed 's/[0-9][0-9]*/&,/g'; \
			echo '0 };'; \
		done; \
	} >$@.tmp && mv $@.tmp $@
