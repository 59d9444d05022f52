#include "core/music/routing.h"

static const output_route USUAL = {.right_channel = 1, .gain = 1};

int routing_output_count(const routing *self) { return self->output_count ? self->output_count : 1; }

output_route routing_output(const routing *self, int output, int channels) {
    output_route route = self->output_count ? self->outputs[output] : USUAL;
    if (route.left_channel >= channels) return (output_route){0};
    if (route.right_channel >= channels) route.right_channel = route.left_channel;
    route.delay_frames -= self->measured_frames[output];
    return route;
}

int routing_channel_count(const routing *self) {
    int highest = 0;
    for (int i = 0; i < routing_output_count(self); i++) {
        const output_route route = routing_output(self, i, ROUTING_MAX_OUTPUTS);
        if (route.left_channel > highest) highest = route.left_channel;
        if (route.right_channel > highest) highest = route.right_channel;
    }
    return highest + 1;
}

int64_t routing_longest_delay_frames(const routing *self) {
    double longest = 0;
    for (int i = 0; i < routing_output_count(self); i++) {
        const double frames = routing_output(self, i, ROUTING_MAX_OUTPUTS).delay_frames;
        if (frames > longest) longest = frames;
    }
    return (int64_t)longest;
}

layer_set routing_pinned_layers(const routing *self, uint64_t song_id, int output) {
    int song = 0;
    while (song < self->song_count && self->pins[song].song_id != song_id) song++;
    if (song == self->song_count) return 0;
    if (output != ROUTING_ANY_OUTPUT) return self->pins[song].layers[output];
    layer_set layers = 0;
    for (int i = 0; i < self->output_count; i++) layers |= self->pins[song].layers[i];
    return layers;
}
