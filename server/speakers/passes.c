/* The construction is SIV: the identity's signature authenticates it, and seeds the pad that hides it. */
#include "server/speakers/passes.h"

#include <stdio.h>
#include <string.h>

#include "net/signature.h"

static const char DIGITS[] = "0123456789abcdef";

static hash secret;

void passes_set_key(const char *key) { secret = hash_of(key, strlen(key)); }

/* Its own inverse. */
static hash cover(const hash *text, const hash *tag) {
    hash covered = hash_sign(&secret, "pad\n%s", tag->text);
    for (int i = 0; i < HASH_DIGITS; i++)
        covered.text[i] = DIGITS[(strchr(DIGITS, covered.text[i]) - DIGITS) ^ (strchr(DIGITS, text->text[i]) - DIGITS)];
    return covered;
}

static hash tag_of(const hash *identity) { return hash_sign(&secret, "tag\n%s", identity->text); }

json_t *passes_issue(const hash *identity) {
    const hash tag = tag_of(identity);
    return json_sprintf("%s%s", tag.text, cover(identity, &tag).text);
}

bool passes_open(const char *pass, hash *identity) {
    hash tag, covered;
    snprintf(tag.text, sizeof tag.text, "%s", pass);
    if (!hash_parse(tag.text, &(hash){0}) || !hash_parse(pass + HASH_DIGITS, &covered)) return false;
    const hash opened = cover(&covered, &tag), expected = tag_of(&opened);
    if (hash_equal(&tag, &expected)) *identity = opened;
    return hash_equal(&tag, &expected);
}

bool passes_check_proof(const hash *identity, const hash *challenge, const char *proof) {
    const hash expected = signature_join_proof(identity, challenge->text);
    hash given;
    return hash_parse(proof, &given) && hash_equal(&given, &expected);
}
