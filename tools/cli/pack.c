/* tutti pack: imports a song once into a folder that plays anywhere. */
#include <stdio.h>

#include "os/log.h"
#include "song/import.h"
#include "song/importer/packed_folder.h"
#include "tools/cli/commands.h"
#include "tools/cli/song_options.h"

static const char USAGE[] =
    "Usage: tutti pack SONG OUT [OPTION...]\n"
    "Encodes SONG into the folder OUT, which then plays with no wait and without the original\n"
    "files. If OUT is a packed song already, only its song.json and segments are replaced.\n" SONG_OPTIONS_USAGE;

static bool pack(const char *source, const char *folder, const import_options *options, failure *why) {
    imported_song imported;
    if (!packed_folder_check_target(folder, source, why) || !import_song_with(source, options, &imported, why))
        return false;
    import_log_notes(&imported);
    const bool ok = packed_folder_save(folder, &imported, why);
    if (ok) printf("Packed %s into %s\n", imported.packed->title, folder);
    import_free(&imported);
    return ok;
}

int pack_main(int argc, char **argv) {
    int count;
    import_options options = {0};
    char **words = song_options_parse(argc, argv, (argument_option){0}, USAGE, &count, &options);
    if (count != 2 || !*words[1]) arguments_reject("pack takes a song and a folder to write: tutti pack SONG OUT");
    failure why;
    const bool ok = pack(words[0], words[1], &options, &why);
    if (!ok) log_error("%s", why.text);
    json_decref(options.edits);
    return ok ? 0 : 1;
}
