#!/usr/bin/env bash
# perfsift-mpi, with Open MPI on this machine and with a mock mpiexec.
source "$(dirname "$0")/../support/tap.sh"

perfsift_mpi() {
	"$SOURCE_DIR/scripts/perfsift-mpi" "$@"
}

# A job whose rank 1 has a hundred times the work. It runs until the file `stop` appears.
build_job() {
	mpicc -O1 -g -x c - -o "job$$" <<-'EOF'
		#include <mpi.h>
		#include <stdio.h>
		#include <unistd.h>

		enum { STRAGGLER = 1, STEPS = 1000000, EXTRA_WORK = 100, ROUNDS_MAX = 20000 };

		static __attribute__((noinline)) void relax_grid(long steps)
		{
			for (volatile long step = 0; step < steps; step++)
				;
		}

		int main(int argc, char **argv)
		{
			int rank;
			int stops = 0;

			MPI_Init(&argc, &argv);
			MPI_Comm_rank(MPI_COMM_WORLD, &rank);
			MPI_Barrier(MPI_COMM_WORLD);
			if (rank == 0) {
				puts("running");
				fflush(stdout);
			}
			for (int round = 0; !stops && round < ROUNDS_MAX; round++) {
				relax_grid(rank == STRAGGLER ? EXTRA_WORK * STEPS : STEPS);
				stops = access("stop", F_OK) == 0;
				MPI_Allreduce(MPI_IN_PLACE, &stops, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
			}
			MPI_Finalize();
			return 0;
		}
	EOF
}

start_job() {
	need mpicc mpiexec
	[[ $(mpiexec --version) == *Open* ]] || skip "needs Open MPI"
	need_recording --call-graph dwarf
	export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 \
		OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo \
		OMPI_MCA_plm=isolated
	build_job
	mpiexec --oversubscribe --bind-to none -n 3 "./job$$" >job.log 2>&1 &
	trap 'touch stop; wait' EXIT
	until grep -q running job.log; do
		kill -0 $! || fail "the job did not start" "$(<job.log)"
		sleep 0.1
	done
}

finds_the_straggler() {
	start_job
	run perfsift_mpi "job$$" --duration 3s --directory out --format json "$@"
	expect_status 0
	expect_lines "$(ls out)" rank-{0,1,2}.sift
		# The other two may differ as well: each has its own place to wait in a reduction of three, and
	# on a busy machine gives up the CPU there.
	expect_json '.outliers | map(select(.path | index("relax_grid"))) | max_by(.percent) | .member' 1
}
run_test "a real straggler is found" finds_the_straggler
run_test "a real straggler is found without shared files" finds_the_straggler --no-shared-fs

# An mpiexec that prints the file `said`, and exits with the status given.
mock_mpiexec() {
	cat >mpiexec <<-EOF
		#!/bin/sh
		[ "\$1" = --version ] || { echo "\$*" >arguments; cat said; exit ${1:-0}; }
	EOF
	chmod +x mpiexec
	export MPIEXEC=$PWD/mpiexec
}

# send HOST RANK LEAF: what a node says of a rank that spends its time in LEAF.
send() {
	echo "main;$3 500" | perfsift pack -q - -o sent.sift
	base64 -w 60 sent.sift | while read -r line; do echo "perfsift-mpi $1 data $2 $line"; done
	echo "perfsift-mpi $1 sent $2 $(cksum <sent.sift)"
}

test_failed_nodes_are_named_and_the_others_count() {
	mock_mpiexec 7
	{
		send a 0 wait && send a 1 wait && send b 2 work
		echo "perfsift-mpi c failed no process is called job"
		echo "perfsift-mpi d begin"
		send e 3 wait | sed 2d
	} >said
	run perfsift_mpi job --no-shared-fs --directory=out --format json -- --hostfile hosts
	expect_json '.classes[].ranges, .outliers[].member' 0-1 2 2
	expect_contains "$stderr" "node c: no process is called job"
	expect_contains "$stderr" "node d: it stopped"
	expect_contains "$stderr" "node e: rank 3 was damaged"
	expect_contains "$stderr" "status 7"
	expect_contains "$(<arguments)" "--hostfile hosts"
}

test_names_from_a_node_are_not_trusted() {
	mock_mpiexec
	mkdir -p out/rank-x
	{
		send a 0 wait && send a 1 wait && send b 1 work
		send b x/../../escaped wait && send b "\$(touch\${IFS}ran)" wait
		printf 'perfsift-mpi \e[2Jc failed \e]0;title\a\n'
	} >said
	run perfsift_mpi job --no-shared-fs --directory out --format json
	expect_json '.classes[].ranges' 0-1
	expect_lines "$(find . -name '*escaped*' -o -name '*ran')"
	expect_contains "$stderr" "node b: refused a snapshot"
	expect_contains "$stderr" "node b: rank 1 came twice"
	expect_lacks "$stderr" $'\e'
}

test_lines_that_mpiexec_has_mixed_are_put_together() {
	mock_mpiexec
	send a 0 wait >first && send b 1 wait >second
	paste first second | awk -F'\t' '{
		print "[1,0]<stdout>:" substr($1, 1, 30) "[1,1]<stdout>:" $2
		print "[1,0]<stdout>:" substr($1, 31)
	}' >said
	run perfsift_mpi job --no-shared-fs --directory out --format json
	expect_json '.classes[].ranges' 0-1
}

# pieces_that_start_with_a_space TAG
pieces_that_start_with_a_space() {
	mock_mpiexec
	{ send a 0 wait && send b 1 wait; } | sed -e "s/ data/&$1/" -e "s/^/$1/" >said
	run perfsift_mpi job --no-shared-fs --directory out --format json
	expect_json '.classes[].ranges' 0-1
}
run_test "a piece of Open MPI 4 may start with a space" pieces_that_start_with_a_space '[1,0]<stdout>:'
run_test "a piece of Open MPI 5 may start with a space" pieces_that_start_with_a_space '[1,0]<stdout>: '

test_open_mpi_5_is_asked_for_raw_output() {
	mock_mpiexec
	sed -i '$a echo "mpiexec (Open MPI) 5.0.11"' mpiexec
	{ send a 0 wait && send b 1 wait; } >said
	perfsift_mpi job --no-shared-fs --directory out
	expect_contains "$(<arguments)" '--output tag:raw'
}

test_a_node_without_the_program_says_so() {
	run perfsift_mpi --on-node "$PERFSIFT" "absent$$" -
	expect_status 0
	expect_contains "$stdout" "failed no process is called absent$$"
}

test_mistakes_are_refused_before_recording() {
	mock_mpiexec
	mkdir old && touch said old/rank-0.sift
	local arguments
	for arguments in '' 'a b' 'job --duration' 'job --duration soon' 'job -n 4' 'job --cull re:(' 'job --directory old'; do
		# shellcheck disable=SC2086 # several words
		run perfsift_mpi $arguments
		expect_status 2
	done
	[[ ! -e arguments ]] || fail "mpiexec ran"
	run perfsift_mpi job
	expect_status 2
	expect_contains "$stderr" "no node gave a snapshot"
}

run_tests
