/* This process, its threads, and copies of its own program. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Starts this program even when its file has been replaced since. */
extern const char PROCESS_OWN_PROGRAM[];

/* Runs it in a group of its own, so that its children can be ended with it, and with none of this process's other
 * files, blocked signals or variables. Returns 0 or an errno. */
int process_spawn_own_program(const char *const words[], char *const variables[], int input, int output, pid_t *child);

/* For such a child: it is killed when its parent ends, and has this name in lists of processes. */
void process_serve_parent(const char *name);

/* A descriptor from which the bytes can be read, which is on no disk. -1 on failure. */
int process_memory_file(const void *bytes, size_t size);

/* The calling thread alone gets that much nicer, and never takes the core from another when it wakes. */
void process_lower_thread(int niceness);

/* That it may run on. */
int process_core_count(void);
