/* tutti pack: imports a song once into a folder that plays anywhere. */
#include <getopt.h>
#include <stdio.h>

#include "os/log.h"
#include "song/import.h"
#include "song/importer/packed_folder.h"
#include "song_commands.h"

static const char USAGE[] = "Usage: tutti pack SONG OUT\n"
                            "Encodes SONG into the folder OUT, which then plays with no wait and without the original\n"
                            "files. If OUT is a packed song already, only its song.json and segments are replaced.\n";

static bool pack(const char *source, const char *folder, failure *why) {
    imported_song imported;
    if (!packed_folder_check_target(folder, source, why) || !import_song(source, &imported, why)) return false;
    const bool ok = packed_folder_save(folder, &imported, why);
    if (ok) printf("Packed %s into %s\n", imported.packed->title, folder);
    import_free(&imported);
    return ok;
}

int pack_main(int argc, char **argv) {
    static const struct option options[] = {{"help", no_argument, NULL, 'h'}, {0}};
    const int option = getopt_long(argc, argv, "h", options, NULL);
    if (option == 'h') fputs(USAGE, stdout);
    if (option != -1) return option == 'h' ? 0 : 2;
    if (argc - optind != 2 || !*argv[optind + 1]) {
        log_error("pack takes a song and a folder to write: tutti pack SONG OUT");
        return 2;
    }
    failure why;
    if (pack(argv[optind], argv[optind + 1], &why)) return 0;
    log_error("%s", why.text);
    return 1;
}
