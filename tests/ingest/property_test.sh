#!/usr/bin/env bash
# Reports on made-up recordings equal reference.jq, however the recording is stored and read.
# SEEDS='7 8 9' tries other stories.
source "$(dirname "$0")/common.sh"

story() {
	"$BUILD_DIR/tests/ingest/random_story" "$@"
}

with_reference() {
	jq -L "$SOURCE_DIR/tests/ingest" --compact-output --raw-output "${@:2}" "include \"reference\"; $1"
}

# Sets $picked. The generator is our own, because $RANDOM differs between versions of bash.
pick() {
	random=$(((random * 1103515245 + 12345) % 2147483648))
	shift $((random / 65536 % $#))
	picked=$1
}

# Appends one of the arguments to $phrase.
add_one_of() {
	pick "$@"
	phrase+=${picked:+ $picked}
}

# Neither `layout` nor anything that holds it is sought, since some queries hide it.
random_query() {
	local phrase=$1 patterns=(draw '=draw' run '=main' alpha 're:_(load|text)$' bin:heap bin:gone)
	case $1 in
	split | callers) add_one_of "${patterns[@]}" @kernel ;;
	owners)
		add_one_of @alloc '=memcpy' bin:heap draw
		add_one_of '' '' --no-default-skip --leaf-only --skip=run
		;;
	esac
	[[ $1 == top || $1 == fold ]] || add_one_of '' --depth={2,3,9}
	add_one_of '' '' --from=70us '--from=33us --to=301us' --to=150us --tail={90,250}us \
		--until-last=beta_step '--tail=120us --until-last=parse' --after-first=beta_load
	add_one_of '' '' '' --pid=100 --tid=100,102-105 --cpu={0,1-2} --thread={work,=app}
	add_one_of '' '' '' --event=page-faults --weight=samples
	add_one_of '' '' --focus=run '--focus=parse --focus=bin:heap' --ignore={@kernel,=draw} --hide==layout
	echo "$phrase"
}

random_queries() {
	local command
	for command in split split split callers callers owners owners owners top top fold fold; do
		random_query $command
	done
}

# Sets $phrase to a layout and mkrec's settings.
random_storage() {
	phrase=$1
	case $1 in
	threads) phrase+=' threads' ;;
	sorted) phrase+=' simpleperf' ;;
	*) add_one_of '' pipe ;;
	esac
	[[ $1 == sorted ]] || add_one_of '' big-endian
	add_one_of '' '' compress=81 'compress=81 block=333 slice=50' 'compress=83 block=4000 slice=999'
}

# Runs a command on perf.data in some way that must not matter.
read_somehow() {
	local options=("$@" --symfs binary_cache)
	pick 1 2 3 7
	options+=(-j "$picked")
	pick 1 300 5000 1000000
	local -x PERFSIFT_BLOCK_SIZE=$picked
	pick file file pipe
	echo "PERFSIFT_BLOCK_SIZE=$PERFSIFT_BLOCK_SIZE, from a $picked: ${options[*]}" >>reads
	if [[ $picked == pipe && -f perf.data ]]; then
		run perfsift "${options[@]}" - < <(cat perf.data)
	else
		run perfsift "${options[@]}"
	fi
}

# Prints each query and its output, with a form feed after either.
answer_queries() {
	local query words
	while read -r query; do
		read -ra words <<<"$query"
		[[ $query == fold* ]] || words+=(--format json)
		read_somehow "${words[@]}"
		if [[ $status == 1 ]]; then
			printf '%s\fno match\f' "$query"
		else
			expect_status 0
			printf '%s\f%s\f' "$query" "${stdout:+$stdout$'\n'}"
		fi
	done <queries
}

# shellcheck disable=SC2016 # jq's variables
check_reports() {
	local seed=$1 random=$1 layout phrase storage
	story "$seed" truth >truth.json
	random_queries >queries
	with_reference 'split(" ") as $words | $truth | reference($words | parse_query) | lines($words)' \
		--raw-input --slurpfile truth truth.json <queries >wanted

	for layout in rounds rounds no-rounds threads sorted; do
		random_storage $layout
		read -ra storage <<<"$phrase"
		rm -rf perf.data binary_cache reads && mkdir binary_cache
		story "$seed" $layout "$random" | mkrec perf.data "${storage[@]:1}"
		echo "random_story $seed $layout $random | mkrec perf.data ${storage[*]:1}"

		read_somehow samples --format json
		expect_status 0
		expect_equal "$(with_reference observed_sample <"$stdout_file" | sort)" "$(sort truth.json)"

		answer_queries >answers
		with_reference 'split("\f") | range(0; length - 1; 2) as $i | (.[$i] | split(" ")) as $words
			| .[$i + 1] | observed($words | parse_query) | lines($words)' \
			--raw-input --slurp <answers >got
		cmp -s got wanted || cat reads
		expect_equal "$(<got)" "$(<wanted)"
	done
}

# A cut may take side-band that comes late in the file, so names are not compared.
check_prefixes() {
	local seed=$1 random=$1 identity='[.time, .pid, .tid, .cpu, .weight, (.frames // .stack | length)]'
	local layout phrase storage ends size whole
	story "$seed" truth | jq -c "$identity" | sort >truth.json

	for layout in rounds no-rounds sorted; do
		random_storage $layout
		read -ra storage <<<"$phrase"
		story "$seed" $layout "$random" | sed '/^sample/a mark' |
			mkrec whole.data "${storage[@]:1}" | mapfile -t ends
		mkdir -p binary_cache
		for _ in 1 2 3; do
			pick "${!ends[@]}"
			whole=$((picked + 1))
			pick 0 0 1 7 8 20
			size=$((ends[whole - 1] + picked))
			echo "$phrase: the first $size bytes hold $whole samples"
			head -c $size whole.data >perf.data
			read_somehow samples --format json
			expect_status 0
			json "$identity" | sort >got
			expect_equal "$(comm -23 got truth.json)" ''
			expect_equal "$(wc -l <got)" $whole
		done
	done
}

for seed in ${SEEDS:-1 2 3 4 5 6}; do
	run_test "reports equal the reference, seed $seed" check_reports "$seed"
	run_test "a prefix gives its whole samples, seed $seed" check_prefixes "$seed"
done

run_tests
