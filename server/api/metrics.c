#include "server/api/metrics.h"

#include <stdio.h>
#include <stdlib.h>

#include "os/memory.h"
#include "server/api/speaker_list.h"
#include "server/exhibit/wall_time.h"
#include "server/rooms/rooms.h"
#include "server/session/transport.h"

typedef enum { HEALTHY, UNCERTAINTY, UNDERRUNS, FRAMES, FIGURE_COUNT } figure;

static const struct {
    const char *name, *type, *help;
} FIGURES[] = {
    [HEALTHY] = {"tutti_speaker_healthy", "gauge", "Whether it is heard when it should be."},
    [UNCERTAINTY] = {"tutti_speaker_sync_uncertainty_seconds", "gauge", "How far out its clock may be."},
    [UNDERRUNS] = {"tutti_speaker_underruns_total", "counter", "Gaps in its sound."},
    [FRAMES] = {"tutti_speaker_frames_total", "counter", "Frames that its sound card has taken."},
};

#define METRICS_TYPE "text/plain; version=0.0.4; charset=utf-8"

typedef struct {
    FILE *out;
    char *text;
    size_t size;
    speaker_list *speakers;
} sheet;

void metrics_send_health(http_request *request) {
    const bool ok = !health_problem_count();
    http_send_json(request, ok ? HTTP_OK : HTTP_UNAVAILABLE, json_pack("{sb}", "ok", ok));
}

static void print_heading(FILE *out, const char *name, const char *type, const char *help) {
    fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void print_gauge(FILE *out, const char *name, const char *help, int value) {
    print_heading(out, name, "gauge", help);
    fprintf(out, "%s %d\n", name, value);
}

static void print_speaker(FILE *out, figure wanted, const char *session_name, const speaker_row *line) {
    const speaker *self = &line->seen;
    if (wanted != HEALTHY && (line->is_missing || (wanted == UNCERTAINTY && !self->report.has_clock))) return;
    fprintf(out, "%s{session=\"%s\",speaker=\"", FIGURES[wanted].name, session_name);
    for (const char *name = self->name; *name; name++) { /* it has no control characters */
        if (*name == '"' || *name == '\\') fputc('\\', out);
        fputc(*name, out);
    }
    /* A listed speaker's name is its own, and its series goes on through a swap. */
    if (!line->is_missing && !self->listed) fprintf(out, "\",id=\"%.*s", SPEAKER_ID_DIGITS, self->identity.text);
    const double value = wanted == HEALTHY       ? !line->problem
                         : wanted == UNCERTAINTY ? self->report.uncertainty_us / 1e6
                         : wanted == UNDERRUNS   ? self->report.underruns
                                                 : self->report.frames;
    fprintf(out, "\"} %.15g\n", value);
}

/* Any thread. */
static char *finish_sheet(void *job) {
    sheet *self = job;
    for (int wanted = 0; self->speakers && wanted < FIGURE_COUNT; wanted++) {
        print_heading(self->out, FIGURES[wanted].name, FIGURES[wanted].type, FIGURES[wanted].help);
        for (const speaker_list *each = self->speakers; each; each = each->next)
            for (int i = 0; i < each->count; i++)
                print_speaker(self->out, (figure)wanted, each->session_name, &each->lines[i]);
    }
    fclose(self->out);
    char *text = self->text;
    speaker_list_free(self->speakers);
    free(self);
    return text;
}

static void print_sessions(FILE *out, frame_time now) {
    print_heading(out, "tutti_session_playing", "gauge", "Whether it is playing, or in a pause of its playlist.");
    for (int i = 0; i < session_count(); i++)
        if (!session_is_hidden(session_at(i), now))
            fprintf(out, "tutti_session_playing{session=\"%s\"} %d\n", session_name(session_at(i)),
                    transport_is_playing(session_at(i)));
}

void metrics_send(http_request *request, frame_time now) {
    const bool has_key = *request->authorization;
    if (has_key && !http_admit(request, ROLE_STAFF)) return;
    sheet *self = memory_new(1, sizeof *self);
    FILE *out = self->out = memory_checked(open_memstream(&self->text, &self->size));
    print_gauge(out, "tutti_problems", "Problems that the staff page lists.", health_problem_count());
    print_gauge(out, "tutti_speakers", "Speakers that have a seat.", sessions_count_seats());
    if (rooms_are_open()) print_gauge(out, "tutti_rooms", "Rooms that guests have started.", rooms_count());
    print_gauge(out, "tutti_time_known", "Whether the server knows the time of day.", wall_time_read().is_known);
    if (has_key) {
        print_sessions(out, now);
        self->speakers = speaker_list_of_health(now);
    } else {
        fputs("# Send the staff key as a bearer token for each speaker's figures.\n", out);
    }
    http_send_later(request, METRICS_TYPE, finish_sheet, self);
}
