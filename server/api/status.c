#include "server/api/status.h"

#include <stdlib.h>
#include <string.h>

#include "server/exhibit/config_file.h"
#include "server/exhibit/groups.h"
#include "server/exhibit/listed_speakers.h"
#include "server/exhibit/moves.h"
#include "server/exhibit/opening.h"
#include "server/exhibit/repertoire.h"
#include "server/exhibit/scenes.h"
#include "server/http/public_url.h"
#include "server/session/mix.h"
#include "server/session/queue.h"
#include "server/session/roster.h"
#include "server/session/seeking.h"
#include "server/session/song_supply.h"
#include "server/session/transport.h"
#include "server/tuning/tuning_status.h"

json_t *status_layer_names(char *const all_names[], layer_set layers) {
    json_t *names = json_array();
    for (int layer = 0; layer < SONG_MAX_LAYERS && all_names[layer]; layer++)
        if (layers >> layer & 1) json_array_append_new(names, json_string(all_names[layer]));
    return names;
}

static json_t *layer_names(const song *packed) { return status_layer_names(packed->layer_names, ~(layer_set)0); }

static json_t *arrangement_names(const song *packed) {
    json_t *names = json_array();
    for (int i = 0; packed->shape.layer_count && i < packed->shape.arrangement_count; i++)
        json_array_append_new(names, json_string(packed->arrangement_names[i]));
    return names;
}

static json_t *bpm_of(const song *packed) { return packed->bpm > 0 ? json_real(packed->bpm) : json_null(); }

json_t *status_of_song(const song *packed) {
    return json_pack("{ss ss ss? so so so}", "id", packed->id.text, "title", packed->title, "artist", packed->artist,
                     "bpm", bpm_of(packed), "layers", layer_names(packed), "arrangements", arrangement_names(packed));
}

static json_t *describe_position(const timeline_entry *entry, const timeline_pass *pass, int64_t now_frame) {
    const song_shape *shape = entry->song;
    json_t *position = json_pack("{so so}", "seconds", wire_seconds(now_frame - pass->start_frame), "of_seconds",
                                 wire_seconds(pass->end_frame - pass->start_frame));
    if (!song_shape_has_tempo(shape)) return position;
    const int beat = timeline_beat_of_pass(entry, pass, now_frame);
    json_object_update_new(position, json_pack("{si si si}", "bar", beat / shape->beats_per_bar + 1, "beat",
                                               beat % shape->beats_per_bar + 1, "of_bars",
                                               song_bars(song_of_entry(entry), pass->arrangement)));
    return position;
}

json_t *status_of_bar(const timeline_entry *entry, frame_time frame) {
    const timeline_pass pass = timeline_pass_at(entry, frame);
    json_t *position = describe_position(entry, &pass, frame);
    json_object_set_new(position, "arrangement",
                        json_string(song_of_entry(entry)->arrangement_names[pass.arrangement]));
    return position;
}

static json_t *describe_pending(const timeline_entry *entry, frame_time now) {
    const song *packed = song_of_entry(entry);
    return json_pack("{ss ss so}", "song", packed->title, "arrangement", packed->arrangement_names[entry->arrangement],
                     "in_seconds", wire_seconds(entry->start_frame - now));
}

static bool only_holds(const timeline_entry *heard, const timeline_entry *last) {
    return last == heard + 1 && !last->replaceable && last->song == heard->song &&
           last->grid_frame == heard->grid_frame;
}

static json_t *describe_next(const struct session *session, frame_time now) {
    if (!song_supply_playlist(session)->next_frame || !transport_timeline(session)) return NULL;
    const timeline line = transport_forecast(session, NULL);
    const int index = timeline_index_at(&line, now) + 1;
    if (index == line.count) return NULL;
    const timeline_entry *next = &line.entries[index];
    return json_pack("{ss? so}", "song", next->playing ? song_of_entry(next)->title : NULL, "in_seconds",
                     wire_seconds(next->start_frame - now));
}

/* Null where the song's order would not move on from there anyway. */
static json_t *describe_hold(const timeline_entry *last) {
    for (int step = 0; last->playing && step < last->song->order_count; step++)
        if (last->song->order[step] == last->arrangement) return json_boolean(last->order_step < 0);
    return json_null();
}

