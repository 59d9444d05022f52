/* Which of a state folder's identities a speaker is, judged by its options. No I/O.
 *
 * New options may mean that a speaker was renamed or given another card, or that a second one was added. So a speaker
 * whose options resemble a saved identity's only borrows it, and the lender can ask for it back. */
#pragma once

#include "client/native/identity_file.h"

/* How well a saved identity suits a speaker, worst first. */
typedef enum {
    SUITS_NOT,
    SUITS_UNUSED,      /* nothing is saved there */
    SUITS_UNDECIDED,   /* both lack --name, or both lack --device, or the saved one had neither */
    SUITS_SAME_DEVICE, /* under another name */
    SUITS_SAME_NAME,   /* on another device */
    SUITS_LENT,        /* it was this speaker's, and another has borrowed it */
    SUITS_OWN,
} identity_suitability;

identity_suitability identity_choice_judge(const identity_file *saved, const identity_options *options);

/* Makes it the identity of a speaker with these options, and notes whose it was. */
void identity_choice_take(identity_file *saved, const identity_options *options);
