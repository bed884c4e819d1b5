#!/usr/bin/env bash
# Sample layouts, and which event a sample counts for and with what weight.
source "$(dirname "$0")/common.sh"

declare -A optional_fields=(
	[addr]='' [id]='' [stream_id]='' [weight]='' [weight_struct]='' [data_src]='' [transaction]=''
	[intr_regs]='' [phys_addr]='' [cgroup]='' [data_page_size]='' [code_page_size]=''
	[read]='read=42' [raw]='raw=text:seven..' [branches]='branches=free,malloc,draw,update'
	[regs]='regs=1,2,3' [stack]='stack=zero:64 valid=0' [aux]='aux=text:trace'
)

# check_fields 'FIELD...' [SETTING...]
check_fields() {
	local field edits='' values=''
	for field in $1; do
		edits+=+$field,
		values+=" ${optional_fields[$field]}"
	done
	mkrec perf.data "${@:2}" <<-EOF
		event cpu-clock fields=$edits read=id,enabled,running,lost branches=any,hw_index,counters regs=0x13 intr-regs=0xf0
		$(game)
		sample main draw tid=101 cpu=7 period=42 time=9000 $values
	EOF
	read_samples --strict
	expect_samples '.time, .pid, .tid, .cpu, .weight, stack' '9000 100 101 7 42 main;draw'
}

test_each_optional_field_alone() {
	local field
	for field in "${!optional_fields[@]}"; do
		check_fields "$field"
	done
}

check_all_fields() {
	local all=" ${!optional_fields[*]} "
	check_fields "${all/ weight / }" "$@"
}

for_each_setting 'all fields at once' check_all_fields '' big-endian

test_nothing_but_an_address_and_a_thread() {
	mkrec perf.data <<-EOF
		event cpu-clock fields=ip,tid flags=-sample_id_all period=250 ids=
		$(game)
		sample draw
		comm renamed
		sample malloc
	EOF
	read_samples
	expect_samples '.thread, .weight, stack' 'game 250 draw' 'renamed 250 malloc'
}

check_id_among_the_fields() {
	mkrec perf.data <<-EOF
		event cpu-clock fields=ip,tid,time,id,period,$1 ids=5,6
		event page-faults fields=ip,tid,time,id,period,$1 ids=7,8
		$(game)
		sample draw id=6 time=1000
		sample update event=page-faults id=8 time=3000
		comm renamed event=page-faults time=2000
	EOF
	read_samples
	expect_samples '.thread, .event, stack' 'game cpu-clock draw' 'renamed page-faults update'
}

for fields in callchain addr cpu stream_id addr,cpu,stream_id; do
	run_test "events told apart by the id field, beside $fields" check_id_among_the_fields "$fields"
done

test_trailers_differ_by_event_and_id_0_is_the_first() {
	mkrec perf.data <<-EOF
		event cpu-clock
		event dummy fields=identifier,tid,time,id,stream_id
		binary /bin/game main
		comm first id=0 time=0
		sample main time=4000
		sample main time=2000
		mmap /bin/game event=dummy time=1000
		comm second event=dummy time=3000
	EOF
	read_samples
	expect_samples '.time, .thread, stack' '2000 first main' '4000 second main'
}

test_events_that_cannot_be_told_apart_are_refused() {
	mkrec perf.data <<-EOF
		event cpu-clock fields=-identifier
		event page-faults fields=-identifier
		sample 0x1000
	EOF
	read_samples
	expect_refusal 'perf.data: .*event'
}

test_a_sample_with_an_unlisted_id_counts_for_no_event() {
	mkrec perf.data <<-EOF
		event cpu-clock
		event page-faults
		$(game)
		sample main draw id=999
		sample main update
	EOF
	read_samples
	expect_samples stack 'main;update'
	expect_warning '\<1 (sample|record)'
}

check_group_reads() {
	mkrec perf.data <<-EOF
		event cpu-clock fields=+read read=group,id,$1 ids=11,12
		event page-faults fields=+read read=group,id,$1 ids=21,22
		$(game)
		sample main draw read=100,3 period=1
		sample main update read=40,0 read-ids=12,22 id=12 cpu=1
		sample main free read=250,3
		sample main malloc read=100,8 read-ids=12,22 id=12 cpu=1
	EOF
	run perfsift fold
	expect_stdout <<-EOF
		game;main;draw 100
		game;main;free 150
		game;main;malloc 60
		game;main;update 40
	EOF
	run perfsift fold --event page-faults
	expect_stdout <<-EOF
		game;main;draw 3
		game;main;malloc 8
	EOF
	read_info
	expect_json '.samples, (.events[] | [.name, .samples, .weight])' \
		4 '["cpu-clock",4,350]' '["page-faults",2,11]'
}

