/* Preloaded into a speaker, it wraps the callback that is given to PortAudio, and ends the program with status 3 if
 * that allocates, frees, locks or makes a system call. GUARD_FAULT=malloc, lock or call has one done, as a check. */
#include <portaudio.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/uio.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

#include "../rig/next.h"

#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))

enum { CAUGHT = 3 };

/* While it says BLOCK, the kernel turns each of this thread's system calls into SIGSYS. */
static PER_THREAD volatile char selector = SYSCALL_DISPATCH_FILTER_ALLOW;
static PER_THREAD volatile bool is_looking_up, thread_is_known;
static PaStreamCallback *guarded;
static const char *fault;
static void *volatile kept_block;
static atomic_int periods, underruns;

static void forbid(const char *what) {
    if (selector != SYSCALL_DISPATCH_FILTER_BLOCK) return;
    selector = SYSCALL_DISPATCH_FILTER_ALLOW;
    static const char START[] = "guard: the callback used ";
    const struct iovec line[] = {{(void *)START, strlen(START)}, {(void *)what, strlen(what)}, {"\n", 1}};
    _exit(writev(STDERR_FILENO, line, 3) > 0 ? CAUGHT : EXIT_FAILURE); /* this may be a signal's handler */
}

#define FORBID(result, name, parameters, arguments)                                                                    \
    result name parameters {                                                                                           \
        NEXT(name);                                                                                                    \
        forbid(#name);                                                                                                 \
        return next_##name arguments;                                                                                  \
    }

FORBID(void *, malloc, (size_t size), (size))
FORBID(void *, calloc, (size_t count, size_t size), (count, size))
FORBID(void *, realloc, (void *block, size_t size), (block, size))
FORBID(void *, aligned_alloc, (size_t alignment, size_t size), (alignment, size))
FORBID(int, posix_memalign, (void **block, size_t alignment, size_t size), (block, alignment, size))
FORBID(int, pthread_mutex_lock, (pthread_mutex_t * lock), (lock))
FORBID(int, pthread_mutex_trylock, (pthread_mutex_t * lock), (lock))
FORBID(int, pthread_mutex_timedlock, (pthread_mutex_t * lock, const struct timespec *end), (lock, end))
FORBID(int, pthread_rwlock_rdlock, (pthread_rwlock_t * lock), (lock))
FORBID(int, pthread_rwlock_wrlock, (pthread_rwlock_t * lock), (lock))
FORBID(int, pthread_spin_lock, (pthread_spinlock_t * lock), (lock))
FORBID(int, mtx_lock, (mtx_t * lock), (lock))
FORBID(int, sem_wait, (sem_t * semaphore), (semaphore))
FORBID(void, flockfile, (FILE * file), (file))

void free(void *block) {
    forbid("free");
    if (is_looking_up) return; /* dlsym() itself frees its last error */
    is_looking_up = true;
    NEXT(free);
    is_looking_up = false;
    next_free(block);
}

/* It is a system call only on a machine whose clock cannot be read without one, and then there is no other way. */
int clock_gettime(clockid_t clock, struct timespec *time) {
    NEXT(clock_gettime);
    const char before = selector;
    selector = SYSCALL_DISPATCH_FILTER_ALLOW;
    const int result = next_clock_gettime(clock, time);
    selector = before;
    return result;
}

static void on_system_call(int number) {
    (void)number;
    forbid("a system call");
}

/* A sanitizer's strdup() and the like do not go through malloc(). */
// NOLINTBEGIN(bugprone-reserved-identifier)
void __sanitizer_malloc_hook(const volatile void *block, size_t size) {
    (void)block, (void)size;
    forbid("the allocator");
}
// NOLINTEND(bugprone-reserved-identifier)

static void commit_fault(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (strcmp(fault, "malloc") == 0) kept_block = strdup(fault);
    if (strcmp(fault, "lock") == 0) pthread_mutex_lock(&lock);
    if (strcmp(fault, "call") == 0) getppid();
}

static int on_period(const void *input, void *output, unsigned long frames, const PaStreamCallbackTimeInfo *time,
                     PaStreamCallbackFlags flags, void *user) {
    if (!thread_is_known) {
        sigset_t signals;
        sigemptyset(&signals);
        sigaddset(&signals, SIGSYS);
        pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
        if (prctl(PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_ON, 0, 0, &selector) != 0)
            dprintf(STDERR_FILENO, "guard: this kernel does not show system calls\n");
        if (fault) free(kept_block = strdup(fault)); /* or a sanitizer may first ask the system for room */
        thread_is_known = true;
    }
    periods++;
    underruns += (flags & paOutputUnderflow) != 0;
    selector = SYSCALL_DISPATCH_FILTER_BLOCK;
    if (fault) commit_fault();
    const int result = guarded(input, output, frames, time, flags, user);
    selector = SYSCALL_DISPATCH_FILTER_ALLOW;
    return result;
}

PaError Pa_OpenStream(PaStream **stream, const PaStreamParameters *input, const PaStreamParameters *output,
                      double rate_hz, unsigned long frames, PaStreamFlags flags, PaStreamCallback *callback,
                      void *user) {
    NEXT(Pa_OpenStream);
    guarded = callback;
    fault = getenv("GUARD_FAULT");
    sigaction(SIGSYS, &(struct sigaction){.sa_handler = on_system_call}, NULL);
    return next_Pa_OpenStream(stream, input, output, rate_hz, frames, flags, on_period, user);
}

__attribute__((destructor)) static void report(void) {
    dprintf(STDERR_FILENO, "guard: saw %d periods and %d underruns\n", periods, underruns);
}
