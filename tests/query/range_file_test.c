#include <inttypes.h>
#include <string.h>

#include "query/ranges/range_file.h"
#include "tests/support/scratch.h"

#define NS "name,start,end\n"
#define MS "name,start (ms),end (ms)\n"
#define SEMICOLONS "name;start (ms);end (ms)\n"

/* "name start end tid|" for each range, or the error. */
static char *query_result_of(const char *text, size_t size)
{
	struct range_file file;
	struct error err;
	struct buffer result = { 0 };

	if (!range_file_from_memory(&file, text, size, &err))
		return mem_strdup(err.text);
	array_for_each (row, &file.rows)
		buffer_printf(&result, "%s %" PRId64 " %" PRId64 " %d|",
			      interner_string(&file.names, row->name), row->start, row->end,
			      row->tid);
	range_file_deinit(&file);
	return buffer_release(&result);
}

static void assert_read(const char *text, const char *expected)
{
	AUTO_FREE char *result = query_result_of(text, strlen(text));
	assert_string_equal(result, expected);
}

static void assert_refused(const char *text, const char *beginning)
{
	AUTO_FREE char *result = query_result_of(text, strlen(text));
	AUTO_FREE char *head = mem_strndup(result, strnlen(result, strlen(beginning)));
	assert_string_equal(head, beginning);
}

static void columns_are_found_by_header(void **state)
{
	(void)state;
	assert_read("END,note,Name,TID,Start\n9,x,a,7,2\n9,,b,,3\n", "a 2 9 7|b 3 9 -1|");
	assert_read("name\tstart_us\tEnd Time [s]\na\t2\t1\n", "a 2000 1000000000 -1|");
	assert_read("name,start_frame,start,duration\na,1,20,5\n", "a 20 25 -1|");
	assert_read("\xef\xbb\xbfsep=;\r\nMy \"run, 2\r\n\r\nname;start;end;\r\n;;;\r\n a ; 1 ; 2 "
		    ";\r\n",
		    "a 1 2 -1|");
	assert_read(NS "# warm-up is over\n#1,1,2\n", "#1 1 2 -1|");
}

static void nsight_traces_are_read(void **state)
{
	(void)state;
	assert_read("Processing [a.sqlite] with [nvtx_pushpop_trace.py]...\n"
		    "Start (ns),End (ns),Duration (ns),DurChild (ns),Name,PID,TID,NameTree\n"
		    "-50,70,120,0,:frame,5,6,:frame\n"
		    "1,2,1,0,\"gl:draw, \"\"sky\"\"\",5,6,--x\n",
		    "frame -50 70 6|gl:draw, \"sky\" 1 2 6|");
}

static void a_quoted_cell_may_span_lines(void **state)
{
	(void)state;
	assert_read(NS "\"a\nb\",1,2\n", "a\nb 1 2 -1|");
	assert_refused(NS "\"a\nb\",1,2\nc,x,2\n", "line 4: the start 'x' is not a number");
}

static void no_nanosecond_is_lost(void **state)
{
	(void)state;
	assert_read(NS "a,1700000000123456789,9223372036854775807\n",
		    "a 1700000000123456789 9223372036854775807 -1|");
	assert_read("name,start (s),end (s)\na,1e-05,1700000000.123456789\n",
		    "a 10000 1700000000123456789 -1|");
	assert_read(MS "a,16.666666666666668,1.2345678E+03\n", "a 16666667 1234567800 -1|");
	assert_read("name,start,end,tid\na,1.0,2.0,7.0\n", "a 1 2 7|");
}

static void one_number_settles_what_commas_and_points_mean(void **state)
{
	(void)state;
	assert_read(SEMICOLONS "a;1,500;2,5\n", "a 1500000 2500000 -1|");
	assert_read(SEMICOLONS "a;1.500;1.500,5\n", "a 1500000000 1500500000 -1|");
	assert_read(SEMICOLONS "a;1.500;2.500\nb;0.250;1\n",
		    "a 1500000 2500000 -1|b 250000 1000000 -1|");
	assert_read(MS "a,1.500,2.500\n", "a 1500000 2500000 -1|");
	assert_read(NS "a,\"1,500\",\"2,500\"\n", "a 1500 2500 -1|");
	assert_read(NS "a,\u22121'000,1\u202f000\u202f000\n", "a -1000 1000000 -1|");
}

static void doubtful_numbers_are_refused(void **state)
{
	(void)state;
	assert_refused(SEMICOLONS "a;1;2\nb;1,500;2,500\n", "line 3: the start '1,500' may have");
	assert_refused(MS "a,1,\"1,500\"\n", "line 2: the end '1,500' may have");
	assert_refused(SEMICOLONS "a;1,5;2\nb;1.5;2\n", "line 3: the start '1.5' uses points");
	assert_refused(NS "a,1.23E+15,2\n", "line 2: the start '1.23E+15' has lost its last");
	assert_refused("name;start;end\na;1,23E+15;2\n", "line 2: the start '1,23E+15' has lost");
	assert_refused(NS "a,1.500,2.500\n", "line 2: the start '1.500' is not whole nanoseconds");
	assert_refused(MS "a,1,5,2,5\n", "line 2: it has 5 cells and the header 3");
}

static void bad_rows_are_refused(void **state)
{
	(void)state;
	assert_refused(NS "a,5,4\n", "line 2: the end '4' is before the start");
	assert_refused(NS "a,5\n", "line 2: the end '' is empty");
	assert_refused(NS "a,1,9223372036854775808\n",
		       "line 2: the end '9223372036854775808' is too");
	assert_refused("name,start,duration\na,2,9223372036854775807\n", "line 2: the duration");
	assert_refused(NS "a,1 23,400\n", "line 2: the start '1 23' is not a number");
	assert_refused("name,start,end,tid\na,1,2,4294967297\n", "line 2: the tid '4294967297' is");
	assert_refused(NS "a,1,2\n\"b,1,2\nc,1,2\n", "line 3: a quote is never closed");
	assert_refused(NS "\"a\"b,1,2\n", "line 2: text follows a closing quote");
}

static void bad_headers_are_refused(void **state)
{
	(void)state;
	assert_refused("", "no line is a header");
	assert_refused("a,1,2\n", "no line is a header");
	assert_refused(NS, "no range follows the header");
	assert_refused("title\nname,begin,end\n", "line 2: the header has no column 'start'");
	assert_refused("name,start,Start (ms),end\n", "line 1: the column 'Start (ms)' repeats");
	assert_refused("name,start (ticks),end\n", "line 1: the unit of 'start (ticks)' is not");
	assert_refused("name,start (ms),end\n", "line 1: only one of start and end has a unit");
}

static void utf16_is_read(void **state)
{
	(void)state;
	static const uint16_t text[] = u"\ufeffname,start (\u00b5s),end (us)\r\n\u00e9,1,2\r\n";
	AUTO_FREE char *result = query_result_of((const char *)text, sizeof(text) - sizeof(*text));

	assert_string_equal(result, "\u00e9 1000 2000 -1|");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(columns_are_found_by_header),
		cmocka_unit_test(nsight_traces_are_read),
		cmocka_unit_test(a_quoted_cell_may_span_lines),
		cmocka_unit_test(no_nanosecond_is_lost),
		cmocka_unit_test(one_number_settles_what_commas_and_points_mean),
		cmocka_unit_test(doubtful_numbers_are_refused),
		cmocka_unit_test(bad_rows_are_refused),
		cmocka_unit_test(bad_headers_are_refused),
		cmocka_unit_test(utf16_is_read),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