for format in id enabled,running lost; do
	run_test "a group's members weigh their deltas, read with $format" check_group_reads "$format"
done

test_a_lone_counter_weighs_its_deltas() {
	mkrec perf.data <<-EOF
		event cpu-clock fields=+read read=id,enabled
		$(game)
		sample draw read=30
		sample update read=30
		sample free read=100
	EOF
	read_samples
	expect_samples '.weight, stack' '30 draw' '70 free'
}

test_inherited_counters_run_per_thread() {
	mkrec perf.data <<-EOF
		event cpu-clock fields=+read read=group,id flags=+inherit
		$(game)
		sample draw read=100
		sample draw read=30 tid=101
		sample draw read=150
		sample draw read=100 tid=101
	EOF
	read_samples
	expect_samples '.tid, .weight' '100 100' '101 30' '100 50' '101 70'
}

unlike_events() {
	mkrec perf.data <<-EOF
		event dummy
		event cpu-clock freq=999
		event page-faults freq=999
		$(game)
		sample main draw event=page-faults period=1
		sample main update event=page-faults period=4000
		sample main draw event=cpu-clock period=2000000 times=3
	EOF
}

test_unlike_events_are_never_added_up() {
	unlike_events
	run perfsift split main --format json
	expect_json '.event, .unit, .total.samples, .total.weight' cpu-clock ns 3 6000000
	expect_contains "$stderr" page-faults
	run perfsift split main --format json --event page-faults
	expect_json '.event, .unit != "ns", (.rows[] | [.path[], .samples, .weight])' \
		page-faults true '["update",1,4000]' '["draw",1,1]'
}

test_weighing_by_samples_ignores_periods() {
	unlike_events
	run perfsift fold --event page-faults --weight samples
	expect_stdout <<-EOF
		game;main;draw 1
		game;main;update 1
	EOF
}

test_an_unknown_event_is_refused_with_the_known_ones() {
	unlike_events
	run perfsift fold --event page-fault-s
	expect_refusal page-faults
}

test_a_hybrid_cpus_copies_are_one_event() {
	mkrec perf.data <<-EOF
		event cpu_core/cycles/ type=0 config=0x400000000
		event cpu_atom/cycles/ type=0 config=0x800000000
		$(game)
		sample main draw period=10
		sample main draw period=5 event=cpu_atom/cycles/
	EOF
	run perfsift fold
	expect_stdout <<<'game;main;draw 15'
	read_info
	expect_json '.events[] | [.name, .weight]' '["cpu_core/cycles/",10]' '["cpu_atom/cycles/",5]'
}

test_one_absurd_period_is_pointed_out() {
	mkrec perf.data <<-EOF
		$(game)
		sample main draw times=500
		sample main update period=$((1 << 44))
	EOF
	run perfsift split main --format json
	expect_json .total.weight $(((1 << 44) + 500000))
	expect_warning 'one sample'
}

test_sums_of_weights_do_not_wrap_around() {
	mkrec perf.data <<-EOF
		$(game)
		sample draw period=0x8000000000000000 times=2
		sample main period=5
	EOF
	run perfsift fold
	expect_stdout <<<$'game;draw 18446744073709551615\ngame;main 5'
}

test_lost_records_are_counted_once() {
	mkrec perf.data <<-EOF
		$(game)
		sample main
		lost 5
		lost 7
		lost-samples 12 time=0  # perf's summary of the two above
	EOF
	read_info
	expect_json .lost 12
	expect_warning '\<12\>'
}

test_samples_lost_by_the_kernel_are_counted_but_filtered_ones_are_not() {
	mkrec perf.data <<-EOF
		$(game)
		sample main
		lost-samples 4
		lost-samples 100 misc=0x8000
	EOF
	read_info
	expect_json .lost 4
}

test_without_a_call_graph_top_works_and_split_names_the_flag() {
	mkrec perf.data <<-EOF
		event cpu-clock fields=-callchain
		$(game)
		sample draw times=2
		sample page_fault
	EOF
	run perfsift top --format json
	expect_json '.rows[] | [.name, .self.samples, .total.samples]' '["draw",2,2]' '["page_fault",1,1]'
	run perfsift split draw
	expect_match "$stderr" ' -g\>|--call-graph'
}

check_no_samples() {
	local command
	game | mkrec perf.data "$@"
	read_info
	expect_json .samples 0
	for command in top fold samples; do
		run perfsift "$command"
		expect_warning 'no samples'
	done
	run perfsift split main
	expect_status 1
	expect_contains "$stderr" 'no samples'
}

for_each_setting 'no samples' check_no_samples '' pipe simpleperf

run_tests
