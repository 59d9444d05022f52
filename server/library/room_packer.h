/* The process that turns one upload of a room into packed songs. It is this program again, with a cache of its own
 * inside the upload's work folder. So all that it uses can be measured, and removed, in one place.
 *
 * Each line of its output is JSON: progress as the API gives it; a song that is ready, with its "folder" in the work
 * folder, "id", "title" and "bytes"; or the "cause" of a song's failure. It gives up soon after its output is closed.
 */
#pragma once

#include <sys/types.h>

enum { ROOM_PACKER_MINUTES = 10 };

typedef struct {
    const char *work_folder; /* absolute */
    const char *source;      /* a file or a folder in it */
    const char *label;       /* what messages call that */
    double left_bytes;       /* for an archive unpacked, and for the packed songs */
} room_packer_order;

/* Returns the end to read its output from, which does not block; or -1, and sets errno. */
int room_packer_start(const room_packer_order *order, pid_t *child);

/* Call it early in main(), after import_use_child(). In that process it does not return. */
void room_packer_run_if_asked(int argc, char **argv);
