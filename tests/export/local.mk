SCRIPT_TESTS += \
	%D%/flame_test.sh \
	%D%/page_test.sh \
	%D%/viewers_test.sh
UNIT_TESTS += %D%/too_large_test
EXTRA_DIST += \
	%D%/common.sh \
	%D%/install-tools \
	%D%/lint-js \
	%D%/node/.npmrc \
	%D%/node/browser.js \
	%D%/node/drive.js \
	%D%/node/eslint.config.js \
	%D%/node/package-lock.json \
	%D%/node/package.json \
	%D%/node/speedscope.js \
	%D%/node/tsconfig.json
