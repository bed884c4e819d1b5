/* Student's t distribution. The degrees of freedom are above 0, and need not be whole or finite. */
#pragma once

/* The chance of a value above t. */
double student_tail(double t, double freedom);
/* Its inverse, for a tail between 0 and 1. */
double student_quantile(double tail, double freedom);
