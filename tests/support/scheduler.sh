# shellcheck shell=bash
# Lines of mkrec scripts, for threads that leave the CPU and come back. Times are in nanoseconds.

# The start of a script: process 100, named server, with a C library and a kernel.
server() {
	cat <<-EOF
		event cpu-clock flags=+context_switch
		event sched:sched_switch period=1 format=prev_pid:s32,prev_state:s64
		event sched:sched_waking type=2 config=301 period=1 format=pid:s32
		binary /bin/server main serve commit flush worker next_job release tick
		binary /lib/libc.so.6 pthread_mutex_lock pthread_mutex_unlock pthread_cond_wait epoll_wait fsync nanosleep
		binary [kernel.kallsyms] do_syscall_64 futex_wait do_epoll_wait do_nanosleep ext4_sync_file schedule try_to_wake_up hrtimer_wakeup irq_exit_rcu process_backlog irqentry_exit_to_user_mode
		mmap [kernel.kallsyms] v1 time=0
		comm server time=0
		mmap /bin/server time=0
		mmap /lib/libc.so.6 time=0
	EOF
}

# leaves TID TIME S|D|R FUNCTION...
leaves() {
	local -A bits=([S]=1 [D]=2 [R]=256) flags=([R]=preempt)
	echo "sample ${*:4} schedule event=sched:sched_switch tid=$1 time=$2 values=$1,${bits[$3]}"
	echo "switch out ${flags[$3]:-} tid=$1 time=$2"
}

# wakes TID TIME OTHER-TID FUNCTION...
wakes() {
	echo "sample ${*:4} try_to_wake_up event=sched:sched_waking tid=$1 time=$2 values=$3"
}

# resumes TID TIME
resumes() {
	echo "switch in tid=$1 time=$2"
}
