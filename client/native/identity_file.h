/* identity.json: a speaker's secret token, and the options of the speaker that it belongs to. */
#pragma once

#include "os/failure.h"
#include "os/hash.h"

enum { IDENTITY_MAX_LENDERS = 8, IDENTITY_PASS_BYTES = 2 * HASH_DIGITS + 1 };

/* Hashes of --name and --device. One that was not given, or not saved, is empty. */
typedef struct {
    hash role; /* of the two together */
    hash name, device;
} identity_options;

typedef struct {
    hash token; /* empty if nothing is saved */
    char pass[IDENTITY_PASS_BYTES];
    identity_options options;
    int lender_count;
    hash lenders[IDENTITY_MAX_LENDERS]; /* the roles that had it before and may ask for it back, oldest first */
} identity_file;

/* Either may be NULL. */
identity_options identity_options_of(const char *name, const char *device);

/* Both for the caller to free. */
char *identity_file_path(const char *folder);
char *identity_file_text(const identity_file *self);

/* Takes as much of the text as a pass could be. */
void identity_file_set_pass(identity_file *self, const char *pass);

/* Blocks. A missing file is no failure. */
bool identity_file_read(const char *folder, identity_file *self, failure *why);
