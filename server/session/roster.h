/* A session's speakers: what they tell it, and what the host asks of them. */
#pragma once

#include "server/session/services.h"

/* None while the session is parked. */
int roster_count(const struct session *self);
speaker *roster_at(const struct session *self, int index);

/* Of those, the ones that do not count as silent. */
int roster_count_sounding(const struct session *self);

/* The speaker with a seat here, even one that is cut off; or NULL. */
speaker *roster_find(const struct session *self, const hash *identity);

/* Gives it its old seat, or the next one, taking it from any other session. Call roster_welcome() next. */
speaker *roster_join(struct session *self, const speaker_hello *hello, bool *had_seat, frame_time now);

/* Its place among the listed speakers has been settled, so it now counts as present. */
void roster_welcome(speaker *joiner, const speaker_hello *hello, bool had_seat, frame_time now);

/* It has sent something; has sent this report; has lost its connection. */
void roster_heard(speaker *self, frame_time now);
void roster_take_report(speaker *self, const speaker_report *report, frame_time now);
void roster_hung_up(speaker *self, frame_time now);

/* Takes "name", "volume", "muted", "side" and "trim_ms" from an object, and changes nothing if one is wrong. */
bool roster_change(speaker *self, const json_t *changes, bool by_host, frame_time now, failure *why);

/* Its number among the listed speakers and its name there, or 0 and NULL. */
void roster_set_listed(speaker *self, int number, const char *name);

/* How much more notice of a change it needs, since it plays early. */
void roster_set_early(speaker *self, double early_ms);

/* Whether it plays layers of its own, although the session deals them by seat. */
void roster_set_pinned(speaker *self, bool is_pinned, frame_time now);

/* The two change places. */
void roster_swap(speaker *self, int seat, frame_time now);

/* Has it chirp and flash at a frame. */
void roster_identify(speaker *self, frame_time frame, frame_time now);

/* Takes its seat away, and may free it. With `for_good` it cannot come back while the session is locked. */
void roster_remove(speaker *self, bool for_good, frame_time now);

/* Whether it was removed for good, and has not joined since. It may never have been told. */
bool roster_has_removed(const struct session *self, const hash *identity);

seat_mode roster_mode(const struct session *self);
void roster_set_mode(struct session *self, seat_mode mode, frame_time now);

/* Locking keeps out all but those who have a seat now, so a phone that sleeps can still come back. */
bool roster_is_locked(const struct session *self);
void roster_set_locked(struct session *self, bool locked, frame_time now);
bool roster_locks_out(const struct session *self, const hash *identity);
