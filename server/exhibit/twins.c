#include "server/exhibit/twins.h"

#include "server/session/roster.h"

enum { MOST_TWINS = 256 }; /* any more stay as they are marked */

static bool has_twins;

void twins_note(speaker *one, speaker *other) {
    const uint64_t group = one->twin_group ? one->twin_group : other->twin_group;
    one->twin_group = other->twin_group = group ? group : hash_prefix(&one->identity);
    one->twin = other->twin = has_twins = true;
}

void twins_tick(void) {
    speaker *twins[MOST_TWINS];
    int count = 0;
    for (int i = 0; has_twins && i < session_count_all(); i++)
        for (int k = 0; k < roster_count(session_at(i)) && count < MOST_TWINS; k++)
            if (roster_at(session_at(i), k)->twin_group) twins[count++] = roster_at(session_at(i), k);
    has_twins = count;
    for (int i = 0; i < count; i++) {
        twins[i]->twin = false;
        for (int k = 0; k < count; k++)
            twins[i]->twin |= k != i && twins[k]->twin_group == twins[i]->twin_group && !twins[k]->away;
    }
}
