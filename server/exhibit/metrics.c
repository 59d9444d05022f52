#include "server/exhibit/metrics.h"

#include <stdio.h>

#include "os/memory.h"
#include "server/exhibit/health.h"
#include "server/exhibit/wall_time.h"
#include "server/guard.h"

typedef enum { HEALTHY, UNCERTAINTY, UNDERRUNS, FRAMES, FIGURE_COUNT } figure;

static const struct {
    const char *name, *type, *help;
} FIGURES[] = {
    [HEALTHY] = {"tutti_speaker_healthy", "gauge", "Whether its sound card takes frames and it has its music."},
    [UNCERTAINTY] = {"tutti_speaker_sync_uncertainty_seconds", "gauge", "How far out its clock may be."},
    [UNDERRUNS] = {"tutti_speaker_underruns_total", "counter", "Gaps in its sound."},
    [FRAMES] = {"tutti_speaker_frames_total", "counter", "Frames that its sound card has taken."},
};

typedef struct {
    FILE *out;
    figure wanted;
} sheet;

void metrics_send_health(http_request *request) {
    const bool ok = !health_problem_count();
    http_send_json(request, ok ? HTTP_STATUS_OK : HTTP_STATUS_SERVICE_UNAVAILABLE, json_pack("{sb}", "ok", ok));
}

static void print_heading(FILE *out, const char *name, const char *type, const char *help) {
    fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void print_gauge(FILE *out, const char *name, const char *help, int value) {
    print_heading(out, name, "gauge", help);
    fprintf(out, "%s %d\n", name, value);
}

static void print_speaker(const session *group, const char *name, const speaker *self, const char *problem,
                          void *context) {
    const sheet *to = context;
    if (to->wanted != HEALTHY && (!self || (to->wanted == UNCERTAINTY && !self->report.has_clock))) return;
    fprintf(to->out, "%s{session=\"%s\",speaker=\"", FIGURES[to->wanted].name, group->name);
    for (; *name; name++) { /* it has no control characters */
        if (*name == '"' || *name == '\\') fputc('\\', to->out);
        fputc(*name, to->out);
    }
    /* A listed speaker's name is its own, and its series goes on through a swap. */
    if (self && !self->listed) fprintf(to->out, "\",id=\"%.*s", SPEAKER_ID_DIGITS, self->identity.text);
    const double value = to->wanted == HEALTHY       ? !problem
                         : to->wanted == UNCERTAINTY ? self->report.uncertainty_us / 1e6
                         : to->wanted == UNDERRUNS   ? self->report.underruns
                                                     : self->report.frames;
    fprintf(to->out, "\"} %.15g\n", value);
}

static void print_speakers(FILE *out) {
    print_heading(out, "tutti_session_playing", "gauge", "Whether it is playing, or in a pause of its playlist.");
    for (int i = 0; i < session_count(); i++)
        fprintf(out, "tutti_session_playing{session=\"%s\"} %d\n", session_at(i)->name,
                session_is_running(session_at(i)));
    for (int wanted = 0; wanted < FIGURE_COUNT; wanted++) {
        print_heading(out, FIGURES[wanted].name, FIGURES[wanted].type, FIGURES[wanted].help);
        for (int i = 0; i < session_count(); i++)
            health_visit(session_at(i), print_speaker, &(sheet){out, (figure)wanted});
    }
}

void metrics_send(http_request *request) {
    const bool has_key = *request->authorization;
    if (has_key && !guard_admit(request, ROLE_STAFF)) return;
    char *text;
    size_t size;
    FILE *out = memory_checked(open_memstream(&text, &size));
    int seats = 0;
    for (int i = 0; i < session_count(); i++) seats += session_at(i)->seat_count;
    print_gauge(out, "tutti_problems", "Problems that the staff page lists.", health_problem_count());
    print_gauge(out, "tutti_speakers", "Speakers that have a seat.", seats);
    print_gauge(out, "tutti_time_known", "Whether the server knows the time of day.", wall_time_local(&(struct tm){0}));
    if (has_key)
        print_speakers(out);
    else
        fputs("# Send the staff key as a bearer token for each speaker's figures.\n", out);
    fclose(out);
    http_send(request,
              (http_answer){HTTP_STATUS_OK, "text/plain; version=0.0.4; charset=utf-8", NULL, text, size, text, NULL});
}
