/* What the server and a microphone tell each other. See docs/protocol.md. */
#pragma once

#include "core/tuning/round.h"
#include "net/wire.h"

/* The server's word to a microphone. */
typedef struct {
    int64_t now_frame;
    int round_id; /* 0 between rounds */
    tuning_round round;
} tuning_task;

json_t *wire_tuning_task(const tuning_task *task);
bool wire_read_tuning_task(const json_t *object, tuning_task *task, failure *why);

/* With `round_id` 0 it only says that the microphone is open, and `report` may be NULL. */
json_t *wire_round_report(int round_id, const round_report *report);
bool wire_read_round_report(const json_t *object, int *round_id, round_report *report, failure *why);
