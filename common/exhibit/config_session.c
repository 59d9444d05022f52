/* One of the config's sessions. */
#include "exhibit/config_reader.h"
#include "exhibit/config_score.h"
#include "exhibit/hours.h"
#include "net/address.h"
#include "os/memory.h"
#include "json/fields.h"

enum { MAX_WEIGHT = 100, MAX_DAYS = 400 };

bool config_check_song(config_reader *reader, const json_t *object, const char *title, const char *arrangement) {
    const config_songs *songs = reader->checks.songs;
    failure *why = reader->why;
    if (!songs) return true;
    config_at(reader, object, "song");
    const song *packed = songs->find(title, why);
    if (!packed) {
        failure_set(why, "\"song\": %s; the library has", why->text);
        for (int i = 0; songs->at(i); i++)
            failure_set(why, "%s%s \"%s\"", why->text, i ? "," : "", songs->at(i)->title);
        why->code = "unknown_song";
        return false;
    }
    config_at(reader, object, "arrangement");
    return !arrangement || song_find_arrangement(packed, arrangement, why) >= 0 ||
           FAIL(why, "\"arrangement\": %s", why->text);
}

static bool read_item(config_reader *reader, json_t *object, config_item *item) {
    static const char *const KEYS[] = {"song", "arrangement", "repeat", "weight", "pause_s", NULL};
    item->repeat = item->weight = 1;
    if (!config_check_keys(reader, object, KEYS, 0) || !config_read_text(reader, object, "song", &item->song) ||
        !config_read_text(reader, object, "arrangement", &item->arrangement) ||
        !fields_int(object, config_at(reader, object, "repeat"), 1, PLAYLIST_MAX_REPEAT, &item->repeat, reader->why) ||
        !fields_int(object, config_at(reader, object, "weight"), 1, MAX_WEIGHT, &item->weight, reader->why) ||
        !fields_range(object, config_at(reader, object, "pause_s"), 1, PLAYLIST_MAX_PAUSE_S, item->pause_s,
                      reader->why))
        return false;
    if (item->song ? item->pause_s[0] > 0
                   : item->pause_s[0] == 0 || item->arrangement || item->repeat > 1 || item->weight > 1)
        return FAIL(reader->why, "an item of \"playlist\" is either a \"song\" or a \"pause_s\"");
    return !item->song || config_check_song(reader, object, item->song, item->arrangement);
}

bool config_check_item(json_t *item, const config_songs *songs, failure *why) {
    return read_item(&(config_reader){.checks.songs = songs, .why = why, .key = "playlist"}, item, &(config_item){0});
}

static bool read_playlist(config_reader *reader, json_t *object, config_session *read) {
    if (!config_read_count(reader, object, "playlist", PLAYLIST_MAX_ITEMS, &read->item_count)) return false;
    read->items = memory_new(read->item_count + 1, sizeof *read->items);
    bool has_song = false, has_weight = false;
    for (int i = 0; i < read->item_count; i++) {
        if (!read_item(reader, json_array_get(json_object_get(object, config_at(reader, object, "playlist")), i),
                       &read->items[i]))
            return false;
        has_song |= read->items[i].song != NULL;
        has_weight |= read->items[i].weight > 1;
    }
    read->is_shuffled = has_weight;
    if (!fields_flag(object, config_at(reader, object, "shuffle"), &read->is_shuffled, reader->why)) return false;
    if (has_weight && !read->is_shuffled)
        return FAIL(reader->why,
                    "a \"weight\" needs \"shuffle\"; to play a song several times in a row, use \"repeat\"");
    config_at(reader, object, "playlist");
    if (config_count_round(read) > PLAYLIST_MAX_ITEMS)
        return FAIL(reader->why,
                    "\"playlist\": with its weights a round has %d items, and the limit is %d; use smaller weights",
                    config_count_round(read), PLAYLIST_MAX_ITEMS);
    return has_song || !read->item_count || FAIL(reader->why, "\"playlist\" has only pauses");
}

static bool read_hours(config_reader *reader, json_t *object, config_session *read) {
    json_t *hours = read->hours = json_object_get(object, config_at(reader, object, "hours"));
    if (hours && (!json_object_size(hours) || json_object_size(hours) > MAX_DAYS))
        return FAIL(reader->why, "\"hours\" must name 1 to %d days, as in {\"every_day\": \"10:00-18:00\"}", MAX_DAYS);
    for (void *pair = json_object_iter(hours); pair; pair = json_object_iter_next(hours, pair)) {
        const char *days = config_at(reader, hours, json_object_iter_key(pair));
        const json_t *times = json_object_iter_value(pair);
        if (!hours_check(days, times, reader->why) ||
            !(hours_check_doubts(days, times, reader->why) || config_doubt(reader)))
            return false;
    }
    return true;
}

bool config_read_session(config_reader *reader, json_t *object, config_session *read) {
    static const char *const KEYS[] = {"name",     "mode",    "playlist",     "hours", "fade_s",     "attract",
                                       "speakers", "shuffle", "cross_fade_s", "seed",  "rolloff_db", "sounds",
                                       "scenes",   NULL};
    const double longest_fade_s = (double)TIMELINE_MAX_FADE_FRAMES / SONG_RATE;
    *read = (config_session){.object = object, .name = DEFAULT_SESSION, .mode = -1, .fade_s = CONFIG_USUAL_FADE_S};
    return config_check_keys(reader, object, KEYS, 0) && config_read_text(reader, object, "name", &read->name) &&
           address_check_session(read->name, reader->why) &&
           fields_choice(object, config_at(reader, object, "mode"), SEAT_MODE_NAMES, &read->mode, reader->why) &&
           fields_flag(object, config_at(reader, object, "attract"), &read->attract, reader->why) &&
           fields_number(object, config_at(reader, object, "fade_s"), 0, longest_fade_s, &read->fade_s, reader->why) &&
           fields_number(object, config_at(reader, object, "cross_fade_s"), 0, longest_fade_s, &read->cross_fade_s,
                         reader->why) &&
           fields_int(object, config_at(reader, object, "seed"), 1, PLAYLIST_MAX_SEED, &read->seed, reader->why) &&
           read_playlist(reader, object, read) && read_hours(reader, object, read) &&
           config_read_scenes(reader, object, read) && config_read_speakers(reader, object, read) &&
           config_read_sounds(reader, object, read);
}
