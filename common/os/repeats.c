#include "os/repeats.h"

#include <stdint.h>
#include <string.h>

#include "os/hash.h"

enum { SLOTS = 128 };

typedef struct {
    uint64_t key;
    double repaid_s; /* when the allowance will be whole again */
    unsigned left_out;
} account;

typedef struct {
    account accounts[SLOTS];
    double lines, refill_s;
} ledger;

/* A kind has room for a large exhibit to join at once. */
static ledger same_lines = {.lines = 10, .refill_s = 600}, same_kinds = {.lines = 300, .refill_s = 60};

/* A new key takes the place of the one that owes least. */
static account *find(ledger *book, const char *text) {
    const hash name = hash_of(text, strlen(text));
    const uint64_t key = hash_prefix(&name);
    account *least = book->accounts;
    for (account *each = book->accounts; each < book->accounts + SLOTS; each++) {
        if (each->key == key) return each;
        if (each->repaid_s < least->repaid_s) least = each;
    }
    *least = (account){.key = key};
    return least;
}

static bool spend(const ledger *book, account *from, double now_s) {
    if (from->repaid_s < now_s) from->repaid_s = now_s;
    if (from->repaid_s - now_s > (book->lines - 1) * book->refill_s) return false;
    from->repaid_s += book->refill_s;
    return true;
}

bool repeats_allow(const char *format, const char *line, double now_s, unsigned *left_out) {
    account *kind = find(&same_kinds, format);
    const bool allowed = spend(&same_lines, find(&same_lines, line), now_s) && spend(&same_kinds, kind, now_s);
    *left_out = kind->left_out;
    kind->left_out = allowed ? 0 : kind->left_out + 1;
    return allowed;
}
