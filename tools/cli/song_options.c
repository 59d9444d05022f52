#include "tools/cli/song_options.h"

#include <float.h>
#include <string.h>

#include "os/log.h"
#include "os/text.h"

static const struct {
    const char *option, *key;
    bool is_number;
} SINGLES[] = {{"title", "title", false},          {"bpm", "bpm", true},
               {"metre", "metre", false},          {"bars", "bars", true},
               {"sections", "sections", true},     {"downbeat", "downbeat", true},
               {"max-layers", "max_layers", true}, {"bitrate", "bitrate", true},
               {"gain-db", "gain_db", true},       {"songs", "songs", true}};

enum { SINGLE_COUNT = sizeof SINGLES / sizeof *SINGLES };

static json_t *edits;

static json_t *text_value(const char *option, const char *text) {
    json_t *value = json_string(text);
    if (!value) arguments_reject("--%s must be UTF-8 text", option);
    return value;
}

static void add_to_list(const char *key, const char *text) {
    if (!json_object_get(edits, key)) json_object_set_new(edits, key, json_array());
    json_array_append_new(json_object_get(edits, key), text_value(key, text));
}

static void add_kept(const char *text) { add_to_list("keep", text); }

static void add_skipped(const char *text) { add_to_list("skip", text); }

/* The importer checks the range, as it does for song.json. */
static json_t *number_value(const char *option, const char *text) {
    double number;
    if (strcmp(option, "songs") == 0)
        return json_boolean(arguments_choice("--songs", text, (const char *const[]){"no", "yes", NULL}));
    if ((strcmp(option, "bpm") == 0 || strcmp(option, "sections") == 0) && strcmp(text, "none") == 0)
        return json_null();
    if (!text_to_number(text, -DBL_MAX, DBL_MAX, &number))
        arguments_reject("--%s must be a number, not \"%s\"", option, text);
    return json_real(number);
}

/* `use` is shown each song, and `keep` takes it over. Either may be NULL. */
static bool import_each(const char *path, import_options options, song_user *use, void *context,
                        void (*keep)(imported_song imported)) {
    json_t *members = options.songs = json_array();
    bool all_went_well = true;
    for (size_t next = 0; next <= json_array_size(members); next++) {
        imported_song imported;
        failure why = {0};
        const bool ok = import_song_with(path, &options, &imported, &why) &&
                        (!use || use(&imported, options.member, context, &why));
        if (!ok && !failure_is(&why, IMPORT_SEVERAL_SONGS)) {
            log_error("%s", why.text);
            all_went_well = false;
        }
        if (ok && keep)
            keep(imported);
        else
            import_free(&imported);
        options.member = json_string_value(json_array_get(members, next));
    }
    json_decref(members);
    return all_went_well;
}

bool song_options_import(const char *path, import_options options, song_user *use, void *context) {
    return import_each(path, options, use, context, NULL);
}

bool song_options_import_all(const char *path, void (*keep)(imported_song imported)) {
    return import_each(path, (import_options){0}, NULL, NULL, keep);
}

char **song_options_parse(int argc, char **argv, argument_option own, const char *usage, int *count,
                          import_options *options) {
    const char *values[SINGLE_COUNT] = {0};
    argument_option all[SINGLE_COUNT + 4] = {
        [SINGLE_COUNT] = {.name = "keep", .each = add_kept}, {.name = "skip", .each = add_skipped}, own};
    for (int i = 0; i < SINGLE_COUNT; i++) all[i] = (argument_option){.name = SINGLES[i].option, .value = &values[i]};
    options->edits = edits = json_object();
    char **words = arguments_parse(argc, argv, all, usage, count);
    for (int i = 0; i < SINGLE_COUNT; i++)
        if (values[i])
            json_object_set_new(edits, SINGLES[i].key,
                                (SINGLES[i].is_number ? number_value : text_value)(SINGLES[i].option, values[i]));
    return words;
}
