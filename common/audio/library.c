#include "audio/library.h"

#include <dlfcn.h>
#include <string.h>

bool library_load(const char *file, const char *const names[], void *functions, failure *why) {
    void *library = dlopen(file, RTLD_NOW | RTLD_NODELETE);
    if (!library) return FAIL(why, "%s", dlerror());
    int count = 0;
    for (void *function; names[count] && (function = dlsym(library, names[count])); count++)
        memcpy((char *)functions + count * sizeof function, &function, sizeof function);
    dlclose(library);
    return !names[count] || FAIL(why, "%s is too old: it lacks %s", file, names[count]);
}
