/* A library. */
#include "spin.h"

void plugin_run(void);

KEPT static void plugin_work(void)
{
	spin(40);
}

void plugin_run(void)
{
	plugin_work();
	count_down();
}
