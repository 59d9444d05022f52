#include "tools/cli/render/options.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/music/playlist.h"
#include "net/wire.h"
#include "os/arguments.h"

enum { MAX_SPEAKERS = 1000, DAY_S = 86400, LATEST_START_DAYS = 366 };

static const double MAX_SECONDS = DAY_S, LATEST_START_S = LATEST_START_DAYS * DAY_S;

static const char USAGE[] =
    "Usage: tutti render SONG --speakers N --seconds S --out DIR [OPTION...]\n"
    "       tutti render [SONG...] --config FILE --seconds S --out DIR [OPTION...]\n"
    "Writes what each speaker would play to a WAV file in DIR, at 48 kHz: speaker-1.wav and so on,\n"
    "or NAME.wav for each speaker that the config lists.\n"
    "\n"
    "  --from TIME             start this long after the first sound, as in 90, 1:30:00, 45m, 6h or 3d (0)\n"
    "  --seed N                for all that is left to chance (the config's, or else 1)\n"
    "  --mode build-up|spread  one layer to a speaker, or all layers shared out (build-up)\n"
    "\n"
    "For a SONG:\n"
    "  --speakers N            how many speakers share it\n"
    "  --switch SECONDS:NAME   ask for an arrangement at that time, as a host would; may repeat\n"
    "  --on bar|beat|phrase    where switches land, at least 0.2 s after they are asked for (bar)\n"
    "\n"
    "For an exhibit, with the songs that tutti-server would be given:\n"
    "  --config FILE           the exhibit's playlists and speakers\n"
    "  --library DIR           also use every song in this folder\n"
    "  --session NAME          which of the config's sessions (its only one, or else main)\n";

static switch_option switches[RENDER_MAX_SWITCHES];
static int switch_count;

static void add_switch(const char *text) {
    const char *colon = strchr(text, ':');
    if (!colon) arguments_reject("--switch takes SECONDS:NAME, not \"%s\"", text);
    if (switch_count == RENDER_MAX_SWITCHES) arguments_reject("--switch is over the limit of %d", RENDER_MAX_SWITCHES);
    char seconds[64];
    snprintf(seconds, sizeof seconds, "%.*s", (int)(colon - text), text);
    const int64_t frame = llround(arguments_number("--switch's SECONDS", seconds, 0, LATEST_START_S) * SONG_RATE);
    int place = switch_count++;
    for (; place > 0 && switches[place - 1].frame > frame; place--) switches[place] = switches[place - 1];
    switches[place] = (switch_option){frame, colon + 1};
}

/* Moves past digits that may have a point among them. NAN if there are none. */
static double read_number(const char **text) {
    const size_t length = strspn(*text, "0123456789.");
    char *end;
    const double number = strtod(*text, &end);
    *text += length;
    return length && end == *text ? number : NAN;
}

/* Hours, minutes and seconds between colons, or numbers that each have a unit, as in 1d6h. NAN if it is neither. */
static double read_time_s(const char *text) {
    static const char UNITS[] = "dhms";
    static const double UNIT_S[] = {DAY_S, 3600, 60, 1};
    double number = read_number(&text), sum_s = 0;
    if (!*text || *text == ':') {
        for (int colons = 0; colons < 2 && *text == ':'; colons++) {
            text++;
            const double part = read_number(&text);
            number = part < 60 ? 60 * number + part : NAN;
        }
        return *text ? NAN : number;
    }
    for (const char *unit = UNITS; *text && (unit = strchr(unit, *text++)); unit++) {
        sum_s += number * UNIT_S[unit - UNITS];
        if (!*text) return sum_s;
        number = read_number(&text);
    }
    return NAN;
}

static int64_t parse_start(const char *text) {
    const double start_s = read_time_s(text);
    if (isnan(start_s) || start_s > LATEST_START_S)
        arguments_reject("--from must be a time such as 90, 1:30:00, 45m or 2d6h, up to %dd, not \"%s\"",
                         LATEST_START_DAYS, text);
    return llround(start_s * SONG_RATE);
}

static void check_form(const render_options *chosen, bool has_speakers, bool has_point) {
    const char *for_song = has_speakers ? "--speakers" : switch_count ? "--switch" : has_point ? "--on" : NULL;
    const char *for_config = chosen->library ? "--library" : chosen->session ? "--session" : NULL;
    if (chosen->config && for_song)
        arguments_reject("%s does not go with --config, which says who plays and what", for_song);
    if (chosen->config) return;
    if (for_config) arguments_reject("%s needs --config", for_config);
    if (chosen->song_count != 1) arguments_reject("render needs one SONG, or --config");
    if (!has_speakers) arguments_reject("render needs --speakers, or --config");
}

render_options render_options_parse(int argc, char **argv) {
    render_options chosen = {.switches = switches};
    const char *speakers = NULL, *seconds = NULL, *from = "0", *seed = NULL, *point = NULL, *mode = NULL;
    const argument_option options[] = {
        {.name = "speakers", .value = &speakers},
        {.name = "seconds", .value = &seconds},
        {.name = "out", .value = &chosen.folder},
        {.name = "from", .value = &from},
        {.name = "seed", .value = &seed},
        {.name = "switch", .each = add_switch},
        {.name = "on", .value = &point},
        {.name = "mode", .value = &mode},
        {.name = "config", .value = &chosen.config},
        {.name = "library", .value = &chosen.library},
        {.name = "session", .value = &chosen.session},
        {0},
    };
    chosen.songs = arguments_parse(argc, argv, options, USAGE, &chosen.song_count);
    check_form(&chosen, speakers, point);
    if (!seconds || !chosen.folder) arguments_reject("render needs %s", seconds ? "--out" : "--seconds");
    chosen.switch_count = switch_count;
    chosen.speaker_count = speakers ? arguments_int("--speakers", speakers, 1, MAX_SPEAKERS) : 0;
    chosen.frames = llround(arguments_number("--seconds", seconds, 0.001, MAX_SECONDS) * SONG_RATE);
    chosen.from_frame = parse_start(from);
    chosen.seed = seed ? arguments_int("--seed", seed, 1, PLAYLIST_MAX_SEED) : 0;
    chosen.point = point ? (switch_point)arguments_choice("--on", point, SWITCH_POINT_NAMES) : SWITCH_ON_BAR;
    chosen.mode = mode ? arguments_choice("--mode", mode, DEALT_MODE_NAMES) : -1;
    return chosen;
}
