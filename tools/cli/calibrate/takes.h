/* Decides from a speaker's sweeps so far whether to believe them, give up, or play another. No I/O. */
#pragma once

#include "tools/cli/calibrate/direct_sound.h"

enum { TAKES_MAX = 6 };

/* Zero is none yet. */
typedef struct {
    direct_sound found[TAKES_MAX];
    int found_count;
    int refused_count; /* by the analysis */
    int lost_count;    /* through no fault of the speaker or the room */
    failure why;       /* of the last that was refused or lost, and in the end of the verdict */
} takes;

typedef enum { TAKES_AGAIN, TAKES_AGREED, TAKES_REFUSED } takes_verdict;

/* Two that agree are enough, and each that does not takes one more. `clocks_ms` is how uncertain the speaker's clock
 * and ours are together. Sets `mean` if they agree. */
takes_verdict takes_judge(takes *self, double clocks_ms, direct_sound *mean);
