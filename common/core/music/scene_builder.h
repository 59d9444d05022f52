/* Puts the server's score and the clock together into a scene, and only ever two of the same epoch. So a
 * speaker is silent until its clock is good, and plays on while it learns a restarted server's clock. One thread. */
#pragma once

#include "core/clock/clock_sync.h"
#include "core/music/player.h"
#include "core/music/playlist.h"

/* Zero is silent. Whoever changes `shown.held` raises `shown.revision`. */
typedef struct {
    scene shown;
    uint32_t shown_epoch;
    score offered;
    playlist rest; /* which goes on after the offer's timeline. Its items are these: */
    playlist_item rest_items[PLAYLIST_MAX_ITEMS];
    double offered_trim_ns;
    uint32_t offered_epoch;
    bool offer_waiting;
    bool routes_held_back;
    shelf leaving; /* off the shelf, but the player may be reading them until it reaches this revision: */
    uint64_t leaving_revision;
    double needed_ns; /* the time of the latest scene_builder_find_needs() */
} scene_builder;

/* `rest` is what playlist_foretell() left after the score's timeline, with all its songs; or NULL. */
void scene_builder_offer(scene_builder *self, uint32_t epoch, const score *music, const playlist *rest, double trim_ns);

/* Until there is a new offer and a good clock. It keeps its shelf. */
void scene_builder_fall_silent(scene_builder *self);

/* Call it after an offer, and after answers to probes. Returns whether the scene changed. */
bool scene_builder_update(scene_builder *self, const clock_sync *sync);

/* True while the scene is of an older epoch than a good clock. Then `shift_frames` moves the one to the other,
 * which is how a restarted server takes the song position back. */
bool scene_builder_epoch_shift(const scene_builder *self, const clock_sync *sync, int64_t *shift_frames);

/* The segments to have ready at local time `leaves_ns`. A rough clock is enough, so loading starts at once.
 * Call it at least once a second and after the shelf has changed. It may raise the revision: a switch or a change of
 * seat or routing is held back until its segments are there, so that a slow speaker cross-fades in late and leaves no
 * gap. */
void scene_builder_find_needs(scene_builder *self, const clock_sync *sync, double leaves_ns, shelf_needs *needs);

/* Takes off the shelf what the needs leave no room for, which raises the revision, and passes its samples to `release`
 * once the player has let go of them. `oldest_revision` is the player's. False while some are waiting for that. */
bool scene_builder_evict(scene_builder *self, const shelf_needs *needs, uint64_t oldest_revision,
                         void (*release)(void *samples));
