#include "core/music/shuffle.h"

#include "core/dice.h"

/* The items that are songs, and have yet to be given a place. Items that play the same are of one kind. */
typedef struct {
    int count;
    uint8_t items[PLAYLIST_MAX_ITEMS];
    uint8_t kind_of[PLAYLIST_MAX_ITEMS]; /* by item: the first that plays the same */
    int left_of[PLAYLIST_MAX_ITEMS];     /* by kind */
} pile;

static void gather(const playlist *list, pile *songs) {
    for (int i = 0; i < list->count; i++) {
        const playlist_item *item = &list->items[i];
        if (!item->song) continue;
        int kind = 0;
        while (list->items[kind].song != item->song || list->items[kind].arrangement != item->arrangement) kind++;
        songs->items[songs->count++] = (uint8_t)i;
        songs->kind_of[i] = (uint8_t)kind;
        songs->left_of[kind]++;
    }
}

static int kind_at(const pile *songs, int index) { return songs->kind_of[songs->items[index]]; }

static uint8_t take(pile *songs, int index) {
    const uint8_t item = songs->items[index];
    songs->left_of[songs->kind_of[item]]--;
    songs->items[index] = songs->items[--songs->count];
    return item;
}

/* A round's last song is drawn by itself, so that the next round can avoid it without knowing the rest. A kind that
 * is half of the pile has to take every other place, and so that one. */
static int draw_last(const pile *songs, uint32_t seed, uint32_t round) {
    for (int i = 0; i < songs->count; i++)
        if (2 * songs->left_of[kind_at(songs, i)] >= songs->count) return i;
    return (int)(dice_mix(dice_mix(seed, round), UINT32_MAX) % songs->count);
}

static int draw(const pile *songs, int kind_before, int last_kind, dice *chance) {
    const int choices = songs->count - songs->left_of[kind_before];
    int skipped = choices ? dice_below(chance, choices) : 0, drawn = 0;
    for (int i = 0; i < songs->count; i++) {
        const int kind = kind_at(songs, i);
        if (kind == kind_before) continue;
        if (songs->left_of[kind] > (songs->count - (kind == last_kind)) / 2) return i; /* or it could not stay apart */
        if (skipped-- == 0) drawn = i;
    }
    return drawn;
}

void shuffle_round(const playlist *list, uint32_t round, uint8_t items[PLAYLIST_MAX_ITEMS]) {
    for (int place = 0; place < list->count; place++) items[place] = (uint8_t)place;
    if (!list->is_shuffled) return;
    pile songs = {0};
    gather(list, &songs);
    if (!songs.count) return;
    dice chance = {.seed = dice_mix(list->seed, round)};
    int kind_before = kind_at(&songs, draw_last(&songs, list->seed, round - 1));
    const uint8_t last = take(&songs, draw_last(&songs, list->seed, round));
    for (int place = 0; place < list->count; place++) {
        if (!list->items[place].song) continue;
        items[place] = songs.count ? take(&songs, draw(&songs, kind_before, songs.kind_of[last], &chance)) : last;
        kind_before = songs.kind_of[items[place]];
    }
}
