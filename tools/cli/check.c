/* tutti check: what the importer makes of a song. */
#include <stdio.h>
#include <string.h>

#include "os/log.h"
#include "song/report.h"
#include "tools/cli/commands.h"
#include "tools/cli/song_options.h"
#include "json/fields.h"

static const char USAGE[] =
    "Usage: tutti check SONG [--json] [OPTION...]\n"
    "Shows the layers, arrangements, cues and tempo that Tutti finds in SONG, with every guess\n"
    "and skipped file. SONG is a folder or zip of " IMPORT_FILE_KINDS "\n"
    "files, one such file, or a packed song.\n"
    "\n"
    "  --json               print it as JSON\n" SONG_OPTIONS_USAGE;

static const char *text_at(const json_t *list, size_t index) { return json_string_value(json_array_get(list, index)); }

/* "mono" or "stereo", whichever the layer is at its widest, or "silent". */
static const char *layer_word(const json_t *arrangements, int layer) {
    const char *widest = "silent";
    for (size_t i = 0; i < json_array_size(arrangements); i++) {
        const char *word = text_at(json_object_get(json_array_get(arrangements, i), "stems"), layer);
        if (strcmp(word, "silent") != 0 && strcmp(widest, "stereo") != 0) widest = word;
    }
    return widest;
}

static void print_layers(const song *packed, const json_t *report) {
    const json_t *listed = json_object_get(json_object_get(report, "layout"), "layers");
    puts("\nLayers, in the order that speakers take them:");
    for (int i = 0; i < packed->shape.layer_count; i++) {
        printf("  %2d  %-6s  %s", i + 1, layer_word(json_object_get(report, "arrangements"), i),
               packed->layer_names[i]);
        const json_t *files = json_object_get(json_array_get(listed, i), "files");
        const bool is_own = json_array_size(files) == 1 && strcmp(text_at(files, 0), packed->layer_names[i]) == 0;
        for (size_t k = 0; !is_own && k < json_array_size(files); k++)
            printf("%s%s", k ? " + " : " = ", text_at(files, k));
        if (song_shape_is_free(&packed->shape, i))
            printf(", a free loop of %g s", (double)packed->shape.free_loops[i].frames / SONG_RATE);
        putchar('\n');
    }
}

/* Names come last on their lines, so that any script keeps the columns straight. */
static void print_arrangement(const song *packed, int index, const json_t *described) {
    printf("  %8.2f s", json_number_value(json_object_get(described, "seconds")));
    if (song_bars(packed, index))
        printf("  %4d %-4s", song_bars(packed, index), song_bars(packed, index) > 1 ? "bars" : "bar");
    printf("  %s", packed->arrangement_names[index]);
    if (packed->shape.tail_frames[index])
        printf(", and a tail of %.1f s", json_number_value(json_object_get(described, "tail_seconds")));
    int silent_count = 0;
    for (int i = 0; i < packed->shape.layer_count; i++)
        if (strcmp(text_at(json_object_get(described, "stems"), i), "silent") == 0)
            printf("%s%s", silent_count++ ? ", " : " (silent: ", packed->layer_names[i]);
    puts(silent_count ? ")" : "");
}

static void print_order(const song *packed, json_t *weights) {
    const song_shape *shape = &packed->shape;
    for (int i = 0; !shape->is_shuffled && i < shape->order_count; i++)
        printf("%s%s", i ? ", " : "\nOrder: ", packed->arrangement_names[shape->order[i]]);
    for (void *first = json_object_iter(weights), *pair = first; pair; pair = json_object_iter_next(weights, pair))
        printf("%s%d x %s", pair == first ? "\nOrder, shuffled in each round: " : ", ",
               (int)json_integer_value(json_object_iter_value(pair)), json_object_iter_key(pair));
    if (shape->order_count) putchar('\n');
}

static void print_cues(const json_t *cues) {
    if (json_array_size(cues)) puts("\nCues:");
    for (size_t i = 0; i < json_array_size(cues); i++) {
        const json_t *cue = json_array_get(cues, i);
        printf("  %8.2f s  %-6s  %s\n", fields_number_or_0(cue, "seconds"), fields_text(cue, "sound"),
               fields_text(cue, "name"));
    }
}

