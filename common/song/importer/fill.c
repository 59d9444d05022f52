#include "song/importer/fill.h"

#include <stdlib.h>
#include <string.h>

#include "os/log.h"
#include "os/text.h"
#include "song/importer/cue_store.h"
#include "song/importer/gain.h"
#include "song/importer/layer_store.h"
#include "song/importer/layout.h"
#include "song/importer/lead_in.h"
#include "song/importer/manifest.h"
#include "song/importer/old_layout.h"
#include "song/importer/packed_folder.h"
#include "song/importer/survey_store.h"
#include "song/importer/unarchive.h"

/* One try at planning the song. Since the survey is stored, another with other edits costs little. */
typedef struct {
    draft *work;
    listing found;
    bool is_surveyed;
    json_t *songs; /* instead of a plan */
} attempt;

static bool check_no_edits(const draft *work, const listing *found, failure *why) {
    return !found->packed_folder || !json_object_size(work->edits) ||
           FAIL_AS(why, IMPORT_IS_PACKED, "%s: is packed already; to change it, start from its audio files",
                   work->label);
}

bool fill_list(draft *work, listing *found, failure *why) {
    work->is_archive = unarchive_accepts(work->path);
    if (!listing_read(work, work->path, found, why)) return false;
    work->listed = listing_key(found);
    return check_no_edits(work, found, why);
}

static void end_attempt(attempt *self) {
    if (self->work) draft_free(self->work);
    listing_free(&self->found);
    json_decref(self->songs);
    *self = (attempt){0};
}

static bool begin_attempt(attempt *self, const fill_order *order, failure *why) {
    end_attempt(self);
    self->work = draft_new(order->path, &order->options);
    if (order->scratch) {
        char *own = text_format("%s/%s", order->scratch, hash_random().text);
        self->work->scratch = cache_borrow(own);
        const bool ok = files_make_folder(own, why);
        free(own);
        if (!ok) return false;
    }
    return fill_list(self->work, &self->found, why);
}

static bool open_tracks(attempt *self, failure *why) {
    draft *work = self->work;
    if (work->is_archive) {
        const char *scratch = draft_scratch(work, why);
        if (!scratch) return false;
        char *folder = text_format("%s/archive", scratch);
        listing_free(&self->found);
        const bool ok = unarchive(work, folder, why) && listing_read(work, folder, &self->found, why);
        free(folder);
        if (!ok || !check_no_edits(work, &self->found, why)) return false;
    }
    return self->found.packed_folder || draft_open_tracks(work, &self->found, why);
}

/* What failed for want of ffmpeg or of room may work the next time, so such a survey serves only a song that plays. */
static bool survey(attempt *self, const fill_order *order, failure *why) {
    if (!self->found.packed_folder && survey_store_load(self->work, order->entry)) {
        bool needs_damaged = false;
        DRAFT_EACH_TRACK (each, self->work)
            needs_damaged |= each->damage && !recipe_names(self->work->wishes.skip, each);
        DRAFT_EACH_CUE (each, self->work) needs_damaged |= each->damage && !draft_skips_cue(self->work, each);
        if (!needs_damaged) return true;
        if (!begin_attempt(self, order, why)) return false;
    }
    if (!open_tracks(self, why)) return false;
    return self->found.packed_folder ||
           (draft_keep_cover(self->work, &self->found, cache_folder(order->entry), why) &&
            draft_survey(self->work, why) && survey_store_save(self->work, order->entry, why));
}

static bool plan(attempt *self, const fill_order *order, failure *why) {
    if (!begin_attempt(self, order, why) || !survey(self, order, why)) return false;
    self->is_surveyed = true;
    return self->found.packed_folder || (self->songs = draft_find_songs(self->work)) || draft_plan(self->work, why);
}

static bool may_pass_over(const import_options *options, const char *key) {
    return json_equal(json_object_get(options->edits, key), json_object_get(options->earlier_edits, key));
}

/* The edit that a failure was put down to, or else the likeliest. NULL if none may be passed over. */
static const char *find_misfit(const attempt *failed, const import_options *options, const failure *why) {
    static const char *const suspects[] = {"bars", "arrangements", "layers", "skip", "keep", "metre", "bpm", NULL};
    if (!failed->is_surveyed || failure_is(why, DRAFT_BAD_AUDIO)) return NULL;
    const char *blamed = json_string_value(failed->work->wishes.blamed);
    if (json_object_get(options->edits, blamed)) return may_pass_over(options, blamed) ? blamed : NULL;
    for (const char *const *key = suspects; *key; key++)
        if (json_object_get(options->edits, *key)) return may_pass_over(options, *key) ? *key : NULL;
    return NULL;
}

static bool plan_with_what_fits(attempt *self, fill_order order, failure *why) {
    json_t *passed_over = json_object();
    json_t *edits = order.options.edits = json_copy(order.options.edits);
    json_t *earlier = order.options.earlier_edits = json_copy(order.options.earlier_edits);
    bool ok;
    for (const char *key; !(ok = plan(self, &order, why)) && (key = find_misfit(self, &order.options, why));) {
        json_object_set_new(passed_over, key, draft_tidy_string(why->text));
        json_object_del(earlier, key);
        json_object_del(edits, key);
    }
    for (void *pair = json_object_iter(passed_over); ok && pair; pair = json_object_iter_next(passed_over, pair)) {
        const char *key = json_object_iter_key(pair);
        json_t *reason =
            json_sprintf("the edit of \"%s\" is ignored: %s", key, json_string_value(json_object_iter_value(pair)));
        json_array_append(self->work->guesses, reason);
        json_array_append_new(self->work->unused_edits, json_pack("{ss so}", "key", key, "reason", reason));
    }
    json_decref(passed_over);
    json_decref(edits);
    json_decref(earlier);
    return ok;
}

