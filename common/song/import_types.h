/* What an import is asked, and what it gives. */
#pragma once

#include <jansson.h>

#include "os/files.h"
#include "song/song.h"

#define IMPORT_FILE_KINDS "WAV, AIFF, CAF, FLAC, Ogg, Opus, MP3 or M4A"

/* The code of the failure for a source whose files are separate songs. */
#define IMPORT_SEVERAL_SONGS "several_songs"
/* And for edits to a packed song. */
#define IMPORT_IS_PACKED "song_is_packed"

enum {
    IMPORT_MAX_FILES = 50000, /* in a folder or an archive, of any kind */
    IMPORT_MAX_GB = 256,      /* of an archive, unpacked: 40 stereo voices of an hour at 96 kHz and 24 bits are 83 */
};

typedef struct imported_song {
    song *packed;
    blob song_file;             /* the bytes that `packed` was parsed from */
    blob manifest;              /* as speakers get it; the song's id is its hash */
    char *segment_folder;       /* holds NAME.opus for each segment */
    hash cover;                 /* of its picture; empty if it has none */
    struct imported_song *cues; /* its cue bank, which has only the first four of these; or NULL */
    json_t *guesses;            /* a list of strings */
    json_t *skipped;            /* a list of objects with "file", a stable "code" and "reason" */
    /* "layers" and "arrangements" as a song.json would state them. NULL for a song that came packed. */
    json_t *layout;
    /* Those three, and: "tracks", for `known_tracks`; "unused_edits"; "may_be_songs"; "heard_downbeat" in seconds; the
     * "last_bar" that sounds; and "kept_edits", the edits that took the place of those given in order to keep an old
     * layout. */
    json_t *notes;
    struct cache_entry *cached; /* keeps the segments in the cache until import_free() */
} imported_song;

typedef struct {
    const char *stage;   /* "unpacking", "reading", "listening" or "encoding" */
    double share;        /* of the stage, from 0 to 1 */
    double seconds_left; /* in the stage; negative until it can be told */
} import_progress;

/* Zero is the defaults. */
typedef struct {
    json_t *edits; /* keys of song.json, which take the place of the song's own */
    /* Edits that were accepted before. One that is the same in `edits` is passed over if it no longer fits. */
    json_t *earlier_edits;
    json_t *known_tracks;      /* the "tracks" of the import that the edits were made on */
    bool keeps_old_layout;     /* that Tutti 0.1.0 gave the song, if the cache has it */
    json_t *old_layers;        /* its layers' names in that version, for want of the cache */
    json_t *songs;             /* a list, which gets the files of a source that fails with IMPORT_SEVERAL_SONGS */
    const char *member;        /* one of those, to import by itself */
    const char *label;         /* what messages call the song, in place of its path */
    double max_unpacked_bytes; /* of an archive; IMPORT_MAX_GB if it is 0 */
    /* A copy in the cache plays on when the folder goes, or is half overwritten. */
    enum { PACKED_IN_PLACE, PACKED_COPIED, PACKED_COPIED_IF_POSSIBLE } packed;
    json_t *spared; /* as its keys, real paths that stay in the cache although they are not there now */
    /* Called several times a second, from any thread but one at a time. False cancels the import.
     * Without it, progress goes to the log. */
    bool (*report)(void *context, const import_progress *progress);
    void *context;
} import_options;
