#include "client/native/identity_choice.h"

/* The count of lenders if it is not among them. */
static int find_lender(const identity_file *saved, const hash *role) {
    int index = 0;
    while (index < saved->lender_count && !hash_equal(&saved->lenders[index], role)) index++;
    return index;
}

identity_suitability identity_choice_judge(const identity_file *saved, const identity_options *options) {
    const identity_options *had = &saved->options;
    if (!*saved->token.text) return SUITS_UNUSED;
    if (hash_equal(&had->role, &options->role)) return SUITS_OWN;
    if (find_lender(saved, &options->role) < saved->lender_count) return SUITS_LENT;
    const bool same_name = hash_equal(&had->name, &options->name);
    const bool same_device = hash_equal(&had->device, &options->device);
    if (same_name && *had->name.text) return SUITS_SAME_NAME;
    if (same_device && *had->device.text) return SUITS_SAME_DEVICE;
    return same_name || same_device || (!*had->name.text && !*had->device.text) ? SUITS_UNDECIDED : SUITS_NOT;
}

void identity_choice_take(identity_file *saved, const identity_options *options) {
    const identity_suitability suits = identity_choice_judge(saved, options);
    if (suits == SUITS_LENT) {
        saved->lender_count = find_lender(saved, &options->role);
    } else if (suits != SUITS_OWN && *saved->options.role.text) {
        /* The first lenders have the best claims, so a full list loses its last. */
        if (saved->lender_count < IDENTITY_MAX_LENDERS) saved->lender_count++;
        saved->lenders[saved->lender_count - 1] = saved->options.role;
    }
    saved->options = *options;
}
