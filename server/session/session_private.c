#include "server/session/session_private.h"

#include <stdarg.h>
#include <stdio.h>

session_services services;
uint32_t current_epoch;
int seats_in_use;

void session_report(struct session *self, session_event_kind kind, speaker *about, frame_time now) {
    const int seats = self->use == SEATS_IN_USE ? self->seat_count : 0;
    seats_in_use += seats - self->counted_seats;
    self->counted_seats = seats;
    self->version += kind == SESSION_CHANGED || kind == SESSION_ADVANCED;
    services.listener(&(session_event){kind, self, about, NULL, now});
}

void session_notice(struct session *self, frame_time now, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    services.listener(&(session_event){SESSION_NOTICE, self, NULL, text, now});
}
