#include "song/importer/program.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANCEL_CHECK_MS = 100 };

static int start(const char *const words[], const char *output, int errors, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    const int error = posix_spawnp(child, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* Until the program closes its end. False if the import is cancelled first. */
static bool read_complaints(int errors, progress *meter, failure *why) {
    char line[sizeof why->text / 2];
    int size = 0;
    while (progress_add(meter, 0, why)) {
        if (poll(&(struct pollfd){errors, POLLIN, 0}, 1, CANCEL_CHECK_MS) <= 0) continue;
        char byte;
        if (read(errors, &byte, 1) <= 0) return true;
        if (byte != '\n' && size < (int)sizeof line) line[size++] = byte;
        if (byte != '\n' || !size) continue;
        failure_set(why, "%.*s", size, line);
        size = 0;
    }
    return false;
}

program_result program_run(const char *const words[], const char *output, progress *meter, failure *why) {
    int errors[2], status = 0;
    pid_t child;
    if (pipe2(errors, O_CLOEXEC) != 0) {
        failure_set(why, "cannot start %s: %s", words[0], strerror(errno));
        return PROGRAM_FAILED;
    }
    const int error = start(words, output, errors[1], &child);
    close(errors[1]);
    failure_set(why, "%s failed%s%s", words[0], error ? ": " : "", error ? strerror(error) : "");
    const bool cancelled = !error && !read_complaints(errors[0], meter, why);
    close(errors[0]);
    if (error) return error == ENOENT ? PROGRAM_MISSING : PROGRAM_FAILED;
    if (cancelled) kill(child, SIGKILL);
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return cancelled ? PROGRAM_CANCELLED : status == 0 ? PROGRAM_SUCCEEDED : PROGRAM_FAILED;
}
