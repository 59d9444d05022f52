/* For libraries that are preloaded. */
#pragma once

#include <dlfcn.h>

/* Declares next_NAME, the function that ours stands in front of. */
#define NEXT(name)                                                                                                     \
    static __typeof__(name) *next_##name;                                                                              \
    if (!next_##name) next_##name = dlsym(RTLD_NEXT, #name)
