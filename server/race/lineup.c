#include "server/race/lineup.h"

#include <string.h>

#include "core/race/whole.h"

int member_list_find(const member_list *list, const hash *identity) {
    for (int i = 0; i < list->count; i++)
        if (strcmp(list->members[i].text, identity->text) == 0) return i;
    return -1;
}

bool member_list_add(member_list *list, const hash *identity, int limit) {
    if (member_list_find(list, identity) >= 0) return true;
    if (list->count >= limit) return false;
    list->members[list->count++] = *identity;
    return true;
}

void member_list_move(member_list *list, const hash *identity, int index) {
    const hash moved = *identity;
    int at = member_list_find(list, &moved);
    if (at < 0) return;
    for (const int to = within(index, 0, list->count - 1), step = to > at ? 1 : -1; at != to; at += step)
        list->members[at] = list->members[at + step];
    list->members[at] = moved;
}

void member_list_remove(member_list *list, const hash *identity) {
    if (member_list_find(list, identity) < 0) return;
    member_list_move(list, identity, list->count);
    list->count--;
}

static hash player_identity(int number) { return (hash){{'#', (char)('0' + number)}}; }

int lineup_player_number(const hash *identity) { return identity->text[0] == '#' ? identity->text[1] - '0' : 0; }

int lineup_count_players(const lineup *self) {
    int count = 0;
    for (int i = 0; i < self->drivers.count; i++) count += lineup_player_number(&self->drivers.members[i]) > 0;
    return count;
}

bool lineup_has(const lineup *self, const hash *identity) {
    return member_list_find(&self->screens, identity) >= 0 || member_list_find(&self->drivers, identity) >= 0 ||
           member_list_find(&self->queue, identity) >= 0 || member_list_find(&self->placed, identity) >= 0;
}

void lineup_queue_first(lineup *self, const hash *identity) {
    member_list_add(&self->queue, identity, LINEUP_MAX_QUEUE);
    member_list_move(&self->queue, identity, 0);
}

static void free_a_lane(lineup *self) {
    int lane = self->drivers.count - 1;
    while (lineup_player_number(&self->drivers.members[lane])) lane--;
    const hash phone = self->drivers.members[lane];
    member_list_remove(&self->drivers, &phone);
    lineup_queue_first(self, &phone);
}

void lineup_set_players(lineup *self, int count) {
    for (int number = 1; number <= LINEUP_MAX_PLAYERS; number++) {
        const hash player = player_identity(number);
        if (number > count) member_list_remove(&self->drivers, &player);
        while (number <= count && !member_list_add(&self->drivers, &player, RACE_MAX_CARS)) free_a_lane(self);
    }
}

bool lineup_ask_for_lane(lineup *self, const hash *identity) {
    return member_list_find(&self->drivers, identity) >= 0 || member_list_add(&self->queue, identity, LINEUP_MAX_QUEUE);
}

void lineup_stand_down(lineup *self, const hash *identity) {
    member_list_remove(&self->drivers, identity);
    member_list_remove(&self->queue, identity);
}

bool lineup_place(lineup *self, const hash *identity, const heat_place *place) {
    if (place && !member_list_add(&self->placed, identity, HEAT_MAX_PLACED)) return false;
    const int index = member_list_find(&self->placed, identity);
    if (place) {
        self->places[index] = *place;
    } else if (index >= 0) {
        member_list_remove(&self->placed, identity);
        memmove(&self->places[index], &self->places[index + 1], (self->placed.count - index) * sizeof *self->places);
    }
    return true;
}

static bool drop_gone(member_list *phones, const struct session *session) {
    const int before = phones->count;
    for (int i = before - 1; i >= 0; i--)
        if (!lineup_player_number(&phones->members[i]) && !roster_find(session, &phones->members[i]))
            member_list_remove(phones, &phones->members[i]);
    return phones->count != before;
}

bool lineup_tidy(lineup *self, const struct session *session) {
    bool changed = drop_gone(&self->screens, session);
    changed |= drop_gone(&self->drivers, session);
    changed |= drop_gone(&self->queue, session);
    while (self->queue.count && member_list_add(&self->drivers, &self->queue.members[0], RACE_MAX_CARS)) {
        member_list_remove(&self->queue, &self->queue.members[0]);
        changed = true;
    }
    return changed;
}

void lineup_rotate(lineup *self, int lane, int queue_index) {
    const hash leaver = self->drivers.members[lane];
    self->drivers.members[lane] = self->queue.members[queue_index];
    member_list_remove(&self->queue, &self->drivers.members[lane]);
    member_list_add(&self->queue, &leaver, LINEUP_MAX_QUEUE);
}
