/* The two clock messages. They are the same size, so that answering cannot amplify a flood. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PROBE_BYTES = 16, PROBE_ANY_EPOCH = 0 };

typedef struct {
    uint16_t sequence;
    double received_ns, sent_ns; /* server time */
} probe_reply;

void probe_write_request(uint8_t message[PROBE_BYTES], uint32_t epoch, uint16_t sequence);

bool probe_is_request(const uint8_t *message, size_t size);

/* Turns a request into its reply, in place. False if it was meant for another epoch. */
bool probe_answer(uint8_t message[PROBE_BYTES], uint32_t epoch, int64_t received_ns, int64_t sent_ns);

bool probe_read_reply(const uint8_t *message, size_t size, probe_reply *reply);
