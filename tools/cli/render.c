/* tutti render: a session played offline, through the real scheduler and player. */
#include <math.h>
#include <sndfile.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/music/player.h"
#include "core/music/requests.h"
#include "net/wire.h"
#include "os/arguments.h"
#include "os/log.h"
#include "os/memory.h"
#include "os/text.h"
#include "song/import.h"
#include "song/importer/packed_folder.h"
#include "song/importer/parallel.h"
#include "tools/cli/commands.h"

enum { MAX_SPEAKERS = 1000, MAX_SWITCHES = 1000, BLOCK_FRAMES = SONG_RATE / 20 };

/* Keeps a file within the 4 GB that WAV can describe. */
static const double MAX_SECONDS = 3 * 3600;

static const char USAGE[] =
    "Usage: tutti render SONG --speakers N --seconds S --out DIR [OPTION...]\n"
    "Writes what each speaker would play to DIR/speaker-1.wav and so on, at 48 kHz from song time 0.\n"
    "\n"
    "  --switch SECONDS:NAME   ask for an arrangement at that time, as a host would; may repeat\n"
    "  --on bar|beat|phrase    where switches land, at least 0.2 s after they are asked for (bar)\n"
    "  --mode build-up|spread  one layer to a speaker, or all layers shared out (build-up)\n";

typedef struct {
    int64_t frame;
    const char *name;
    int arrangement;
} asked_switch;

static struct {
    imported_song source;
    const char *folder;
    int speakers;
    int64_t frames;
    seat_mode mode;
    switch_point point;
    asked_switch switches[MAX_SWITCHES]; /* earliest first */
    int switch_count;
} job;

typedef struct {
    scene shown;
    shelf_needs needs;
    player output;
    int switches_made;
} offline_speaker;

static void add_switch(const char *text) {
    const char *colon = strchr(text, ':');
    if (!colon) arguments_reject("--switch takes SECONDS:NAME, not \"%s\"", text);
    if (job.switch_count == MAX_SWITCHES) arguments_reject("--switch is over the limit of %d", MAX_SWITCHES);
    char seconds[64];
    snprintf(seconds, sizeof seconds, "%.*s", (int)(colon - text), text);
    const int64_t frame = llround(arguments_number("--switch's SECONDS", seconds, 0, MAX_SECONDS) * SONG_RATE);
    int place = job.switch_count++;
    for (; place > 0 && job.switches[place - 1].frame > frame; place--) job.switches[place] = job.switches[place - 1];
    job.switches[place] = (asked_switch){frame, colon + 1, 0};
}

static bool make_switches(offline_speaker *self, int64_t before_frame, failure *why) {
    timeline *line = &self->shown.music.timeline;
    for (; self->switches_made < job.switch_count && job.switches[self->switches_made].frame < before_frame;
         self->switches_made++) {
        const asked_switch *asked = &job.switches[self->switches_made];
        request_forget_past(line, asked->frame);
        if (request_switch(line, asked->arrangement, job.point, asked->frame + LOOK_AHEAD_MIN_FRAMES) ==
            REQUEST_REFUSED)
            return FAIL(why, "--switch: too many at once near %.2f s", (double)asked->frame / SONG_RATE);
        self->shown.revision++;
    }
    return true;
}

/* What is surplus is not in the next block, nor in a fade that the last one left unfinished, so it can go at once. */
static bool stock_shelf(offline_speaker *self, int64_t frame, failure *why) {
    shelf *held = &self->shown.held;
    segment_audio audio;
    shelf_find_needs(&self->shown.music, frame, SHELF_AHEAD_FRAMES, &self->needs);
    for (; shelf_take_surplus(held, &self->needs, &audio); self->shown.revision++) free(audio.samples);
    for (int i = 0; i < self->needs.count && held->count < SHELF_CAPACITY; i++) {
        if (shelf_has(held, self->needs.keys[i])) continue;
        if (!packed_folder_load_segment(&job.source, self->needs.keys[i], &audio, why)) return false;
        shelf_add(held, audio);
        self->shown.revision++;
    }
    return true;
}

