#include "net/wire_routing.h"

#include <inttypes.h>
#include <math.h>

json_t *wire_output(output_route route) {
    return json_pack("{s[ii] sf sf sf}", "channels", route.left_channel, route.right_channel, "gain", route.gain,
                     "delay_ms", route.delay_frames * 1000 / SONG_RATE, "high_pass_hz", route.high_pass_hz);
}

json_t *wire_layers(layer_set layers) { return json_sprintf("%" PRIx64, layers); }

json_t *wire_point(floor_point point) {
    return json_pack("[ff]", round(point.x_m * 1000.0) / 1000, round(point.y_m * 1000.0) / 1000);
}
