#include "net/wire_tuning.h"

#include <limits.h>
#include <math.h>

static const char *const VERDICT_NAMES[] = {[VERDICT_UNHEARD] = "unheard",
                                            [VERDICT_UNSTEADY] = "unsteady",
                                            [VERDICT_ROUGH] = "rough",
                                            [VERDICT_SURE] = "sure",
                                            NULL};
static const char *const FAULT_NAMES[] = {
    [FAULT_NONE] = "none", [FAULT_SILENT] = "silent", [FAULT_CLIPPED] = "clipped", [FAULT_LOST] = "lost", NULL};

static const double MAX_FRAME = 1e15, MAX_DELAY_MS = 2000, MAX_DB = 400, MAX_PHASE = 4;

json_t *wire_tuning_task(const tuning_task *task) {
    const tuning_round *round = &task->round;
    if (!task->round_id) return json_pack("{sI}", "now", (json_int_t)task->now_frame);
    json_t *signals = json_array();
    for (int i = 0; i < round->count; i++)
        json_array_append_new(signals, json_pack("{sI sf}", "seed", (json_int_t)round->signals[i].seed, "offset_ms",
                                                 round->signals[i].offset_ms));
    return json_pack("{sb sI si sI sI sb so}", "levels", round->for_levels, "now", (json_int_t)task->now_frame, "round",
                     task->round_id, "start", (json_int_t)round->start_frame, "end", (json_int_t)round->end_frame,
                     "hidden", round->hidden, "signals", signals);
}

bool wire_read_tuning_task(const json_t *object, tuning_task *task, failure *why) {
    tuning_round *round = &task->round;
    double now = 0, start = 0, end = 0;
    json_t *signals = NULL;
    *task = (tuning_task){0};
    if (!fields_number(object, "now", 0, MAX_FRAME, &now, why) ||
        !fields_int(object, "round", 0, INT_MAX, &task->round_id, why) ||
        !fields_number(object, "start", 0, MAX_FRAME, &start, why) ||
        !fields_number(object, "end", start, start + ROUND_MAX_FRAMES, &end, why) ||
        !fields_flag(object, "hidden", &round->hidden, why) ||
        !fields_flag(object, "levels", &round->for_levels, why) ||
        !fields_list(object, "signals", ROUND_MAX_SIGNALS, &signals, why))
        return false;
    task->now_frame = (int64_t)now;
    round->start_frame = (int64_t)start;
    round->end_frame = (int64_t)end;
    round->count = (int)json_array_size(signals);
    for (int i = 0; i < round->count; i++) {
        int seed = 0;
        if (!fields_int(json_array_get(signals, i), "seed", 1, INT_MAX, &seed, why) ||
            !fields_number(json_array_get(signals, i), "offset_ms", -ROUND_MAX_OFFSET_MS, ROUND_MAX_OFFSET_MS,
                           &round->signals[i].offset_ms, why))
            return false;
        round->signals[i].seed = (uint32_t)seed;
    }
    return true;
}

/* Short, so that forty findings fit in a message. */
static double rounded(double value, double per_unit) {
    return isfinite(value) ? round(value * per_unit) / per_unit : 0;
}

json_t *wire_round_report(int round_id, const round_report *report) {
    if (!round_id) return json_object();
    json_t *findings = json_array();
    for (const round_finding *found = report->findings; found < report->findings + report->count; found++)
        json_array_append_new(findings,
                              json_pack("{ss sf sf sf sf}", "verdict", VERDICT_NAMES[found->verdict], "ms",
                                        rounded(found->delay_ms, 1000), "clarity", rounded(found->clarity_db, 1),
                                        "level", rounded(found->level_db, 100), "phase", rounded(found->phase, 100)));
    return json_pack("{si sb ss so}", "round", round_id, "final", report->is_final, "fault", FAULT_NAMES[report->fault],
                     "findings", findings);
}

static bool read_finding(const json_t *object, round_finding *found, failure *why) {
    int verdict = VERDICT_UNHEARD;
    const bool ok = (json_is_object(object) || FAIL(why, "a finding must be an object")) &&
                    fields_choice(object, "verdict", VERDICT_NAMES, &verdict, why) &&
                    fields_number(object, "ms", -MAX_DELAY_MS, MAX_DELAY_MS, &found->delay_ms, why) &&
                    fields_number(object, "clarity", 0, MAX_DB, &found->clarity_db, why) &&
                    fields_number(object, "level", -MAX_DB, MAX_DB, &found->level_db, why) &&
                    fields_number(object, "phase", -MAX_PHASE, MAX_PHASE, &found->phase, why);
    found->verdict = (round_verdict)verdict;
    return ok;
}

bool wire_read_round_report(const json_t *object, int *round_id, round_report *report, failure *why) {
    json_t *findings = NULL;
    int fault = FAULT_NONE;
    *round_id = 0;
    *report = (round_report){0};
    if (!fields_int(object, "round", 0, INT_MAX, round_id, why) ||
        !fields_flag(object, "final", &report->is_final, why) ||
        !fields_choice(object, "fault", FAULT_NAMES, &fault, why) ||
        !fields_list(object, "findings", ROUND_MAX_SIGNALS, &findings, why))
        return false;
    report->fault = (round_fault)fault;
    report->count = (int)json_array_size(findings);
    for (int i = 0; i < report->count; i++)
        if (!read_finding(json_array_get(findings, i), &report->findings[i], why)) return false;
    return true;
}
