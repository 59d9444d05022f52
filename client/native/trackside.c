#include "client/native/trackside.h"

#include "client/native/effects_download.h"
#include "client/native/handover.h"
#include "client/native/speaker.h"
#include "core/race/sound.h"
#include "song/song.h"

static race_view view, view_slots[3];
static handover views = HANDOVER_OF(view_slots);

/* The audio thread's. */
static race_sound sound;
static double device_rate_hz;
static int device_outputs;
static bool sound_is_set_up;
static sound_bank *own_sprites, *next_sprites; /* the effects with a song's cues, in use and waiting; or NULL */

static void fetch_sounds(double now_frame) {
    const timeline *line = &speaker_follower()->offered.timeline;
    const int index = timeline_index_at(line, (int64_t)now_frame);
    const song *playing = line->count ? song_of_entry(&line->entries[index < 0 ? 0 : index]) : NULL;
    effects_download_start();
    if (playing) effects_download_follow(&playing->id, view.setup.number);
}

bool trackside_take(const uint8_t *bytes, size_t size, double now_frame) {
    if (!race_view_take(&view, bytes, size, now_frame)) return false;
    handover_put(&views, &view);
    if (view.setup.phase != RACE_OFF) fetch_sounds(now_frame);
    return true;
}

void trackside_forget(void) {
    if (view.setup.phase == RACE_OFF) return;
    view.setup.phase = RACE_OFF;
    handover_put(&views, &view);
}

void trackside_set_format(double rate_hz, int outputs) {
    device_rate_hz = rate_hz;
    device_outputs = outputs;
    sound_is_set_up = false;
}

static void change_sprites(void) {
    if (!next_sprites) next_sprites = effects_download_take_sprites();
    if (!next_sprites || !race_sound_change_bank(&sound, next_sprites)) return;
    effects_download_give_back(own_sprites);
    own_sprites = next_sprites;
    next_sprites = NULL;
}

void trackside_mix(const scene *latest, double leaves_ns, double frame_ns, float *out, int count) {
    const sound_bank *bank = own_sprites ? own_sprites : effects_download_bank();
    if (bank && !sound_is_set_up) sound_is_set_up = race_sound_init(&sound, bank, device_rate_hz, device_outputs);
    if (!sound_is_set_up) return;
    change_sprites();
    const race_view *race = handover_take(&views);
    soundscape_set_mix_gain(&sound.scape,
                            latest->music.effects_gain * routing_output(&latest->music.routes, 0, device_outputs).gain);
    for (int done = 0; done < count; done += PLAYER_BLOCK_FRAMES) {
        const double frame = player_frame_at(latest, leaves_ns + done * frame_ns);
        race_sound_follow(&sound, race, frame, 0);
        soundscape_mix(&sound.scape, frame, out + done * device_outputs,
                       count - done < PLAYER_BLOCK_FRAMES ? count - done : PLAYER_BLOCK_FRAMES);
    }
}
