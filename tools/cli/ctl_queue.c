#include "tools/cli/ctl_queue.h"

#include <stdio.h>

#include "os/text.h"
#include "tools/cli/ctl_print.h"
#include "json/fields.h"

void print_queue(const json_t *answer) {
    const json_t *items = json_object_get(answer, "queue");
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        const int seconds = (int)fields_number_or_0(item, "seconds");
        const char *artist = fields_text(item, "artist");
        printf("%c %3zu  %3d:%02d  ", json_is_true(json_object_get(item, "is_current")) ? '>' : ' ', i + 1,
               seconds / 60, seconds % 60);
        print_padded(text_format("%s%s%s", fields_text(item, "title"), *artist ? ", by " : "", artist), 0);
        puts(json_is_true(json_object_get(item, "is_missing")) ? " (not in the library now)" : "");
    }
    if (!json_array_size(items)) puts("The queue is empty.");
    if (fields_number_or_0(answer, "cross_fade_s") > 0)
        printf("Songs cross-fade for %g s.\n", fields_number_or_0(answer, "cross_fade_s"));
}
