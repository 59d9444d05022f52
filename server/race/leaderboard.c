#include "server/race/leaderboard.h"

#include <stdio.h>
#include <string.h>

#include "core/race/whole.h"
#include "json/fields.h"

enum { MAX_COUNT = 1000000000 };

int leaderboard_points(int position, int cars) { return 1 + cars - position + (position == 1 && cars > 1 ? 2 : 0); }

static bool is_better(const leaderboard_entry *a, const leaderboard_entry *b) {
    return a->points != b->points ? a->points > b->points : a->best_pace > b->best_pace;
}

/* The count of entries if there is none. */
static int find_entry(const leaderboard *self, const hash *identity) {
    int index = 0;
    while (index < self->count && strcmp(self->entries[index].identity.text, identity->text) != 0) index++;
    return index;
}

void leaderboard_add(leaderboard *self, const leaderboard_entry *result) {
    int index = find_entry(self, &result->identity);
    leaderboard_entry sum = *result;
    if (index < self->count) {
        const leaderboard_entry *before = &self->entries[index];
        sum.races = least(sum.races + before->races, MAX_COUNT);
        sum.wins = least(sum.wins + before->wins, MAX_COUNT);
        sum.points = least(sum.points + before->points, MAX_COUNT);
        sum.best_pace = most(sum.best_pace, before->best_pace);
    } else if (self->count < LEADERBOARD_MAX_ENTRIES) {
        self->count++;
    } else {
        index--;
    }
    for (; index && is_better(&sum, &self->entries[index - 1]); index--)
        self->entries[index] = self->entries[index - 1];
    self->entries[index] = sum;
}

bool leaderboard_rename(leaderboard *self, const hash *identity, const char *name) {
    const int index = find_entry(self, identity);
    if (index == self->count || strcmp(self->entries[index].name, name) == 0) return false;
    snprintf(self->entries[index].name, sizeof self->entries->name, "%s", name);
    return true;
}

static json_t *describe_counts(const leaderboard_entry *entry) {
    return json_pack("{ss si si si}", "name", entry->name, "races", entry->races, "wins", entry->wins, "points",
                     entry->points);
}

json_t *leaderboard_describe(const leaderboard *self, int limit) {
    json_t *list = json_array();
    for (const leaderboard_entry *entry = self->entries; entry < self->entries + least(self->count, limit); entry++) {
        json_t *row = describe_counts(entry);
        json_object_set_new(row, "pace_percent", entry->best_pace ? json_real(entry->best_pace / 10.0) : json_null());
        json_array_append_new(list, row);
    }
    return list;
}

json_t *leaderboard_save(const leaderboard *self) {
    json_t *list = json_array();
    for (const leaderboard_entry *entry = self->entries; entry < self->entries + self->count; entry++) {
        json_t *row = describe_counts(entry);
        json_object_update_new(row, json_pack("{ss si}", "identity", entry->identity.text, "pace", entry->best_pace));
        json_array_append_new(list, row);
    }
    return list;
}

bool leaderboard_restore(leaderboard *self, const json_t *saved, failure *why) {
    if (!json_is_array(saved)) return FAIL(why, "\"leaderboard\" must be a list");
    for (size_t i = 0; i < json_array_size(saved); i++) {
        const json_t *row = json_array_get(saved, i);
        leaderboard_entry entry = {0};
        if (!wire_check_speaker_name(fields_text(row, "name"), why) ||
            !fields_int(row, "races", 0, MAX_COUNT, &entry.races, why) ||
            !fields_int(row, "wins", 0, MAX_COUNT, &entry.wins, why) ||
            !fields_int(row, "points", 0, MAX_COUNT, &entry.points, why) ||
            !fields_int(row, "pace", 0, MAX_COUNT, &entry.best_pace, why))
            return FAIL(why, "leaderboard entry %zu: %s", i + 1, why->text);
        snprintf(entry.identity.text, sizeof entry.identity.text, "%s", fields_text(row, "identity"));
        snprintf(entry.name, sizeof entry.name, "%s", fields_text(row, "name"));
        leaderboard_add(self, &entry);
    }
    return true;
}
