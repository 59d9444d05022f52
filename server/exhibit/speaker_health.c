#include "server/exhibit/speaker_health.h"
#include "server/exhibit/moves.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "server/exhibit/groups.h"
#include "server/exhibit/listed_speakers.h"
#include "server/exhibit/opening.h"
#include "server/library/library.h"
#include "server/session/mix.h"
#include "server/session/roster.h"
#include "server/session/song_supply.h"
#include "server/session/transport.h"

#define ABSENT_ADVICE "; check its power and its network"
#define PROBLEM(its_code, ...) (failure_set(&line, __VA_ARGS__), (health_problem){.code = its_code, .text = line.text})

static const double STILL_REPORTS = 3.5;
static const health_problem HEALTHY = {0};

static failure line;

bool health_is_shared(health_problem problem) {
    return strcmp(problem.code, "song_missing") == 0 || strcmp(problem.code, "all_muted") == 0;
}

bool health_is_all_muted(const struct session *session) {
    return transport_is_playing(session) && (mix_is_muted(session) || mix_volume(session) == 0);
}

/* Whether an output that has none of this song's layers only waits for another song. A song from outside the playlist
 * is no rest if it leaves the whole room silent. */
static bool rests(const struct session *session, const config_output *output, const song *packed) {
    const playlist *list = song_supply_playlist(session);
    bool has_turn = false, is_in_playlist = false;
    for (const playlist_item *item = list->items; item && item < list->items + list->count; item++) {
        is_in_playlist |= item->song == &packed->shape;
        has_turn = has_turn || (item->song && config_layers(output->layers, song_of_shape(item->song)));
    }
    for (int i = 0; !list->count && !has_turn && i < library_count(); i++)
        has_turn = config_layers(output->layers, library_at(i)->packed);
    return has_turn &&
           (is_in_playlist || config_plays(exhibit_of(session)->setup, packed) || moves_floor_plays(session, packed));
}

static bool are_faded_out(const struct session *session, layer_set layers, frame_time now) {
    json_t *levels = layers ? mix_heard_levels(session, now) : NULL;
    bool is_silent = levels;
    for (size_t layer = 0; layer < json_array_size(levels); layer++)
        is_silent &= !(layers >> layer & 1) || json_number_value(json_array_get(levels, layer)) == 0;
    json_decref(levels);
    return is_silent;
}

static health_problem judge_layers(const speaker *self, const config_output *output, frame_time now) {
    const song *packed = transport_song(self->session, now);
    if (!packed->shape.layer_count) return (health_problem){"song_missing", "has no song to play"};
    const bool is_pinned = listed_plays_own_layers(self);
    const layer_set layers = (is_pinned ? config_layers(output->layers, packed) : listed_layers(self, packed)) |
                             (output->has_position ? moves_placed_layers(self->session, packed) : 0);
    if (transport_is_playing(self->session) && are_faded_out(self->session, layers, now))
        return PROBLEM("layers_muted", "plays only layers that the mixer has silenced");
    const bool plays_effects = !output->layers && output->has_position;
    if (!is_pinned || layers || plays_effects || rests(self->session, output, packed)) return HEALTHY;
    if (!output->layers || (json_is_array(output->layers) && !json_array_size(output->layers)))
        return PROBLEM("no_layers", "has no layer to play");
    return PROBLEM("layers_missing", "is pinned to layers that the music does not have");
}

static health_problem judge_output(const speaker *self, const config_output *output, frame_time now) {
    const int needed = 1 + MAX(output->route.left_channel, output->route.right_channel), has = self->report.channels;
    if (output->has_channel && has && has < needed)
        return PROBLEM("too_few_channels", "has a sound card with %d channels, and the config uses channel %d", has,
                       needed);
    if (transport_is_playing(self->session) && groups_gain(self->session, output) == 0)
        return PROBLEM("muted", "is silenced by the fader of its group, %s", output->group);
    const health_problem problem = judge_layers(self, output, now);
    if (!problem.code || health_is_shared(problem) || listed_entry(self)->output_count == 1) return problem;
    return PROBLEM(problem.code, "%s, on channel %d", problem.text, output->route.left_channel + 1);
}

static health_problem judge_faders(const speaker *self) {
    if (!transport_is_playing(self->session)) return HEALTHY;
    if (self->settings.muted) return PROBLEM("muted", "is muted");
    if (self->settings.volume == 0) return PROBLEM("muted", "has its volume at 0");
    if (health_is_all_muted(self->session)) return (health_problem){"all_muted", "is muted with all the others"};
    return HEALTHY;
}

/* For the outputs from `first` up to `end`, if it is listed. */
static health_problem judge(const speaker *self, int first, int end, frame_time now) {
    const speaker_report *report = &self->report;
    if (opening_is_closed(self->session)) return HEALTHY;
    if (self->away) return PROBLEM("speaker_absent", "is not answering" ABSENT_ADVICE);
    if (report->is_stopped || now - self->frames_moved_at > speaker_time_of_reports(self, STILL_REPORTS))
        return PROBLEM("card_silent", "is connected, but its sound card is not playing");
    health_problem problem = HEALTHY;
    for (int i = first; !problem.code && i < end; i++)
        problem = judge_output(self, &listed_entry(self)->outputs[i], now);
    if (!problem.code && self->listed) problem = judge_faders(self);
    if (problem.code) return problem;
    if (!report->ready) return PROBLEM("loading", report->frames > 0 ? "is still loading its music" : "is starting up");
    if (report->unsure && report->output_us > report->uncertainty_us / sqrt(2))
        return PROBLEM("unsure", "may be out of time, because its sound card tells the time poorly");
    return report->unsure ? PROBLEM("unsure", "may be out of time, because its network is poor") : HEALTHY;
}

health_problem health_of_speaker(const speaker *self, frame_time now) {
    return judge(self, 0, self->listed ? listed_entry(self)->output_count : 0, now);
}

static health_problem judge_listed(const struct session *session, int index, int first, int end, frame_time now) {
    const listed_place *place = &exhibit_of(session)->places[index];
    if (opening_is_closed(session)) return HEALTHY;
    if (place->wrong_protocol && (!place->holder || place->holder->away)) {
        wire_check_protocol(place->wrong_protocol, PROTOCOL_VERSION, &line);
        return PROBLEM("wrong_protocol", "cannot join: %s", line.text);
    }
    if (place->holder) return judge(place->holder, first, end, now);
    const speaker *stray = listed_find_stray(session, index);
    if (!stray) return PROBLEM("speaker_absent", "has not joined" ABSENT_ADVICE);
    if (stray->listed)
        return PROBLEM("wrong_session", "has joined the session %s, which lists it too; take it off one of the plans",
                       session_name(stray->session));
    return PROBLEM("wrong_session", "has joined the session %s; start it with --session %s",
                   session_name(stray->session), session_name(session));
}

health_problem health_of_listed(const struct session *session, int index, frame_time now) {
    return judge_listed(session, index, 0, exhibit_of(session)->setup->speakers[index].output_count, now);
}

health_problem health_of_output(const struct session *session, int index, int output, frame_time now) {
    return judge_listed(session, index, output, output + 1, now);
}
