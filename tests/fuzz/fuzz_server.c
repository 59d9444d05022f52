/* The whole server, in this process, on a loopback port of its own. A line's first character says what the rest is:
 *
 *   S       state.json, if it is the first line       0 to 2  a text message on that WebSocket; 2 joins the first room
 *   M       a line of rooms.jsonl                     a to c  a binary one
 *   G       a line of guests.jsonl                    A       METHOD PATH BODY, with the host key
 *   F       faults.json                               H       the same, signed with it
 *   O       an OSC packet                             K       the same, signed with the first room's key
 *   R       the bytes of an HTTP request
 *
 * In a line, ~ stands for a zero byte, ^ for CR LF, $ for the song's id, ` for the first room's code, and | for
 * the round of tuning that the client c0ffee is to listen to. */
#include <errno.h>
#include <limits.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define main server_main
int main(int argc, char **argv);
#include "server/app/main.c" // NOLINT(bugprone-suspicious-include): its start() is private
#undef main

#include "net/signature.h"
#include "os/memory.h"
#include "os/text.h"
#include "server/api/osc.h"
#include "server/app/saved_rooms.h"
#include "server/app/saved_state.h"
#include "server/exhibit/fault_log.h"
#include "server/http/challenges.h"
#include "server/tuning/tuning_status.h"
#include "tests/fuzz/fuzz.h"

#define KEY "the-host-key-of-this-test"
#define SILENT_STEM "{\"channels\":1,\"segments\":[null]}"
#define PACKED_BAR "{\"frames\":96000,\"segment_frames\":96000,\"stems\":[" SILENT_STEM "," SILENT_STEM "]}"

enum { SOCKETS = 3, MAX_LINES = 24, TURNS = 4, ROOM_SOCKET = 2, ROOMS = 3 };

static const char MANIFEST[] =
    "{\"title\":\"t\",\"bpm\":120,\"metre\":\"4/4\",\"layers\":[{\"name\":\"x\"},{\"name\":\"y\"}],"
    "\"arrangements\":[{\"name\":\"a\",\"bars\":1},{\"name\":\"b\",\"bars\":1}],\"race\":{\"race\":\"b\"},"
    "\"packed\":{\"gain_db\":0,\"guard_frames\":240,\"arrangements\":[" PACKED_BAR "," PACKED_BAR "]}}";

static server_options settings;
static int sockets[SOCKETS]; /* 0 while closed */

/* The linker sends calls here, so that no input opens a port, runs a program or waits for the disk. */
// NOLINTBEGIN(bugprone-reserved-identifier)
const char *__wrap_osc_configure(const config_osc *chosen, const char *listen) {
    return (void)chosen, (void)listen, NULL;
}
void __wrap_store_tick(frame_time now) { (void)now; }
void __wrap_store_follow_session(const session_event *event) {
    if (session_is_room(event->session)) saved_rooms_follow(event);
}
void __wrap_hooks_run(hook_event event, json_t *variables) { (void)event, json_decref(variables); }
// NOLINTEND(bugprone-reserved-identifier)

static void start_once(void) {
    static char *song_folder;
    if (song_folder) return;
    const char *home = fuzz_fresh_folder();
    song_folder = text_format("%s/song", home);
    fuzz_write_file("song/" SONG_FILE, MANIFEST, strlen(MANIFEST));
    setenv("TUTTI_HOST_KEY", KEY, 1);
    settings =
        (server_options){.songs = &song_folder, .song_count = 1, .listen = "127.0.0.1", .rooms_per_address = ROOMS};
    failure why;
    wall_time_init();
    if (!start(&settings, &why)) fuzz_fail(why.text, __FILE__, __LINE__);
    signal(SIGINT, SIG_DFL); /* the server would only stop its loop */
    signal(SIGTERM, SIG_DFL);
}

static void take_turns(void) {
    static char answer[1 << 16];
    for (int turn = 0; turn < TURNS; turn++) uv_run(uv_default_loop(), UV_RUN_NOWAIT);
    for (int i = 0; i < SOCKETS; i++)
        while (sockets[i] && recv(sockets[i], answer, sizeof answer, MSG_DONTWAIT) > 0) continue;
}

static void deliver(int descriptor, const void *bytes, size_t size) {
    send(descriptor, bytes, size, MSG_NOSIGNAL | MSG_DONTWAIT);
    take_turns();
}

