#include "server/exhibit/fault_log.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "os/text.h"
#include "json/saved.h"

enum { LOG_VERSION = 1, DAY_S = 86400, HOUR_S = 3600 };
static const frame_time SAME_FAULT_WITHIN = SECONDS(HOUR_S);
static const double MAX_S = 1e10;

typedef struct {
    json_t *about;   /* its "session", "speaker", "code" and "text" */
    double began_s;  /* Unix time; 0 if the time was not known */
    double latest_s; /* Unix time from which its 30 days count; 0 until the time is known */
    double seconds;  /* that it has lasted, without the gaps */
    int times;
    bool is_ongoing;
    hash key; /* empty for one from an earlier run, which cannot go on */
    frame_time seen_at;
} fault;

static fault faults[FAULT_LOG_MAX_ENTRIES]; /* oldest first */
static int count;
static bool has_news;

static void remove_at(int index) {
    json_decref(faults[index].about);
    memmove(&faults[index], &faults[index + 1], (--count - index) * sizeof *faults);
    has_news = true;
}

char *fault_log_key(const json_t *problem) {
    return text_format("%s %s %s", fields_text(problem, "session"), fields_text(problem, "code"),
                       fields_text(problem, *fields_text(problem, "speaker") ? "speaker" : "text"));
}

static json_t *copy_about(const json_t *problem) {
    const char *session = fields_text(problem, "session"), *name = fields_text(problem, "speaker");
    return json_pack("{ss? ss? ss ss}", "session", *session ? session : NULL, "speaker", *name ? name : NULL, "code",
                     fields_text(problem, "code"), "text", fields_text(problem, "text"));
}

/* The oldest that is over makes way. NULL if the log is full of faults that go on. */
static fault *find_or_add(const json_t *problem, double began_s, frame_time now) {
    char *key = fault_log_key(problem);
    const hash key_hash = hash_of(key, strlen(key));
    free(key);
    for (fault *one = faults; one < faults + count; one++)
        if (strcmp(one->key.text, key_hash.text) == 0 && (one->is_ongoing || now - one->seen_at < SAME_FAULT_WITHIN))
            return one;
    for (int i = 0; count == FAULT_LOG_MAX_ENTRIES && i < count; i++)
        if (!faults[i].is_ongoing) remove_at(i);
    if (count == FAULT_LOG_MAX_ENTRIES) return NULL;
    faults[count] = (fault){.about = copy_about(problem), .key = key_hash, .began_s = began_s};
    return &faults[count++];
}

void fault_log_follow(const json_t *problems, calendar today, frame_time now) {
    const double unix_s = today.is_known ? (double)today.unix_s : 0;
    for (size_t i = 0; i < json_array_size(problems); i++) {
        const json_t *problem = json_array_get(problems, i);
        const double lasted_s = ((double)now - fields_number_or_0(problem, "since")) / SONG_RATE;
        fault *one = find_or_add(problem, today.is_known ? unix_s - lasted_s : 0, now);
        if (!one) continue;
        const int hours_before = (int)(one->seconds / HOUR_S);
        one->seconds += one->is_ongoing ? (double)(now - one->seen_at) / SONG_RATE : lasted_s;
        one->times += !one->is_ongoing;
        has_news |= !one->is_ongoing || (int)(one->seconds / HOUR_S) != hours_before;
        one->is_ongoing = true;
        one->seen_at = now;
        one->latest_s = unix_s;
    }
    for (int i = count - 1; i >= 0; i--) {
        fault *one = &faults[i];
        has_news |= one->is_ongoing && one->seen_at != now;
        one->is_ongoing &= one->seen_at == now;
        if (!today.is_known) continue;
        if (one->latest_s == 0 || one->latest_s > unix_s) one->latest_s = unix_s;
        if (unix_s - one->latest_s > FAULT_LOG_DAYS * DAY_S) remove_at(i);
    }
}

static json_t *describe_time(double unix_s) {
    char text[32];
    strftime(text, sizeof text, "%F %R", localtime_r(&(time_t){(time_t)unix_s}, &(struct tm){0}));
    return unix_s > 0 ? json_string(text) : json_null();
}

/* Takes over `more`. */
static json_t *describe(const fault *one, json_t *more) {
    json_t *row = json_deep_copy(one->about);
    json_object_update_new(row, json_pack("{sI si}", "seconds", (json_int_t)one->seconds, "times", one->times));
    json_object_update_new(row, more);
    return row;
}

json_t *fault_log_describe(void) {
    json_t *list = json_array();
    for (int i = count - 1; i >= 0; i--)
        json_array_append_new(list, describe(&faults[i], json_pack("{so sb}", "began", describe_time(faults[i].began_s),
                                                                   "ongoing", faults[i].is_ongoing)));
    return list;
}

bool fault_log_has_news(void) { return has_news; }

bool fault_log_has_ongoing(void) {
    for (int i = 0; i < count; i++)
        if (faults[i].is_ongoing) return true;
    return false;
}

char *fault_log_print(void) {
    json_t *list = json_array();
    for (const fault *one = faults; one < faults + count; one++)
        json_array_append_new(list, describe(one, json_pack("{sI sI}", "began_s", (json_int_t)one->began_s, "latest_s",
                                                            (json_int_t)one->latest_s)));
    has_news = false;
    return json_text_dump(json_pack("{si so}", "version", LOG_VERSION, "faults", list));
}

static bool restore_one(const json_t *row, failure *why) {
    fault read = {.times = 1};
    if (count == FAULT_LOG_MAX_ENTRIES || !*fields_text(row, "text")) return FAIL(why, "it is not a list of faults");
    if (!fields_number(row, "began_s", 0, MAX_S, &read.began_s, why) ||
        !fields_number(row, "latest_s", 0, MAX_S, &read.latest_s, why) ||
        !fields_number(row, "seconds", 0, MAX_S, &read.seconds, why) ||
        !fields_int(row, "times", 1, INT_MAX, &read.times, why))
        return false;
    read.about = copy_about(row);
    faults[count++] = read;
    return true;
}

bool fault_log_restore(blob content, void *context, failure *why) {
    (void)context;
    json_t *root = json_text_parse(content.bytes, content.size, why), *list = json_object_get(root, "faults");
    bool ok = root && saved_check_version(root, LOG_VERSION, why) &&
              (json_is_array(list) || FAIL(why, "\"faults\" is missing"));
    for (size_t i = 0; ok && i < json_array_size(list); i++) ok = restore_one(json_array_get(list, i), why);
    json_decref(root);
    if (!ok) fault_log_free();
    return ok;
}

void fault_log_free(void) {
    while (count) remove_at(count - 1);
    has_news = false;
}
