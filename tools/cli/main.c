/* tutti: picks the command. */
#include <stdio.h>
#include <string.h>

#include "os/arguments.h"
#include "tools/cli/commands.h"

static const char USAGE[] = "Usage: tutti COMMAND [ARGUMENT...]\n"
                            "\n"
                            "  ctl         control a running server\n"
                            "  calibrate   measure each speaker with a microphone, and align them\n"
                            "  check       show what Tutti makes of a song\n"
                            "  pack        encode a song once into a ready folder\n"
                            "  render      write what each speaker would play to WAV files\n"
                            "  spatialise  place a sound round a listener in headphones\n"
                            "\n"
                            "`tutti COMMAND --help` tells more.\n";

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
} COMMANDS[] = {{"ctl", ctl_main},   {"calibrate", calibrate_main}, {"check", check_main},
                {"pack", pack_main}, {"render", render_main},       {"spatialise", spatialise_main}};

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs(USAGE, stderr);
        return 2;
    }
    for (size_t i = 0; i < sizeof COMMANDS / sizeof *COMMANDS; i++)
        if (strcmp(argv[1], COMMANDS[i].name) == 0) return COMMANDS[i].run(argc - 1, argv + 1);
    int count;
    arguments_parse(2, argv, (argument_option[]){{0}}, USAGE, &count);
    arguments_reject("unknown command \"%s\"", argv[1]);
}
