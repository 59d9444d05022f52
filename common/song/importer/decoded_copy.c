#include "song/importer/decoded_copy.h"

#include <stdlib.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "os/memory.h"
#include "os/text.h"
#include "song/importer/sndfile_open.h"

static const double SHARE_OF_MEMORY = 0.125, SHARE_OF_FREE_DISK = 0.25;

struct decoded_copy {
    track *copied;
    SNDFILE *file; /* NULL if it could not be made */
    int64_t frames;
};

/* One with loop points is not read from end to end. */
static bool wants_copy(const track *each) {
    return each->format.is_slow_to_decode && !each->format.hints.loop_end && !each->damage;
}

void decoded_copy_plan(draft *work) {
    double bytes = 0;
    DRAFT_EACH_TRACK (each, work)
        if (wants_copy(each)) bytes += (double)each->format.stated_frames * sizeof(stereo);
    if (bytes == 0 || bytes > SHARE_OF_MEMORY * (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE)) return;
    const char *scratch = draft_scratch(work, &(failure){0});
    struct statvfs disk;
    if (!scratch || statvfs(scratch, &disk) != 0 ||
        bytes > SHARE_OF_FREE_DISK * (double)disk.f_bavail * (double)disk.f_frsize)
        return;
    DRAFT_EACH_TRACK (each, work)
        if (wants_copy(each)) each->decoded_path = text_format("%s/decoded-%td.wav", scratch, each - work->tracks);
}

decoded_copy *decoded_copy_open(track *each) {
    if (!each->decoded_path) return NULL;
    SF_INFO info = {
        .samplerate = each->format.rate, .channels = STEREO_CHANNELS, .format = SF_FORMAT_RF64 | SF_FORMAT_FLOAT};
    decoded_copy *self = memory_new(1, sizeof *self);
    self->copied = each;
    self->file = sndfile_open_to_write(each->decoded_path, &info, &(failure){0});
    return self;
}

void decoded_copy_write(decoded_copy *self, const stereo *frames, int count) {
    if (self && self->file) self->frames += sf_writef_float(self->file, frames->channel, count);
}

void decoded_copy_close(decoded_copy *self) {
    if (!self) return;
    track *each = self->copied;
    if (!self->file || sf_close(self->file) != 0 || self->frames != each->format.stated_frames) {
        unlink(each->decoded_path);
        free(each->decoded_path);
        each->decoded_path = NULL;
    }
    free(self);
}
