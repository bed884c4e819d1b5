UNIT_TESTS += \
	%D%/export/page_limits_test \
	%D%/export/too_large_test \
	%D%/format/json_test \
	%D%/format/markup_test \
	%D%/format/name_fit_test \
	%D%/format/table_test \
	%D%/format/units_test \
	%D%/trend_steps_test \
	%D%/wording_test

SCRIPT_TESTS += \
	%D%/across_builds_test.sh \
	%D%/annotate_asm_test.sh \
	%D%/annotate_test.sh \
	%D%/binaries_test.sh \
	%D%/broken_stacks_test.sh \
	%D%/counters_test.sh \
	%D%/diff_test.sh \
	%D%/export/flame_test.sh \
	%D%/export/page_test.sh \
	%D%/export/viewers_test.sh \
	%D%/gate_commands_test.sh \
	%D%/gate_files_test.sh \
	%D%/gate_test.sh \
	%D%/gate_verdicts_test.sh \
	%D%/layers_test.sh \
	%D%/outliers_test.sh \
	%D%/owners_test.sh \
	%D%/recipe_test.sh \
	%D%/reports_test.sh \
	%D%/spans_test.sh \
	%D%/spans_waits_test.sh \
	%D%/tree_test.sh \
	%D%/trend_test.sh \
	%D%/waits_test.sh

EXTRA_DIST += \
	%D%/export/common.sh \
	%D%/export/install-tools \
	%D%/export/lint-js \
	%D%/export/node/.npmrc \
	%D%/export/node/agree.js \
	%D%/export/node/browser.js \
	%D%/export/node/drive.js \
	%D%/export/node/eslint.config.js \
	%D%/export/node/firefox.js \
	%D%/export/node/measure.js \
	%D%/export/node/package-lock.json \
	%D%/export/node/package.json \
	%D%/export/node/speedscope.js \
	%D%/export/node/tsconfig.json \
	%D%/format/capture.h \
	%D%/runs.sh
