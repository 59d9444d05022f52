/* An exhibit's config file: read, laid out again, and asked for its hours, layers, playlists and floor plans. */
#include <stdlib.h>
#include <string.h>

#include "exhibit/config_score.h"
#include "exhibit/hours.h"
#include "net/wire_overlays.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/playing.h"

/* The console's edits are saved this way, so what is printed must be the same config. */
static void require_round_trip(const config *read) {
    failure why = {0};
    char *printed = config_print(read->root);
    config *again = config_parse(printed, strlen(printed), (config_checks){0}, &why);
    if (!again) fuzz_fail(why.text, __FILE__, __LINE__);
    REQUIRE(again->session_count == read->session_count);
    config_free(again);
    free(printed);
}

static void use_speaker(const config_speaker *listed) {
    json_t *outputs = json_array(), *own_part = json_pack("{so}", "outputs", outputs);
    for (const config_output *output = listed->outputs; output < listed->outputs + listed->output_count; output++) {
        config_layers(output->layers, playing_song(true));
        json_array_append_new(outputs, wire_output(output->route));
    }
    static routing routes;
    REQUIRE(wire_read_routing(own_part, &routes, &(failure){0}));
    json_decref(own_part);
}

static const song *find_song(const char *title, failure *why) {
    return strcmp(title, "t") == 0 || FAIL(why, "no such song") ? playing_song(true) : NULL;
}

static void use_playlist(const config_session *session) {
    static playlist_item items[PLAYLIST_MAX_ITEMS];
    REQUIRE(config_playlist(session, &(config_songs){.find = find_song}, items).count == config_count_round(session));
}

/* A speaker must accept each path that the config can give. */
static void use_sounds(const config_session *session) {
    for (const config_sound *sound = session->sounds; sound < session->sounds + session->sound_count; sound++) {
        sound_path path = config_path(&sound->place, true);
        json_t *sent = wire_path(&path);
        failure why = {0};
        if (sound->place.count && !wire_read_path(sent, &path, &why)) fuzz_fail(why.text, __FILE__, __LINE__);
        json_decref(sent);
    }
    song_set songs = {0};
    song_set_add(&songs, playing_song(true));
    json_decref(config_describe_floor(session, NULL, NULL, 0, &songs));
    for (int i = 0; i < session->speaker_count; i++)
        json_decref(config_describe_points(session, NULL, &session->speakers[i]));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *text = fuzz_take_text(&(fuzz_input){bytes, size}, 0);
    failure why = {0};
    config *read = config_parse(text ? text : "", text ? strlen(text) : 0, (config_checks){0}, &why);
    if (fuzz_explained(read, &why)) require_round_trip(read);
    for (int i = 0; read && i < read->session_count; i++) {
        const config_session *session = &read->sessions[i];
        if (session->hours) hours_are_open(session->hours, &(struct tm){.tm_year = 127, .tm_mday = 1, .tm_hour = 12});
        for (int k = 0; k < session->speaker_count; k++) use_speaker(&session->speakers[k]);
        use_playlist(session);
        use_sounds(session);
    }
    config_free(read);
    free(text);
    return 0;
}