static bool play(offline_speaker *self, SNDFILE *file, const char *path, failure *why) {
    const double frame_ns = 1e9 / SONG_RATE;
    float block[2 * BLOCK_FRAMES];
    /* One block early, which is not written: a speaker that was there before the song started. */
    for (int64_t frame = -BLOCK_FRAMES; frame < job.frames; frame += BLOCK_FRAMES) {
        if (!make_switches(self, frame + BLOCK_FRAMES, why) || !stock_shelf(self, frame, why)) return false;
        player_render(&self->output, &self->shown, (double)frame * frame_ns, frame_ns, block, BLOCK_FRAMES);
        const int64_t count = frame < 0 ? 0 : job.frames - frame < BLOCK_FRAMES ? job.frames - frame : BLOCK_FRAMES;
        if (sf_writef_float(file, block, count) != count) return FAIL(why, "%s: %s", path, sf_strerror(file));
    }
    return true;
}

static bool render_speaker(void *unused, int index, failure *why) {
    (void)unused;
    offline_speaker *self = memory_new(1, sizeof *self);
    score *music = &self->shown.music;
    request_song(&music->timeline, &job.source.packed->shape, -SONG_RATE);
    request_play(&music->timeline, 0);
    music->seats = (seating){1, {{-SONG_RATE, job.mode, index + 1, job.speakers, 0}}};
    for (int layer = 0; layer < SONG_MAX_LAYERS; layer++) music->layer_gains[layer] = 1;
    player_init(&self->output, SONG_RATE, 2);

    char *path = text_format("%s/speaker-%d.wav", job.folder, index + 1);
    SNDFILE *file =
        sf_open(path, SFM_WRITE,
                &(SF_INFO){.samplerate = SONG_RATE, .channels = 2, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16});
    bool ok = file ? play(self, file, path, why) : FAIL(why, "%s: %s", path, sf_strerror(NULL));
    if (file && sf_close(file) != 0 && ok) ok = FAIL(why, "%s: cannot be written to its end", path);
    shelf_clear(&self->shown.held, free);
    free(path);
    free(self);
    return ok;
}

static bool render(const char *song_path, failure *why) {
    if (!import_song(song_path, &job.source, why)) return false;
    for (asked_switch *asked = job.switches; asked < job.switches + job.switch_count; asked++)
        if ((asked->arrangement = song_find_arrangement(job.source.packed, asked->name, why)) < 0)
            return FAIL(why, "--switch: %s", why->text);
    return files_make_folder(job.folder, why) && parallel_run(job.speakers, render_speaker, NULL, why);
}

int render_main(int argc, char **argv) {
    const char *speakers = NULL, *seconds = NULL, *point = "bar", *mode = "build-up";
    const argument_option options[] = {
        {.name = "speakers", .value = &speakers},
        {.name = "seconds", .value = &seconds},
        {.name = "out", .value = &job.folder},
        {.name = "switch", .each = add_switch},
        {.name = "on", .value = &point},
        {.name = "mode", .value = &mode},
        {0},
    };
    int count;
    char **words = arguments_parse(argc, argv, options, USAGE, &count);
    const char *missing = count != 1    ? "one SONG"
                          : !speakers   ? "--speakers"
                          : !seconds    ? "--seconds"
                          : !job.folder ? "--out"
                                        : NULL;
    if (missing) arguments_reject("render needs %s", missing);
    job.speakers = arguments_int("--speakers", speakers, 1, MAX_SPEAKERS);
    job.frames = llround(arguments_number("--seconds", seconds, 0.001, MAX_SECONDS) * SONG_RATE);
    job.point = (switch_point)arguments_choice("--on", point, SWITCH_POINT_NAMES);
    job.mode = (seat_mode)arguments_choice("--mode", mode, DEALT_MODE_NAMES);

    failure why;
    const bool ok = render(words[0], &why);
    if (!ok) log_error("%s", why.text);
    import_free(&job.source);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