/* Sets `kept` to the edits that the old layout needs, if it needs any. */
static bool plan_as_before(attempt *self, fill_order order, json_t **kept, failure *why) {
    const bool planned = plan_with_what_fits(self, order, why);
    if (!order.old_layout || !self->is_surveyed || self->found.packed_folder) return planned;
    *kept = old_layout_edits(order.old_layout, planned && !self->songs ? self->work : NULL, order.options.edits);
    if (!*kept) return planned;
    order.options.edits = order.options.earlier_edits = *kept;
    order.options.known_tracks = old_layout_tracks(order.old_layout);
    const bool ok = plan_with_what_fits(self, order, why);
    json_decref(order.options.known_tracks);
    return ok;
}

/* Tracks from a stored survey have no path if they were unpacked, until `again` has unpacked them once more. */
static bool find_audio(draft *work, const fill_order *order, track *(*after)(const draft *, const track *),
                       attempt *again, failure *why) {
    for (track *each = NULL; (each = after(work, each));) {
        if (each->path) continue;
        if (!again->work) {
            fill_order same = *order;
            same.options.edits = work->edits;
            if (!begin_attempt(again, &same, why) || !open_tracks(again, why)) return false;
        }
        for (const track *opened = NULL; !each->path && (opened = after(again->work, opened));)
            if (strcmp(opened->file, each->file) == 0) each->path = text_format("%s", opened->path);
        if (!each->path) return FAIL(why, "%s: can no longer be unpacked", each->label);
    }
    return true;
}

static bool encode(draft *work, const fill_order *order, layer_store *stored, attempt *again, failure *why) {
    if (stored->is_complete) return true;
    log_line("encoding %s; this is done only once", work->packed->title);
    char *folder = text_format("%s/" SONG_SEGMENT_FOLDER, cache_folder(order->entry));
    const bool ok = find_audio(work, order, draft_next_track, again, why) && files_make_folder(folder, why) &&
                    draft_encode(work, stored, folder, why) && layer_store_save(stored, work, order->entry, why);
    free(folder);
    return ok;
}

/* Once the song has its gain. */
static bool encode_cues(draft *work, const fill_order *order, attempt *again, json_t *keys, blob *manifest,
                        failure *why) {
    if (!work->cue_bank) return true;
    cue_store stored = cue_store_load(work, order->entry);
    if (!stored.is_complete &&
        !(find_audio(work, order, draft_next_cue, again, why) && cue_store_fill(&stored, work, order->entry, why)))
        return false;
    *manifest = cue_store_finish(&stored, work, keys);
    return true;
}

static json_t *describe(const draft *work) {
    const blob manifest = manifest_write(work->packed);
    const bool has_bars = work->packed->bpm > 0;
    json_t *notes =
        json_pack("{sO sO so sO sb so* so* ss}", "guesses", work->guesses, "skipped", work->skipped, "layout",
                  draft_describe_layout(work), "unused_edits", work->unused_edits, "may_be_songs", work->may_be_songs,
                  "heard_downbeat", work->heard.bpm > 0 ? json_real(work->heard.downbeat_seconds) : NULL, "last_bar",
                  has_bars ? json_integer(layout_sounding_bars(work, work->wishes.arrangements[0].folder).last) : NULL,
                  "manifest", manifest.bytes);
    free(manifest.bytes);
    return notes;
}

static json_t *pack(draft *work, const fill_order *order, failure *why) {
    layer_store stored = layer_store_load(work, order->entry);
    json_t *notes = NULL, *tracks = draft_describe_tracks(work), *keys = layer_store_keys(&stored, work);
    attempt again = {0};
    blob cue_manifest = {0};
    draft_forget_sounds(work);
    work->packed->guard_frames = GUARD_FRAMES;
    const bool ok = encode(work, order, &stored, &again, why);
    if (ok) gain_settle(work, stored.peak);
    if (ok && encode_cues(work, order, &again, keys, &cue_manifest, why)) {
        notes = describe(work);
        json_object_update_new(notes, json_pack("{sO sO ss*}", "tracks", tracks, "stored_layers", keys, "cue_manifest",
                                                cue_manifest.bytes));
    }
    end_attempt(&again);
    free(cue_manifest.bytes);
    json_decref(tracks);
    json_decref(keys);
    return notes;
}

static json_t *copy_packed(const char *folder, const cache_entry *entry, failure *why) {
    imported_song unpacked = {0};
    json_t *notes = NULL;
    if (packed_folder_open(folder, &unpacked, why) && packed_folder_save(cache_folder(entry), &unpacked, why))
        notes = json_pack("{s[] s[] ss ss*}", "guesses", "skipped", "manifest", unpacked.song_file.bytes,
                          "cue_manifest", unpacked.cues ? unpacked.cues->song_file.bytes : NULL);
    packed_folder_close(&unpacked);
    return notes;
}

json_t *fill_entry(const fill_order *order, failure *why) {
    attempt self = {0};
    json_t *kept = NULL, *notes = NULL;
    if (plan_as_before(&self, *order, &kept, why))
        notes = self.songs                 ? json_pack("{sO}", "songs", self.songs)
                : self.found.packed_folder ? copy_packed(self.found.packed_folder, order->entry, why)
                                           : pack(self.work, order, why);
    json_object_set_new(notes, "kept_edits", kept);
    end_attempt(&self);
    return notes;
}
