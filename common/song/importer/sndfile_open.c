#include "song/importer/sndfile_open.h"

#include <fcntl.h>
#include <pthread.h>

static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;

static SNDFILE *finish_opening(SNDFILE *file, failure *why) {
    if (!file) failure_set(why, "%s", sf_strerror(NULL));
    pthread_mutex_unlock(&opening);
    return file;
}

SNDFILE *sndfile_open_to_read(int descriptor, SF_INFO *info, failure *why) {
    pthread_mutex_lock(&opening);
    /* It closes the descriptor when it fails, whatever it is told, so it gets its own. */
    return finish_opening(sf_open_fd(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), SFM_READ, info, SF_TRUE), why);
}

SNDFILE *sndfile_open_to_write(const char *path, SF_INFO *info, failure *why) {
    pthread_mutex_lock(&opening);
    return finish_opening(sf_open(path, SFM_WRITE, info), why);
}
