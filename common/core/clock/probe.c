#include "core/clock/probe.h"

#include <string.h>

enum { REQUEST = 1, REPLY = 2 };
enum { AT_KIND = 0, AT_SEQUENCE = 2, AT_EPOCH = 4, AT_HOLD = 4, AT_RECEIVED = 8 };

static void put(uint8_t *bytes, uint64_t value, int size) {
    for (int i = 0; i < size; i++) bytes[i] = (uint8_t)(value >> 8 * i);
}

static uint64_t get(const uint8_t *bytes, int size) {
    uint64_t value = 0;
    for (int i = 0; i < size; i++) value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

void probe_write_request(uint8_t message[PROBE_BYTES], uint32_t epoch, uint16_t sequence) {
    memset(message, 0, PROBE_BYTES);
    message[AT_KIND] = REQUEST;
    put(message + AT_SEQUENCE, sequence, 2);
    put(message + AT_EPOCH, epoch, 4);
}

bool probe_is_request(const uint8_t *message, size_t size) {
    return size == PROBE_BYTES && message[AT_KIND] == REQUEST;
}

bool probe_answer(uint8_t message[PROBE_BYTES], uint32_t epoch, int64_t received_ns, int64_t sent_ns) {
    const uint64_t asked = get(message + AT_EPOCH, 4);
    if (asked != epoch && asked != PROBE_ANY_EPOCH) return false;
    const uint64_t hold_ns = (uint64_t)(sent_ns - received_ns);
    message[AT_KIND] = REPLY;
    put(message + AT_HOLD, hold_ns < UINT32_MAX ? hold_ns : UINT32_MAX, 4);
    put(message + AT_RECEIVED, (uint64_t)received_ns, 8);
    return true;
}

bool probe_read_reply(const uint8_t *message, size_t size, probe_reply *reply) {
    if (size != PROBE_BYTES || message[AT_KIND] != REPLY) return false;
    const uint64_t received_ns = get(message + AT_RECEIVED, 8);
    reply->sequence = (uint16_t)get(message + AT_SEQUENCE, 2);
    reply->received_ns = (double)received_ns;
    reply->sent_ns = reply->received_ns + (double)get(message + AT_HOLD, 4);
    return received_ns <= INT64_MAX;
}
