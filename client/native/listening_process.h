/* --microphone: listens for the server while it asks. That takes a process of its own, since a process has only one
 * stream, and so that neither a hung microphone nor the analysis can disturb the music. It lasts only while it is
 * wanted, and with it go the open microphone, the recorded sound and their memory. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* Call it first in main(). In the child it never returns. */
void listening_process_run_if_child(int argc, char **argv);

/* `device` NULL is none. `send` takes over a message for the server. */
void listening_process_init(const char *device, void (*send)(json_t *message));
bool listening_process_has_microphone(void);

/* The "listen" of each state, or NULL when it has none or the connection is lost. */
void listening_process_follow(const json_t *task);
