#include "server/rooms/codes.h"

#include <stdio.h>
#include <string.h>

#include "net/ip_number.h"
#include "os/allowance.h"

enum { CODE_COUNT = 1000000000, IPV6_PREFIX_BYTES = 7 };

/* Networks share a fixed number of allowances, so more addresses soon buy no more guesses, and none is forgotten. */
enum { ALLOWANCES = 1024 };
static const rate_limit WRONG_CODES = {.burst = 20, .per_s = 1.0 / 20};

static allowance wrong_codes[ALLOWANCES];
static hash salt; /* so that nobody can choose whose allowance to share */

room_code codes_make(void) {
    const hash random = hash_random();
    room_code code;
    snprintf(code.text, sizeof code.text, "%0*u", ROOM_CODE_DIGITS, (unsigned)(hash_prefix(&random) % CODE_COUNT));
    return code;
}

bool codes_is_one(const char *name) {
    return strspn(name, "0123456789") == ROOM_CODE_DIGITS && !name[ROOM_CODE_DIGITS];
}

hash codes_network_of(const char *sender) {
    struct in6_addr number;
    if (!ip_number_parse(sender, &number)) return hash_of(sender, strlen(sender));
    return hash_of(&number, IN6_IS_ADDR_V4MAPPED(&number) ? sizeof number : IPV6_PREFIX_BYTES);
}

bool codes_count_try(const char *sender, bool is_right, double now_s, failure *why) {
    if (!*salt.text) salt = hash_random();
    const hash network = codes_network_of(sender), mixed = hash_sign(&salt, "%s", network.text);
    allowance *own = &wrong_codes[hash_prefix(&mixed) % ALLOWANCES];
    if (!allowance_has_room(own, WRONG_CODES, now_s))
        return FAIL_AS(why, "too_many_guesses", "too many wrong codes from this network; try again in a minute");
    own->used += !is_right;
    return true;
}
