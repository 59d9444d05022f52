#include "song/importer/stem_reader.h"

#include <stdlib.h>
#include <string.h>

#include "os/memory.h"
#include "song/importer/part_reader.h"

struct stem_reader {
    int count;
    part_reader *parts[];
};

stem_reader *stem_reader_new(const draft *work, int arrangement, int layer) {
    const draft_stem *stem = draft_stem_at(work, arrangement, layer);
    stem_reader *reader = memory_new(1, sizeof *reader + stem->part_count * sizeof(part_reader *));
    for (; reader->count < stem->part_count; reader->count++)
        reader->parts[reader->count] =
            part_reader_new(&stem->parts[reader->count], &work->packed->shape, arrangement, layer);
    return reader;
}

bool stem_reader_read(stem_reader *reader, stereo *frames, int count, failure *why) {
    memset(frames, 0, count * sizeof *frames);
    for (int i = 0; i < reader->count; i++)
        if (!part_reader_add(reader->parts[i], frames, count, why)) return false;
    return true;
}

void stem_reader_free(stem_reader *reader) {
    for (int i = 0; reader && i < reader->count; i++) part_reader_free(reader->parts[i]);
    free(reader);
}
