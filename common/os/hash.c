#include "os/hash.h"

#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static hash from_bytes(const unsigned char *bytes) {
    hash name;
    for (int i = 0; i < HASH_DIGITS / 2; i++) snprintf(name.text + 2 * i, 3, "%02x", bytes[i]);
    return name;
}

hash hash_of(const void *bytes, size_t size) {
    unsigned char digest[SHA256_DIGEST_LENGTH];
    return from_bytes(SHA256(bytes, size, digest));
}

bool hash_matches(const hash *name, const void *bytes, size_t size) {
    const hash actual = hash_of(bytes, size);
    return hash_equal(name, &actual);
}

hash hash_sign(const hash *secret, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    unsigned char digest[SHA256_DIGEST_LENGTH];
    if (size < 0 || !HMAC(EVP_sha256(), secret->text, HASH_DIGITS, (unsigned char *)text, size, digest, NULL))
        abort(); /* out of memory */
    free(text);
    return from_bytes(digest);
}

hash hash_random(void) {
    unsigned char bytes[HASH_DIGITS / 2];
    arc4random_buf(bytes, sizeof bytes);
    return from_bytes(bytes);
}

bool hash_equal(const hash *a, const hash *b) { return CRYPTO_memcmp(a->text, b->text, HASH_DIGITS) == 0; }
