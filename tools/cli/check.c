/* tutti check: what the importer makes of a song. */
#include <stdio.h>

#include "os/arguments.h"
#include "os/log.h"
#include "song/import.h"
#include "tools/cli/commands.h"

static const char USAGE[] = "Usage: tutti check SONG [--json]\n"
                            "Shows the layers, arrangements and tempo that Tutti finds in SONG, with every guess and\n"
                            "every skipped file. SONG is a folder of " IMPORT_FILE_KINDS " files, one such\n"
                            "file, or a packed song.\n"
                            "\n"
                            "  --json   print it as JSON\n";

static bool is_silent(const song *packed, int arrangement, int layer) {
    for (int i = 0; i < song_shape_segment_count(&packed->shape, arrangement); i++)
        if (song_segment(packed, arrangement, layer, i)) return false;
    return true;
}

static const char *stem_word(const song *packed, int arrangement, int layer) {
    if (is_silent(packed, arrangement, layer)) return "silent";
    return packed->stems[arrangement * packed->shape.layer_count + layer].channels == 1 ? "mono" : "stereo";
}

static double seconds_of(const song *packed, int arrangement) {
    return (double)packed->shape.arrangements[arrangement].frames / SONG_RATE;
}

static json_t *arrangement_json(const song *packed, int index) {
    json_t *stems = json_array();
    for (int i = 0; i < packed->shape.layer_count; i++)
        json_array_append_new(stems, json_string(stem_word(packed, index, i)));
    const int bars = song_bars(packed, index);
    return json_pack("{ss sf so so}", "name", packed->arrangement_names[index], "seconds", seconds_of(packed, index),
                     "bars", bars ? json_integer(bars) : json_null(), "stems", stems);
}

static void print_json(const imported_song *imported) {
    const song *packed = imported->packed;
    const song_shape *shape = &packed->shape;
    json_t *layers = json_array(), *arrangements = json_array(), *order = json_array();
    for (int i = 0; i < shape->layer_count; i++) json_array_append_new(layers, json_string(packed->layer_names[i]));
    for (int i = 0; i < shape->arrangement_count; i++) json_array_append_new(arrangements, arrangement_json(packed, i));
    for (int i = 0; i < shape->order_count; i++)
        json_array_append_new(order, json_string(packed->arrangement_names[shape->order[i]]));
    const bool timed = song_shape_has_tempo(shape);
    json_t *bpm = timed ? json_real(packed->bpm) : json_null();
    json_t *metre = timed ? json_sprintf("%d/%d", shape->beats_per_bar, packed->beat_unit) : json_null();
    json_t *report = json_pack("{ss so so so so so sf sO sO}", "title", packed->title, "bpm", bpm, "metre", metre,
                               "layers", layers, "arrangements", arrangements, "order", order, "gain_db",
                               packed->gain_db, "guesses", imported->guesses, "skipped", imported->skipped);
    json_dumpf(report, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    putchar('\n');
    json_decref(report);
}

/* Names come last on their lines, so that any script keeps the columns straight. */
static void print_arrangement(const song *packed, int index) {
    printf("  %8.2f s", seconds_of(packed, index));
    if (song_bars(packed, index)) printf("  %4d bars", song_bars(packed, index));
    printf("  %s", packed->arrangement_names[index]);
    int silent_count = 0;
    for (int i = 0; i < packed->shape.layer_count; i++)
        if (is_silent(packed, index, i)) printf("%s%s", silent_count++ ? ", " : " (silent: ", packed->layer_names[i]);
    puts(silent_count ? ")" : "");
}

static void print_song(const song *packed) {
    const song_shape *shape = &packed->shape;
    if (song_shape_has_tempo(shape))
        printf("%s: %g bpm, %d/%d\n", packed->title, packed->bpm, shape->beats_per_bar, packed->beat_unit);
    else
        printf("%s: no tempo\n", packed->title);
    puts("\nLayers, in the order that speakers take them:");
    for (int i = 0; i < shape->layer_count; i++) printf("  %2d  %s\n", i + 1, packed->layer_names[i]);
    puts("\nArrangements:");
    for (int i = 0; i < shape->arrangement_count; i++) print_arrangement(packed, i);
    for (int i = 0; i < shape->order_count; i++)
        printf("%s%s", i ? ", " : "\nOrder: ", packed->arrangement_names[shape->order[i]]);
    printf("%s\nGain: %g dB\n", shape->order_count ? "\n" : "", packed->gain_db);
}

static void print_notes(const imported_song *imported) {
    if (json_array_size(imported->guesses)) puts("\nGuesses:");
    for (size_t i = 0; i < json_array_size(imported->guesses); i++)
        printf("  %s\n", json_string_value(json_array_get(imported->guesses, i)));
    if (json_array_size(imported->skipped)) puts("\nSkipped:");
    for (size_t i = 0; i < json_array_size(imported->skipped); i++) {
        const json_t *skipped = json_array_get(imported->skipped, i);
        printf("  %s: %s\n", json_string_value(json_object_get(skipped, "file")),
               json_string_value(json_object_get(skipped, "reason")));
    }
}

int check_main(int argc, char **argv) {
    bool as_json = false;
    int count;
    char **words =
        arguments_parse(argc, argv, (argument_option[]){{.name = "json", .flag = &as_json}, {0}}, USAGE, &count);
    if (count != 1) arguments_reject("check takes one song: tutti check SONG [--json]");
    imported_song imported;
    failure why;
    if (!import_song_quietly(words[0], &imported, &why)) {
        log_error("%s", why.text);
        return 1;
    }
    if (as_json) {
        print_json(&imported);
    } else {
        print_song(imported.packed);
        print_notes(&imported);
    }
    import_free(&imported);
    return 0;
}
