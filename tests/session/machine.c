#include "tests/session/machine.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "net/command.h"
#include "os/state_file.h"
#include "os/text.h"
#include "server/api/api.h"
#include "server/app/wiring.h"
#include "server/exhibit/config_file.h"
#include "server/library/built_in_cues.h"
#include "server/library/song_store.h"
#include "server/library/sources.h"
#include "server/race/race.h"
#include "tests/support/check.h"

enum { MAX_KNOWN_SONGS = 1024, FIRST_DAY = 21000, DISK_BLOCK_BYTES = 4096 };

const char *const SONG_TITLES[] = {"Loop", "Piece", "Suite"};
machine_state machine;

static char folder[64];
static song *known[MAX_KNOWN_SONGS];
static int known_count;
static uint32_t epoch;
static bool has_power;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker sends calls here
bool __real_state_file_write(const char *path, const void *bytes, size_t size, failure *why);
bool __real_state_file_append(const char *path, const void *bytes, size_t size, failure *why);

int64_t __wrap_monotonic_ns(void) { return (machine_now() * 62500 + 2) / 3 + 1000; }

void __wrap_loop_background(void (*work)(void *job), void (*done)(void *job), void *job) {
    work(job);
    done(job);
}

/* Whole blocks, and as many again for the good copy. */
static void count_write(size_t size) { machine.bytes_written += 2 * (size / DISK_BLOCK_BYTES + 1) * DISK_BLOCK_BYTES; }

bool __wrap_state_file_write(const char *path, const void *bytes, size_t size, failure *why) {
    count_write(size);
    return !has_power || __real_state_file_write(path, bytes, size, why);
}

bool __wrap_state_file_append(const char *path, const void *bytes, size_t size, failure *why) {
    count_write(size);
    return !has_power || __real_state_file_append(path, bytes, size, why);
}

__attribute__((format(printf, 1, 2))) void __wrap_log_line(const char *format, ...) {
    if (!machine.logs) return;
    va_list arguments;
    va_start(arguments, format);
    printf("%10.2f    ", (double)machine.true_time / SONG_RATE);
    vprintf(format, arguments);
    puts("");
    va_end(arguments);
}
// NOLINTEND(bugprone-reserved-identifier)

/* Silent, which scheduling does not notice. Versions differ only in their gain. */
static char *make_manifest(int index) {
    static const struct {
        double bpm;
        int layers, count, lengths[3]; /* in bars, or with no tempo in frames */
    } SHAPES[] = {{120, 4, 3, {2, 2, 4}}, {0, 2, 1, {170001}}, {133, 3, 2, {1, 2}}};
    json_t *layers = json_array(), *arrangements = json_array(), *packed = json_array();
    for (int i = 0; i < SHAPES[index].layers; i++)
        json_array_append_new(layers, json_pack("{so}", "name", json_sprintf("layer%d", i + 1)));
    for (int i = 0; i < SHAPES[index].count; i++) {
        const int length = SHAPES[index].lengths[i];
        const int frames = SHAPES[index].bpm > 0 ? (int)lround(length * 240.0 * SONG_RATE / SHAPES[index].bpm) : length;
        json_t *stems = json_array(), *named = json_pack("{so}", "name", json_sprintf("%c", 'a' + i));
        for (int layer = 0; layer < SHAPES[index].layers; layer++)
            json_array_append_new(stems, frames > SONG_MAX_SEGMENT_FRAMES
                                             ? json_pack("{si s[nn]}", "channels", 1, "segments")
                                             : json_pack("{si s[n]}", "channels", 1, "segments"));
        if (SHAPES[index].bpm > 0) json_object_set_new(named, "bars", json_integer(length));
        json_array_append_new(arrangements, named);
        json_array_append_new(packed,
                              json_pack("{si si so}", "frames", frames, "segment_frames",
                                        frames > SONG_MAX_SEGMENT_FRAMES ? frames / 2 : frames, "stems", stems));
    }
    json_t *root =
        json_pack("{ss so so s{sf si so}}", "title", SONG_TITLES[index], "layers", layers, "arrangements", arrangements,
                  "packed", "gain_db", -0.01 * machine.versions[index], "guard_frames", 240, "arrangements", packed);
    if (SHAPES[index].bpm > 0)
        json_object_update_new(root, json_pack("{sf ss}", "bpm", SHAPES[index].bpm, "metre", "4/4"));
    if (index == SONG_SUITE) json_object_set_new(root, "order", json_pack("[sss]", "a", "b", "a"));
    return json_text_dump(root);
}

