#include "net/error_codes.h"

#include <string.h>

static const struct {
    int status;
    const char *codes[32];
} STATUSES[] = {
    {401, {"key_missing", "key_wrong"}},
    {403, {"host_only", "rooms_off", "uploads_off"}},
    {404, {"not_found"}},
    {405, {"wrong_method"}},
    {409, {"session_in_use",    "cannot_host",     "race_under_way",   "import_under_way",    "song_is_packed",
           "song_not_uploaded", "nothing_to_undo", "not_playing",      "song_missing",        "position_unknown",
           "config_invalid",    "no_positions",    "too_many_effects", "upload_out_of_order", "has_playlist",
           "queue_full",        "queue_empty",     "edited_meanwhile", "tuning_under_way",    "nothing_to_tune",
           "no_microphone",     "song_in_use"}},
    {411, {"length_missing"}},
    {413, {"body_too_large", "over_quota"}},
    {414, {"path_too_long"}},
    {429, {"too_many_guesses", "too_many_rooms", "too_many_changes", "too_many_streams", "too_many_previews"}},
    {500, {"server_fault"}},
    {503, {"too_many_connections"}},
    {507, {"disk_full"}},
};

int error_status_of(const char *code) {
    for (size_t i = 0; code && i < sizeof STATUSES / sizeof *STATUSES; i++)
        for (const char *const *each = STATUSES[i].codes; *each; each++)
            if (strcmp(*each, code) == 0) return STATUSES[i].status;
    return 400;
}
