#include "net/signature.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/text.h"

hash signature_key_id(const hash *secret) { return hash_sign(secret, "id"); }

static char *fields_of(const signature *self) {
    return text_format("%s.%s.%lu.%s", self->key_id.text, self->challenge, (unsigned long)self->count, self->body.text);
}

hash signature_proof(const signature *self, const hash *secret, const char *method, const char *path) {
    char *fields = fields_of(self);
    const hash proof = hash_sign(secret, "%s\n%s\n%s", fields, method, path);
    free(fields);
    return proof;
}

char *signature_header(const char *key, const char *challenge, const char *method, const char *path, const char *body) {
    const hash secret = hash_of(key, strlen(key));
    signature self = {.key_id = signature_key_id(&secret), .count = 1, .body = hash_of(body, strlen(body))};
    snprintf(self.challenge, sizeof self.challenge, "%s", challenge);
    char *fields = fields_of(&self);
    char *header = text_format(SIGNATURE_SCHEME "%s.%s", fields, signature_proof(&self, &secret, method, path).text);
    free(fields);
    return header;
}

bool signature_parse(const char *header, signature *parsed) {
    char count[10];
    int end = 0;
    if (sscanf(header, SIGNATURE_SCHEME "%32[0-9a-f].%63[0-9a-f-].%9[0-9].%32[0-9a-f].%32[0-9a-f]%n",
               parsed->key_id.text, parsed->challenge, count, parsed->body.text, parsed->proof.text, &end) != 5)
        return false;
    parsed->count = (uint32_t)strtoul(count, NULL, 10);
    return !header[end] && hash_parse(parsed->key_id.text, &(hash){0}) && hash_parse(parsed->body.text, &(hash){0}) &&
           hash_parse(parsed->proof.text, &(hash){0});
}

hash signature_join_proof(const hash *identity, const char *challenge) {
    return hash_sign(identity, "join\n%s", challenge);
}
