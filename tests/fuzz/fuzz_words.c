/* A command line, one word to a line, whose values go to the readers of addresses, numbers, names and paths. */
#include <getopt.h>
#include <math.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include "net/address.h"
#include "net/wire.h"
#include "os/arguments.h"
#include "os/text.h"
#include "tests/fuzz/fuzz.h"
#include "tools/cli/sound_path.h"

enum { MAX_WORDS = 16 };

static jmp_buf after_exit;

/* The linker sends calls here, since a mistake on a command line ends the program. */
// NOLINTBEGIN(bugprone-reserved-identifier)
void __real_exit(int status);
void __wrap_exit(int status) {
    if (!optind) __real_exit(status);
    longjmp(after_exit, 1);
}
// NOLINTEND(bugprone-reserved-identifier)

/* What is accepted goes into a request as it is, so it must read back the same. */
static void read_address(const char *url) {
    address first, again;
    failure why = {0};
    if (!fuzz_explained(address_parse(url, &first, &why), &why)) return;
    char *written = text_format("http://%s%ss/%s/", first.authority, first.root, first.session);
    REQUIRE(!text_has_controls(written) && !strchr(written, ' '));
    REQUIRE(
        !address_parse(written, &again, &why) ||
        (!strcmp(first.host, again.host) && !strcmp(first.root, again.root) && !strcmp(first.session, again.session)));
    free(written);
}

static void read_name(const char *name) {
    failure why = {0};
    fuzz_explained(wire_check_speaker_name(name, &why), &why);
    char *shown = text_format("%s", name);
    text_disarm(shown);
    REQUIRE(!text_has_controls(shown) && text_columns(shown) <= (int)strlen(name));
    free(shown);
}

static void read_volume(const char *text) {
    const int volume = arguments_int("--volume", text, 0, FULL_VOLUME);
    REQUIRE(volume >= 0 && volume <= FULL_VOLUME);
}

static void read_mode(const char *text) { REQUIRE(arguments_choice("--mode", text, SEAT_MODE_NAMES) >= 0); }

static void read_path(const char *points) {
    static sound_path path;
    sound_path_read(&path, points, NULL, "2");
    for (int i = 0; i < path.count; i++) {
        const sound_motion at = sound_path_motion(&path, path.points[i].seconds + 0.001);
        REQUIRE(isfinite(at.x_m + at.y_m));
    }
}

static void run(int argc, char **argv) {
    bool flag;
    const argument_option options[] = {{.name = "name", .each = read_name}, {.name = "volume", .each = read_volume},
                                       {.name = "mode", .each = read_mode}, {.name = "path", .each = read_path},
                                       {.name = "json", .flag = &flag},     {0}};
    int count;
    char **words = arguments_parse(argc, argv, options, "", &count);
    for (int i = 0; i < count; i++) read_address(words[i]);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static char *words[MAX_WORDS + 1];
    static int count;
    fuzz_input input = {bytes, size};
    char *argv[MAX_WORDS + 2] = {"tutti"};
    for (count = 0; count < MAX_WORDS && (words[count] = fuzz_take_text(&input, '\n')); count++)
        argv[count + 1] = words[count];
    optind = 0; /* makes getopt forget a word that it was half-way through */
    REQUIRE(getopt(1, argv, "-") == -1);
    if (!setjmp(after_exit)) run(count + 1, argv);
    optind = 0;
    while (count) free(words[--count]);
    return 0;
}
