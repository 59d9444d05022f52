#include "net/address.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "os/text.h"

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"

bool address_check_session(const char *name, failure *why) {
    if (*name && strlen(name) <= SESSION_MAX_NAME_BYTES && !name[strspn(name, WORD_CHARACTERS)]) return true;
    return FAIL(why, "\"%.80s\" is not a session name: use 1 to %d letters from A to Z with no accents, digits, - or _",
                name, SESSION_MAX_NAME_BYTES);
}

static bool parse_authority(address *parsed) {
    const char *text = parsed->authority;
    const bool bracketed = *text == '[';
    const int length = (int)strspn(text + bracketed, bracketed ? WORD_CHARACTERS ".:" : WORD_CHARACTERS ".");
    const char *rest = text + bracketed + length;
    if (!length || length >= (int)sizeof parsed->host || (bracketed && *rest++ != ']')) return false;
    memcpy(parsed->host, text + bracketed, length);
    if (!*rest) return true;
    /* Digits alone: a number may have a line break before it, and this goes into a header. */
    return *rest == ':' && !rest[1 + strspn(rest + 1, "0123456789")] && text_to_int(rest + 1, 1, 65535, &parsed->port);
}

static bool split_session(address *parsed, failure *why) {
    char *end = parsed->root + strlen(parsed->root) - 1;
    *end = 0;
    char *name = strrchr(parsed->root, '/');
    if (!name || name - parsed->root < 2 || strncmp(name - 2, "/s", 2) != 0) {
        *end = '/';
        return true;
    }
    if (!address_check_session(name + 1, why)) return false;
    memcpy(parsed->session, name + 1, end - name);
    name[-1] = 0;
    return true;
}

bool address_parse(const char *url, address *parsed, failure *why) {
    *parsed =
        (address){.secure = strncasecmp(url, "https://", 8) == 0, .port = DEFAULT_PORT, .session = DEFAULT_SESSION};
    const char *authority = strstr(url, "://");
    if (authority && !parsed->secure && strncasecmp(url, "http://", 7) != 0)
        return FAIL(why, "%s: an address starts with http:// or https://", url);
    if (authority) parsed->port = parsed->secure ? 443 : 80;
    authority = authority ? authority + 3 : url;

    const char *path = authority + strcspn(authority, "/?#");
    int path_length = (int)strcspn(path, "?#");
    while (path_length && path[path_length - 1] == '/') path_length--;
    if (snprintf(parsed->authority, sizeof parsed->authority, "%.*s", (int)(path - authority), authority) >=
            (int)sizeof parsed->authority ||
        snprintf(parsed->root, sizeof parsed->root, "%.*s/", path_length, path) >= (int)sizeof parsed->root ||
        parsed->root[strspn(parsed->root, WORD_CHARACTERS "/.~%")] || !parse_authority(parsed))
        return FAIL(why, "%s: not an address such as http://192.168.1.20:4440/ or http://[::1]:4440/", url);
    return split_session(parsed, why);
}
