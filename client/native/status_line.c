#include "client/native/status_line.h"

#include <stdio.h>
#include <string.h>

#include "client/native/output.h"
#include "client/native/speaker.h"
#include "net/wire.h"
#include "os/log.h"
#include "os/monotonic.h"

typedef struct {
    char doing[400], bar[32];
} description;

static void describe_layers(const song *packed, layer_set layers, char *text, size_t size) {
    const int count = __builtin_popcountll(layers), first = count ? __builtin_ctzll(layers) : 0;
    if (count > 2)
        snprintf(text, size, "%.60s and %d more", packed->layer_names[first], count - 1);
    else if (count == 2)
        snprintf(text, size, "%.60s and %.60s", packed->layer_names[first],
                 packed->layer_names[63 - __builtin_clzll(layers)]);
    else
        snprintf(text, size, "%.60s", count ? packed->layer_names[first] : "nothing");
}

static description describe_music(const scene *shown, double now_ns) {
    description said = {"", ""};
    const score *music = &shown->music;
    const int64_t frame = (int64_t)player_frame_at(shown, now_ns);
    const int entry_index = timeline_index_at(&music->timeline, frame),
              place_index = seating_index_at(&music->seats, frame);
    const seat_place place = place_index < 0 ? (seat_place){0} : music->seats.places[place_index];
    if (entry_index < 0 || !timeline_entry_sounds(&music->timeline.entries[entry_index])) {
        snprintf(said.doing, sizeof said.doing, "seat %d, stopped", place.seat);
        return said;
    }
    const timeline_entry *entry = &music->timeline.entries[entry_index];
    const timeline_pass pass = timeline_pass_at(entry, frame);
    const song *packed = song_of_entry(entry);
    char layers[160];
    describe_layers(packed, score_layers(music, place, entry->song), layers, sizeof layers);
    snprintf(said.doing, sizeof said.doing, "seat %d plays %s in %.60s", place.seat, layers,
             packed->arrangement_names[pass.arrangement]);
    if (song_shape_has_tempo(entry->song))
        snprintf(said.bar, sizeof said.bar, ", bar %d/%d",
                 timeline_beat_of_pass(entry, &pass, frame) / entry->song->beats_per_bar + 1,
                 song_bars(packed, pass.arrangement));
    return said;
}

void status_line_update(void) {
    static char logged[600];
    static int logged_underruns;
    const double now_ns = (double)monotonic_ns();
    const follower *session = speaker_follower();
    const speaker_settings settings = session->sound.settings;
    const double uncertainty_ns = follower_uncertainty_ns(session, now_ns);
    const output_status health = output_check();
    if (!session->builder.shown_epoch) {
        log_status("%s", session->is_connected ? "synchronising the clock" : "looking for the server");
        return;
    }
    const description said = describe_music(&session->builder.shown, now_ns);
    char notes[160], volume[32] = "";
    if (settings.muted || settings.volume < 100)
        snprintf(volume, sizeof volume, settings.muted ? ", muted" : ", volume %.0f", settings.volume);
    snprintf(notes, sizeof notes, "%s%s%s%s", volume,
             !health.is_working           ? ", no sound card"
             : session->is_closed         ? ", closed"
             : follower_is_ready(session) ? ""
                                          : ", loading",
             session->is_connected ? "" : ", server unreachable",
             session->probes.clock.locked && uncertainty_ns > SYNC_UNSURE_NS ? ", clock unsure" : "");
    if (log_is_terminal()) {
        log_status("%s%s%s | clock within %.0f us | %d underruns", said.doing, said.bar, notes, uncertainty_ns / 1e3,
                   health.underruns);
        return;
    }
    char line[sizeof logged];
    snprintf(line, sizeof line, "%s%s", said.doing, notes);
    if (strcmp(line, logged) != 0) log_line("%s", line);
    memcpy(logged, line, sizeof logged);
    /* At each doubling, so that a failing card cannot fill the disk. */
    if (health.underruns > 2 * logged_underruns) log_line("underruns so far: %d", logged_underruns = health.underruns);
}
