#include "server/session/stand_ins_private.h"

seat_set stand_ins_seats_of(const speaker *seated) {
    seat_set seats = 0;
    for (int i = 0; i < SONG_MAX_LAYERS; i++) seats |= (seat_set)(seated->session->players[i] == seated) << i;
    return seats;
}

void stand_ins_release(struct session *self, const speaker *seated) {
    for (int i = 0; i < SONG_MAX_LAYERS; i++)
        if (!seated || self->players[i] == seated) self->players[i] = NULL;
}

speaker *stand_ins_find(const struct session *self, int seat) {
    speaker *player = seat <= SONG_MAX_LAYERS ? self->players[seat - 1] : NULL;
    return player && (player->seat > SONG_MAX_LAYERS || self->players[player->seat - 1] != player) ? player : NULL;
}

/* The last of those with the least to play. In `build-up` there is always one with nothing. */
static speaker *find_least_busy(const struct session *self) {
    speaker *best = NULL;
    int least = SONG_MAX_LAYERS + 1;
    for (int i = self->seat_count - 1; i >= 0 && least; i--) {
        if (self->seated[i]->is_silent) continue;
        const int load = __builtin_popcountll(stand_ins_seats_of(self->seated[i]));
        if (load < least) best = self->seated[i], least = load;
    }
    return best;
}

/* The seat, less one, that a speaker must give up to play its own; or -1. In `spread` it can play both. */
static int find_borrowed(const speaker *seated) {
    const seat_set seats = seated->session->mode == SEATS_SPREAD ? 0 : stand_ins_seats_of(seated);
    return seats ? __builtin_ctzll(seats) : -1;
}

/* A seat's speaker takes its layers back once it is steady, and so are all whose layers it would hand back in turn. */
static void give_back(struct session *self, int first, frame_time now) {
    seat_set chain = 0;
    for (int i = first; i >= 0 && !(chain >> i & 1); i = find_borrowed(self->seated[i])) {
        const speaker *own = self->seated[i];
        if (own->is_silent || !speaker_is_sounding(own) || now < own->steady_at) return;
        chain |= (seat_set)1 << i;
    }
    for (int i = 0; i < SONG_MAX_LAYERS; i++)
        if (chain >> i & 1) self->players[i] = self->seated[i];
}

void stand_ins_choose(struct session *self, int needed, frame_time now) {
    speaker **players = self->players;
    for (int i = 0; i < SONG_MAX_LAYERS; i++)
        if (i >= needed || (players[i] && players[i]->is_silent)) players[i] = NULL;
    for (int i = 0; i < needed; i++)
        if (!players[i] && !self->seated[i]->is_silent && find_borrowed(self->seated[i]) < 0)
            players[i] = self->seated[i];
    for (int i = 0; i < needed; i++)
        if (!players[i]) players[i] = find_least_busy(self);
    for (int i = 0; i < needed; i++)
        if (players[i] != self->seated[i]) give_back(self, i, now);
}
