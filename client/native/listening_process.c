#include "client/native/listening_process.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "audio/backend.h"
#include "listening/listening.h"
#include "net/loop.h"
#include "net/wire.h"
#include "os/log.h"
#include "os/process.h"

/* Before the device's name. It is no option, so a user cannot type it by chance. */
static char CHILD_WORD[] = "(listening)";

enum { RETRY_MS = 5000, NICENESS = 10, MAX_BYTES = 2 * MAX_SPEAKER_MESSAGE_BYTES };

/* One at a time: the next starts only once this one has let the microphone go. */
static struct {
    uv_process_t process;
    uv_poll_t poll;
    int channel, open_handles;
    bool is_running; /* and not being ended */
} child;

static const char *microphone_name;
static void (*send_to_server)(json_t *message);
static bool is_wanted;
static uv_timer_t retry;

/* Takes over the message. One that finds no room is dropped; the next says all again. */
static void send_message(int channel, json_t *message) {
    char *text = json_text_dump(message);
    send(channel, text, strlen(text), MSG_DONTWAIT | MSG_NOSIGNAL);
    free(text);
}

/* NULL once the other side has gone. */
static json_t *receive_message(int channel) {
    char text[MAX_BYTES];
    const ssize_t size = recv(channel, text, sizeof text, MSG_DONTWAIT);
    return size > 0 ? json_text_parse(text, size, &(failure){0}) : NULL;
}

/* True once the parent has gone. */
static bool listen_for_parent(failure *why) {
    for (json_t *report; listening_step(&report, why);) {
        if (report) send_message(STDIN_FILENO, report);
        if (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, LISTENING_STEP_MS) <= 0) continue;
        json_t *task = receive_message(STDIN_FILENO);
        if (!task) return true;
        const bool ok = listening_take_task(task, NULL, why);
        json_decref(task);
        if (!ok) return false;
    }
    return false;
}

void listening_process_run_if_child(int argc, char **argv) {
    if (argc != 3 || strcmp(argv[1], CHILD_WORD) != 0) return;
    failure why;
    const bool is_open = listening_open(strcmp(argv[2], "default") != 0 ? argv[2] : NULL, &why);
    if (!is_open && failure_is(&why, DEVICE_MISNAMED))
        failure_set(
            &why, "--microphone %s matches no microphone, or more than one; `tutti-speaker --list-devices` lists them",
            argv[2]);
    setpriority(PRIO_PROCESS, 0, NICENESS); /* of this thread alone, and not of the microphone's */
    if (!is_open || !listen_for_parent(&why))
        send_message(STDIN_FILENO, json_pack("{so}", "problem", json_text_line("%s", why.text)));
    _exit(EXIT_SUCCESS);
}

static void start_if_due(uv_timer_t *unused);

static void on_closed(uv_handle_t *handle) {
    (void)handle;
    if (--child.open_handles) return;
    close(child.channel);
    start_if_due(NULL);
}

static void on_exit_of_child(uv_process_t *process, int64_t status, int signal_number) {
    (void)status, (void)signal_number;
    process->pid = 0;
    uv_close((uv_handle_t *)process, on_closed);
}

static void stop(void) {
    if (!child.is_running) return;
    if (child.process.pid) uv_process_kill(&child.process, SIGKILL);
    uv_close((uv_handle_t *)&child.poll, on_closed);
    child.is_running = false;
}

static void on_readable(uv_poll_t *handle, int status, int events) {
    (void)handle, (void)status, (void)events;
    json_t *report = receive_message(child.channel);
    if (*fields_text(report, "problem")) log_line("cannot listen: %s", fields_text(report, "problem"));
    if (!report || *fields_text(report, "problem")) {
        stop();
        uv_timer_start(&retry, start_if_due, RETRY_MS, 0);
    }
    if (!report) return;
    json_object_set_new(report, "type", json_string("heard"));
    send_to_server(report);
}

static void start_if_due(uv_timer_t *unused) {
    (void)unused;
    int ends[2];
    if (!is_wanted || child.open_handles || uv_is_active((uv_handle_t *)&retry) ||
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    child.channel = ends[0];
    child.open_handles = 2;
    child.is_running = true;
    uv_stdio_container_t streams[] = {
        {UV_INHERIT_FD, .data.fd = ends[1]}, {.flags = UV_IGNORE}, {UV_INHERIT_FD, .data.fd = STDERR_FILENO}};
    char *words[] = {program_invocation_name, CHILD_WORD, (char *)microphone_name, NULL};
    const uv_process_options_t options = {on_exit_of_child, PROCESS_OWN_PROGRAM, words, .stdio_count = 3,
                                          .stdio = streams};
    /* If that fails the channel reads as closed, which leads to another try. */
    if (uv_spawn(uv_default_loop(), &child.process, &options) != 0) on_exit_of_child(&child.process, 0, 0);
    close(ends[1]);
    uv_poll_init(uv_default_loop(), &child.poll, child.channel);
    uv_poll_start(&child.poll, UV_READABLE, on_readable);
}

void listening_process_init(const char *device, void (*send)(json_t *message)) {
    microphone_name = device;
    send_to_server = send;
    loop_timer_init(&retry, NULL);
}

bool listening_process_has_microphone(void) { return microphone_name; }

void listening_process_follow(const json_t *task) {
    if (!microphone_name) return;
    if (is_wanted != (task != NULL)) {
        is_wanted = task;
        log_line(task ? "listening with the microphone, to tune the room" : "stopped listening");
        uv_timer_stop(&retry);
        stop();
        start_if_due(NULL);
    }
    if (child.is_running) send_message(child.channel, json_deep_copy(task));
}
