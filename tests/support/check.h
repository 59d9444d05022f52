/* cmocka, after the headers that it needs, and a check for real numbers. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Fails on NaN too. */
#define assert_at_most(value, limit)                                                                                   \
    do {                                                                                                               \
        const double checked = (value);                                                                                \
        if (!(checked <= (limit))) fail_msg("%s is %g, over %g", #value, checked, (double)(limit));                    \
    } while (0)
