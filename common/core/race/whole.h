/* Arithmetic on whole numbers. */
#pragma once

static inline int least(int a, int b) { return a < b ? a : b; }

static inline int most(int a, int b) { return a > b ? a : b; }

static inline int within(int value, int low, int high) { return most(low, least(value, high)); }