static void print_range(const char *before, double least, double most, const char *unit) {
    printf("%s %g", before, least);
    if (most != least) printf(" to %g", most);
    printf(" %s", unit);
}

static void print_scatter(const song *packed, const scatter_rule *rule) {
    const floor_point *corners = rule->corners;
    print_range("  every", (double)rule->shortest_gap_frames / SONG_RATE, (double)rule->longest_gap_frames / SONG_RATE,
                "s");
    if (rule->least_gain_db < 0) print_range(", at", rule->least_gain_db, rule->most_gain_db, "dB");
    if (rule->where == SCATTER_IN_AREA)
        printf(", between [%g, %g] and [%g, %g]", corners[0].x_m, corners[0].y_m, corners[1].x_m, corners[1].y_m);
    else
        printf(", %s", rule->where == SCATTER_ANYWHERE ? "anywhere" : "everywhere");
    for (int i = 0, count = 0; i < packed->cue_count; i++)
        if (rule->cues >> i & 1) printf("%s%s", count++ ? ", " : ": ", packed->cue_names[i]);
    putchar('\n');
}

static void print_song(const song *packed, const json_t *report) {
    const song_shape *shape = &packed->shape;
    printf("%s%s%s", packed->title, packed->artist ? ", by " : "", packed->artist ? packed->artist : "");
    if (song_shape_has_tempo(shape))
        printf(": %g bpm, %d/%d\n", packed->bpm, shape->beats_per_bar, packed->beat_unit);
    else
        puts(": no tempo");
    print_layers(packed, report);
    puts("\nArrangements:");
    for (int i = 0; i < shape->arrangement_count; i++)
        print_arrangement(packed, i, json_array_get(json_object_get(report, "arrangements"), i));
    print_order(packed, json_object_get(report, "weights"));
    print_cues(json_object_get(report, "cues"));
    for (int i = 0; i < shape->scatter_count; i++) {
        if (!i) puts("\nScatter:");
        print_scatter(packed, &shape->scatters[i]);
    }
    printf("\nGain: %g dB\n", packed->gain_db);
}

static void print_notes(const imported_song *imported) {
    if (json_array_size(imported->guesses)) puts("\nGuesses, which " SONG_FILE " can correct:");
    for (size_t i = 0; i < json_array_size(imported->guesses); i++) printf("  %s\n", text_at(imported->guesses, i));
    if (json_array_size(imported->skipped)) puts("\nSkipped:");
    for (size_t i = 0; i < json_array_size(imported->skipped); i++) {
        const json_t *skipped = json_array_get(imported->skipped, i);
        printf("  %s: %s\n", json_string_value(json_object_get(skipped, "file")),
               json_string_value(json_object_get(skipped, "reason")));
    }
}

/* Prints it, unless there is an object to gather the JSON in: a song's report, or the "songs" of several. */
static bool show(const imported_song *imported, const char *member, void *reports, failure *why) {
    (void)why;
    json_t *report = report_song(imported);
    if (!reports) {
        if (member) printf("== %s\n", member);
        print_song(imported->packed, report);
        print_notes(imported);
        if (member) putchar('\n');
    } else if (member) {
        if (!json_object_get(reports, "songs")) json_object_set_new(reports, "songs", json_array());
        json_object_set_new(report, "file", json_string(member));
        json_array_append(json_object_get(reports, "songs"), report);
    } else {
        json_object_update(reports, report);
    }
    json_decref(report);
    return true;
}

int check_main(int argc, char **argv) {
    bool as_json = false;
    int count;
    import_options options = {0};
    char **words =
        song_options_parse(argc, argv, (argument_option){.name = "json", .flag = &as_json}, USAGE, &count, &options);
    if (count != 1) arguments_reject("check takes one song: tutti check SONG [--json]");
    json_t *reports = as_json ? json_object() : NULL;
    const bool ok = song_options_import(words[0], options, show, reports);
    if (json_object_size(reports)) {
        json_dumpf(reports, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
        putchar('\n');
    }
    json_decref(reports);
    json_decref(options.edits);
    return ok ? 0 : 1;
}
