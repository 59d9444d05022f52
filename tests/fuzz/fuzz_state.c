/* State messages as a speaker reads them, played through the scene builder, the player and the cues. They are separated
 * by
 * "|". A song's id that starts with 0 or 1 is one of playing_song(), and any other is missing. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "net/wire_routing.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/playing.h"

enum { MAX_STATES = 4, MAX_MOMENTS = 3 };

/* The latest time that a probe's reply can tell. */
static const int64_t LAST_FRAME = INT64_MAX / 1000000000 * SONG_RATE;

static const song *song_named(const hash *id) { return *id->text <= '1' ? playing_song(*id->text == '1') : NULL; }

static const song *find_song(uint64_t shape_id) { return playing_song(shape_id == playing_song(true)->shape.id); }

static bool read_state(const json_t *message, score *music, speaker_settings *settings, cue_share *share,
                       failure *why) {
    const json_t *own_part = json_object_get(message, "speaker"), *session = json_object_get(message, "session");
    if (!wire_read_timeline(json_object_get(session, "timeline"), song_named, &music->timeline, why) ||
        !wire_read_seating(json_object_get(own_part, "seating"), &music->seats, why) ||
        !wire_read_settings(own_part, settings, why) || !wire_read_routing(own_part, &music->routes, why) ||
        !wire_read_cues(json_object_get(own_part, "room"), share, why))
        return false;
    for (int i = 0; i < MIN(music->routes.song_count, 2); i++)
        music->routes.pins[i].song_id = playing_song(!i)->shape.id;
    const double levels[SONG_MAX_LAYERS] = {FULL_VOLUME, FULL_VOLUME, FULL_VOLUME};
    score_set_gains(music, FULL_VOLUME, settings->volume, levels);
    music->signal_gain = 1;
    music->clicks = settings->muted;
    music->coming = json_object_get(session, "coming") ? &playing_song(false)->shape : NULL;
    return true;
}

static void play_across(int64_t frame) {
    playing_play(playing_clock_at(MIN(MAX(frame, PLAYING_FRAMES), LAST_FRAME) - PLAYING_FRAMES / 2), 0);
}

static void play_cues(cue_player *effects, const cue_share *share) {
    for (int i = 0; i < MIN(share->sheet.cue_count, MAX_MOMENTS) && share->listener_of[0] >= 0; i++) {
        const cue *one = &share->sheet.cues[i];
        for (int half = 0; half <= 2; half++) {
            const double frame = (double)one->start_frame + one->frames * half / 2.0;
            if (cue_player_follow(effects, &share->sheet, share->listener_of[0], frame))
                playing_mix(&effects->scape, frame);
        }
    }
}

static void play_state(scene_builder *builder, cue_player *effects, const json_t *message) {
    static score music;
    static cue_share share;
    speaker_settings settings = DEFAULT_SETTINGS;
    failure why = {0};
    music = (score){0};
    if (!fuzz_explained(read_state(message, &music, &settings, &share, &why), &why)) return;
    scene_builder_offer(builder, PLAYING_EPOCH, &music, settings.trim_ms * 1e6);
    for (int i = MAX(music.timeline.count - MAX_MOMENTS, 0); i < music.timeline.count; i++)
        play_across(music.timeline.entries[i].start_frame);
    if (music.seats.count) play_across(music.seats.places[music.seats.count - 1].start_frame);
    play_across(json_integer_value(json_object_get(message, "epoch")));
    play_cues(effects, &share);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static cue_player effects;
    fuzz_input input = {bytes, size};
    scene_builder *builder = playing_start(find_song);
    REQUIRE(cue_player_init(&effects, playing_bank(), SONG_RATE));
    char *text;
    for (int i = 0; i < MAX_STATES && (text = fuzz_take_text(&input, '|')); i++) {
        failure why = {0};
        json_t *message = json_text_parse(text, strlen(text), &why);
        if (message)
            play_state(builder, &effects, message);
        else
            REQUIRE((message = json_text_line("%s", why.text)));
        json_decref(message);
        free(text);
    }
    return 0;
}
