#include "client/native/identity.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "client/native/identity_choice.h"
#include "client/native/state_saver.h"
#include "net/loop.h"
#include "net/signature.h"
#include "os/log.h"
#include "os/machine.h"
#include "os/memory.h"
#include "os/state_file.h"
#include "os/text.h"

enum {
    MAX_INSTANCES = 256,
    LOAN_MS = 3600 * 1000, /* of running: long enough to set up a second speaker and start the first again */
    LOOK_MS = 500,
    GIVE_BACK_MS = 15000,
    CLAIM_MS = 20,
};

/* One of the numbered folders. */
typedef struct {
    char *folder;
    identity_file saved;
    bool unreadable;
    failure why;
} instance_folder;

static identity_file held;
static char *path, *request_path;
static state_saver saver;
static uint64_t loan_ends_ms;
static bool asked_back;

/* A lender asks for its identity by making this file. */
static char *request_path_in(const char *folder) { return text_format("%s/asked-back", folder); }

static bool ask_back(const char *folder, failure *why) {
    char *request = request_path_in(folder);
    const bool asked = files_write(request, "", 0, FILES_CACHE, why);
    free(request);
    if (!asked) return FAIL(why, "cannot ask another speaker to give this one's identity back: %s", why->text);
    log_line("another speaker on this machine is using this one's identity, and is asked to give it back");
    for (int waited_ms = 0; waited_ms < GIVE_BACK_MS; waited_ms += CLAIM_MS) {
        if (files_claim_folder(folder)) return true;
        usleep(CLAIM_MS * 1000);
    }
    return FAIL(why, "another speaker is using this one's identity in %s, and does not answer; stop it", folder);
}

/* NULL on failure. */
static instance_folder *claim_best(instance_folder *all, const identity_options *options, failure *why) {
    for (identity_suitability wanted = SUITS_OWN; wanted > SUITS_NOT; wanted--)
        for (instance_folder *one = all; one < all + MAX_INSTANCES; one++) {
            if (identity_choice_judge(&one->saved, options) != wanted) continue;
            if (files_claim_folder(one->folder)) return !one->unreadable || FAIL(why, "%s", one->why.text) ? one : NULL;
            if (wanted == SUITS_LENT) return ask_back(one->folder, why) ? one : NULL;
        }
    failure_set(why, "one state folder holds at most %d speakers; give this one its own --state-dir", MAX_INSTANCES);
    return NULL;
}

/* Never random, so that it is the same whether or not the disk keeps it. Nor does it depend on the instance, which
 * follows the order of starting while nothing is saved. */
static hash make_token(const char *base, const hash *role, const instance_folder *all) {
    for (int number = 1;; number++) {
        char *purpose = text_format("speaker %d %s %s", number, role->text, base);
        const hash token = machine_name_for(purpose);
        free(purpose);
        int user = 0;
        while (user < MAX_INSTANCES && !hash_equal(&all[user].saved.token, &token)) user++;
        if (user == MAX_INSTANCES) return token;
    }
}

/* Before another speaker may choose, so not in the background. */
static void save_now(const char *folder) {
    static const char consequence[] = "this speaker's identity is not being saved";
    char *text = identity_file_text(&held);
    failure why;
    if (!state_file_write(path, text, strlen(text), &why)) {
        /* Try again, unless there is no folder: then there is no lock on it, and another speaker may take it. */
        if (access(folder, F_OK) == 0)
            state_saver_put(&saver, path, identity_file_text(&held), consequence);
        else
            log_line("%s: %s", consequence, why.text);
    }
    free(text);
}

static void watch_loan(uv_timer_t *timer) {
    if (access(request_path, F_OK) == 0) {
        log_line("the speaker whose identity this one had borrowed has started; this one starts again with its own");
        asked_back = true;
        uv_timer_stop(timer);
        loop_stop();
    } else if (uv_now(timer->loop) >= loan_ends_ms) {
        held.lender_count = 0;
        state_saver_put(&saver, path, identity_file_text(&held),
                        "this speaker may still have to give its identity to another on this machine");
        uv_timer_stop(timer);
    }
}

static void take(identity *self, const char *base, const instance_folder *all, const instance_folder *chosen,
                 const identity_options *options) {
    held = chosen->saved;
    const identity_suitability suits = identity_choice_judge(&held, options);
    if (suits == SUITS_UNUSED) held.token = make_token(base, &options->role, all);
    identity_choice_take(&held, options);
    *self = (identity){held.token, (int)(chosen - all) + 1, text_format("%s", chosen->folder)};
    path = identity_file_path(self->folder);
    request_path = request_path_in(self->folder);
    unlink(request_path);
    if (memcmp(&chosen->saved.options, options, sizeof *options) != 0) save_now(self->folder);
    if (suits > SUITS_UNUSED && suits < SUITS_LENT)
        log_line("--name or --device has changed; this speaker goes on with the identity in %s", self->folder);
    if (held.lender_count) {
        static uv_timer_t timer;
        loop_timer_init(&timer, NULL);
        loan_ends_ms = uv_now(timer.loop) + LOAN_MS;
        uv_timer_start(&timer, watch_loan, LOOK_MS, LOOK_MS);
    }
}

bool identity_load(identity *self, const char *folder, const char *name, const char *device, failure *why) {
    char *base = folder ? files_absolute_path(folder) : files_state_folder("speaker");
    char *lock_path = text_format("%s/choosing.lock", base);
    const int lock = files_wait_for_lock(lock_path);
    instance_folder *all = memory_new(MAX_INSTANCES, sizeof *all);
    for (int i = 0; i < MAX_INSTANCES; i++) {
        all[i].folder = text_format("%s/%d", base, i + 1);
        all[i].unreadable = !identity_file_read(all[i].folder, &all[i].saved, &all[i].why);
    }
    const identity_options options = identity_options_of(name, device);
    const instance_folder *chosen = claim_best(all, &options, why);
    const bool ok = chosen;
    if (ok) take(self, base, all, chosen, &options);
    if (lock >= 0) close(lock);
    for (int i = 0; i < MAX_INSTANCES; i++) free(all[i].folder);
    free(all);
    free(lock_path);
    free(base);
    return ok;
}

void identity_replace(identity *self, hash token) {
    self->token = held.token = token;
    state_saver_put(&saver, path, identity_file_text(&held),
                    "after a restart this speaker will again have the same identity as another");
}

const char *identity_pass(void) { return held.pass; }

void identity_keep_pass(const char *pass) {
    const identity_file before = held;
    identity_file_set_pass(&held, pass);
    if (strcmp(before.pass, held.pass) != 0)
        state_saver_put(&saver, path, identity_file_text(&held),
                        "this speaker will send its token again after a restart");
}

json_t *identity_prove(const char *challenge) {
    const hash secret = hash_of(held.token.text, HASH_DIGITS);
    return *challenge ? json_pack("{ss ss}", "type", "proof", "proof", signature_join_proof(&secret, challenge).text)
                      : json_pack("{ss ss}", "type", "proof", "token", held.token.text);
}

bool identity_is_asked_back(void) { return asked_back; }
