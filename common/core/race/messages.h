/* The race's binary messages: a byte for the kind, and then signed variable-length numbers. See
 * docs/development/races.md. Writers return the size. Readers take untrusted input; after a failure their result is of
 * no use. */
#pragma once

#include <stddef.h>

#include "core/race/heat.h"

enum {
    RACE_MESSAGE_SETUP = 3, /* 1 and 2 are the clock's */
    RACE_MESSAGE_SNAPSHOT,
    RACE_MESSAGE_THROTTLE,
    RACE_MAX_MESSAGE_BYTES = 1024,
};

size_t race_write_setup(uint8_t message[RACE_MAX_MESSAGE_BYTES], heat_setup setup, heat_role role);
bool race_read_setup(const uint8_t *message, size_t size, heat_setup *setup, heat_role *role);

size_t race_write_snapshot(uint8_t message[RACE_MAX_MESSAGE_BYTES], heat_snapshot snapshot, int32_t cars);
bool race_read_snapshot(const uint8_t *message, size_t size, heat_snapshot *snapshot);

size_t race_write_throttle(uint8_t message[RACE_MAX_MESSAGE_BYTES], heat_throttle throttle);
bool race_read_throttle(const uint8_t *message, size_t size, heat_throttle *throttle);
