#pragma once

enum { SONG_RATE = 48000 }; /* frames per second of every stem and effect, and of the timeline */
