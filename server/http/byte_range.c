#include "server/http/byte_range.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { PARTIAL = 206, PAST_THE_END = 416 };

bool byte_range_cut(const char *range, http_answer *answer, char content_range[BYTE_RANGE_TEXT_BYTES]) {
    char first_digits[10], last_digits[10] = "";
    int used = 0;
    if (sscanf(range, "bytes=%9[0-9]-%n%9[0-9]%n", first_digits, &used, last_digits, &used) < 1 || !used || range[used])
        return false;
    const size_t size = answer->size, first = strtoul(first_digits, NULL, 10);
    const size_t asked_end = *last_digits ? strtoul(last_digits, NULL, 10) + 1 : SIZE_MAX;
    if (asked_end <= first) return false;
    if (first >= size) {
        snprintf(content_range, BYTE_RANGE_TEXT_BYTES, "bytes */%zu", size);
        *answer = (http_answer){.status = PAST_THE_END, answer->type, .bytes = answer->bytes, .owned = answer->owned};
        return true;
    }
    answer->status = PARTIAL;
    answer->bytes += first;
    answer->size = (asked_end < size ? asked_end : size) - first;
    snprintf(content_range, BYTE_RANGE_TEXT_BYTES, "bytes %zu-%zu/%zu", first, first + answer->size - 1, size);
    return true;
}
