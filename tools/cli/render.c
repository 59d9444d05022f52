/* tutti render: a session played offline, through the real scheduler and player. */
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "net/address.h"
#include "os/log.h"
#include "os/memory.h"
#include "tools/cli/commands.h"
#include "tools/cli/render/library.h"
#include "tools/cli/render/options.h"
#include "tools/cli/render/stretch.h"

enum { USUAL_SEED = 1 }; /* where a server would draw one, so that a command always gives the same files */

static bool write_files(const render_options *chosen, session_plan plan, failure *why) {
    const config_session *setup = plan.setup;
    plan.seed = chosen->seed ? chosen->seed : setup->seed ? setup->seed : USUAL_SEED;
    plan.mode = setup->mode >= 0 ? setup->mode : chosen->mode >= 0 ? chosen->mode : SEATS_BUILD_UP;
    return files_make_folder(chosen->folder, why) &&
           stretch_write(&plan, chosen->from_frame, chosen->from_frame + chosen->frames, chosen->folder, why);
}

/* As a session that lists plain stereo speakers, and has nothing else. */
static bool render_song(const render_options *chosen, failure *why) {
    if (!render_library_open_one(chosen->songs[0], why)) return false;
    asked_switch switches[RENDER_MAX_SWITCHES];
    for (int i = 0; i < chosen->switch_count; i++) {
        const switch_option *given = &chosen->switches[i];
        switches[i] = (asked_switch){given->frame, song_find_arrangement(RENDER_SONGS.at(0), given->arrangement, why)};
        if (switches[i].arrangement < 0) return FAIL(why, "--switch: %s", why->text);
    }
    config_output stereo = {.route = {.right_channel = 1, .gain = 1}};
    config_session setup = {.mode = -1, .speaker_count = chosen->speaker_count};
    char(*names)[SPEAKER_MAX_NAME_BYTES] = memory_new(setup.speaker_count, sizeof *names);
    setup.speakers = memory_new(setup.speaker_count, sizeof *setup.speakers);
    for (int i = 0; i < setup.speaker_count; i++) {
        snprintf(names[i], sizeof names[i], "speaker-%d", i + 1);
        setup.speakers[i] = (config_speaker){.name = names[i], .output_count = 1, .outputs = &stereo};
    }
    const session_plan plan = {.setup = &setup,
                               .volume = FULL_VOLUME,
                               .switches = switches,
                               .switch_count = chosen->switch_count,
                               .point = chosen->point};
    const bool ok = write_files(chosen, plan, why);
    free(setup.speakers);
    free(names);
    return ok;
}

static const config_session *find_session(const config *whole, const char *name, failure *why) {
    if (!name && whole->session_count == 1) return whole->sessions;
    for (int i = 0; i < whole->session_count; i++)
        if (strcasecmp(whole->sessions[i].name, name ? name : DEFAULT_SESSION) == 0) return &whole->sessions[i];
    if (!whole->session_count)
        failure_set(why, "it has no \"sessions\"");
    else if (name)
        failure_set(why, "no session is called \"%.64s\"; there are", name);
    else
        failure_set(why, "choose a session with --session; there are");
    for (int i = 0; i < whole->session_count; i++)
        failure_set(why, "%s%s %s", why->text, i ? "," : "", whole->sessions[i].name);
    return NULL;
}

static bool check_session(const render_options *chosen, const config_session *setup, failure *why) {
    if (!setup->speaker_count) return FAIL(why, "the session %s lists no \"speakers\"", setup->name);
    return chosen->mode < 0 || setup->mode < 0 || chosen->mode == setup->mode ||
           FAIL(why, "the session %s is in the mode %s, which --mode cannot change", setup->name,
                SEAT_MODE_NAMES[setup->mode]);
}

static bool render_config(const render_options *chosen, blob text, failure *why) {
    config *whole = config_parse(text.bytes, text.size, (config_checks){.songs = &RENDER_SONGS}, why);
    const config_session *setup = whole ? find_session(whole, chosen->session, why) : NULL;
    const bool ok = ((setup && check_session(chosen, setup, why)) || FAIL(why, "%s: %s", chosen->config, why->text)) &&
                    write_files(chosen, (session_plan){.setup = setup, .volume = whole->volume_ceiling}, why);
    config_free(whole);
    return ok;
}

/* Importing may take minutes, so the file's own mistakes are found first. */
static bool read_config(const char *path, blob *text, failure *why) {
    if (!files_read(path, CONFIG_MAX_BYTES, text, why)) return false;
    config *whole = config_parse(text->bytes, text->size, (config_checks){0}, why);
    if (!whole) return FAIL(why, "%s: %s", path, why->text);
    config_free(whole);
    return true;
}

int render_main(int argc, char **argv) {
    const render_options chosen = render_options_parse(argc, argv);
    failure why = {0};
    blob text = {0};
    const bool ok = chosen.config ? read_config(chosen.config, &text, &why) &&
                                        render_library_open(chosen.songs, chosen.song_count, chosen.library) &&
                                        render_config(&chosen, text, &why)
                                  : render_song(&chosen, &why);
    if (!ok && *why.text) log_error("%s", why.text);
    free(text.bytes);
    render_library_close();
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
