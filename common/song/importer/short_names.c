/* Layers are named once the mixes are gone, but song.json may call a track by the name that it will be shown under, and
 * that has a say in what goes. So those names are first found on a copy, by the guesses alone. */
#include <stdlib.h>
#include <string.h>

#include "os/memory.h"
#include "os/text.h"
#include "song/importer/draft.h"

void draft_foresee_names(draft *work) {
    if (!work->wishes.layer_count && !work->wishes.keep && !work->wishes.skip) return;
    draft copy = {.label = work->label,
                  .title = text_format("%s", work->title),
                  .has_title_in_names = work->has_title_in_names,
                  .tracks = memory_new(work->track_count, sizeof(track)),
                  .skipped = json_array(),
                  .guesses = json_array()};
    DRAFT_EACH_TRACK (each, work) {
        if (each->damage) continue;
        track *added = memcpy(&copy.tracks[copy.track_count++], each, sizeof *each);
        added->name = text_format("%s", each->name);
        added->sort_name = text_format("%s", each->sort_name);
    }
    if (draft_select(&copy, &(failure){0})) draft_shorten_names(&copy);
    for (track *named = copy.tracks; named < copy.tracks + copy.track_count; named++) {
        DRAFT_EACH_TRACK (each, work)
            if (each->sound == named->sound) each->short_name = named->name;
        free(named->sort_name);
    }
    free(copy.tracks);
    free(copy.title);
    json_decref(copy.skipped);
    json_decref(copy.guesses);
}
