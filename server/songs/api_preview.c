#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "net/wire.h"
#include "os/memory.h"
#include "os/text.h"
#include "server/roster.h"
#include "server/songs/api_songs.h"
#include "server/songs/preview.h"
#include "song/importer/parallel.h"
#include "json/fields.h"

/* With an import, that leaves one of libuv's four threads free for speakers' segments. */
enum { MAX_UNDER_WAY = 2 };

typedef struct {
    http_request *request;
    library_entry *entry;
    int layer; /* of a waveform; -1 for an audition */
    seat_place place;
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
    const imported_song *imported = &self->entry->imported;
    if (self->layer >= 0) return (self->peaks = preview_waveform(imported, self->layer, why)) != NULL;
    return preview_audition(imported, self->place, self->arrangement, llround(self->from_seconds * SONG_RATE),
                            &self->wav, why);
}

static void make(void *job) {
    preview *self = job;
    self->made = parallel_run(1, decode, self, &self->why);
}

static void send_audition(http_request *request, preview *self) {
    char layers[32];
    snprintf(layers, sizeof layers, "%" PRIx64,
             seats_layers(self->place, self->entry->imported.packed->shape.layer_count));
    http_send(request, (http_answer){HTTP_STATUS_OK, "audio/wav", NULL, self->wav.bytes, self->wav.size,
                                     self->wav.bytes, (const char *const[]){"tutti-layers:", layers, NULL}});
    self->wav.bytes = NULL;
}

static void finish(void *job) {
    preview *self = job;
    http_request *request = api_take_waiting(&self->request);
    if (request && !self->made)
        http_send_error(request, HTTP_STATUS_INTERNAL_SERVER_ERROR, "%s", self->why.text);
    else if (request && self->peaks)
        http_send_json(request, HTTP_STATUS_OK, json_pack("{sO}", "peaks", self->peaks));
    else if (request)
        send_audition(request, self);
    under_way--;
    self->entry->readers--;
    json_decref(self->peaks);
    free(self->wav.bytes);
    free(self);
}

static json_t *start(api_call *call, preview wanted) {
    if (under_way == MAX_UNDER_WAY) {
        call->status = HTTP_TOO_MANY_REQUESTS;
        failure_set(&call->why, "too many previews at once; try again in a second");
        return NULL;
    }
    preview *self = memory_new(1, sizeof *self);
    *self = wanted;
    under_way++;
    self->entry->readers++;
    return api_answer_later(call, &self->request, make, finish, self);
}

json_t *api_get_waveform(api_call *call) {
    preview wanted = {.entry = api_find_song(call)};
    if (!wanted.entry) return NULL;
    const int count = wanted.entry->imported.packed->shape.layer_count;
    if (!text_to_int(strrchr(call->request->path, '/') + 1, 1, count, &wanted.layer)) {
        call->status = HTTP_STATUS_NOT_FOUND;
        failure_set(&call->why, "the song's layers are numbered from 1 to %d", count);
        return NULL;
    }
    wanted.layer--;
    return start(call, wanted);
}

json_t *api_audition(api_call *call) {
    preview wanted = {.entry = api_find_song(call), .layer = -1};
    if (!wanted.entry) return NULL;
    const song *packed = wanted.entry->imported.packed;
    int mode = SEATS_BUILD_UP;
    if (!fields_int(call->body, "speakers", 1, MAX_SEATS, &wanted.place.sharers, &call->why) ||
        !fields_int(call->body, "seat", 1, wanted.place.sharers, &wanted.place.seat, &call->why) ||
        !fields_choice(call->body, "mode", DEALT_MODE_NAMES, &mode, &call->why) ||
        !fields_number(call->body, "from_seconds", 0, SONG_MAX_HOURS * 3600, &wanted.from_seconds, &call->why))
        return NULL;
    if (json_object_get(call->body, "arrangement"))
        wanted.arrangement = song_find_arrangement(packed, fields_text(call->body, "arrangement"), &call->why);
    wanted.place.mode = (seat_mode)mode;
    return wanted.arrangement < 0 ? NULL : start(call, wanted);
}
