/* The format of rooms.jsonl: its version on the first line, and then a line for each change, which holds one whole
 * room or says that it has ended. So a change costs the same among thousands of rooms. */
#pragma once

#include "os/state_file.h"
#include "server/session/services.h"

/* Notes which rooms have changed. */
void saved_rooms_follow(const session_event *event);

typedef struct {
    blob text;     /* for the taker to free */
    bool is_whole; /* so it replaces the file, and does not follow it */
} room_changes;

/* What is to be stored, of at most `most` rooms. False if there is nothing. */
bool saved_rooms_take_changes(room_changes *changes, int most, frame_time now);

/* What is stored cannot be added to, so the next changes are whole. */
void saved_rooms_store_anew(void);

/* Makes the rooms, after the other sessions. Its context points to the frame_time of now. */
state_file_reader saved_rooms_restore;

/* Call it after the rooms have been freed, which is not their end. */
void saved_rooms_free(void);
