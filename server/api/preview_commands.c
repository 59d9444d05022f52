/* The commands that draw and audition a song. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "net/loop.h"
#include "os/memory.h"
#include "os/text.h"
#include "server/api/handlers.h"
#include "server/http/connection_limits.h"
#include "server/library/song_store.h"
#include "song/importer/parallel.h"
#include "song/preview.h"

/* With an import, that leaves one of libuv's four threads free for speakers' segments. */
enum { MAX_UNDER_WAY = 2 };

typedef struct {
    http_request *request;
    library_entry *entry;
    imported_song imported;    /* a copy, since an import may replace the entry's meanwhile */
    int layer;                 /* of a waveform; -1 for an audition */
    layer_set dealt, sounding; /* of the layers that were asked for, and of the song's */
    int arrangement;
    double from_seconds;
    json_t *peaks;
    blob wav;
    bool made;
    failure why;
} preview;

static int under_way;

static bool decode(void *job, int unused, failure *why) {
    (void)unused;
    preview *self = job;
    const imported_song *imported = &self->imported;
    if (self->layer >= 0) return (self->peaks = preview_waveform(imported, self->layer, why)) != NULL;
    return preview_audition(imported, self->sounding, self->arrangement, llround(self->from_seconds * SONG_RATE),
                            &self->wav, why);
}

static void make(void *job) {
    preview *self = job;
    self->made = parallel_run(1, decode, self, &self->why);
    if (!self->made) song_store_hide_paths(&self->why);
}

static void send_audition(http_request *request, preview *self) {
    char layers[32];
    snprintf(layers, sizeof layers, "%" PRIx64, self->dealt);
    http_send(request, (http_answer){HTTP_OK, "audio/wav", NULL, self->wav.bytes, self->wav.size, self->wav.bytes,
                                     (const char *const[]){"tutti-layers:", layers, NULL}});
    self->wav.bytes = NULL;
}

static void finish(void *job) {
    preview *self = job;
    http_request *request = http_resume(&self->request);
    if (request && !self->made)
        http_send_error(request, "server_fault", "%s", self->why.text);
    else if (request && self->peaks)
        http_send_json(request, HTTP_OK, json_pack("{sO}", "peaks", self->peaks));
    else if (request)
        send_audition(request, self);
    under_way--;
    self->entry->readers--;
    json_decref(self->peaks);
    free(self->wav.bytes);
    free(self);
}

static json_t *start(api_call *call, preview wanted) {
    if (under_way == MAX_UNDER_WAY)
        return REFUSE(call, "too_many_previews", "too many previews at once; try again in a second");
    preview *self = memory_new(1, sizeof *self);
    *self = wanted;
    self->imported = self->entry->imported;
    under_way++;
    self->entry->readers++;
    http_wait(call->request, &self->request);
    loop_background(make, finish, self);
    return json_null();
}

json_t *api_get_waveform(api_call *call) {
    preview wanted = {.entry = call->song};
    const int count = wanted.entry->imported.packed->shape.layer_count;
    if (!text_to_int(call->path.names[1], 1, count, &wanted.layer))
        return REFUSE(call, "not_found", "the song's layers are numbered from 1 to %d", count);
    wanted.layer--;
    return start(call, wanted);
}

/* The console's draft has layers of its own, each made of some of the song's. */
static bool deal_layers(api_call *call, seat_place place, preview *wanted) {
    const int count = call->song->imported.packed->shape.layer_count;
    json_t *groups = NULL;
    if (!fields_list(call->body, "layers", SONG_MAX_LAYERS, &groups, &call->why)) return false;
    wanted->dealt = seats_layers(place, groups ? (int)json_array_size(groups) : count);
    wanted->sounding = groups ? 0 : wanted->dealt;
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *group = json_array_get(groups, i);
        for (size_t k = 0; k == 0 || k < json_array_size(group); k++) {
            const json_int_t number = json_integer_value(json_array_get(group, k));
            if (number < 1 || number > count)
                return FAIL(&call->why, "each of \"layers\" must be a list of numbers from 1 to %d", count);
            wanted->sounding |= (wanted->dealt >> i & 1) << (number - 1);
        }
    }
    return true;
}

json_t *api_audition(api_call *call) {
    preview wanted = {.entry = call->song, .layer = -1};
    const song *packed = wanted.entry->imported.packed;
    int mode = SEATS_BUILD_UP;
    seat_place place = {0};
    if (!fields_int(call->body, "speakers", 1, MAX_SEATS, &place.sharers, &call->why) ||
        !fields_int(call->body, "seat", 1, place.sharers, &place.seat, &call->why) ||
        !fields_choice(call->body, "mode", DEALT_MODE_NAMES, &mode, &call->why) ||
        !fields_number(call->body, "from_seconds", 0, SONG_MAX_HOURS * 3600, &wanted.from_seconds, &call->why))
        return NULL;
    if (json_object_get(call->body, "arrangement"))
        wanted.arrangement = song_find_arrangement(packed, fields_text(call->body, "arrangement"), &call->why);
    place.mode = (seat_mode)mode;
    return wanted.arrangement < 0 || !deal_layers(call, place, &wanted) ? NULL : start(call, wanted);
}
