#include "song/importer/names.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "os/text.h"

enum { MAX_WORD_BYTES = 32 };

char *names_tidy(const char *text) {
    char *copy = (char *)utf8proc_NFC((const utf8proc_uint8_t *)text);
    if (!copy) {
        copy = text_format("%s", text);
        for (char *byte = copy; *byte; byte++)
            if (*byte & 0x80) *byte = '?';
    }
    text_disarm(copy);
    return copy;
}

/* Through upper case, so that letters with two lower-case forms meet. */
static int next_letter(const char **text) {
    utf8proc_int32_t letter;
    const utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)*text, -1, &letter);
    *text += size > 0 ? size : 1;
    if (size > 0 && letter == '\\') return '/';
    return size > 0 ? utf8proc_tolower(utf8proc_toupper(letter)) : '?';
}

static int compare(const char *a, const char *b, bool by_number) {
    while (*a && *b) {
        if (by_number && isdigit((unsigned char)*a) && isdigit((unsigned char)*b)) {
            char *a_end, *b_end;
            const unsigned long long first = strtoull(a, &a_end, 10), second = strtoull(b, &b_end, 10);
            if (first != second) return first < second ? -1 : 1;
            a = a_end;
            b = b_end;
            continue;
        }
        const int order = next_letter(&a) - next_letter(&b);
        if (order) return order;
    }
    return (*a != 0) - (*b != 0);
}

/* strverscmp() would read 02 as a fraction and put it before 1. */
int names_compare(const char *a, const char *b) { return compare(a, b, true); }

bool names_equal(const char *a, const char *b) { return compare(a, b, false) == 0; }

bool names_match(const char *pattern, const char *name) {
    if (!strchr(pattern, '*')) return names_equal(pattern, name);
    char *slashed = text_format("%s", pattern);
    for (char *slash = slashed; (slash = strchr(slash, '\\'));) *slash = '/';
    const bool matches = names_equal(pattern, name) || fnmatch(slashed, name, FNM_CASEFOLD) == 0;
    free(slashed);
    return matches;
}

static bool is_listed(const char *word, int size, const char *words) {
    char padded[MAX_WORD_BYTES + 3];
    if (size < 1 || size > MAX_WORD_BYTES) return false;
    snprintf(padded, sizeof padded, " %.*s ", size, word);
    return strcasestr(words, padded) != NULL;
}

static bool is_letter(char byte) { return byte & 0x80 || isalpha((unsigned char)byte); }

bool names_is_one_of(const char *name, const char *words) {
    char letters[MAX_WORD_BYTES + 1];
    int size = 0;
    for (; *name && size <= MAX_WORD_BYTES; name++)
        if (is_letter(*name)) letters[size++] = *name;
    return is_listed(letters, size, words);
}

bool names_has_one_of(const char *name, const char *words) {
    while (*name) {
        int size = 0;
        while (is_letter(name[size]) &&
               !(size && islower((unsigned char)name[size - 1]) && isupper((unsigned char)name[size])))
            size++;
        const bool plural = size > 1 && tolower((unsigned char)name[size - 1]) == 's';
        if (is_listed(name, size, words) || (plural && is_listed(name, size - 1, words))) return true;
        name += size ? size : 1;
    }
    return false;
}

int names_find_words(const char *name, const char *words) {
    static const char gaps[] = NAMES_SEPARATORS "/";
    const char *at = name;
    for (size_t size; (size = strcspn(words += strspn(words, gaps), gaps)); words += size) {
        for (bool found = false; !found; at += strcspn(at, gaps)) {
            at += strspn(at, gaps);
            if (!*at) return 0;
            found = strcspn(at, gaps) == size && strncasecmp(at, words, size) == 0;
        }
    }
    return (int)(at - name);
}

bool names_has_suffix(const char *name, const char *suffixes) {
    const char *dot = strrchr(name, '.');
    return dot && !strchr(dot, ' ') && is_listed(dot + 1, (int)strlen(dot + 1), suffixes);
}

static bool closes_bracket(const char *name, int size) {
    return (name[size - 1] == ')' && memchr(name, '(', size)) || (name[size - 1] == ']' && memchr(name, '[', size));
}

char *names_trim(const char *name, int size) {
    for (; size > 0 && strchr(NAMES_SEPARATORS, *name); size--) name++;
    while (size > 0 && strchr(NAMES_SEPARATORS, name[size - 1]) && !closes_bracket(name, size)) size--;
    return text_format("%.*s", size, name);
}

char *names_without_suffix(const char *name) {
    const char *dot = strrchr(name, '.');
    return text_format("%.*s", (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name)), name);
}
