#pragma once

#include <stdint.h>

/* Races a seeded heat of thumbs and computers, and returns a digest of its track and of every step's state. */
uint32_t replay(uint32_t seed);
