/* Preloaded into a speaker: makes its system clocks run RIG_CLOCK_PPM fast from RIG_EPOCH_NS on.
 * The file RIG_WALL_STEP, if given, holds a 64-bit count of nanoseconds that is added to the wall clock alone.
 * Absolute deadlines and packet timestamps are converted to match. */
#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

#include "next.h"

enum { LONGEST_UPTIME_S = 1000000000 }; /* any later time is on the wall clock */

static double ppm;
static int64_t epoch_ns;
static const volatile int64_t *wall_step_ns = &(int64_t){0};

__attribute__((constructor)) static void configure(void) {
    const char *rate = getenv("RIG_CLOCK_PPM"), *epoch = getenv("RIG_EPOCH_NS");
    const char *step = getenv("RIG_WALL_STEP");
    const int file = step ? open(step, O_RDONLY) : -1;
    if (file >= 0) {
        wall_step_ns = mmap(NULL, sizeof *wall_step_ns, PROT_READ, MAP_SHARED, file, 0);
        close(file);
    }
    if (!rate || !epoch) return;
    ppm = atof(rate);
    epoch_ns = atoll(epoch);
}

/* How far the system clocks are ahead of true time by now. */
static int64_t gained_ns(void) {
    NEXT(clock_gettime);
    struct timespec t;
    next_clock_gettime(CLOCK_REALTIME, &t);
    return (int64_t)((double)(t.tv_sec * 1000000000LL + t.tv_nsec - epoch_ns) * ppm * 1e-6);
}

typedef enum { TO_TRUE = -1, TO_HOST = 1 } direction;

static struct timespec shifted(struct timespec t, direction sign) {
    if (t.tv_sec > INT32_MAX * 2LL || (!t.tv_sec && t.tv_nsec <= 1)) return t; /* "never" and "at once" */
    const int64_t ahead_ns = gained_ns() + (t.tv_sec > LONGEST_UPTIME_S ? *wall_step_ns : 0);
    const int64_t ns = t.tv_sec * 1000000000LL + t.tv_nsec + sign * ahead_ns;
    return (struct timespec){ns / 1000000000, ns % 1000000000};
}

static struct timeval shifted_timeval(struct timeval t) {
    const struct timespec s = shifted((struct timespec){t.tv_sec, t.tv_usec * 1000}, TO_HOST);
    return (struct timeval){s.tv_sec, s.tv_nsec / 1000};
}

int clock_gettime(clockid_t id, struct timespec *t) {
    NEXT(clock_gettime);
    const int error = next_clock_gettime(id, t);
    if (!error && id >= 0 && id != CLOCK_PROCESS_CPUTIME_ID && id != CLOCK_THREAD_CPUTIME_ID) *t = shifted(*t, TO_HOST);
    return error;
}

time_t time(time_t *also) {
    struct timespec t;
    clock_gettime(CLOCK_REALTIME, &t);
    return also ? *also = t.tv_sec : t.tv_sec;
}

int gettimeofday(struct timeval *t, void *zone) {
    NEXT(gettimeofday);
    const int error = next_gettimeofday(t, zone);
    if (!error) *t = shifted_timeval(*t);
    return error;
}

int clock_nanosleep(clockid_t id, int flags, const struct timespec *t, struct timespec *left) {
    NEXT(clock_nanosleep);
    const struct timespec when = flags & TIMER_ABSTIME ? shifted(*t, TO_TRUE) : *t;
    return next_clock_nanosleep(id, flags, &when, left);
}

int timerfd_settime(int fd, int flags, const struct itimerspec *t, struct itimerspec *old) {
    NEXT(timerfd_settime);
    struct itimerspec when = *t;
    if (flags & TFD_TIMER_ABSTIME) when.it_value = shifted(t->it_value, TO_TRUE);
    return next_timerfd_settime(fd, flags, &when, old);
}

int pthread_cond_timedwait(pthread_cond_t *cond, pthread_mutex_t *lock, const struct timespec *t) {
    NEXT(pthread_cond_timedwait);
    const struct timespec when = shifted(*t, TO_TRUE);
    return next_pthread_cond_timedwait(cond, lock, &when);
}

int pthread_cond_clockwait(pthread_cond_t *cond, pthread_mutex_t *lock, clockid_t id, const struct timespec *t) {
    NEXT(pthread_cond_clockwait);
    const struct timespec when = shifted(*t, TO_TRUE);
    return next_pthread_cond_clockwait(cond, lock, id, &when);
}

ssize_t recvmsg(int fd, struct msghdr *message, int flags) {
    NEXT(recvmsg);
    const ssize_t size = next_recvmsg(fd, message, flags);
    for (struct cmsghdr *c = size < 0 ? NULL : CMSG_FIRSTHDR(message); c; c = CMSG_NXTHDR(message, c)) {
        void *stamp = CMSG_DATA(c);
        if (c->cmsg_level != SOL_SOCKET) continue;
        if (c->cmsg_type == SCM_TIMESTAMP) *(struct timeval *)stamp = shifted_timeval(*(struct timeval *)stamp);
        if (c->cmsg_type == SCM_TIMESTAMPNS || c->cmsg_type == SCM_TIMESTAMPING)
            *(struct timespec *)stamp = shifted(*(struct timespec *)stamp, TO_HOST);
    }
    return size;
}
