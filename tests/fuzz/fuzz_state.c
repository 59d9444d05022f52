/* Messages from a server as a follower takes them, with what it then offers played through the scene builder and the
 * player. They are separated by "|". A song whose id starts with 0 or 1 is a playing_song(), and any other
 * is missing. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "net/follower_json.h"
#include "net/wire_tuning.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/playing.h"

enum { MAX_STATES = 4, MAX_MOMENTS = 3 };

/* The latest time that a probe's reply can tell. */
static const int64_t LAST_FRAME = INT64_MAX / 1000000000 * SONG_RATE;

static follower session;
static song songs[SONG_LIST_CAPACITY];

static const song *find_song(uint64_t shape_id) {
    return song_of_shape(song_list_find(&session.songs, shape_id)->song);
}

static bool fetch(void *unused, fetch_job *job) {
    (void)unused;
    if (!job->is_manifest || *job->song_id.text > '1') return false;
    song *copy = &songs[(song_slot *)job - session.songs.slots];
    *copy = *playing_song(*job->song_id.text == '1');
    copy->shape.id = hash_prefix(&job->song_id);
    job->song = &copy->shape;
    return false;
}

static output_status check_output(void *unused) {
    (void)unused;
    return (output_status){.is_working = true};
}

static void report(void *unused, const report_message *figures) {
    (void)unused;
    json_decref(follower_json_report(figures));
}

static void show(void *unused, const scene *latest) { (void)unused, (void)latest; }
static void wake(void *unused, double after_ns) { (void)unused, (void)after_ns; }
static void drop(void *unused, const char *cause) { (void)unused, (void)cause; }
static void keep_song(const song_shape *shape) { (void)shape; }

static void play_across(int64_t frame) {
    playing_play(playing_clock_at(MIN(MAX(frame, PLAYING_FRAMES), LAST_FRAME) - PLAYING_FRAMES / 2), 0);
}

static void play_overlays(const overlays *over) {
    for (const cue *one = over->cues; one < over->cues + MIN(over->cue_count, MAX_MOMENTS); one++) {
        play_across(one->start_frame);
        play_across(one->end_frame);
    }
    for (const called_scene *one = over->scenes; one < over->scenes + over->scene_count; one++) {
        play_across(one->entry.start_frame);
        play_across(one->end_frame);
    }
}

/* A speaker with a microphone passes this part on to the process that listens. */
static void read_tuning_task(const json_t *message) {
    const json_t *part = json_object_get(json_object_get(message, "speaker"), "listen");
    failure why = {0};
    tuning_task task;
    if (part && fuzz_explained(wire_read_tuning_task(part, &task, &why), &why))
        REQUIRE(task.round.count <= ROUND_MAX_SIGNALS &&
                task.round.end_frame - task.round.start_frame <= ROUND_MAX_FRAMES);
}

static void play_state(scene_builder *builder, const json_t *message) {
    failure why = {0};
    json_t *answer;
    read_tuning_task(message);
    const bool ok = fuzz_explained(follower_json_take(&session, message, 0, &answer, &why), &why);
    json_decref(answer);
    if (!ok) return;
    follower_change(&session, (own_changes){NAN, NAN, .clicks = session.sound.settings.muted}, 0);
    report(NULL, (report_message[]){follower_describe(&session, 0)});
    const score music = session.builder.offered;
    scene_builder_offer(builder, PLAYING_EPOCH, &music, &session.builder.rest, session.builder.offered_trim_ns);
    for (int i = MAX(music.timeline.count - MAX_MOMENTS, 0); i < music.timeline.count; i++)
        play_across(music.timeline.entries[i].start_frame);
    if (music.seats.count) play_across(music.seats.places[music.seats.count - 1].start_frame);
    play_across(music.chirp_frame);
    play_across(builder->rest.next_frame);
    play_overlays(&music.over);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const follower_driver DRIVER = {check_output, show, report, fetch, keep_song, free, wake, .drop = drop};
    follower_init(&session, &DRIVER, NULL);
    session.builder.shown.revision = 1; /* which its output never reaches, so no song is freed while it is played */
    fuzz_input input = {bytes, size};
    scene_builder *builder = playing_start(find_song);
    char *text;
    for (int i = 0; i < MAX_STATES && (text = fuzz_take_text(&input, '|')); i++) {
        failure why = {0};
        json_t *message = json_text_parse(text, strlen(text), &why);
        if (message)
            play_state(builder, message);
        else
            REQUIRE((message = json_text_line("%s", why.text)));
        json_decref(message);
        free(text);
    }
    return 0;
}
