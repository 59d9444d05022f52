/* What the words in musicians' file names mean. */
#pragma once

#include <stdbool.h>

/* In the order that speakers should take them: rhythm first, voice last. */
typedef enum {
    FAMILY_BACKING,
    FAMILY_DRUMS,
    FAMILY_PERCUSSION,
    FAMILY_BASS,
    FAMILY_GUITARS,
    FAMILY_KEYS,
    FAMILY_STRINGS,
    FAMILY_WINDS,
    FAMILY_OTHER,
    FAMILY_VOCALS,
    FAMILY_COUNT
} family;

family vocabulary_family(const char *name);

const char *vocabulary_family_name(family which);

/* Whether the whole name, but for any number, is an instrument or a voice. */
bool vocabulary_is_instrument(const char *name);

/* Where a section such as "verse 2" usually comes in a song, from 0; or -1 for any other name. */
int vocabulary_section_rank(const char *name);

/* Whether the whole name is a word for a mix. */
bool vocabulary_is_mix(const char *name);

/* The same, or whether it has such a word and no instrument, as "Rough Mix" does. */
bool vocabulary_says_mix(const char *name);

/* Such as "Stems", which says nothing of the song. */
bool vocabulary_is_plain_folder(const char *name);

/* For a separator's mix of all but one part, such as "no_vocals", the name of that part. Otherwise NULL. */
const char *vocabulary_complement_of(const char *name);
