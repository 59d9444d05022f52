/* The machine's addresses that a phone nearby might reach. */
#pragma once

#include <stdbool.h>

/* Calls `visit` with each as a number, and a merit that is higher the likelier it is. */
void interfaces_visit(bool only_ipv4, void (*visit)(const char *host, int merit));
