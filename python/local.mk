EXTRA_DIST += \
	pyproject.toml \
	%D%/build_backend.py \
	%D%/perfsift/__init__.py \
	%D%/perfsift/_handle.py \
	%D%/perfsift/_native.py \
	%D%/perfsift/_profile.py \
	%D%/perfsift/_reports.py \
	%D%/perfsift/_samples.py \
	%D%/perfsift/py.typed
