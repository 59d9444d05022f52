#include "studio/notation.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>

static const double LOUD = 1, MEDIUM = 0.75, SOFT = 0.45;

/* Reads a name such as G#4 and moves past it. Returns -1 if there is none. */
static int read_note_name(const char **text) {
    static const int semitones_above_c[] = {9, 11, 0, 2, 4, 5, 7};
    const char *name = *text;
    if (*name < 'A' || *name > 'G') return -1;
    int sharp = name[1] == '#';
    if (!isdigit((unsigned char)name[1 + sharp])) return -1;
    *text += 2 + sharp;
    return 12 * (name[1 + sharp] - '0' + 1) + semitones_above_c[*name - 'A'] + sharp;
}

static int pitch_of(const char *name) {
    int pitch = read_note_name(&name);
    assert(pitch >= 0);
    return pitch;
}

/* Reads one pitch, by its name or its place in the chord, and moves past it. Returns -1 if there is none. */
static int read_pitch(const char **text, const chord *harmony) {
    int pitch = read_note_name(text);
    if (pitch >= 0) return pitch;
    char symbol = *(*text)++;
    int tone = symbol - '1';
    if (tone >= 0 && tone < 2 * SCORE_CHORD_TONES)
        return pitch_of(harmony->tones[tone % SCORE_CHORD_TONES]) + 12 * (tone / SCORE_CHORD_TONES);
    switch (symbol) {
    case 'r': return pitch_of(harmony->root);
    case 'f': return pitch_of(harmony->root) + 7;
    case 'R': return pitch_of(harmony->root) + 12;
    default: return -1;
    }
}

/* Reads one step and moves past it. False if it makes no sense. */
static bool read_step(const char **text, int step, phrase *notes) {
    event *last = notes->count > 0 ? &notes->events[notes->count - 1] : NULL;
    const chord *harmony = score_chord_at(step);
    event next = {.step = step, .steps = 1, .velocity = MEDIUM, .pitch_count = 1};

    if (strchr(".-Xxo", **text)) {
        char symbol = *(*text)++;
        if (symbol == '.') return true;
        if (symbol == '-') {
            if (!last || last->step + last->steps != step) return false;
            last->steps++;
            return true;
        }
        if (symbol != 'x') next.velocity = symbol == 'X' ? LOUD : SOFT;
        next.pitch_count = SCORE_CHORD_TONES;
        for (int i = 0; i < SCORE_CHORD_TONES; i++) next.pitches[i] = pitch_of(harmony->tones[i]);
    } else {
        bool slides = false;
        for (; **text == '>' || **text == '/'; ++*text) {
            if (**text == '>') next.velocity = LOUD;
            if (**text == '/') slides = true;
        }
        next.pitches[0] = read_pitch(text, harmony);
        if (next.pitches[0] < 0) return false;
        if (slides && last) next.slide_semitones = last->pitches[0] - next.pitches[0];
    }
    notes->events[notes->count++] = next;
    return true;
}

static bool read_bar(const char *bar, int first_step, phrase *notes, failure *why) {
    const char *text = bar;
    for (int i = 0; i < SCORE_STEPS_PER_BAR; i++) {
        text += strspn(text, " ");
        if (!*text) return FAIL(why, "the bar \"%s\" has only %d steps", bar, i);
        if (!read_step(&text, first_step + i, notes)) return FAIL(why, "cannot read step %d of \"%s\"", i + 1, bar);
    }
    if (text[strspn(text, " ")]) return FAIL(why, "the bar \"%s\" has over %d steps", bar, SCORE_STEPS_PER_BAR);
    return true;
}

bool notation_read(const part *line, phrase *notes, failure *why) {
    notes->count = 0;
    for (int i = 0; i < SCORE_BARS; i++) {
        const char *bar = line->bars && line->bars[i] ? line->bars[i] : line->usual;
        if (bar && !read_bar(bar, i * SCORE_STEPS_PER_BAR, notes, why)) return false;
    }
    return notes->count > 0 || FAIL(why, "a part has no notes");
}
