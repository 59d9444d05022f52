#include "net/loop_lws.h"

#include <signal.h>
#include <stdlib.h>

#include "os/memory.h"

static struct lws_context *context;
static struct lws_vhost *vhost;
static uv_signal_t stop_signals[2];
static bool stopped;

typedef struct {
    uv_work_t request;
    void (*work)(void *job), (*done)(void *job);
} background_task;

static void on_signal(uv_signal_t *handle, int number) {
    (void)handle, (void)number;
    loop_stop();
}

bool loop_open(struct lws_context_creation_info *info, failure *why) {
    static void *loops[1];
    loops[0] = uv_default_loop();
    signal(SIGPIPE, SIG_IGN);
    /* The library would send even loopback through it, and a proxy's queues would spoil the clock. */
    unsetenv("http_proxy");
    lws_set_log_level(0, NULL);
    info->options |=
        LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS | LWS_SERVER_OPTION_UV_NO_SIGSEGV_SIGFPE_SPIN;
    info->foreign_loops = loops;
    info->gid = info->uid = -1;
    info->alpn = "http/1.1";
    if (!info->port) info->port = CONTEXT_PORT_NO_LISTEN;
    context = lws_create_context(info);
    if (!context) return FAIL(why, "libwebsockets cannot use libuv; install libwebsockets-evlib-uv");
    vhost = lws_create_vhost(context, info);
    if (!vhost) return FAIL(why, "libwebsockets cannot set up its connections");
    for (int i = 0; i < 2; i++) {
        uv_signal_init(uv_default_loop(), &stop_signals[i]);
        uv_signal_start(&stop_signals[i], on_signal, i ? SIGTERM : SIGINT);
    }
    return true;
}

struct lws_context *loop_context(void) {
    return context;
}

struct lws_vhost *loop_vhost(void) {
    return vhost;
}

void loop_run(void) {
    while (!stopped) uv_run(uv_default_loop(), UV_RUN_DEFAULT);
    stopped = false;
}

void loop_stop(void) {
    stopped = true;
    uv_stop(uv_default_loop());
}

bool loop_is_stopping(void) { return stopped; }

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    if (!uv_is_closing(handle)) uv_close(handle, NULL);
}

void loop_close(void) {
    stopped = true;
    uv_run(uv_default_loop(), UV_RUN_NOWAIT); /* takes up a stop that came while the loop was not running */
    /* On a loop that is not its own, the library's first call closes its handles and the second frees it. */
    lws_context_destroy(context);
    for (int turn = 0; turn < 3; turn++) uv_run(uv_default_loop(), UV_RUN_NOWAIT);
    uv_walk(uv_default_loop(), close_handle, NULL);
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);
    lws_context_destroy(context);
    uv_loop_close(uv_default_loop());
}

void loop_timer_init(uv_timer_t *timer, void *data) {
    uv_timer_init(uv_default_loop(), timer);
    timer->data = data;
}

static void on_work(uv_work_t *request) { ((background_task *)request)->work(request->data); }

static void on_done(uv_work_t *request, int status) {
    (void)status;
    const background_task *task = (background_task *)request;
    if (task->done) task->done(request->data);
    free(request);
}

void loop_background(void (*work)(void *job), void (*done)(void *job), void *job) {
    background_task *task = memory_new(1, sizeof *task);
    *task = (background_task){{.data = job}, work, done};
    uv_queue_work(uv_default_loop(), &task->request, on_work, on_done);
}
