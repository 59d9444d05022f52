/* Tests of one speaker, and effects at places. */
#include <math.h>

#include "core/music/score.h"
#include "server/api/handlers.h"
#include "server/exhibit/config_file.h"
#include "server/exhibit/listed_speakers.h"
#include "server/exhibit/signals.h"

static const double SPRITE_S = 1, ENGINE_S = 4, SHORTEST_S = 0.1, FAINTEST_GAIN = 1e-10;

json_t *api_test_speaker(api_call *call) {
    static const char *const SIGNALS[] = {[TEST_CHIRP] = "chirp", [TEST_SWEEP] = "sweep", [TEST_MUSIC] = "music", NULL};
    const config_speaker *entry = listed_entry(call->speaker);
    int signal = 0, output = 0;
    if (!fields_choice(call->body, "signal", SIGNALS, &signal, &call->why) ||
        !fields_int(call->body, "output", 1, entry ? entry->output_count : 1, &output, &call->why))
        return NULL;
    const config_output sound = entry ? entry->outputs[output ? output - 1 : 0] : (config_output){0};
    const double ceiling_gain = fmax(FAINTEST_GAIN, score_gain_of_volume(config_file_current()->volume_ceiling));
    const int64_t frame = signals_test(call->speaker, (test_signal)signal, output, call->now);
    return json_pack("{sI sI so sf sf}", "epoch", (json_int_t)sessions_epoch(), "frame", (json_int_t)frame,
                     "in_seconds", wire_seconds(frame - call->now), "added_ms",
                     call->speaker->settings.trim_ms + sound.delay_ms, "gain_db",
                     sound.gain_db + 20 * log10(ceiling_gain));
}

json_t *api_end_test(api_call *call) {
    signals_end_test(call->session, call->now);
    return json_object();
}

json_t *api_play_effect(api_call *call) {
    json_t *position = json_object_get(call->body, "position");
    if (position && json_object_get(call->body, "path"))
        return REFUSE(call, NULL, "an effect has a \"position\" or a \"path\", not both");
    if (position) json_object_set_new(call->body, "path", json_pack("[O]", position));
    cue effect = {0};
    if (!wire_read_effect(call->body, &effect, &call->why)) return NULL;
    double seconds = effect.name == SOUND_ACCELERATION ? ENGINE_S : SPRITE_S;
    if (!fields_number(call->body, "seconds", SHORTEST_S, (double)CUE_MAX_FRAMES / SONG_RATE, &seconds, &call->why))
        return NULL;
    effect.frames = (int)lround(seconds * SONG_RATE);
    if (!signals_play_effect(call->session, &effect, call->now, &call->why)) return NULL;
    return json_pack("{so}", "in_seconds", wire_seconds(effect.start_frame - call->now));
}
