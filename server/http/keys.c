#include "server/http/keys.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "os/allowance.h"
#include "os/memory.h"
#include "server/http/challenges.h"
#include "server/http/connection_limits.h"

#define SCHEME "Bearer "

enum { REMEMBERED_ADDRESSES = 256 };

typedef struct {
    char address[CONNECTION_MAX_ADDRESS_BYTES];
    allowance guesses;
    bool is_host; /* has given the right key, so that others' guesses cannot lock it out */
} visitor;

/* Of wrong guesses. No short key is accepted while the allowance is used up. */
static const rate_limit EACH = {.burst = 10, .per_s = 0.5};
static const rate_limit ALL = {.burst = 100, .per_s = 10}; /* for a guesser with many addresses */

static known_key host, staff;
static void *room_keys;
static const char *staff_text;
static visitor visitors[REMEMBERED_ADDRESSES];
static allowance all_guesses;

static known_key know(const char *key, command_role role) {
    const hash secret = hash_of(key, strlen(key));
    return (known_key){signature_key_id(&secret), secret, role, strlen(key) >= HASH_DIGITS, ""};
}

void keys_set(const char *host_key, const char *staff_key) {
    host = know(host_key, ROLE_HOST);
    staff = know(staff_key, ROLE_STAFF);
    staff_text = staff_key;
}

const char *keys_staff(void) { return staff_text; }

/* A key starts with its id, so either will do to search by. */
static int compare(const void *a, const void *b) { return strcmp(((const hash *)a)->text, ((const hash *)b)->text); }

void keys_add_for_room(known_key *key, const hash *secret, const char *session_name) {
    *key = (known_key){signature_key_id(secret), *secret, ROLE_ROOM, true, ""};
    snprintf(key->session, sizeof key->session, "%s", session_name);
    memory_checked(tsearch(key, &room_keys, compare));
}

void keys_remove(const known_key *key) { tdelete(key, &room_keys, compare); }

static visitor *find_visitor(const char *sender) {
    visitor *least_needed = visitors;
    for (visitor *v = visitors; v < visitors + REMEMBERED_ADDRESSES; v++) {
        if (strcmp(v->address, sender) == 0) return v;
        if (v->is_host != least_needed->is_host ? !v->is_host : v->guesses.at_s < least_needed->guesses.at_s)
            least_needed = v;
    }
    *least_needed = (visitor){0};
    snprintf(least_needed->address, sizeof least_needed->address, "%s", sender);
    return least_needed;
}

/* Both ways of showing a key come here. An id is a hash, so the time taken tells nothing of the key or its length. */
static const known_key *find_key(const hash *id) {
    known_key **of_room = tfind(id, &room_keys, compare);
    return hash_equal(id, &host.id) ? &host : hash_equal(id, &staff.id) ? &staff : of_room ? *of_room : NULL;
}

static const known_key *find_signer(const key_claim *claim, const signature *given) {
    const known_key *named = find_key(&given->key_id);
    const hash proof = signature_proof(given, named ? &named->secret : &host.secret, claim->method, claim->path);
    return hash_equal(&proof, &given->proof) ? named : NULL;
}

static const known_key *find_bearer(const char *key) {
    const known_key given = know(key, ROLE_STAFF);
    return find_key(&given.id);
}

static bool identify(const key_claim *claim, command_role least, credentials *shown, failure *why) {
    shown->is_signed = signature_parse(claim->authorization, &shown->signature);
    if (!shown->is_signed && strncasecmp(claim->authorization, SCHEME, strlen(SCHEME)) != 0)
        return FAIL_AS(why, "key_missing", "this needs the host key, in the header Authorization: " SCHEME "KEY");
    const known_key *key =
        shown->is_signed ? find_signer(claim, &shown->signature) : find_bearer(claim->authorization + strlen(SCHEME));
    /* Others' guesses need not lock out the holder of a long key. */
    const bool is_exempt = key && key->is_long;
    visitor *from = find_visitor(claim->address);
    if (!is_exempt && (!allowance_has_room(&from->guesses, EACH, claim->now_s) ||
                       (!allowance_has_room(&all_guesses, ALL, claim->now_s) && !from->is_host)))
        return FAIL_AS(why, "too_many_guesses", "too many wrong keys; try again in a few seconds");
    from->guesses.used += !key;
    all_guesses.used += !key;
    if (!key) return FAIL_AS(why, "key_wrong", "the %skey is wrong", least == ROLE_STAFF ? "" : "host ");
    if (shown->is_signed && !challenges_use(shown->signature.challenge, shown->signature.count, why)) return false;
    from->is_host |= key->role == ROLE_HOST;
    shown->has_key = true;
    shown->key = *key;
    return true;
}

bool keys_check(const key_claim *claim, command_role least, credentials *shown, failure *why) {
    if (!shown->has_key && !identify(claim, least, shown, why)) return false;
    if (!find_key(&shown->key.id)) return FAIL_AS(why, "key_wrong", "the key is no longer good");
    return shown->key.role == ROLE_HOST || shown->key.role == least ||
           FAIL_AS(why, "host_only", "%s",
                   shown->key.role == ROLE_STAFF ? "the staff key is only for volume, mute and health"
                                                 : "a room's key is only for that room's music, guests and races");
}

/* Each signature gives a pad of its own. */
static json_t *seal(const credentials *shown, const char *name, const char *secret) {
    enum { PAD_BYTES = HASH_DIGITS / 2 };
    char *hex = memory_new(2 * strlen(secret) + 1, 1);
    hash pad = {""};
    for (size_t i = 0; secret[i]; i++) {
        if (i % PAD_BYTES == 0)
            pad = hash_sign(&shown->key.secret, "seal\n%s\n%s\n%zu", shown->signature.proof.text, name, i / PAD_BYTES);
        const char *digits = pad.text + 2 * (i % PAD_BYTES);
        const long pad_byte = strtol((char[]){digits[0], digits[1], 0}, NULL, 16);
        snprintf(hex + 2 * i, 3, "%02x", (uint8_t)(secret[i] ^ pad_byte));
    }
    json_t *sealed = json_pack("{ss}", name, hex);
    free(hex);
    return sealed;
}

json_t *keys_add_secret(json_t *answer, const credentials *shown, const char *name, const char *secret) {
    if (shown->is_signed)
        json_object_set_new(answer, "sealed", seal(shown, name, secret));
    else
        json_object_set_new(answer, name, json_string(secret));
    return answer;
}
