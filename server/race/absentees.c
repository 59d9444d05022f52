#include "server/race/absentees.h"

/* Puts a member of `order` into `list`, after the nearest of those that came before it. False if `list` is full. */
static bool put_back(member_list *list, const member_list *order, const hash *identity, int limit) {
    const int was_at = member_list_find(order, identity);
    if (was_at < 0 || member_list_find(list, identity) >= 0) return true;
    int neighbour = -1;
    for (int i = was_at - 1; i >= 0 && neighbour < 0; i--) neighbour = member_list_find(list, &order->members[i]);
    if (!member_list_add(list, identity, limit)) return false;
    member_list_move(list, identity, neighbour + 1);
    return true;
}

static void note_list(member_list *order, member_list *left, const member_list *present,
                      const struct session *session) {
    member_list merged = *present;
    for (const hash *member = order->members; member < order->members + order->count; member++) {
        if (lineup_player_number(member) || member_list_find(present, member) >= 0) continue;
        if (!roster_find(session, member)) {
            put_back(&merged, order, member, LINEUP_MAX_QUEUE);
            continue;
        }
        if (left->count == LINEUP_MAX_QUEUE) member_list_remove(left, &left->members[0]);
        member_list_add(left, member, LINEUP_MAX_QUEUE);
    }
    *order = merged;
}

void absentees_note(absentees *self, const lineup *next, const struct session *session) {
    note_list(&self->screens, &self->left, &next->screens, session);
    note_list(&self->drivers, &self->left, &next->drivers, session);
    note_list(&self->queue, &self->left, &next->queue, session);
}

bool absentees_take_back(const absentees *self, lineup *next, const hash *identity) {
    put_back(&next->screens, &self->screens, identity, TABLE_MAX_SCREENS);
    put_back(&next->queue, &self->queue, identity, LINEUP_MAX_QUEUE);
    if (!put_back(&next->drivers, &self->drivers, identity, RACE_MAX_CARS)) lineup_queue_first(next, identity);
    return lineup_has(next, identity) || member_list_find(&self->left, identity) >= 0;
}
