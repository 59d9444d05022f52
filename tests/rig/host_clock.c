/* Preloaded into a speaker: makes its system clocks run RIG_CLOCK_PPM fast from RIG_EPOCH_NS on.
 * Absolute deadlines and packet timestamps are converted to match. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <time.h>

/* Declares next_NAME, the function that ours stands in front of. */
#define NEXT(name)                                                                                                     \
    static __typeof__(name) *next_##name;                                                                              \
    if (!next_##name) next_##name = dlsym(RTLD_NEXT, #name)

static double ppm;
static int64_t epoch_ns;

__attribute__((constructor)) static void configure(void) {
    const char *rate = getenv("RIG_CLOCK_PPM"), *epoch = getenv("RIG_EPOCH_NS");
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

static struct timespec shifted(struct timespec t, int64_t ns) {
    if (t.tv_sec > INT32_MAX * 2LL || (!t.tv_sec && t.tv_nsec <= 1)) return t; /* "never" and "at once" */
    ns += t.tv_sec * 1000000000LL + t.tv_nsec;
    return (struct timespec){ns / 1000000000, ns % 1000000000};
}

static struct timeval shifted_timeval(struct timeval t) {
    const struct timespec s = shifted((struct timespec){t.tv_sec, t.tv_usec * 1000}, gained_ns());
    return (struct timeval){s.tv_sec, s.tv_nsec / 1000};
}

int clock_gettime(clockid_t id, struct timespec *t) {
    NEXT(clock_gettime);
    const int error = next_clock_gettime(id, t);
    if (!error && id >= 0 && id != CLOCK_PROCESS_CPUTIME_ID && id != CLOCK_THREAD_CPUTIME_ID)
        *t = shifted(*t, gained_ns());
    return error;
}

int gettimeofday(struct timeval *t, void *zone) {
    NEXT(gettimeofday);
    const int error = next_gettimeofday(t, zone);
    if (!error) *t = shifted_timeval(*t);
    return error;
}

int clock_nanosleep(clockid_t id, int flags, const struct timespec *t, struct timespec *left) {
    NEXT(clock_nanosleep);
    const struct timespec when = flags & TIMER_ABSTIME ? shifted(*t, -gained_ns()) : *t;
    return next_clock_nanosleep(id, flags, &when, left);
}

int timerfd_settime(int fd, int flags, const struct itimerspec *t, struct itimerspec *old) {
    NEXT(timerfd_settime);
    struct itimerspec when = *t;
    if (flags & TFD_TIMER_ABSTIME) when.it_value = shifted(t->it_value, -gained_ns());
    return next_timerfd_settime(fd, flags, &when, old);
}

int pthread_cond_timedwait(pthread_cond_t *cond, pthread_mutex_t *lock, const struct timespec *t) {
    NEXT(pthread_cond_timedwait);
    const struct timespec when = shifted(*t, -gained_ns());
    return next_pthread_cond_timedwait(cond, lock, &when);
}

int pthread_cond_clockwait(pthread_cond_t *cond, pthread_mutex_t *lock, clockid_t id, const struct timespec *t) {
    NEXT(pthread_cond_clockwait);
    const struct timespec when = shifted(*t, -gained_ns());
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
            *(struct timespec *)stamp = shifted(*(struct timespec *)stamp, gained_ns());
    }
    return size;
}
