/* Imports rooms' uploads: one for each room at a time, a few side by side, and none in the way of the library's own. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "os/hash.h"

typedef struct {
    const char *room;
    hash network;          /* that the room was started from */
    hash work_id;          /* of the folder that has the upload, which the import removes */
    const char *source;    /* a file or a folder in that */
    const char *label;     /* what messages call it */
    double reserved_bytes; /* for the upload, which the import gives back */
} room_upload;

bool room_imports_is_busy(const char *room);

/* The room must not be busy. The import begins when its turn comes. */
void room_imports_add(const room_upload *upload);

/* The room's running import, or how its last one ended, as the API gives it. */
json_t *room_imports_status(const char *room);

/* Songs that are ready by then are kept. */
void room_imports_cancel(const char *room);

/* Several times a second. It cancels the imports of rooms that have ended, and tells of rooms that have new songs. */
void room_imports_tick(bool (*exists)(const char *room), void (*on_songs)(const char *room));

/* After the loop has closed. Blocks until they have all stopped. */
void room_imports_close(void);
