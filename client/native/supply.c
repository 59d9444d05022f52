#include "client/native/supply.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "client/native/cache.h"
#include "client/native/link.h"
#include "net/fetch_urgent.h"
#include "os/log.h"
#include "os/text.h"
#include "song/song.h"

static const uint64_t LOG_REST_MS = 30000;

enum { FIRST_TRY_MS = 120 }; /* TCP would wait a second to repeat a lost SYN */

static atomic_bool cache_failed;
static uint64_t quiet_until_ms;

bool supply_can_cache(void) { return !atomic_load(&cache_failed); }

static bool is_manifest(const supply_order *order) { return hash_equal(&order->song_id, &order->name); }

static size_t max_size(const supply_order *order) {
    return is_manifest(order) ? SONG_MAX_MANIFEST_BYTES : SONG_MAX_SEGMENT_BYTES;
}

static void finish(void *job) {
    supply_order *order = job;
    const uint64_t now_ms = uv_now(uv_default_loop());
    if (!order->ok && *order->why.text && now_ms >= quiet_until_ms && !loop_is_stopping()) {
        log_line("cannot load %s %s: %s", is_manifest(order) ? "the song" : "the segment", order->name.text,
                 order->why.text);
        quiet_until_ms = now_ms + LOG_REST_MS;
    }
    free(order->content.bytes);
    order->done(order, order->ok);
}

static void use_download(void *job) {
    supply_order *order = job;
    failure why;
    if (!hash_matches(&order->name, order->content.bytes, order->content.size)) {
        failure_set(&order->why, "what the server sent does not match its hash");
        return;
    }
    order->ok = order->use && order->use(order, &order->content, &order->why);
    const bool kept = cache_write(&order->name, &order->content, &why);
    if (!order->use) order->ok = kept;
    if (atomic_exchange(&cache_failed, !kept) != kept) return;
    if (kept)
        log_line("stems are being kept again");
    else
        log_line("stems are not being kept, so they need the server: %s", why.text);
}

static void download_if_missing(void *job);

static void on_fetched(fetch_result *result, void *job) {
    supply_order *order = job;
    if (!result->reached && order->tries == 1 && !order->is_urgent) {
        download_if_missing(order);
        return;
    }
    order->content = result->body;
    if (fetch_succeeded(result)) {
        loop_background(use_download, finish, order);
        return;
    }
    order->why = result->why;
    finish(order);
}

static void use_cached(void *job) {
    supply_order *order = job;
    if (!cache_read(&order->name, max_size(order), &order->content)) return;
    order->ok = !order->use || order->use(order, &order->content, &order->why);
    if (!order->use) cache_mark_used(&order->name);
}

static void download_if_missing(void *job) {
    supply_order *order = job;
    fetch_request request = {.to = {.method = "GET"}, .user = order, .max_size = max_size(order), .done = on_fetched};
    if (order->ok || order->content.bytes || !link_route(&request.to)) {
        finish(order);
        return;
    }
    char *path = is_manifest(order)
                     ? text_format("songs/%s/" SONG_FILE, order->song_id.text)
                     : text_format("songs/%s/%s" SONG_SEGMENT_SUFFIX, order->song_id.text, order->name.text);
    request.to.path = path;
    request.connect_ms = order->tries++ || order->is_urgent ? DIAL_LONGEST_MS : FIRST_TRY_MS;
    if (order->is_urgent)
        fetch_urgently(request, is_manifest(order) ? 1 : FETCH_MAX_PIECES);
    else
        fetch_start(request);
    free(path);
}

void supply_start(supply_order *order) { loop_background(use_cached, download_if_missing, order); }
