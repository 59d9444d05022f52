/* A room's code, which is its session's name, and the limit on guessing at one. */
#pragma once

#include "os/failure.h"
#include "os/hash.h"

/* Digits can be said in any language, and typed on a phone's number pad. */
enum { ROOM_CODE_DIGITS = 9 };

typedef struct {
    char text[ROOM_CODE_DIGITS + 1];
} room_code;

room_code codes_make(void);

/* Whether a name has the shape of a code. */
bool codes_is_one(const char *name);

/* What limits count an address as. One household has a whole IPv6 prefix. */
hash codes_network_of(const char *sender);

/* False once the sender has tried too many wrong codes. A right one then fails too, or the refusal would tell them
 * apart. */
bool codes_count_try(const char *sender, bool is_right, double now_s, failure *why);