static song *parse(const char *manifest) {
    failure why;
    song *parsed = song_parse(manifest, strlen(manifest), &why);
    if (!parsed) fail_msg("%s", why.text);
    return parsed;
}

const song *machine_find_song(const hash *id) {
    for (int i = known_count - 1; i >= 0; i--)
        if (strcmp(known[i]->id.text, id->text) == 0) return known[i];
    return hash_equal(id, &built_in_cues()->id) ? built_in_cues() : NULL;
}

void machine_scan_songs(void) {
    for (int i = 0; i < (machine.has_drive ? SONG_COUNT : 1); i++) {
        char *manifest = make_manifest(i);
        const hash key = hash_of(SONG_TITLES[i], strlen(SONG_TITLES[i])), id = hash_of(manifest, strlen(manifest));
        if (!machine_find_song(&id)) known[known_count++] = parse(manifest);
        json_t *record = song_store_copy_record(&key);
        json_object_set_new(record, "from", json_string(i ? "library" : "bundle"));
        library_put((library_source){key, NULL, record}, (imported_song){.packed = parse(manifest)});
        free(manifest);
    }
}

void machine_install(void) {
    machine = (machine_state){.offset = SECONDS(1000), .has_drive = true, .logs = getenv("TUTTI_SEED")};
    snprintf(folder, sizeof folder, "/dev/shm/tutti-XXXXXX");
    assert_non_null(mkdtemp(folder));
    sources_choose(NULL, 0, folder);
}

void machine_remove(void) {
    if (!*folder) return;
    if (has_power) machine_stop(true);
    files_remove_tree(folder);
    while (known_count) song_free(known[--known_count]);
    *folder = 0;
}

static calendar read_calendar(void) {
    const time_t unix_s = (time_t)FIRST_DAY * DAY_S + machine.true_time / SONG_RATE;
    calendar today = {.day = (int)(unix_s / DAY_S), .is_known = true, .unix_s = unix_s};
    gmtime_r(&unix_s, &today.local);
    return today;
}

void machine_start(void) {
    failure why;
    has_power = machine.is_up = true;
    song_store_open(folder);
    machine_scan_songs();
    if (!wiring_open_config(NULL, folder, "127.0.0.1", &why) ||
        !wiring_start(folder, ++epoch, read_calendar, machine_now(), &why))
        fail_msg("%s", why.text);
}

void machine_stop(bool cleanly) {
    has_power = cleanly;
    machine.is_up = false;
    wiring_stop(machine_now());
    library_free();
    song_store_close();
    has_power = false;
}

void machine_wake(frame_time slept_at) {
    machine.offset -= machine.true_time - slept_at;
    machine.is_up = true;
    wiring_wake(++epoch, machine_now());
}

void machine_tick(void) {
    wiring_tick(machine_now());
    races_tick(machine_now());
}

void machine_write_config(const char *text) {
    assert_true(files_write(config_file_path(), text, strlen(text), FILES_CACHE, &(failure){0}));
    config_file_reload();
    if (config_file_error()) fail_msg("%s", config_file_error()->text);
}

json_t *machine_command(const char *session_name, const char *format, ...) {
    char line[200], *words[12], *rest = line;
    int count = 0;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    const bool is_shown = strcmp(line, "status") != 0;
    if (is_shown) __wrap_log_line("> %s", line);
    while (rest) words[count++] = strsep(&rest, " ");
    command parsed;
    failure why;
    assert_true(command_parse(words, count, &parsed, &why));
    char *path = command_path(&parsed, session_name, parsed.speaker);
    json_t *answer = api_perform(parsed.method, path, parsed.body, machine_now(), &why);
    if (!answer && is_shown) __wrap_log_line("> refused: %s", why.text);
    json_decref(parsed.body);
    free(path);
    return answer;
}

void machine_confirm(json_t *answer) {
    assert_non_null(answer);
    json_decref(answer);
}