static int open_with(const char *bytes, size_t size) {
    const struct sockaddr_in to = {AF_INET, htons((uint16_t)settings.port), {htonl(INADDR_LOOPBACK)}, {0}};
    const int descriptor = socket(AF_INET, SOCK_STREAM, 0);
    /* Closing leaves no port waiting. */
    setsockopt(descriptor, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1}, sizeof(struct linger));
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    /* libFuzzer's timer may interrupt it. */
    REQUIRE(TEMP_FAILURE_RETRY(connect(descriptor, (const struct sockaddr *)&to, sizeof to)) == 0);
    deliver(descriptor, bytes, size);
    return descriptor;
}

static const char *first_code(void) { return rooms_count() ? session_name(rooms_at(0)->session) : DEFAULT_SESSION; }

static int open_websocket(const char *session) {
    char *request = text_format("GET /s/%s/ws HTTP/1.1\r\nHost: t\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
                                "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
                                session);
    const int descriptor = open_with(request, strlen(request));
    free(request);
    return descriptor;
}

static void send_frame(int index, bool is_binary, const char *bytes, size_t size) {
    if (!sockets[index]) sockets[index] = open_websocket(index == ROOM_SOCKET ? first_code() : DEFAULT_SESSION);
    const uint8_t header[] = {0x81 + is_binary, 0xfe, (uint8_t)(size >> 8), (uint8_t)size, 0, 0, 0, 0};
    send(sockets[index], header, sizeof header, MSG_NOSIGNAL | MSG_DONTWAIT | MSG_MORE);
    deliver(sockets[index], bytes, size);
}

/* No mutation would find a right signature. This takes the key's secret, since the server keeps no room's key. */
static char *sign(const hash *secret, const char *method, const char *path, const char *body) {
    signature made = {.key_id = signature_key_id(secret), .count = 1, .body = hash_of(body, strlen(body))};
    json_t *challenge = challenges_issue();
    snprintf(made.challenge, sizeof made.challenge, "%s", json_string_value(challenge));
    json_decref(challenge);
    return text_format(SIGNATURE_SCHEME "%s.%s.1.%s.%s", made.key_id.text, made.challenge, made.body.text,
                       signature_proof(&made, secret, method, path).text);
}

/* From an address of its own, so that wrong keys in other lines do not lock it out. With no secret it is not signed. */
static void call_api(char *line, const hash *secret) {
    const char *method = strsep(&line, " "), *path = line ? strsep(&line, " ") : "/", *body = line ? line : "";
    char *proof = secret ? sign(secret, method, path, body) : text_format("Bearer " KEY);
    char *request = text_format("%s %s HTTP/1.1\r\nHost: t\r\nX-Forwarded-For: 127.0.0.2\r\nAuthorization: %s"
                                "\r\nContent-Length: %zu\r\n\r\n%s",
                                method, path, proof, strlen(body), body);
    free(proof);
    close(open_with(request, strlen(request)));
    free(request);
}

static void ignore_reply(void *bytes, size_t size, void *context) { (void)bytes, (void)size, (void)context; }

static void send_osc(const char *bytes, size_t size) {
    char *packet = fuzz_take_bytes(&(fuzz_input){(const uint8_t *)bytes, size}, &size);
    osc_take(packet, size, ignore_reply, NULL);
    free(packet);
}

static int open_round_id(void) {
    const frame_time now = server_clock_frame();
    const struct session *session = session_find(DEFAULT_SESSION, now);
    json_t *task =
        session ? tuning_task_for(session, &(tuning_microphone){MICROPHONE_CLIENT, .client = "c0ffee"}, now) : NULL;
    const int id = (int)fields_number_or_0(task, "round");
    json_decref(task);
    return id;
}

static blob expand(const char *line) {
    blob expanded = {0};
    FILE *out = memory_checked(open_memstream(&expanded.bytes, &expanded.size));
    for (; *line; line++)
        if (*line == '$' || *line == '^')
            fputs(*line == '$' ? library_at(0)->packed->id.text : "\r\n", out);
        else if (*line == '`')
            fputs(first_code(), out);
        else if (*line == '|')
            fprintf(out, "%d", open_round_id());
        else
            fputc(*line == '~' ? 0 : *line, out);
    fclose(out);
    return expanded;
}

