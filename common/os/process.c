#include "os/process.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

const char PROCESS_OWN_PROGRAM[] = "/proc/self/exe";

int process_spawn_own_program(const char *const words[], char *const variables[], int input, int output, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t settings;
    posix_spawnattr_init(&settings);
    posix_spawnattr_setsigmask(&settings, &none);
    posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
    const int error = posix_spawn(child, PROCESS_OWN_PROGRAM, &actions, &settings, (char *const *)words, variables);
    posix_spawnattr_destroy(&settings);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

void process_serve_parent(const char *name) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, name);
}

int process_memory_file(const void *bytes, size_t size) {
    const int file = memfd_create("tutti", MFD_CLOEXEC);
    if (file < 0 || pwrite(file, bytes, size, 0) == (ssize_t)size) return file;
    close(file);
    return -1;
}

void process_lower_thread(int niceness) {
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
    setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, getpid()) + niceness);
}

int process_core_count(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}
