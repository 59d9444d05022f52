#include "server/status.h"

#include <math.h>
#include <stdlib.h>

#include "server/exhibit/config_file.h"
#include "server/exhibit/health.h"
#include "server/exhibit/listing.h"
#include "server/exhibit/programme.h"
#include "server/public_url.h"
#include "server/server_clock.h"

json_t *status_layer_names(char *const all_names[], layer_set layers) {
    json_t *names = json_array();
    for (int layer = 0; layer < SONG_MAX_LAYERS && all_names[layer]; layer++)
        if (layers >> layer & 1) json_array_append_new(names, json_string(all_names[layer]));
    return names;
}

static json_t *layer_names(const song *packed) { return status_layer_names(packed->layer_names, ~(layer_set)0); }

static json_t *arrangement_names(const song *packed) {
    json_t *names = json_array();
    for (int i = 0; i < packed->shape.arrangement_count; i++)
        json_array_append_new(names, json_string(packed->arrangement_names[i]));
    return names;
}

static json_t *bpm_of(const song *packed) { return packed->bpm > 0 ? json_real(packed->bpm) : json_null(); }

json_t *status_of_song(const song *packed) {
    return json_pack("{ss ss so so so}", "id", packed->id.text, "title", packed->title, "bpm", bpm_of(packed), "layers",
                     layer_names(packed), "arrangements", arrangement_names(packed));
}

static json_t *seconds_of(int64_t frames) { return json_real(round((double)frames * 1000 / SONG_RATE) / 1000); }

json_t *status_seconds_until(int64_t frame) {
    const int64_t frames = frame - server_clock_frame();
    return seconds_of(frames > 0 ? frames : 0);
}

/* The entry being heard; NULL in silence, and once a stop has been asked for. */
static const timeline_entry *heard_entry(const session *group, int64_t now_frame) {
    const int index = session_is_current(group) ? timeline_index_at(&group->plan, now_frame) : -1;
    return index >= 0 && group->plan.entries[index].playing && session_is_running(group) ? &group->plan.entries[index]
                                                                                         : NULL;
}

static json_t *describe_position(const timeline_entry *entry, const timeline_pass *pass, int64_t now_frame) {
    const song_shape *shape = entry->song;
    json_t *position = json_pack("{so so}", "seconds", seconds_of(now_frame - pass->start_frame), "of_seconds",
                                 seconds_of(pass->end_frame - pass->start_frame));
    if (!song_shape_has_tempo(shape)) return position;
    const int beat = timeline_beat_of_pass(entry, pass, now_frame);
    json_object_update_new(position, json_pack("{si si si}", "bar", beat / shape->beats_per_bar + 1, "beat",
                                               beat % shape->beats_per_bar + 1, "of_bars",
                                               song_bars(song_of_entry(entry), pass->arrangement)));
    return position;
}

json_t *status_of_bar(const session *group, int64_t frame) {
    const timeline_entry *entry = &group->plan.entries[timeline_index_at(&group->plan, frame)];
    const timeline_pass pass = timeline_pass_at(entry, frame);
    json_t *position = describe_position(entry, &pass, frame);
    json_object_set_new(position, "arrangement",
                        json_string(song_of_entry(entry)->arrangement_names[pass.arrangement]));
    return position;
}

static json_t *describe_controls(const session *group) {
    const song *coming = song_of_entry(session_last_entry(group));
    char *join_url = public_url_of_session(group->name);
    json_t *controls = json_pack("{ss sf ss sf sb sb so ss}", "state", opening_state(group), "volume_ceiling",
                                 config_file_current()->volume_ceiling, "song_id", coming->id.text, "volume",
                                 group->faders.volume, "muted", group->faders.muted, "locked", group->members != NULL,
                                 "mix", mix_describe_layers(&group->faders, coming), "join_url", join_url);
    free(join_url);
    return controls;
}

static json_t *describe_pending(const timeline_entry *entry) {
    const song *packed = song_of_entry(entry);
    return json_pack("{ss ss so}", "song", packed->title, "arrangement", packed->arrangement_names[entry->arrangement],
                     "in_seconds", status_seconds_until(entry->start_frame));
}

json_t *status_of_session(const session *group) {
    const int64_t now_frame = server_clock_frame();
    const timeline_entry *last = session_last_entry(group), *heard = heard_entry(group, now_frame);
    const song *packed = song_of_entry(heard ? heard : last);
    const timeline_pass pass =
        heard ? timeline_pass_at(heard, now_frame) : (timeline_pass){.arrangement = last->arrangement};
    json_t *status = json_pack(
        "{ss sb ss so ss so? so? so so ss si si}", "session", group->name, "playing", session_is_running(group), "song",
        packed->title, "bpm", bpm_of(packed), "arrangement", packed->arrangement_names[pass.arrangement], "position",
        heard ? describe_position(heard, &pass, now_frame) : NULL, "pending",
        heard && heard != last && last->playing ? describe_pending(last) : NULL, "arrangements",
        arrangement_names(packed), "layers", layer_names(packed), "mode", SEAT_MODE_NAMES[group->mode], "look_ahead_ms",
        (int)((session_earliest_frame(group) - now_frame) * 1000 / SONG_RATE), "speaker_count", group->seat_count);
    json_object_update_new(status, describe_controls(group));
    programme_describe(group, status);
    return status;
}

static json_t *describe_clock(const speaker_report *report) {
    return json_pack("{sf sf sf sf sf}", "best_offset_us", report->best_offset_us, "best_round_trip_us",
                     report->best_round_trip_us, "offset_us", report->offset_us, "drift_ppm", report->drift_ppm,
                     "uncertainty_us", report->uncertainty_us);
}

static json_t *describe_speaker(const speaker *self, json_t *layers, const char *problem) {
    const speaker_report *report = &self->report;
    const char *state = self->away ? "away" : report->ready ? "ready" : "joining";
    return wire_add_settings(json_pack("{ss# ss ss si so ss sb sb si so? so? sb ss? ss? so?}", "id",
                                       self->identity.text, SPEAKER_ID_DIGITS, "name", self->name, "kind",
                                       self->is_phone ? "phone" : "native", "seat", self->seat, "layers", layers,
                                       "state", state, "unsure", report->unsure, "twin", self->twin, "underruns",
                                       report->underruns, "clock", report->has_clock ? describe_clock(report) : NULL,
                                       "listed", self->listed ? json_integer(self->listed) : NULL, "healthy", !problem,
                                       "problem", problem, "version", *self->version ? self->version : NULL, "channels",
                                       report->channels ? json_integer(report->channels) : NULL),
                             &self->settings);
}

json_t *status_of_speaker(const speaker *self) {
    const song *packed = song_of_entry(session_last_entry(self->session));
    return describe_speaker(self, status_layer_names(packed->layer_names, listing_layers(self, packed)),
                            health_problem(self));
}

json_t *status_of_line(const roll_line *line, char *const all_names[]) {
    return describe_speaker(&line->seen, status_layer_names(all_names, line->layers), line->problem);
}
