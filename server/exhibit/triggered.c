#include "server/exhibit/triggered.h"

#include <stdlib.h>
#include <sys/param.h>

#include "net/wire_overlays.h"
#include "os/memory.h"
#include "os/text.h"
#include "server/exhibit/listed_speakers.h"
#include "server/exhibit/opening.h"
#include "server/library/library.h"
#include "server/session/roster.h"
#include "server/session/transport.h"

/* The notice that a speaker needs allows 100 ms for decoding. A sound that it holds needs only the player's cross-fade
 * into the new state, and as much again for safety. */
static const frame_time SAVED_NOTICE = SECONDS(0.06);

void triggered_cut_cue(triggered_cue *one, frame_time frame) {
    if (frame + CUE_CUT_FRAMES < one->sound.end_frame)
        one->sound.end_frame = frame < one->sound.start_frame ? one->sound.start_frame : frame + CUE_CUT_FRAMES;
}

void triggered_cut_scene(triggered_scene *one, frame_time frame, int fall_frames) {
    if (frame - fall_frames >= one->called.end_frame - one->called.fall_frames) return;
    one->called.end_frame = frame;
    one->called.fall_frames = fall_frames;
}

/* With no shift to go by, nothing is left playing, and each moved sound stands where it was going. */
static void change_epoch(const struct session *session, triggered *self) {
    frame_time shift;
    const bool goes_on = transport_find_shift(session, self->epoch, &shift);
    self->epoch = sessions_epoch();
    self->moves_told_at = 0;
    if (!goes_on) self->cue_count = self->scene_count = 0;
    for (triggered_cue *one = self->cues; one < self->cues + self->cue_count; one++) {
        one->triggered_at = one->sound.start_frame += shift;
        one->sound.end_frame += shift;
        one->sound.path.start_frame += shift;
    }
    for (triggered_scene *one = self->scenes; one < self->scenes + self->scene_count; one++) {
        one->called.entry.start_frame += shift;
        one->called.entry.grid_frame += shift;
        one->called.end_frame += shift;
    }
    for (moved_sound *one = self->moved; one < self->moved + self->moved_count; one++) {
        one->path.start_frame += shift;
        if (!goes_on && one->path.count) one->path = sound_path_through(&one->target, 1, 0, false, one->path.style);
    }
}

static void follow_stop(const struct session *session, triggered *self, frame_time now) {
    const timeline_entry *stop = transport_last_entry(session);
    const frame_time earliest = transport_earliest_frame(session, now), frame = MAX(stop->start_frame, earliest);
    for (int i = 0; i < self->cue_count; i++) triggered_cut_cue(&self->cues[i], frame);
    for (int i = 0; i < self->scene_count; i++)
        triggered_cut_scene(&self->scenes[i], frame,
                            (int)MIN(MAX(frame - earliest, SECONDS(0.1)), TIMELINE_MAX_FADE_FRAMES));
}

static void forget_ended(triggered *self, frame_time frame) {
    int count = 0;
    for (const triggered_cue *one = self->cues; one < self->cues + self->cue_count; one++)
        if (one->sound.end_frame > MAX(frame, one->sound.start_frame)) self->cues[count++] = *one;
    self->cue_count = count;
    count = 0;
    for (triggered_scene *one = self->scenes; one < self->scenes + self->scene_count; one++) {
        const song *packed = library_find_song(&one->song_id);
        one->called.entry.song = packed ? &packed->shape : NULL;
        if (packed && one->called.end_frame > frame && timeline_entry_is_valid(&one->called.entry))
            self->scenes[count++] = *one;
    }
    self->scene_count = count;
}

triggered *triggered_find(const struct session *session, frame_time now) {
    triggered *self = exhibit_of(session)->triggered;
    if (!self || !transport_timeline(session)) return NULL;
    if (self->epoch != sessions_epoch()) change_epoch(session, self);
    if (self->was_playing && !transport_is_playing(session)) follow_stop(session, self, now);
    self->was_playing = transport_is_playing(session);
    forget_ended(self, now - LOOK_BACK_FRAMES);
    return self;
}

static triggered *make(struct session *session) {
    if (!exhibit_of(session)->triggered) exhibit_of(session)->triggered = memory_new(1, sizeof(triggered));
    return exhibit_of(session)->triggered;
}

triggered *triggered_begin(struct session *session, frame_time now, failure *why) {
    make(session);
    triggered *self = triggered_find(session, now);
    if (!self) failure_set_as(why, "position_unknown", "the server has restarted, and is waiting for the speakers");
    if (self && (self->cue_count == OVERLAYS_MAX_CUES || self->scene_count == OVERLAYS_MAX_SCENES))
        forget_ended(self, now);
    return self;
}

