#include "server/http/route.h"

#include <string.h>

bool route_matches(const char *pattern, const char *path, route_match *match) {
    *match = (route_match){0};
    for (int count = 0; *pattern;) {
        const bool is_wild = *pattern == '*' || *pattern == '{';
        const size_t length = is_wild ? strcspn(path, "/") : *pattern == *path;
        if (!length || length >= sizeof *match->names) return false;
        if (is_wild) memcpy(match->names[count++], path, length);
        pattern += is_wild ? strcspn(pattern, "/") : 1;
        path += length;
    }
    return !*path;
}
