#include "song/sprites.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "os/memory.h"
#include "song/segment.h"
#include "json/fields.h"

struct sprite_loader {
    struct {
        hash bank;
        int cue;
    } choices[SOUND_COUNT];
    int sprite;  /* the one being loaded, or SOUND_RACE_END */
    song *bank;  /* that has it; NULL while that manifest is wanted */
    int segment; /* of its cue, that is wanted */
    sound_bank *made;
};

static bool read_choices(const json_t *list, sprite_loader *self, failure *why) {
    for (int name = SOUND_COUNTDOWN; name < SOUND_RACE_END; name++) {
        const json_t *choice = json_object_get(list, SOUND_NAMES[name]);
        if (!hash_parse(fields_text(choice, "bank"), &self->choices[name].bank))
            return FAIL(why, "no cue bank is given for \"%s\"", SOUND_NAMES[name]);
        if (!fields_int(choice, "cue", 0, SONG_MAX_CUES - 1, &self->choices[name].cue, why)) return false;
    }
    return true;
}

sprite_loader *sprites_begin(const sound_bank *effects, const char *list, size_t size, failure *why) {
    sprite_loader *self = memory_new(1, sizeof *self);
    json_t *root = json_loadb(list, size, 0, NULL);
    const bool ok = read_choices(root, self, why);
    json_decref(root);
    if (!ok) {
        free(self);
        return NULL;
    }
    const size_t bytes = sizeof *effects + effects->frames * sizeof *effects->samples;
    self->made = memcpy(memory_new(bytes, 1), effects, bytes);
    self->sprite = SOUND_COUNTDOWN;
    return self;
}

static const hash *wanted_segment(const sprite_loader *self) {
    return song_segment(self->bank, self->choices[self->sprite].cue, 0, self->segment);
}

char *sprites_wanted_path(const sprite_loader *self) {
    if (self->sprite == SOUND_RACE_END) return NULL;
    const hash *bank = &self->choices[self->sprite].bank;
    return song_path_of_file(bank, self->bank ? wanted_segment(self) : bank);
}

/* Gives the sprite a silent region, with its guard, at the end of the bank. */
static bool begin_sprite(sprite_loader *self, failure *why) {
    const song_shape *shape = &self->bank->shape;
    const int cue = self->choices[self->sprite].cue, start = self->made->frames;
    if (cue >= shape->arrangement_count || song_shape_is_free(shape, 0))
        return FAIL(why, "the cue bank %s lacks the cue for \"%s\"", self->bank->id.text, SOUND_NAMES[self->sprite]);
    const int frames = (int)MIN(shape->arrangements[cue].frames, SOUND_MAX_SPRITE_FRAMES);
    self->made =
        memory_resize(self->made, sizeof *self->made + (start + frames + SOUND_GUARD_FRAMES) * sizeof(float), 1);
    memset(self->made->samples + start, 0, (frames + SOUND_GUARD_FRAMES) * sizeof(float));
    self->made->frames += frames + SOUND_GUARD_FRAMES;
    self->made->regions[self->sprite] = (sound_region){start, frames};
    self->segment = 0;
    return true;
}

static int first_frame_of_segment(const sprite_loader *self) {
    return self->segment * self->bank->shape.arrangements[self->choices[self->sprite].cue].segment_frames;
}

/* A sprite is a point in the room, so a stereo cue's sides are averaged. Its end fades, since it may be cut short. */
static bool add_segment(sprite_loader *self, const char *bytes, size_t size, failure *why) {
    segment_audio audio;
    const segment_key key = {.arrangement = self->choices[self->sprite].cue, .index = self->segment};
    if (!segment_decode(self->bank, key, bytes, size, &audio, why)) return false;
    const sound_region region = self->made->regions[self->sprite];
    const int first = first_frame_of_segment(self), left = region.frames - first;
    const int16_t *one = audio.samples + SEGMENT_LEAD_FRAMES, *other = one + (audio.channels - 1) * audio.frames;
    for (int i = 0; i < MIN(left, audio.frames - SEGMENT_LEAD_FRAMES - SEGMENT_SPARE_FRAMES); i++) {
        const float fade = (float)MIN(left - i, SOUND_SPRITE_FADE_FRAMES) / SOUND_SPRITE_FADE_FRAMES;
        self->made->samples[region.start + first + i] = fade * (float)(one[i] + other[i]) / (2 * SEGMENT_FULL_SCALE);
    }
    free(audio.samples);
    self->segment++;
    return true;
}

static bool read_bank(sprite_loader *self, const char *bytes, size_t size, failure *why) {
    const hash *id = &self->choices[self->sprite].bank;
    if (!hash_matches(id, bytes, size)) return FAIL(why, "the cue bank %s does not match its name", id->text);
    return (self->bank = song_parse(bytes, size, why)) && begin_sprite(self, why);
}

bool sprites_take(sprite_loader *self, const char *bytes, size_t size, failure *why) {
    if (!(self->bank ? add_segment : read_bank)(self, bytes, size, why)) return false;
    for (;;) {
        if (first_frame_of_segment(self) < self->made->regions[self->sprite].frames) {
            if (wanted_segment(self)) return true;
            self->segment++;
        } else if (++self->sprite == SOUND_RACE_END ||
                   !hash_equal(&self->choices[self->sprite].bank, &self->bank->id)) {
            song_free(self->bank);
            self->bank = NULL;
            return true;
        } else if (!begin_sprite(self, why)) {
            return false;
        }
    }
}

sound_bank *sprites_end(sprite_loader *self) {
    sound_bank *made = self->sprite == SOUND_RACE_END ? self->made : NULL;
    if (!made) free(self->made);
    song_free(self->bank);
    free(self);
    return made;
}
