#include "server/http/public_url.h"

#include <stdio.h>
#include <string.h>

#include "net/address.h"
#include "os/interfaces.h"
#include "os/machine.h"
#include "os/monotonic.h"
#include "os/text.h"

enum { MAX_CANDIDATES = 16 };
enum { MAX_URL_BYTES = 400 }; /* fits a QR code that a phone can read */

static const double FRESH_NS = 5e9;

typedef struct {
    char url[600];
    int merit;
} candidate;

static public_url_settings settings;
static candidate candidates[MAX_CANDIDATES]; /* best first */
static int count;
static int64_t surveyed_ns;

static void add(const char *host, int merit) {
    if (count == MAX_CANDIDATES) return;
    int place = count++;
    for (; place > 0 && candidates[place - 1].merit < merit; place--) candidates[place] = candidates[place - 1];
    candidates[place].merit = merit;
    snprintf(candidates[place].url, sizeof candidates[place].url, strchr(host, ':') ? "%s://[%s]:%d/" : "%s://%s:%d/",
             settings.secure ? "https" : "http", host, settings.port);
}

static void survey(void) {
    const bool any_ipv4 = settings.listen && strcmp(settings.listen, "0.0.0.0") == 0;
    count = 0;
    surveyed_ns = monotonic_ns();
    if (settings.chosen) {
        const size_t length = strlen(settings.chosen);
        snprintf(candidates[count++].url, sizeof candidates->url, "%s%s", settings.chosen,
                 settings.chosen[length - 1] == '/' ? "" : "/");
    } else if (settings.listen && !any_ipv4 && strcmp(settings.listen, "::") != 0) {
        add(settings.listen, 0);
    } else {
        interfaces_visit(any_ipv4, add);
    }
    if (!count) add("localhost", 0);
}

void public_url_init(public_url_settings chosen) {
    settings = chosen;
    survey();
}

bool public_url_check(const char *url, failure *why) {
    return address_parse(url, &(address){0}, why) &&
           ((strstr(url, "://") && !strpbrk(url, "?#") && strlen(url) <= MAX_URL_BYTES) ||
            FAIL(why, "%s: give the whole address from http:// or https://, with no ? or #", url));
}

bool public_url_choose(const char *url, failure *why) {
    static char chosen[MAX_URL_BYTES + 1];
    if (!public_url_check(url, why)) return false;
    snprintf(chosen, sizeof chosen, "%s", url);
    settings.chosen = chosen;
    survey();
    return true;
}

bool public_url_may_be_behind_nat(void) { return !settings.chosen && machine_is_container(); }

const char *public_url_root(void) {
    if ((double)(monotonic_ns() - surveyed_ns) > FRESH_NS) survey();
    return candidates[0].url;
}

char *public_url_of_session(const char *name) {
    return strcmp(name, DEFAULT_SESSION) == 0 ? text_format("%s", public_url_root())
                                              : text_format("%ss/%s/", public_url_root(), name);
}

char *public_url_on_this_machine(void) {
    static const char *const WITH_LOOPBACK[] = {"0.0.0.0", "::", "127.0.0.1", "::1", "localhost", NULL};
    const bool listens = !settings.listen || text_to_choice(settings.listen, WITH_LOOPBACK, "", &(failure){0}) >= 0;
    return listens && !settings.secure ? text_format("http://localhost:%d/", settings.port) : NULL;
}

json_t *public_url_others(void) {
    json_t *urls = json_array();
    public_url_root();
    for (int i = 1; i < count; i++) json_array_append_new(urls, json_string(candidates[i].url));
    return urls;
}
