/* Preloaded: sends the program SIGKILL at step RIG_KILL_AT of its writing of files. The steps are the middle of each
 * write to a file other than its log, and the moments before a flush and before and after a rename. */
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "next.h"

static void step(void) {
    static atomic_int steps;
    const char *last = getenv("RIG_KILL_AT");
    if (last && ++steps == atoi(last)) kill(getpid(), SIGKILL);
}

ssize_t write(int fd, const void *bytes, size_t size) {
    NEXT(write);
    struct stat info;
    if (fd <= STDERR_FILENO || size < 2 || fstat(fd, &info) != 0 || !S_ISREG(info.st_mode))
        return next_write(fd, bytes, size);
    const ssize_t first = next_write(fd, bytes, size / 2);
    step();
    const ssize_t second = first < 0 ? -1 : next_write(fd, (const char *)bytes + first, size - (size_t)first);
    return second < 0 ? first : first + second;
}

int fsync(int fd) {
    NEXT(fsync);
    step();
    return next_fsync(fd);
}

int rename(const char *from, const char *to) {
    NEXT(rename);
    step();
    const int error = next_rename(from, to);
    step();
    return error;
}
