/* A session's races, from the lobby to the podium. See docs/races.md. */
#pragma once

#include "server/race/race_state.h"

typedef enum {
    RACE_PUBLISHED, /* its phase, line-up or settings are new */
    RACE_STEPPED,   /* only its snapshot is */
    RACE_FREED,
} race_event;

void races_start(void (*listener)(race *self, race_event event, frame_time now), uint32_t seed);

/* Every HEAT_TRAFFIC_MS. Returns whether any is open. */
bool races_tick(frame_time now);

/* A heat is timed by the clock, so it cannot go on after that has stood still. */
void races_abort_heats(frame_time now);

/* Made when it is first needed. */
race *race_of(struct session *session);
void race_free(struct session *session, frame_time now);

/* NULL unless the session has a race that is not off. */
race *race_if_open(const struct session *session);

/* Goes to the lobby, from any phase. The session's first phones are lined up if the race was off. */
void race_open(race *self, frame_time now);

/* No heat may be under way. If the race was off, phones first get a moment to line up, which a second call
 * does not cut short. */
void race_start(race *self, frame_time now);

/* The next heat waits for the host, or for a short while if heats repeat. */
void race_wait_for_start(race *self, frame_time now);

void race_close(race *self, frame_time now);

/* Brings the lobby up to date with `next` and the settings, and tells the listener. */
void race_publish(race *self, frame_time now);

/* Whether the speaker has a part in this heat or the next. */
bool race_concerns(const race *self, const hash *identity);

/* A speaker has connected. */
void race_welcome(speaker *newcomer, bool had_seat);

/* A speaker may have a new name. */
void race_follow_name(const speaker *member, frame_time now);

/* On the podium: asks for a lane, and for the next heat to start. */
void race_want_rematch(race *self, const hash *driver, frame_time now);
