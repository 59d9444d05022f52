/* tutti pack: imports a song once into a folder that plays anywhere. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/log.h"
#include "os/text.h"
#include "song/import.h"
#include "song/importer/packed_folder.h"
#include "tools/cli/commands.h"
#include "tools/cli/song_options.h"

static const char USAGE[] = "Usage: tutti pack SONG OUT [OPTION...]\n"
                            "Encodes SONG into the folder OUT, which then plays with no wait and without the original\n"
                            "files. If OUT is a packed song already, only its song.json, segments and cues are\n"
                            "replaced. Separate songs each get a folder in OUT.\n" SONG_OPTIONS_USAGE;

typedef struct {
    const char *source, *folder;
} packing;

/* Each of several songs gets a folder named after its file, so that OUT serves as a server's --library. */
static bool save(const imported_song *imported, const char *member, void *context, failure *why) {
    const packing *job = context;
    char *folder = member ? text_format("%s/%s.packed", job->folder, member) : text_format("%s", job->folder);
    for (char *slash = folder + strlen(job->folder) + !!member; (slash = strchr(slash, '/'));) *slash = ' ';
    import_log_notes(imported);
    const bool ok = packed_folder_check_target(folder, job->source, why) && packed_folder_save(folder, imported, why);
    if (ok) printf("Packed %s into %s\n", imported->packed->title, folder);
    free(folder);
    return ok;
}

int pack_main(int argc, char **argv) {
    int count;
    import_options options = {0};
    char **words = song_options_parse(argc, argv, (argument_option){0}, USAGE, &count, &options);
    if (count != 2 || !*words[1]) arguments_reject("pack takes a song and a folder to write: tutti pack SONG OUT");
    failure why;
    const bool may_write = packed_folder_check_target(words[1], words[0], &why);
    if (!may_write) log_error("%s", why.text);
    const bool ok = may_write && song_options_import(words[0], options, save, &(packing){words[0], words[1]});
    json_decref(options.edits);
    return ok ? 0 : 1;
}
