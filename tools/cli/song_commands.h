/* The sub-commands that work on a song's files. Each takes its own name as argv[0], and returns 0, or 1 on failure,
 * or 2 on bad usage. */
#pragma once

int check_main(int argc, char **argv);
int pack_main(int argc, char **argv);
