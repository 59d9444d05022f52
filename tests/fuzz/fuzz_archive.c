/* An archive, unpacked and listed. libarchive's checksums would keep mutations away from the names, so an input that
 * starts with "names" is made into a tar: each further line is a path, which after @ is a link. */
#include <archive.h>
#include <archive_entry.h>
#include <stdlib.h>
#include <string.h>

#include "os/text.h"
#include "song/importer/listing.h"
#include "song/importer/unarchive.h"
#include "tests/fuzz/fuzz.h"

#define NAMES "names\n"

enum { MAX_TAR_BYTES = 1 << 17 };

static const char *write_tar(fuzz_input input) {
    static char tar[MAX_TAR_BYTES];
    size_t size = 0;
    struct archive *writer = archive_write_new();
    archive_write_set_format_gnutar(writer);
    archive_write_set_bytes_per_block(writer, 0);
    archive_write_open_memory(writer, tar, sizeof tar, &size);
    for (char *name; (name = fuzz_take_text(&input, '\n')); free(name)) {
        if (size > sizeof tar / 2 || !name[*name == '@']) continue;
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, name + (*name == '@'));
        archive_entry_set_filetype(entry, *name == '@' ? AE_IFLNK : AE_IFREG);
        if (*name == '@') archive_entry_set_symlink(entry, "..");
        archive_entry_set_size(entry, 2);
        if (archive_write_header(writer, entry) >= ARCHIVE_WARN) archive_write_data(writer, "{}", 2);
        archive_entry_free(entry);
    }
    archive_write_free(writer);
    return fuzz_write_file("song.zip", tar, size);
}

static bool is_early(void *context, const import_progress *now) {
    (void)context;
    return now->seconds_left < 0; /* which it is for the first half second */
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *folder = text_format("%s/unpacked", fuzz_fresh_folder());
    const size_t mark = strlen(NAMES);
    const char *path = size >= mark && memcmp(bytes, NAMES, mark) == 0
                           ? write_tar((fuzz_input){bytes + mark, size - mark})
                           : fuzz_write_file("song.zip", bytes, size);
    draft *work = draft_new(path, &(import_options){.report = is_early});
    listing found = {0};
    failure why = {0};
    if (fuzz_explained(unarchive(work, folder, &why) && listing_read(work, folder, &found, &why), &why))
        for (int i = 0; i < found.count; i++) REQUIRE(!text_has_controls(found.files[i].file));
    listing_free(&found);
    draft_free(work);
    free(folder);
    return 0;
}
