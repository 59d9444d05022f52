#include "server/tuning/tuning_saved.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>

#include "server/tuning/outputs_private.h"

enum { MAX_METRES = 1000 };

bool tuning_read_position(const json_t *object, tuning_microphone *microphone, failure *why) {
    const json_t *list = json_object_get(object, "position");
    if (!list || json_is_null(list)) return true;
    double metres[3] = {0};
    bool ok = json_array_size(list) == 2 || json_array_size(list) == 3;
    for (size_t i = 0; ok && i < json_array_size(list); i++)
        ok = json_is_number(json_array_get(list, i)) &&
             fabs(metres[i] = json_number_value(json_array_get(list, i))) <= MAX_METRES;
    microphone->has_position = ok;
    microphone->position = (floor_point){(float)metres[0], (float)metres[1]};
    microphone->below_m = metres[2];
    return ok ||
           FAIL(why, "\"position\" must be [x, y] or [x, y, height], in metres from %d to %d", -MAX_METRES, MAX_METRES);
}

static json_t *save_keeper(const tuning_microphone *keeper) {
    return json_pack("{ss so*}", keeper->kind == MICROPHONE_SPEAKER ? "speaker" : "client",
                     keeper->kind == MICROPHONE_SPEAKER ? keeper->identity.text : keeper->client, "position",
                     keeper->has_position ? json_pack("[fff]", (double)keeper->position.x_m,
                                                      (double)keeper->position.y_m, keeper->below_m)
                                          : NULL);
}

json_t *tuning_save(const struct session *session) {
    const tuning *self = tuning_find(session);
    if (!self) return NULL;
    json_t *outputs = json_array();
    for (int i = 0; i < self->count; i++) {
        tuned_output *one = self->outputs[i];
        one->saved_ms = one->delay.ms;
        if (one->delay.trust)
            json_array_append_new(outputs, json_pack("{ss si si si sf sb sb}", "identity", one->identity.text, "index",
                                                     one->index, "device", one->device, "channel", one->channel,
                                                     "delay_ms", one->delay.ms, "sure", one->delay.trust == DELAY_SURE,
                                                     "left_out", one->is_left_out));
    }
    return json_pack("{so sb so*}", "outputs", outputs, "travel_known", self->has_travel, "keep",
                     self->keeper.chosen.kind ? save_keeper(&self->keeper.chosen) : NULL);
}

static bool restore_output(tuning *self, const json_t *saved, failure *why) {
    hash identity;
    int index = 0;
    if (!fields_int(saved, "index", 0, ROUTING_MAX_OUTPUTS - 1, &index, why)) return false;
    tuned_output *one =
        hash_parse(fields_text(saved, "identity"), &identity) ? outputs_find_or_add(self, &identity, index) : NULL;
    if (!one) return FAIL(why, "a measured delay has no identity");
    one->delay.trust = json_is_true(json_object_get(saved, "sure")) ? DELAY_SURE : DELAY_ROUGH;
    one->outcome = one->delay.trust == DELAY_SURE ? OUTCOME_MEASURED : OUTCOME_FAINT;
    one->saved_ms = fields_number_or_0(saved, "delay_ms");
    return fields_int(saved, "device", 0, INT_MAX, &one->device, why) &&
           fields_int(saved, "channel", 0, ROUTING_MAX_OUTPUTS - 1, &one->channel, why) &&
           fields_number(saved, "delay_ms", -ROUTING_MAX_MEASURED_MS, ROUTING_MAX_MEASURED_MS, &one->delay.ms, why) &&
           fields_flag(saved, "left_out", &one->is_left_out, why);
}

bool tuning_restore(struct session *session, const json_t *saved, failure *why) {
    if (!saved) return true;
    tuning *self = tuning_of(session);
    tuning_microphone *keeper = &self->keeper.chosen;
    const json_t *outputs = json_object_get(saved, "outputs"), *keep = json_object_get(saved, "keep");
    for (size_t i = 0; i < json_array_size(outputs); i++)
        if (!restore_output(self, json_array_get(outputs, i), why)) return false;
    snprintf(keeper->client, sizeof keeper->client, "%s", fields_text(keep, "client"));
    if (*keeper->client) keeper->kind = MICROPHONE_CLIENT;
    if (hash_parse(fields_text(keep, "speaker"), &keeper->identity)) keeper->kind = MICROPHONE_SPEAKER;
    return fields_flag(saved, "travel_known", &self->has_travel, why) && tuning_read_position(keep, keeper, why);
}