static bool restore(json_t *state) {
    failure why = {0};
    json_object_set_new(state, "first_song", json_string(sources_first_key()));
    char *text = state ? json_text_dump(state) : NULL;
    frame_time now = server_clock_frame();
    const bool ok = text && fuzz_explained(saved_state_restore((blob){text, strlen(text)}, &now, &why), &why);
    free(text);
    return ok;
}

static void forget_sessions(void) {
    sessions_free_all(server_clock_frame());
    saved_rooms_free();
}

/* Frees the content. */
static bool restore_file(state_file_reader *read, blob content) {
    failure why = {0};
    frame_time now = server_clock_frame();
    const bool ok = fuzz_explained(read(content, &now, &why), &why);
    free(content.bytes);
    return ok;
}

static void restore_text(state_file_reader *read, char *text) { restore_file(read, (blob){text, strlen(text)}); }

/* The server reads these only as it starts, so not once anybody has joined. */
static void take_saved_line(char kind, const char *line) {
    if (sessions_count_seats() || sockets[0] || sockets[1] || sockets[2]) return;
    if (kind == 'G') restore_text(saved_guests_restore, text_format("{\"version\":1}\n%s\n", line));
    if (kind == 'M') restore_text(saved_rooms_restore, text_format("{\"version\":1}\n%s\n", line));
}

static void take_line(char kind, blob line) {
    if (kind >= '0' && kind < '0' + SOCKETS) send_frame(kind - '0', false, line.bytes, line.size);
    if (kind >= 'a' && kind < 'a' + SOCKETS) send_frame(kind - 'a', true, line.bytes, line.size);
    if (kind == 'G' || kind == 'M') take_saved_line(kind, line.bytes);
    if (kind == 'F') restore_text(fault_log_restore, text_format("%s", line.bytes));
    if (kind == 'A') call_api(line.bytes, NULL);
    if (kind == 'H') call_api(line.bytes, (hash[]){hash_of(KEY, strlen(KEY))});
    if (kind == 'K' && rooms_count()) call_api(line.bytes, &rooms_at(0)->key.secret);
    if (kind == 'R') close(open_with(line.bytes, line.size));
    if (kind == 'O') send_osc(line.bytes, line.size);
    on_tick(NULL);
}

/* Whatever has happened, the server must be able to start again from what it saves. */
static void end_input(void) {
    for (int i = 0; i < SOCKETS; i++)
        if (sockets[i]) close(sockets[i]), sockets[i] = 0;
    take_turns();
    /* The leak check follows, and can miss a pointer that only a busy thread holds. */
    while (uv_default_loop()->active_reqs.count) uv_run(uv_default_loop(), UV_RUN_ONCE);
    json_t *saved = saved_state_describe(server_clock_frame());
    guests_store_anew();
    const guest_changes guests = guests_take_changes();
    const int room_count = rooms_count();
    room_changes rooms;
    saved_rooms_store_anew();
    REQUIRE(saved_rooms_take_changes(&rooms, INT_MAX, server_clock_frame()));
    char *faults = fault_log_print();
    forget_sessions();
    fault_log_free();

    REQUIRE(restore_file(saved_guests_restore, saved_guests_print(guests)));
    REQUIRE(saved && restore(saved));
    REQUIRE(restore_file(saved_rooms_restore, rooms.text) && rooms_count() == room_count);
    REQUIRE(restore_file(fault_log_restore, (blob){faults, strlen(faults)}));
    fault_log_free();
    free(guests.records);
    if (json_object_size(config_file_current()->root) > 1)
        REQUIRE(config_file_edit(json_pack("{si}", "version", CONFIG_VERSION), &(failure){0}));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_input input = {bytes, size};
    start_once();
    forget_sessions();
    char *text;
    for (int i = 0; i < MAX_LINES && (text = fuzz_take_text(&input, '\n')); i++) {
        const blob line = expand(text + (*text != 0));
        if (i == 0 && *text == 'S' && !restore(json_text_parse(line.bytes, line.size, &(failure){0})))
            forget_sessions();
        if (i == 0 && !session_find(DEFAULT_SESSION, server_clock_frame()))
            session_make(DEFAULT_SESSION, true, server_clock_frame(), &(failure){0});
        take_line(*text, line);
        free(line.bytes);
        free(text);
    }
    end_input();
    return 0;
}
