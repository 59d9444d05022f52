/* Reads the "scatter" of song.json. Pages run this too, so it uses only what web/shim/jansson.h has. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "song/song_fields.h"

static const double SHORTEST_GAP_S = 0.1, LONGEST_GAP_S = 86400, LEAST_GAIN_DB = -60;

/* A name may end with `*`, which stands for any text. */
static bool add_cues(const json_t *pattern, const song *named, uint64_t *cues, failure *why) {
    const char *name = json_string_value(pattern);
    if (!name) return FAIL(why, "\"cues\" must be a cue's name in quotes, or a list of them");
    const size_t length = strlen(name), compared = length && name[length - 1] == '*' ? length - 1 : length + 1;
    uint64_t found = 0;
    for (int i = 0; i < named->cue_count; i++)
        found |= (uint64_t)(strncasecmp(named->cue_names[i], name, compared) == 0) << i;
    *cues |= found;
    if (found) return true;
    failure_set(why, "no cue is named \"%.*s\"; the song has%s", SONG_MAX_NAME_BYTES, name,
                named->cue_count ? "" : " no files in a folder named " SONG_CUE_FOLDER);
    for (int i = 0; i < named->cue_count; i++)
        failure_set(why, "%s%s %s", why->text, i ? "," : "", named->cue_names[i]);
    return false;
}

static bool read_area(const json_t *area, scatter_rule *rule, failure *why) {
    const char *word = json_string_value(area);
    if (!area || (word && strcasecmp(word, "anywhere") == 0)) return true;
    rule->where = word && strcasecmp(word, "everywhere") == 0 ? SCATTER_EVERYWHERE : SCATTER_IN_AREA;
    return rule->where == SCATTER_EVERYWHERE ||
           (json_array_size(area) == 2 && song_fields_point(json_array_get(area, 0), &rule->corners[0]) &&
            song_fields_point(json_array_get(area, 1), &rule->corners[1])) ||
           FAIL(why, "\"area\" must be \"anywhere\", \"everywhere\" or two corners in metres, as in [[0, 0], [8, 5]]");
}

static bool read_rule(json_t *object, const song *named, scatter_rule *rule, failure *why) {
    static const char *const keys[] = {"cues", "every_s", "gain_db", "area", NULL};
    double gap_s[2] = {0}, gain_db[2] = {0};
    *rule = (scatter_rule){0};
    if (!fields_check_keys(object, keys, 2, why) ||
        !fields_range(object, "every_s", SHORTEST_GAP_S, LONGEST_GAP_S, gap_s, why) ||
        !fields_range(object, "gain_db", LEAST_GAIN_DB, 0, gain_db, why) ||
        !read_area(json_object_get(object, "area"), rule, why))
        return false;
    rule->shortest_gap_frames = (int64_t)(gap_s[0] * SONG_RATE + 0.5);
    rule->longest_gap_frames = (int64_t)(gap_s[1] * SONG_RATE + 0.5);
    rule->least_gain_db = (float)gain_db[0];
    rule->most_gain_db = (float)gain_db[1];
    const json_t *cues = json_object_get(object, "cues");
    if (!json_array_size(cues)) return add_cues(cues, named, &rule->cues, why);
    for (size_t i = 0; i < json_array_size(cues); i++)
        if (!add_cues(json_array_get(cues, i), named, &rule->cues, why)) return false;
    return true;
}

bool song_fields_scatter(const json_t *object, song *named, failure *why) {
    json_t *rules = json_object_get(object, "scatter");
    if (json_is_array(rules) && !json_array_size(rules)) return true;
    if (!fields_list(object, "scatter", SONG_MAX_SCATTERS, &rules, why)) return false;
    named->shape.scatter_count = (int)json_array_size(rules);
    for (int i = 0; i < named->shape.scatter_count; i++)
        if (!read_rule(json_array_get(rules, i), named, &named->shape.scatters[i], why))
            return FAIL(why, "\"scatter\": rule %d: %s", i + 1, why->text);
    return true;
}

bool song_fields_check_overlap(const song *named, const song_shape *bank, failure *why) {
    for (int i = 0; i < named->shape.scatter_count; i++) {
        const scatter_rule *rule = &named->shape.scatters[i];
        const double mean_gap_s = (double)(rule->shortest_gap_frames + rule->longest_gap_frames) / 2 / SONG_RATE;
        int longest = __builtin_ctzll(rule->cues);
        for (int cue = 0; cue < named->cue_count; cue++)
            if (rule->cues >> cue & 1 && bank->arrangements[cue].frames > bank->arrangements[longest].frames)
                longest = cue;
        const int64_t frames = bank->arrangements[longest].frames;
        if (2 * frames <= SCATTER_MAX_OVERLAP * (rule->shortest_gap_frames + rule->longest_gap_frames)) continue;
        const double seconds = (double)frames / SONG_RATE;
        return FAIL(
            why,
            "\"scatter\": rule %d: %s lasts %g s and the mean gap is %g s, so more than %d would sound at once; "
            "shorten the cue, or raise the mean of \"every_s\" to %g or more",
            i + 1, named->cue_names[longest], seconds, mean_gap_s, SCATTER_MAX_OVERLAP,
            ceil(100 * seconds / SCATTER_MAX_OVERLAP) / 100);
    }
    return true;
}
