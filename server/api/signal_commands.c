/* Tests of one speaker. */
#include <math.h>

#include "core/music/score.h"
#include "server/api/handlers.h"
#include "server/exhibit/config_file.h"
#include "server/exhibit/listed_speakers.h"
#include "server/exhibit/signals.h"

static const double FAINTEST_GAIN = 1e-10;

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
