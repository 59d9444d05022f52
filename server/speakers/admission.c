#include "server/speakers/admission.h"

#include "server/exhibit/listed_speakers.h"
#include "server/race/race.h"
#include "server/session/guests.h"
#include "server/speakers/pace.h"

/* The last guest of the largest session gives its seat to a speaker that the config lists. */
static void make_way(frame_time now) {
    speaker *last = NULL;
    for (int i = 0; i < session_count_all(); i++) {
        int seat = roster_count(session_at(i));
        while (seat && roster_at(session_at(i), seat - 1)->listed) seat--;
        if (seat > (last ? last->seat : 0)) last = roster_at(session_at(i), seat - 1);
    }
    if (last) roster_remove(last, false, now);
}

static bool check_newcomer(const struct session *session, const speaker_hello *hello, int seat_limit,
                           const failure *address_is_full, frame_time now, failure *why) {
    if (!session && hello->must_exist) return FAIL_AS(why, "unknown", "there is no session of that name");
    if (session && hello->is_automatic && roster_has_removed(session, &hello->identity))
        return FAIL_AS(why, "removed", "the host has removed this speaker");
    if (session && roster_locks_out(session, &hello->identity) && !listed_has_id(session, &hello->identity))
        return FAIL_AS(why, "locked", "the host has locked the session");
    const bool is_listed = session && listed_awaits(session, hello);
    if (is_listed && !sessions_make_room(seat_limit, now)) make_way(now);
    if (!is_listed && address_is_full) return FAIL_AS(why, "full", "%s", address_is_full->text);
    return sessions_make_room(seat_limit, now) ||
           FAIL_AS(why, "full", "the server has its limit of %d speakers", seat_limit);
}

speaker *admission_join(const char *session_name, const speaker_hello *hello, int seat_limit,
                        const failure *address_is_full, frame_time now, failure *why) {
    struct session *session = session_find_to_join(session_name, hello, now);
    const speaker *known = guests_find(&hello->identity);
    bool had_seat = session && known && known->session == session;
    if ((!had_seat && !check_newcomer(session, hello, seat_limit, address_is_full, now, why)) ||
        (!session && !(session = session_make(session_name, false, now, why))))
        return NULL;
    speaker *self = roster_join(session, hello, &had_seat, now);
    listed_admit(self, now);
    pace_welcome(self, !had_seat, now);
    roster_welcome(self, hello, had_seat, now);
    race_welcome(self, had_seat);
    return self;
}
