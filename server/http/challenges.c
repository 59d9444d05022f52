#include "server/http/challenges.h"

#include <stdlib.h>
#include <string.h>

#include "os/hash.h"

enum { SLOTS = 8192, WINDOW = 64 /* requests may overtake each other by this many */ };

/* A slot passes only to later challenges, so one that has lost it stays stale. */
typedef struct {
    uint64_t number;
    uint64_t used; /* bit n is the count `highest` - n */
    uint32_t highest;
} slot;

static slot slots[SLOTS];
static hash run;
static uint64_t issued;

json_t *challenges_issue(void) {
    if (!issued) run = hash_random();
    return json_sprintf("%s-%llu", run.text, (unsigned long long)++issued);
}

bool challenges_use(const char *challenge, uint32_t count, failure *why) {
    const bool is_ours = issued && strncmp(challenge, run.text, HASH_DIGITS) == 0 && challenge[HASH_DIGITS] == '-';
    const uint64_t number = is_ours ? strtoull(challenge + HASH_DIGITS + 1, NULL, 10) : 0;
    slot *own = &slots[number % SLOTS];
    if (!number || number > issued || number < own->number || (number == own->number && count + WINDOW <= own->highest))
        return FAIL_AS(why, CHALLENGE_STALE, "the challenge is out of date; sign the request with the new one");
    if (number > own->number) *own = (slot){.number = number};
    if (count > own->highest) {
        own->used = count - own->highest < WINDOW ? own->used << (count - own->highest) : 0;
        own->highest = count;
    }
    const uint64_t bit = UINT64_C(1) << (own->highest - count);
    if (own->used & bit) return FAIL_AS(why, "signature_used", "that signature has been used already");
    own->used |= bit;
    return true;
}
