#include "tests/session/model.h"

#include <string.h>

#include "server/race/race.h"
#include "server/session/guests.h"
#include "server/session/roster.h"
#include "server/session/transport.h"
#include "tests/support/check.h"

static const frame_time TICK = SECONDS(0.25);

model_state run;

#define require(condition)                                                                                             \
    do {                                                                                                               \
        if (!(condition))                                                                                              \
            fail_msg("seed %u at %.2f s: %s", run.seed, (double)machine.true_time / SONG_RATE, #condition);            \
    } while (0)

void model_allow(frame_time *until, double seconds) {
    if (*until < machine.true_time + SECONDS(seconds)) *until = machine.true_time + SECONDS(seconds);
}

void model_promise(int which, double value) { run.promised[which] = (promise){value, machine.true_time}; }

static bool is_within(int which, double value) {
    return run.promised[which].value == UNKNOWN || value <= run.promised[which].value;
}

static bool is_as_promised(int which, double value) {
    return run.promised[which].value == UNKNOWN || value == run.promised[which].value;
}

static bool sound_alike(const device_score *a, const device_score *b, double in_seconds, bool exactly) {
    const device_sound first = device_sound_at(a, machine.true_time + SECONDS(in_seconds)),
                       second = device_sound_at(b, machine.true_time + SECONDS(in_seconds));
    return first.song_id == second.song_id && first.first_beat == second.first_beat &&
           (!exactly || (first.arrangement == second.arrangement && first.into_pass == second.into_pass));
}

static void check_new_score(const device *self, const device_score *next) {
    const device_score *old = &self->playing;
    /* Nothing gets louder unasked. */
    require(is_within(MASTER, next->master) && next->master <= run.ceiling &&
            (run.promised[MUTED].value != 1 || next->master == 0));
    require(is_within(OWN_VOLUME + (int)(self - devices), next->own));
    require(is_within(LEVEL, next->levels[0]) || !device_sound_at(next, machine.true_time).song_id);
    if (!old->epoch || !old->music.timeline.count) return;
    /* The music never jumps unasked, and what is asked comes with notice. */
    const bool was_in_touch =
        old->epoch == next->epoch && old->told_at > self->lost_at && old->told_at >= self->connected_at;
    const frame_time since = was_in_touch ? machine.true_time - TICK : old->told_at;
    const bool is_asked = run.music_asked >= since, exactly = run.arrangement_asked < since;
    if (was_in_touch) require(sound_alike(old, next, 0, true));
    if (!is_asked)
        require(sound_alike(old, next, 0, exactly) && sound_alike(old, next, 3, exactly) &&
                sound_alike(old, next, 4000, exactly));
    run.unbroken += !is_asked && !was_in_touch && device_sound_at(next, machine.true_time).song_id;
    if (run.seats_asked < since) require(device_seat(old) == device_seat(next));
}

bool model_is_open(void) {
    const frame_time second = machine.true_time / SONG_RATE % DAY_S;
    return !run.has_hours || (second >= OPENS_S && second < CLOSES_S);
}

bool model_has_carrier(bool connected) {
    for (const device *each = devices; each < devices + DEVICE_COUNT; each++)
        if (each->playing.epoch && (!connected || (each->is_connected && !each->is_cut_off))) return true;
    return false;
}

/* The causes of change that no command marks. */
static void note_causes(frame_time since) {
    const frame_time day = SECONDS(DAY_S);
    const bool is_new_day = run.has_hours && since / day != machine.true_time / day;
    if (model_is_open() != run.was_open || is_new_day) {
        model_allow(&run.music_asked, 1);
        if (model_is_open() != run.was_open) run.may_play_closed = false;
        if (run.promised[STOPPED].value == 1) model_promise(STOPPED, UNKNOWN);
        model_allow(&run.any_asked, 0);
    }
    run.was_open = model_is_open();
    const struct session *session = machine.is_up ? session_find(run.name, machine_now()) : NULL;
    if (session && race_if_open(session)) model_allow(&run.arrangement_asked, 1);
    for (const device *each = devices; each < devices + DEVICE_COUNT; each++) {
        if (each->playing.music.coming) model_allow(&run.music_asked, 1);
        /* A speaker that has been silent gets its own layers back later. */
        const speaker *seated = machine.is_up ? guests_find(&each->hello.identity) : NULL;
        if (seated && seated->session &&
            (seated->settings.volume == 0 || each->is_stopped || since + machine.offset <= seated->steady_at))
            model_allow(&run.seats_asked, 1);
        if (each->is_on && each->is_cut_off && model_has_carrier(true)) model_allow(&run.seats_asked, 330);
        if (!machine.is_up || !each->is_on || each->is_cut_off || each->is_connected ||
            machine.true_time < each->retry_at)
            continue;
        /* It is about to join, and is the first. */
        const speaker *known = guests_find(&each->hello.identity);
        if (model_has_carrier(true) ||
            (each->playing.epoch && known && known->session && each->playing.told_at > run.left_at))
            continue;
        const bool may_be_over = !model_has_carrier(false) || run.left_at;
        if (may_be_over || (session && !transport_timeline(session))) model_allow(&run.music_asked, 310);
        model_allow(&run.seats_asked, 330);
        if (may_be_over) model_allow(&run.any_asked, 0);
        for (int i = 0; strcmp(run.name, DEFAULT_SESSION) != 0 && (may_be_over || !session) && i < OWN_VOLUME; i++)
            model_promise(i, UNKNOWN);
        if (!session) model_allow(&run.music_asked, 310);
    }
}

void model_step(frame_time length) {
    const frame_time since = machine.true_time;
    machine.true_time += length;
    /* What is due takes effect only at a tick, and with the speakers in touch. */
    bool is_in_touch = false;
    for (const device *each = devices; each < devices + DEVICE_COUNT; each++) is_in_touch |= device_is_settled(each, 0);
    frame_time *const allowances[] = {&run.music_asked, &run.arrangement_asked, &run.seats_asked};
    for (size_t i = 0; i < sizeof allowances / sizeof *allowances; i++) {
        if (!is_in_touch && *allowances[i] >= since) *allowances[i] += length;
        if (length > TICK && *allowances[i] >= since) model_allow(allowances[i], 21);
    }
    note_causes(since);
    devices_run();
    const device *first = NULL;
    unsigned taken = 0;
    for (const device *each = devices; each < devices + DEVICE_COUNT; each++) {
        if (!device_is_settled(each, 0)) continue;
        if (first) require(sound_alike(&first->playing, &each->playing, 0, true));
        if (!first) first = each;
        const speaker *seated = guests_find(&each->hello.identity);
        if (seated->is_silent || !speaker_is_sounding(seated) || machine_now() < seated->steady_at) continue;
        require(!(taken >> device_seat(&each->playing) & 1));
        taken |= 1U << device_seat(&each->playing);
    }
}

void model_pass(double seconds) {
    for (const frame_time end = machine.true_time + SECONDS(seconds); machine.true_time < end;)
        model_step(end - machine.true_time < TICK ? end - machine.true_time : TICK);
}

/* The devices that sound play as many layers between them as they can. */
static void check_no_hole(const struct session *session) {
    const int layer_count = transport_last_entry(session)->song->layer_count;
    int sounding = 0, seated = 0;
    layer_set heard = 0;
    for (const device *each = devices; each < devices + DEVICE_COUNT; each++) {
        if (!device_is_settled(each, SECONDS(9))) continue;
        const seating *seats = &each->playing.music.seats;
        const bool sounds = !each->is_stopped && guests_find(&each->hello.identity)->settings.volume > 0;
        if (sounds && layer_count) heard |= seats_layers(seats->places[seats->count - 1], layer_count);
        sounding += sounds;
        seated++;
    }
    if (!sounding || seated != roster_count(session) || roster_mode(session) == SEATS_PINNED) return;
    const int wanted = roster_mode(session) == SEATS_SPREAD || sounding > layer_count ? layer_count : sounding;
    require(heard == ((layer_set)1 << wanted) - 1);
    run.whole += sounding < seated;
}

static void check_speakers(const json_t *status) {
    const bool lacks_songs = !machine.has_drive, is_calm = machine.true_time > run.any_asked + SECONDS(9);
    for (int i = 0; i < DEVICE_COUNT; i++) {
        const speaker *known = guests_find(&devices[i].hello.identity);
        require(is_as_promised(OWN_VOLUME + i, known ? known->settings.volume : FULL_VOLUME));
        if (!is_calm || !device_is_settled(&devices[i], SECONDS(9))) continue;
        const bool sounds = device_sound_at(&devices[i].playing, machine.true_time).song_id;
        if (run.promised[STOPPED].value == 1 || (!model_is_open() && !run.may_play_closed)) require(!sounds);
        if (run.promised[STOPPED].value == 0 && model_is_open() && !lacks_songs)
            require(sounds || strcmp(fields_text(status, "state"), "pause") == 0);
    }
}

void model_check(void) {
    json_t *status = machine.is_up ? machine_command(run.name, "status") : NULL;
    if (!status) return;
    const bool has_song = json_array_size(json_object_get(status, "layers"));
    const bool is_steady = has_song && !json_is_object(json_object_get(status, "pending")) &&
                           !json_is_object(json_object_get(status, "coming")) &&
                           machine.true_time > run.promised[SONG].at + SECONDS(3);
    const struct session *session = session_find(run.name, machine_now());
    require(is_as_promised(MASTER, fields_number_or_0(status, "volume")));
    require(is_as_promised(MUTED, json_is_true(json_object_get(status, "muted"))));
    require(is_as_promised(LOCKED, json_is_true(json_object_get(status, "locked"))));
    require(is_as_promised(STOPPED, transport_is_stopped(session)));
    require(is_as_promised(MODE, strcmp(fields_text(status, "mode"), "spread") == 0));
    require(has_song || !machine.has_drive);
    if (is_steady && run.promised[SONG].value != UNKNOWN)
        require(strcmp(fields_text(status, "song"), SONG_TITLES[(int)run.promised[SONG].value]) == 0);
    if (is_steady && !race_if_open(session))
        require(is_as_promised(ARRANGEMENT, *fields_text(status, "arrangement") - 'a'));
    if (has_song)
        require(is_as_promised(LEVEL, fields_number_or_0(json_array_get(json_object_get(status, "mix"), 0), "level")));
    check_speakers(status);
    if (machine.true_time > run.any_asked + SECONDS(9) && model_is_open()) check_no_hole(session);
    json_decref(status);
}

void model_begin(unsigned seed, const char *session_name) {
    run = (model_state){.seed = seed, .name = session_name, .ceiling = FULL_VOLUME, .was_open = true};
    for (int i = 0; i < PROMISES; i++) model_promise(i, UNKNOWN);
    device_on_score = check_new_score;
}
