#include "server/race/lineup.h"

#include <string.h>

#include "core/race/whole.h"

int party_find(const party *group, const hash *identity) {
    for (int i = 0; i < group->count; i++)
        if (strcmp(group->members[i].text, identity->text) == 0) return i;
    return -1;
}

bool party_add(party *group, const hash *identity, int limit) {
    if (party_find(group, identity) >= 0) return true;
    if (group->count >= limit) return false;
    group->members[group->count++] = *identity;
    return true;
}

void party_move(party *group, const hash *identity, int index) {
    const hash moved = *identity;
    int at = party_find(group, &moved);
    if (at < 0) return;
    for (const int to = within(index, 0, group->count - 1), step = to > at ? 1 : -1; at != to; at += step)
        group->members[at] = group->members[at + step];
    group->members[at] = moved;
}

void party_remove(party *group, const hash *identity) {
    if (party_find(group, identity) < 0) return;
    party_move(group, identity, group->count);
    group->count--;
}

static hash player_identity(int number) { return (hash){{'#', (char)('0' + number)}}; }

int lineup_player_number(const hash *identity) { return identity->text[0] == '#' ? identity->text[1] - '0' : 0; }

speaker *lineup_speaker(const session *group, const hash *identity) {
    speaker *found = speaker_find(identity);
    return found && found->session == group ? found : NULL;
}

int lineup_count_players(const lineup *self) {
    int count = 0;
    for (int i = 0; i < self->drivers.count; i++) count += lineup_player_number(&self->drivers.members[i]) > 0;
    return count;
}

static void free_a_lane(lineup *self) {
    int lane = self->drivers.count - 1;
    while (lineup_player_number(&self->drivers.members[lane])) lane--;
    const hash phone = self->drivers.members[lane];
    party_remove(&self->drivers, &phone);
    party_add(&self->queue, &phone, LINEUP_MAX_QUEUE);
    party_move(&self->queue, &phone, 0);
}

void lineup_set_players(lineup *self, int count) {
    for (int number = 1; number <= LINEUP_MAX_PLAYERS; number++) {
        const hash player = player_identity(number);
        if (number > count) party_remove(&self->drivers, &player);
        while (number <= count && !party_add(&self->drivers, &player, RACE_MAX_CARS)) free_a_lane(self);
    }
}

bool lineup_ask_for_lane(lineup *self, const hash *identity) {
    return party_find(&self->drivers, identity) >= 0 || party_add(&self->queue, identity, LINEUP_MAX_QUEUE);
}

void lineup_stand_down(lineup *self, const hash *identity) {
    party_remove(&self->drivers, identity);
    party_remove(&self->queue, identity);
}

bool lineup_place(lineup *self, const hash *identity, const heat_place *place) {
    if (place && !party_add(&self->placed, identity, HEAT_MAX_PLACED)) return false;
    const int index = party_find(&self->placed, identity);
    if (place) {
        self->places[index] = *place;
    } else if (index >= 0) {
        party_remove(&self->placed, identity);
        memmove(&self->places[index], &self->places[index + 1], (self->placed.count - index) * sizeof *self->places);
    }
    return true;
}

static bool drop_gone(party *phones, const session *group) {
    const int before = phones->count;
    for (int i = before - 1; i >= 0; i--)
        if (!lineup_player_number(&phones->members[i]) && !lineup_speaker(group, &phones->members[i]))
            party_remove(phones, &phones->members[i]);
    return phones->count != before;
}

bool lineup_tidy(lineup *self, const session *group) {
    bool changed = drop_gone(&self->screens, group);
    changed |= drop_gone(&self->drivers, group);
    changed |= drop_gone(&self->queue, group);
    while (self->queue.count && party_add(&self->drivers, &self->queue.members[0], RACE_MAX_CARS)) {
        party_remove(&self->queue, &self->queue.members[0]);
        changed = true;
    }
    return changed;
}

void lineup_rotate(lineup *self, const hash *driver) {
    const int lane = party_find(&self->drivers, driver);
    if (lane < 0 || !self->queue.count) return;
    const hash leaver = *driver;
    self->drivers.members[lane] = self->queue.members[0];
    party_remove(&self->queue, &self->queue.members[0]);
    party_add(&self->queue, &leaver, LINEUP_MAX_QUEUE);
}
