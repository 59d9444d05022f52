/* The outputs of a session that are to be calibrated, and their settings on the server. */
#pragma once

#include "tools/cli/calibrate/alignment.h"
#include "tools/cli/remote.h"

typedef struct {
    const json_t *speaker; /* its status; NULL if it is listed and absent */
    const json_t *output;  /* from the plan; NULL if the speaker is not listed */
    int number;            /* on the plan */
    const char *speaker_name;
    char *label; /* the speaker's name, and the output's if it has several */
    double delay_ms, travel_ms, clarity_db;
    double early_ms; /* its measured delay, which counts from the quick ones */
    bool refused;    /* `why` then says so, and it is left as it was */
    failure why;
    aligned_output sound;
} target;

typedef struct {
    json_t *plan; /* owns what the items point to */
    target *items;
    int count;
} target_list;

/* Metres on the floor plan, and from the microphone up to the loudspeakers. */
typedef struct {
    double x, y, height;
} microphone_place;

/* Fails if there are none. */
bool targets_load(remote *api, target_list *list, failure *why);
void targets_free(target_list *list);

bool targets_have_position(const target_list *list);

/* Also logs it. */
__attribute__((format(printf, 2, 3))) void target_refuse(target *self, const char *format, ...);

/* From 1. */
int target_output_number(const target *self);

/* Takes each one's result from a tuning's status, works out the new settings, and refuses those that have no result or
 * that the server would not take. */
void targets_align(target_list *list, const json_t *tuning);

/* An unlisted speaker has a volume in place of a gain. */
double target_new_volume(const target *self);

/* Fails, having changed nothing, if the plan is no longer the one that was measured. */
bool targets_apply(remote *api, target_list *list, bool with_levels, failure *why);
