#include "song/importer/vocabulary.h"

#include <string.h>
#include <strings.h>

#include "song/importer/names.h"

static const struct {
    const char *name, *words;
} FAMILIES[FAMILY_COUNT] = {
    [FAMILY_BACKING] = {"backing", " song backing instrumental accompaniment "},
    [FAMILY_DRUMS] = {"drums", " drum drums kick snare hat hats hihat hh tom toms cymbal crash ride overhead oh beat "
                               "groove clap kit bd sd "},
    [FAMILY_PERCUSSION] = {"percussion", " percussion perc shaker tambourine conga bongo cowbell timpani "},
    [FAMILY_BASS] = {"bass", " bass sub bassline "},
    [FAMILY_GUITARS] = {"guitars", " guitar guitars gtr git banjo ukulele mandolin "},
    [FAMILY_KEYS] = {"keys", " keys keyboard piano organ rhodes synth pad chord chords arp arpeggio "},
    [FAMILY_STRINGS] = {"strings", " string strings violin viola cello harp "},
    [FAMILY_WINDS] = {"winds", " brass horn trumpet trombone tuba sax flute oboe clarinet bassoon "},
    [FAMILY_OTHER] = {"other", " other "},
    [FAMILY_VOCALS] = {"vocals", " vocal vocals vox voice choir bv bgv acapella soprano alto tenor baritone "},
};

family vocabulary_family(const char *name) {
    if (names_is_one_of(name, FAMILIES[FAMILY_BACKING].words)) return FAMILY_BACKING;
    for (family which = FAMILY_DRUMS; which < FAMILY_COUNT; which++)
        if (which != FAMILY_OTHER && names_has_one_of(name, FAMILIES[which].words)) return which;
    return FAMILY_OTHER;
}

const char *vocabulary_family_name(family which) { return FAMILIES[which].name; }

bool vocabulary_is_instrument(const char *name) {
    for (family which = FAMILY_DRUMS; which < FAMILY_COUNT; which++)
        if (names_is_one_of(name, FAMILIES[which].words)) return true;
    return names_is_one_of(name, " lead backing rhythm fx ");
}

int vocabulary_section_rank(const char *name) {
    static const char *const sections[] = {" intro ",
                                           " verse ",
                                           " prechorus build buildup ",
                                           " chorus refrain drop ",
                                           " bridge break breakdown interlude ",
                                           " finale outro ending coda "};
    for (int i = 0; i < (int)(sizeof sections / sizeof *sections); i++)
        if (names_is_one_of(name, sections[i])) return i;
    return -1;
}

bool vocabulary_is_mix(const char *name) {
    return names_is_one_of(name, " master mastered mix mixture fullmix finalmix mainmix mastermix stereomix stereoout "
                                 "masterout masterbus mixbus fullsong fulltrack ") ||
           names_has_one_of(name, " mixdown ");
}

bool vocabulary_says_mix(const char *name) {
    return vocabulary_is_mix(name) ||
           (names_has_one_of(name, " mix master mastered ") && vocabulary_family(name) == FAMILY_OTHER);
}

bool vocabulary_is_plain_folder(const char *name) {
    return names_is_one_of(name, " stems audio audiofiles bounces export exports multitrack multitracks tracks wav "
                                 "wavs flac files ");
}

const char *vocabulary_complement_of(const char *name) {
    if (names_is_one_of(name, " instrumental accompaniment karaoke ")) return "vocals";
    const size_t size = strcspn(name, NAMES_SEPARATORS);
    const bool lacks =
        (size == 2 && strncasecmp(name, "no", size) == 0) || (size == 5 && strncasecmp(name, "minus", size) == 0);
    const char *part = name + size + strspn(name + size, NAMES_SEPARATORS);
    return lacks && vocabulary_is_instrument(part) ? part : NULL;
}