frame_time triggered_soonest_frame(struct session *session, bool by_all, frame_time now) {
    const frame_time waking = opening_wake(session, now) - transport_earliest_frame(session, now);
    const frame_time all_told = now + transport_sending_frames(listed_count(session));
    frame_time frame =
        by_all && roster_mode(session) != SEATS_PINNED ? transport_earliest_frame(session, now) : now + SAVED_NOTICE;
    for (int i = 0; i < listed_count(session); i++) {
        const speaker *holder = exhibit_of(session)->places[i].holder;
        if (holder && !holder->away) frame = MAX(frame, all_told + SECONDS(holder->notice_ms) / 1000);
    }
    return frame - SAVED_NOTICE + waking;
}

void triggered_report(struct session *session, bool to_all, bool lasts, frame_time now) {
    if (to_all) session_report(session, SESSION_ADVANCED, NULL, now);
    for (int i = 0; !to_all && i < listed_count(session); i++)
        if (exhibit_of(session)->places[i].holder)
            session_report(session, SPEAKER_STATE, exhibit_of(session)->places[i].holder, now);
    if (lasts) session_report(session, SESSION_TRIGGERED, NULL, now);
}

void triggered_tick(struct session *session, frame_time now) {
    triggered *self = triggered_find(session, now);
    if (!self) return;
    const bool has_ended = self->scene_count < self->ticked_scene_count;
    self->ticked_scene_count = self->scene_count;
    if (has_ended) triggered_report(session, true, false, now);
}

json_t *triggered_save(const struct session *session) {
    const triggered *self = exhibit_of(session)->triggered;
    if (!self || !(self->cue_count + self->scene_count + self->moved_count)) return NULL;
    json_t *cues = json_array(), *scenes = json_array(), *moved = json_array();
    for (const triggered_cue *one = self->cues; one < self->cues + self->cue_count; one++)
        json_array_append_new(cues, json_pack("{ss ss ss so}", "name", one->name, "group", one->group, "aim",
                                              one->aim.text, "cue", wire_cue(&one->sound, &one->bank_id)));
    for (const triggered_scene *one = self->scenes; one < self->scenes + self->scene_count; one++)
        json_array_append_new(
            scenes, json_pack("{ss so}", "name", one->name, "scene", wire_scene(&one->called, &one->song_id)));
    for (const moved_sound *one = self->moved; one < self->moved + self->moved_count; one++)
        json_array_append_new(moved, json_pack("{ss so so*}", "name", one->name, "path", wire_path(&one->path), "was",
                                               json_deep_copy(one->was)));
    return json_pack("{sI so so so}", "epoch", (json_int_t)self->epoch, "cues", cues, "scenes", scenes, "moved", moved);
}

static void restore_name(char name[SONG_MAX_NAME_BYTES + 1], const json_t *saved, const char *key) {
    *name = 0;
    if (*fields_text(saved, key)) text_copy_name(name, SONG_MAX_NAME_BYTES + 1, fields_text(saved, key));
}

void triggered_restore(struct session *session, const json_t *saved) {
    if (!saved) return;
    triggered *self = make(session);
    failure why;
    const json_t *each;
    self->epoch = (uint32_t)wire_read_frame(saved, "epoch");
    for (int i = 0; i < OVERLAYS_MAX_CUES && (each = json_array_get(json_object_get(saved, "cues"), i)); i++) {
        triggered_cue *one = &self->cues[self->cue_count];
        restore_name(one->name, each, "name");
        restore_name(one->group, each, "group");
        hash_parse(fields_text(each, "aim"), &one->aim);
        hash_parse(fields_text(json_object_get(each, "cue"), "bank"), &one->bank_id);
        self->cue_count += wire_read_cue(json_object_get(each, "cue"), &one->sound, &why);
    }
    for (int i = 0; i < OVERLAYS_MAX_SCENES && (each = json_array_get(json_object_get(saved, "scenes"), i)); i++) {
        triggered_scene *one = &self->scenes[self->scene_count];
        restore_name(one->name, each, "name");
        self->scene_count += wire_read_scene(json_object_get(each, "scene"), &one->called, &one->song_id, &why);
    }
    for (int i = 0; i < FLOOR_MAX_PATHS && (each = json_array_get(json_object_get(saved, "moved"), i)); i++) {
        moved_sound *one = &self->moved[self->moved_count];
        restore_name(one->name, each, "name");
        if (!wire_read_path(json_object_get(each, "path"), &one->path, &why) || !one->path.count) continue;
        one->target = one->path.stops[one->path.count - 1].at;
        one->was = json_deep_copy(json_object_get(each, "was"));
        self->moved_count++;
    }
}

void triggered_free(struct session *session) {
    triggered *self = exhibit_of(session)->triggered;
    for (int i = 0; self && i < self->moved_count; i++) json_decref(self->moved[i].was);
    free(self);
}
