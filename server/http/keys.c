#include "server/http/keys.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "os/allowance.h"
#include "os/hash.h"
#include "server/http/connection_limits.h"

#define SCHEME "Bearer "

enum { REMEMBERED_ADDRESSES = 256 };

typedef struct {
    char address[CONNECTION_MAX_ADDRESS_BYTES];
    allowance guesses;
    bool is_host; /* has given the right key, so that others' guesses cannot lock it out */
} visitor;

/* Of wrong guesses. No short key is accepted while the allowance is used up. */
static const rate_limit EACH = {.burst = 10, .per_s = 0.5};
static const rate_limit ALL = {.burst = 100, .per_s = 10}; /* for a guesser with many addresses */

/* Hashes are compared, so that the time taken tells nothing of the key or of its length. */
static hash key_hash, staff_hash;
static const char *staff_text;
static visitor visitors[REMEMBERED_ADDRESSES];
static allowance all_guesses;

void keys_set(const char *host_key, const char *staff_key) {
    key_hash = hash_of(host_key, strlen(host_key));
    staff_hash = hash_of(staff_key, strlen(staff_key));
    staff_text = staff_key;
}

const char *keys_staff(void) { return staff_text; }

static visitor *find_visitor(const char *address) {
    visitor *least_needed = visitors;
    for (visitor *v = visitors; v < visitors + REMEMBERED_ADDRESSES; v++) {
        if (strcmp(v->address, address) == 0) return v;
        if (v->is_host != least_needed->is_host ? !v->is_host : v->guesses.at_s < least_needed->guesses.at_s)
            least_needed = v;
    }
    *least_needed = (visitor){0};
    snprintf(least_needed->address, sizeof least_needed->address, "%s", address);
    return least_needed;
}

bool keys_check(const char *authorization, const char *address, command_role least, double now_s, failure *why) {
    if (strncasecmp(authorization, SCHEME, strlen(SCHEME)) != 0)
        return FAIL_AS(why, "key_missing", "this needs the host key, in the header Authorization: " SCHEME "KEY");
    const char *given = authorization + strlen(SCHEME);
    const bool is_host = hash_matches(&key_hash, given, strlen(given));
    const bool is_staff = hash_matches(&staff_hash, given, strlen(given));
    /* A key this long cannot be guessed at any rate, so others' guesses need not lock its holder out. */
    const bool is_exempt = (is_host || is_staff) && strlen(given) >= HASH_DIGITS;
    visitor *from = find_visitor(address);
    if (!is_exempt && (!allowance_has_room(&from->guesses, EACH, now_s) ||
                       (!allowance_has_room(&all_guesses, ALL, now_s) && !from->is_host)))
        return FAIL_AS(why, "too_many_guesses", "too many wrong keys; try again in a few seconds");
    from->is_host |= is_host;
    if (is_host || (is_staff && least == ROLE_STAFF)) return true;
    from->guesses.used += !is_exempt;
    all_guesses.used += !is_exempt;
    return is_staff ? FAIL_AS(why, "host_only", "the staff key is only for volume, mute and health")
                    : FAIL_AS(why, "key_wrong", "the %skey is wrong", least == ROLE_HOST ? "host " : "");
}
