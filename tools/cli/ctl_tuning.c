#include "tools/cli/ctl_tuning.h"

#include <stdio.h>
#include <string.h>

#include "os/text.h"
#include "tools/cli/ctl_print.h"
#include "json/fields.h"

const char *tuning_explain(const char *state) {
    static const char *const CAUSES[][2] = {
        {"measured", NULL},
        {"measuring", "it is being measured"},
        {"unheard", "it was not heard; is it too far away, or turned down?"},
        {"faint",
         "its direct sound is too faint to tell from an echo; move the microphone closer, or clear the line of sight"},
        {"unsteady", "its delay changed while it was measured; keep it and the microphone still"},
        {"carried", "its delay is different at each check, as if it were being carried, so it is left as it was"},
        {"muted", "it is muted, or its volume is 0"},
        {"away", "it is not connected"},
        {"joining", "it is still joining"},
        {"too_old", "its version of tutti-speaker is too old to be measured; upgrade it"},
    };
    for (size_t i = 0; i < sizeof CAUSES / sizeof *CAUSES; i++)
        if (strcmp(state, CAUSES[i][0]) == 0) return CAUSES[i][1];
    return "it has not been measured";
}

static const char *name_of_microphone(const json_t *user) {
    const json_t *microphone = json_object_get(user, "microphone");
    return json_object_get(microphone, "client") ? "a console or `tutti calibrate`"
           : *fields_text(microphone, "name")    ? fields_text(microphone, "name")
                                                 : "a speaker that has left the session";
}

static void put_line(const char *start, const char *text) {
    if (!*text) return;
    print_padded(text_format("%s%s", start, text), 0);
    puts("");
}

static void put_output(const json_t *output) {
    const char *name = fields_text(output, "name"), *cause = tuning_explain(fields_text(output, "state"));
    print_padded(fields_number_or_0(output, "of_outputs") > 1
                     ? text_format("%s: %.0f ", name, fields_number_or_0(output, "output"))
                     : text_format("%s ", name),
                 22);
    if (*fields_text(output, "confidence"))
        printf("%8.2f  ", fields_number_or_0(output, "delay_ms"));
    else
        printf("%8s  ", "-");
    print_padded(text_format("%s", fields_text(output, "confidence")), 12);
    if (json_is_true(json_object_get(output, "left_out")))
        printf("slow and left out, so it may come in late when the music changes%s", cause ? "; " : "");
    else if (json_is_true(json_object_get(output, "slow")))
        printf("slow, so every change of the music waits this much longer%s", cause ? "; " : "");
    puts(cause ? cause : "");
}

void print_tuning(const json_t *status) {
    const json_t *run = json_object_get(status, "run"), *keep = json_object_get(status, "keep"),
                 *outputs = json_object_get(status, "outputs");
    if (json_is_object(run)) put_line("Tuning, with the microphone of ", name_of_microphone(run));
    put_line("The last tuning changed nothing: ", fields_text(status, "problem"));
    put_line("Keep in tune is ", json_is_object(keep) ? "on" : "off");
    if (json_is_object(keep)) put_line("It uses the microphone of ", name_of_microphone(keep));
    put_line("It cannot measure at present: ", fields_text(keep, "problem"));
    if (json_array_size(outputs)) printf("%-22s%8s  %s\n", "NAME", "DELAY ms", "CONFIDENCE");
    for (size_t i = 0; i < json_array_size(outputs); i++) put_output(json_array_get(outputs, i));
}
