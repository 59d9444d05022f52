/* Tells the user what the speaker is doing: one live line on a terminal, and elsewhere a line when it changes. */
#pragma once

void status_line_update(void);