static json_t *describe_music(const struct session *session, frame_time now) {
    const timeline_entry *last = transport_last_entry(session), *heard = transport_heard_entry(session, now);
    const song *packed = transport_song(session, now), *chosen = transport_chosen_song(session, now),
               *coming = song_supply_coming(session);
    const timeline_pass pass = heard ? timeline_pass_at(heard, now) : (timeline_pass){0};
    return json_pack(
        "{so sb ss ss so ss so? so? so? so? ss? so so so}", "held", describe_hold(last), "playing",
        transport_is_playing(session), "song", packed->title, "song_id", chosen->id.text, "bpm", bpm_of(packed),
        "arrangement", packed->arrangement_names[transport_arrangement(session, now)], "position",
        heard ? describe_position(heard, &pass, now) : NULL, "pending",
        heard && heard != last && last->playing && !only_holds(heard, last) ? describe_pending(last, now) : NULL,
        "next", describe_next(session, now), "coming",
        coming ? json_pack("{ss si}", "song", coming->title, "waiting_for", song_supply_count_fetching(session, now))
               : NULL,
        "missing_song", transport_missing_song(session), "arrangements", arrangement_names(packed), "layers",
        layer_names(packed), "mix", mix_describe_layers(session, chosen));
}

static json_t *describe_queue(const struct session *session, frame_time now) {
    const song_place place = seeking_place(session, now);
    return json_pack("{sb s{so so} so}", "paused", seeking_is_paused(session), "progress", "seconds",
                     wire_seconds(song_place_frames(place)), "of_seconds", wire_seconds(song_place_length(place)),
                     "queue", queue_summarise(session, now));
}

json_t *status_of_session(const struct session *session, frame_time now) {
    char *join_url = public_url_of_session(session_name(session));
    json_t *status = json_pack(
        "{ss ss ss si si sf sf sb sb ss}", "session", session_name(session), "state", opening_state(session, now),
        "mode", SEAT_MODE_NAMES[roster_mode(session)], "look_ahead_ms",
        (int)((transport_earliest_frame(session, now) - now) * 1000 / SONG_RATE), "speaker_count",
        roster_count(session), "volume_ceiling", config_file_current()->volume_ceiling, "volume", mix_volume(session),
        "muted", mix_is_muted(session), "locked", roster_is_locked(session), "join_url", join_url);
    json_object_set_new(status, "listening", json_boolean(tuning_is_listening(session)));
    json_object_update_new(status, describe_music(session, now));
    json_object_update_new(status, describe_queue(session, now));
    json_object_set_new(status, "groups", groups_describe(session));
    json_object_set_new(status, "cues", repertoire_cue_names((repertoire[]){repertoire_of(session, now)}));
    json_object_set_new(status, "seed", json_integer(transport_seed(session)));
    json_object_update_new(status, scenes_summarise(session, now));
    json_t *change = opening_describe_change(session);
    const bool closes_first =
        strcmp(fields_text(change, "to"), "closed") == 0 &&
        fields_number_or_0(change, "in_seconds") <= fields_number_or_0(json_object_get(status, "next"), "in_seconds");
    if (closes_first) json_object_set_new(status, "next", json_null());
    json_object_set_new(status, "hours_change", change ? change : json_null());
    free(join_url);
    return status;
}

static json_t *describe_clock(const speaker_report *report) {
    return json_pack("{sf sf sf sf sf sf}", "best_offset_us", report->best_offset_us, "best_round_trip_us",
                     report->best_round_trip_us, "offset_us", report->offset_us, "drift_ppm", report->drift_ppm,
                     "uncertainty_us", report->uncertainty_us, "output_us", report->output_us);
}

static json_t *describe_speaker(const speaker *self, json_t *layers, health_problem problem) {
    const speaker_report *report = &self->report;
    const char *state = self->away ? "away" : report->ready ? "ready" : "joining";
    return wire_add_settings(
        json_pack("{ss# ss ss si so ss sb sb sb si so? so? sb ss? ss? ss? ss? so?}", "id", self->identity.text,
                  SPEAKER_ID_DIGITS, "name", self->name, "kind", self->is_phone ? "phone" : "native", "seat",
                  self->seat, "layers", layers, "state", state, "sounding", speaker_is_sounding(self), "unsure",
                  report->unsure, "twin", self->twin, "underruns", report->underruns, "clock",
                  report->has_clock ? describe_clock(report) : NULL, "listed",
                  self->listed ? json_integer(self->listed) : NULL, "healthy", !problem.code, "problem", problem.text,
                  "problem_code", problem.code, "path", *report->path ? report->path : NULL, "version",
                  *self->version ? self->version : NULL, "channels",
                  report->channels ? json_integer(report->channels) : NULL),
        &self->settings);
}

json_t *status_of_speaker(const speaker *self, frame_time now) {
    const song *packed = transport_song(self->session, now);
    return describe_speaker(self, status_layer_names(packed->layer_names, moves_heard_layers(self, packed)),
                            health_of_speaker(self, now));
}

json_t *status_of_row(const speaker_row *row, char *const all_names[]) {
    return describe_speaker(&row->seen, status_layer_names(all_names, row->layers),
                            (health_problem){row->problem_code, row->problem});
}
