# shellcheck shell=bash
# Lets a script test import the Python package from the checkout, on the library that was built.

# The system's own is the one for which its packages, such as numpy, are installed.
[[ -n ${PYTHON:-} ]] || PYTHON=$(PATH=/usr/bin:$PATH command -v python3) || skip_all "needs python3"
export PERFSIFT_LIBRARY=$BUILD_DIR/libperfsift.so PYTHONPATH=$SOURCE_DIR/python
export PYTHONDONTWRITEBYTECODE=1

[[ -f $PERFSIFT_LIBRARY ]] || skip_all "this build has no shared library"
if grep -q '^SANITIZER_FLAGS = .' "$BUILD_DIR/Makefile"; then
	skip_all "Python cannot load a library that has sanitizers"
fi
