/* The browser's own functions stand in for these of the C library, whose code and tables would add 12 kB to the page.
 */
#include <math.h>

#include "shim.h"

double IMPORT(math_sin)(double x);
double IMPORT(math_cos)(double x);
double IMPORT(math_exp)(double x);
double IMPORT(math_log)(double x);

double sin(double x) { return math_sin(x); }

float sinf(float x) { return (float)math_sin(x); }

double cos(double x) { return math_cos(x); }

double exp(double x) { return math_exp(x); }

double log(double x) { return math_log(x); }
