#include "server/exhibit/scenes.h"

#include <math.h>
#include <strings.h>
#include <sys/param.h>

#include "core/dice.h"
#include "net/wire_overlays.h"
#include "os/text.h"
#include "server/exhibit/triggered.h"
#include "server/library/library.h"
#include "server/session/transport.h"

static config_scene find_scene(const struct session *session, const char *name) {
    const config_session *setup = exhibit_of(session)->setup;
    for (int i = 0; setup && i < setup->scene_count; i++)
        if (strcasecmp(setup->scenes[i].name, name) == 0) return setup->scenes[i];
    return (config_scene){.name = name, .arrangement = name, .fade_s = CONFIG_USUAL_SCENE_FADE_S};
}

/* Another arrangement of a song with a tempo enters as a switch does, so that the beat goes on through the fades. */
static timeline_entry enter(const timeline *line, const song *packed, int arrangement, frame_time frame) {
    const int index = timeline_index_at(line, frame);
    const timeline_entry *under = index < 0 ? NULL : &line->entries[index];
    if (!under || !under->playing || under->song != &packed->shape || !song_shape_has_tempo(under->song) ||
        arrangement < 0) {
        song_place top = song_place_top(&packed->shape, arrangement, 0, dice_mix(line->seed, (uint32_t)frame), 0);
        if (arrangement >= 0) top.order_step = -1;
        return song_place_entry(top, frame);
    }
    timeline copy = {.count = 1, .entries = {*under}};
    frame = request_switch(&copy, arrangement, SWITCH_ON_BEAT, frame);
    timeline_entry entry = copy.entries[copy.count - 1];
    entry.origin_beat = timeline_pass_at(&entry, frame).start_beat;
    entry.start_frame = frame;
    entry.arrangement = arrangement;
    entry.order_step = -1;
    entry.fade_frames = 0;
    return entry;
}

static bool make_scene(const struct session *session, config_scene wanted, frame_time now, triggered_scene *made,
                       failure *why) {
    const song *packed = wanted.song ? library_find_latest(wanted.song, why) : transport_song(session, now);
    const int arrangement = packed && wanted.arrangement ? song_find_arrangement(packed, wanted.arrangement, why) : -1;
    if (!packed || (wanted.arrangement && arrangement < 0))
        return FAIL(why, "the scene \"%.64s\": %s", wanted.name, why->text);
    const timeline line = transport_forecast(session, NULL);
    const timeline_entry entry = enter(&line, packed, arrangement, transport_earliest_frame(session, now));
    const frame_time frames = wanted.seconds > 0 ? llround(wanted.seconds * SONG_RATE)
                                                 : song_place_length(song_place_at(&entry, entry.start_frame));
    *made = (triggered_scene){
        {entry, entry.start_frame + frames, (int)MIN(SECONDS(wanted.fade_s), frames / 2)}, packed->id, ""};
    made->called.entry.overlap_frames = made->called.fall_frames;
    text_copy_name(made->name, sizeof made->name, wanted.name);
    return true;
}

/* The latest, unless it has begun to fade out by `frame`. */
static triggered_scene *find_playing(triggered *self, frame_time frame) {
    triggered_scene *last = self && self->scene_count ? &self->scenes[self->scene_count - 1] : NULL;
    return last && frame <= last->called.end_frame - last->called.fall_frames ? last : NULL;
}

frame_time scenes_call(struct session *session, const char *name, const json_t *times, frame_time now, failure *why) {
    config_scene wanted = find_scene(session, name);
    triggered_scene made;
    if (!config_read_scene_times(times, &wanted, why)) return REQUEST_REFUSED;
    if (!transport_is_playing(session)) {
        failure_set_as(why, "not_playing", "a scene needs the session to be playing");
        return REQUEST_REFUSED;
    }
    triggered *self = triggered_begin(session, now, why);
    if (!self || !make_scene(session, wanted, now, &made, why)) return REQUEST_REFUSED;
    const frame_time frame = made.called.entry.start_frame;
    triggered_scene *playing = find_playing(self, frame);
    if (playing && strcasecmp(playing->name, made.name) == 0) {
        playing->called.end_frame = made.called.end_frame;
        playing->called.fall_frames = made.called.fall_frames;
        triggered_report(session, true, true, now);
        return playing->called.entry.start_frame;
    }
    if (self->scene_count == OVERLAYS_MAX_SCENES) {
        failure_set_as(why, "too_many_changes", "earlier scenes are still fading out; try again in a moment");
        return REQUEST_REFUSED;
    }
    /* Once the new one covers them, they have no more to play. */
    for (int i = 0; i < self->scene_count; i++)
        triggered_cut_scene(&self->scenes[i], frame + made.called.entry.overlap_frames, 0);
    self->scenes[self->scene_count++] = made;
    triggered_report(session, true, true, now);
    return frame;
}

void scenes_end(struct session *session, frame_time now) {
    const frame_time frame = transport_earliest_frame(session, now);
    triggered_scene *playing = find_playing(triggered_find(session, now), frame);
    if (!playing) return;
    triggered_cut_scene(playing, frame + playing->called.fall_frames, playing->called.fall_frames);
    triggered_report(session, true, true, now);
}

json_t *scenes_describe(const struct session *session, frame_time now) {
    const triggered *self = triggered_find(session, now);
    json_t *scenes = self && self->scene_count ? json_array() : NULL;
    for (int i = 0; scenes && i < self->scene_count; i++)
        json_array_append_new(scenes, wire_scene(&self->scenes[i].called, &self->scenes[i].song_id));
    return scenes;
}

json_t *scenes_summarise(const struct session *session, frame_time now) {
    const config_session *setup = exhibit_of(session)->setup;
    const triggered *self = triggered_find(session, now);
    const triggered_scene *last = self && self->scene_count ? &self->scenes[self->scene_count - 1] : NULL;
    json_t *names = json_array();
    for (int i = 0; setup && i < setup->scene_count; i++)
        json_array_append_new(names, json_string(setup->scenes[i].name));
    return json_pack("{so so?}", "scenes", names, "scene",
                     last && now < last->called.end_frame ? json_pack("{ss so}", "name", last->name, "seconds_left",
                                                                      wire_seconds(last->called.end_frame - now))
                                                          : NULL);
}
