EXTRA_DIST += \
	pyproject.toml \
	%D%/build_backend.py \
	%D%/perfsift/__init__.py \
	%D%/perfsift/_handle.py \
	%D%/perfsift/_native.py \
	%D%/perfsift/_profile.py \
	%D%/perfsift/_reports.py \
	%D%/perfsift/_samples.py \
	%D%/perfsift/py.typed \
	%D%/perfsift/simpleperf/__init__.py \
	%D%/perfsift/simpleperf/__main__.py \
	%D%/perfsift/simpleperf/_edits.py \
	%D%/perfsift/simpleperf/_filters.py \
	%D%/perfsift/simpleperf/_native.py \
	%D%/perfsift/simpleperf/_reader.py \
	%D%/perfsift/simpleperf/_report_lib.py \
	%D%/perfsift/simpleperf/_structs.py \
	%D%/perfsift/simpleperf/_tracing.py \
	%D%/perfsift/simpleperf/module/simpleperf_report_lib.py
