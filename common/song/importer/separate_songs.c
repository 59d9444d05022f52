/* Tells a folder of finished songs from the stems of one. Stems are mostly equally long, named after instruments, and
 * strike their notes together. Songs have titles and artists, and sound from start to end. */
#include <stdlib.h>
#include <string.h>

#include "song/importer/draft.h"
#include "song/importer/names.h"
#include "song/importer/vocabulary.h"

enum {
    SAME_LENGTH_FRAMES = SONG_RATE / 10,
    MIN_SONG_FRAMES = 30 * SONG_RATE,
    MANY = 5,
    MAX_COMPARED = 32,
    MIN_NOTES = 8,
};

static const double TOGETHER = 0.1; /* unrelated pieces stay within 0.05 */
static const double BUSY_SHARE = 0.8;

/* How many of the tracks each thing is true of. */
typedef struct {
    int all, in_folders, pieces, share_length, named_as_parts, have_own_title, have_own_artist, are_whole, are_lossy;
} tally;

static bool is_named_as_part(const char *name) {
    return vocabulary_family(name) > FAMILY_BACKING && vocabulary_family(name) != FAMILY_OTHER;
}

static void count_track(const draft *work, const track *each, tally *found) {
    const audio_hints *tags = &each->format.hints;
    bool shares_length = false, shares_title = !*tags->title || !*tags->artist, shares_artist = shares_title;
    DRAFT_EACH_TRACK (other, work) {
        if (other == each) continue;
        shares_length |= llabs(other->frames - each->frames) <= SAME_LENGTH_FRAMES;
        shares_title |= strcmp(other->format.hints.title, tags->title) == 0;
        shares_artist |= strcmp(other->format.hints.artist, tags->artist) == 0;
    }
    found->all++;
    found->in_folders += !track_is_at_top(each);
    found->pieces += strcmp(basename(each->file), each->file_name) != 0;
    found->share_length += shares_length;
    found->named_as_parts += is_named_as_part(each->bare_name) || is_named_as_part(tags->title);
    found->have_own_title += !shares_title;
    found->have_own_artist += !shares_artist;
    found->are_whole += each->frames >= MIN_SONG_FRAMES && sound_busy_share(each->sound) > BUSY_SHARE;
    found->are_lossy += names_has_suffix(each->file_name, " mp3 ogg oga opus" AUDIO_FILE_MP4_SUFFIXES);
}

static bool play_together(const draft *work) {
    const sound *sounds[MAX_COMPARED];
    int count = 0;
    DRAFT_EACH_TRACK (each, work)
        if (count < MAX_COMPARED && sound_count_notes(each->sound) >= MIN_NOTES) sounds[count++] = each->sound;
    double sum = 0;
    for (int i = 0; i < count; i++) {
        const sound *own = sounds[i];
        sounds[i] = sounds[0];
        sum += sound_follows(own, sounds + 1, count - 1, true);
        sounds[i] = own;
    }
    return sum > TOGETHER * count;
}

/* WISH_GUESS where it is unclear. */
static wish are_songs(const draft *work, const tally *found) {
#define MOST(count) (2 * found->count > found->all)
    if (found->all < 2 || found->pieces || MOST(named_as_parts)) return WISH_NO;
    const bool are_many = found->all >= MANY && MOST(are_lossy);
    if (MOST(have_own_title) && (!MOST(share_length) || MOST(have_own_artist) || are_many))
        return !found->in_folders || MOST(are_whole) ? (play_together(work) ? WISH_GUESS : WISH_YES) : WISH_NO;
    if (found->in_folders || play_together(work)) return WISH_NO;
    if (MOST(have_own_title)) return WISH_GUESS;
    if (MOST(share_length) || !MOST(are_whole)) return WISH_NO;
    return are_many ? WISH_YES : WISH_GUESS;
#undef MOST
}

bool draft_is_lone(const draft *work) {
    const track *only = draft_next_track(work, NULL);
    if (!only || draft_next_track(work, only)) return false;
    return work->member || (!work->is_archive && strcmp(only->label, work->label) == 0);
}

static bool is_finished_song(const draft *work, const tally *found) {
    const audio_hints *tags = &draft_next_track(work, NULL)->format.hints;
    if (work->member || work->wishes.songs) return work->member || work->wishes.songs == WISH_YES;
    return !work->wishes.text && ((*tags->title && *tags->artist) || (found->are_lossy && found->are_whole));
}

json_t *draft_find_songs(draft *work) {
    const recipe *wishes = &work->wishes;
    const bool is_settled =
        wishes->text || wishes->layer_count || wishes->arrangement_count || wishes->max_layers || wishes->runs_free;
    const bool is_lone = draft_is_lone(work);
    if (!is_lone && (work->member || wishes->songs == WISH_NO || (wishes->songs == WISH_GUESS && is_settled)))
        return NULL;
    tally found = {0};
    DRAFT_EACH_TRACK (each, work) count_track(work, each, &found);
    work->is_finished_song = is_lone && is_finished_song(work, &found);
    if (is_lone) return NULL;
    const wish verdict = wishes->songs ? wishes->songs : are_songs(work, &found);
    if (verdict == WISH_GUESS) {
        work->may_be_songs = true;
        draft_guess(work, "the %d files play together, but may be separate songs; set \"songs\" to true if they are",
                    found.all);
    }
    if (verdict != WISH_YES) return NULL;
    json_t *files = json_array();
    DRAFT_EACH_TRACK (each, work)
        if (!strcmp(basename(each->file), each->file_name) && !recipe_names(wishes->skip, each))
            json_array_append_new(files, json_string(each->file));
    if (json_array_size(files)) return files;
    json_decref(files);
    draft_unused(work, "songs", "\"songs\" has no effect, since each file holds several tracks");
    return NULL;
}
