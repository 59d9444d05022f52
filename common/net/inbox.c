#include "net/inbox.h"

#include <stdlib.h>
#include <string.h>

#include "os/memory.h"

bool inbox_add(inbox *box, const void *bytes, size_t size, size_t max_size) {
    const size_t total = box->content.size + size;
    if (total > max_size) return false;
    if (total >= box->room) {
        box->room = total + box->content.size + 1;
        box->content.bytes = memory_resize(box->content.bytes, box->room, 1);
    }
    if (size) memcpy(box->content.bytes + box->content.size, bytes, size);
    box->content.bytes[box->content.size = total] = 0;
    return true;
}

void inbox_clear(inbox *box) {
    free(box->content.bytes);
    *box = (inbox){0};
}
