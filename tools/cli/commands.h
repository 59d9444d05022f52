/* The commands of `tutti`. Each takes the arguments from its own name on, and returns the exit status. */
#pragma once

int calibrate_main(int argc, char **argv);
int check_main(int argc, char **argv);
int ctl_main(int argc, char **argv);
int pack_main(int argc, char **argv);
int render_main(int argc, char **argv);
int spatialise_main(int argc, char **argv);
