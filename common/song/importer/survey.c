/* Reads a track from its start until it is known to sound, and then from its end back to its last sound. The encoder
 * reads what lies between, so damage anywhere is still noticed. */
#include <math.h>
#include <sys/param.h>

#include "song/importer/draft.h"
#include "song/importer/names.h"
#include "song/importer/parallel.h"

enum {
    BLOCK_FRAMES = 4096,
    FIRST_STEP_BACK_FRAMES = 4 * BLOCK_FRAMES,
    ROUNDING_FRAMES = SONG_RATE / 1000,
    MP3_DELAY_FRAMES = 1105,       /* what LAME puts before the audio (576), and what any decoder does (529) */
    MP3_PADDING_FRAMES = 2 * 1152, /* an encoder fills its last packet and adds another */
};

/* In the file's own frames. */
typedef struct {
    int64_t position;
    int64_t first_sound, end_of_sound; /* both 0 until something is heard */
    bool channels_differ, ended;
} findings;

static double at_song_rate(int64_t frames, const track *each) {
    return round((double)frames * SONG_RATE / each->format.rate);
}

static bool check_stated_length(const draft *work, failure *why) {
    double total = 0;
    DRAFT_EACH_TRACK (each, work) {
        if (!each->format.rate) continue;
        const double frames = at_song_rate(each->format.stated_frames, each);
        bool is_longest = true;
        for (const track *other = NULL; is_longest && (other = draft_next_track(work, other));) {
            if (!other->format.rate || !names_equal(other->folder, each->folder)) continue;
            const double other_frames = at_song_rate(other->format.stated_frames, other);
            is_longest = other < each ? other_frames < frames : other_frames <= frames;
        }
        if (is_longest) total += frames;
    }
    return draft_check_length(work, total, why);
}

static bool scan_block(draft *work, const track *each, audio_file *file, findings *seen, failure *why) {
    stereo block[BLOCK_FRAMES];
    const int count = audio_file_read(file, block, BLOCK_FRAMES, why);
    if (count < 0 || !draft_check_length(work, at_song_rate(seen->position, each), why)) return false;
    for (int i = 0; i < count; i++) {
        const float left = block[i].channel[0], right = block[i].channel[1];
        seen->channels_differ |= left != right;
        if (fabsf(left) <= TRACK_AUDIBLE_SAMPLE && fabsf(right) <= TRACK_AUDIBLE_SAMPLE) continue;
        if (!seen->end_of_sound) seen->first_sound = seen->position + i;
        seen->end_of_sound = seen->position + i + 1;
    }
    seen->position += count;
    seen->ended = count < BLOCK_FRAMES;
    return progress_add(&work->meter, 0, why);
}

static bool scan_from_end(draft *work, const track *each, audio_file *file, findings *seen, failure *why) {
    int64_t end = each->format.stated_frames;
    for (int64_t step = FIRST_STEP_BACK_FRAMES; end > seen->position; step *= 2) {
        const int64_t start = MAX(end - step, seen->position);
        findings late = {.position = start};
        if (!audio_file_seek(file, start, why)) return false;
        while (!late.ended && late.position < end)
            if (!scan_block(work, each, file, &late, why)) return false;
        seen->end_of_sound = MAX(seen->end_of_sound, late.end_of_sound);
        end = late.end_of_sound ? 0 : start;
    }
    seen->position = each->format.stated_frames;
    return true;
}

static bool has_loop_points(const draft *work, const track *each, int64_t length) {
    const audio_hints *hints = &each->format.hints;
    /* Some programs write the end one frame late. */
    return work->wishes.loop_points != WISH_NO && !recipe_cuts(&work->wishes) && hints->loop_end <= length + 1 &&
           at_song_rate(hints->loop_end - hints->loop_start, each) > 2 * SONG_MIN_FRAMES &&
           (hints->loop_start > 0 || hints->loop_end < length - 1);
}

static bool measure(draft *work, track *each, audio_file *file, failure *why) {
    const audio_format *format = &each->format;
    findings seen = {0};
    while (!seen.ended &&
           !(format->stated_frames && seen.end_of_sound && (seen.channels_differ || format->channels == 1)))
        if (!scan_block(work, each, file, &seen, why)) return false;
    if (!seen.ended && !scan_from_end(work, each, file, &seen, why)) return false;

    int64_t end = seen.position;
    if (has_loop_points(work, each, end)) {
        each->origin = format->hints.loop_start;
        end = MIN(end, format->hints.loop_end);
    } else {
        each->format.hints.loop_end = 0;
        if (format->edges_guessed)
            each->origin = work->wishes.has_mp3_delay ? work->wishes.mp3_delay_frames : MP3_DELAY_FRAMES;
    }
    each->frames = (int64_t)at_song_rate(end - each->origin, each);
    each->silent_frames = (int64_t)at_song_rate(MAX(seen.first_sound - each->origin, 0), each);
    each->audible_frames = (int64_t)at_song_rate(MAX(MIN(seen.end_of_sound, end) - each->origin, 0), each);
    each->slack_frames = format->edges_guessed ? (int)at_song_rate(MP3_PADDING_FRAMES, each) : ROUNDING_FRAMES;
    each->is_stereo = seen.channels_differ || each->side;
    return each->frames > 0 || FAIL(why, "%s: holds no audio", each->label);
}

static bool survey_track(void *context, int index, failure *why) {
    draft *work = context;
    track *each = &work->tracks[index];
    if (each->left_out) return progress_add(&work->meter, 1, why);
    const audio_hints hints = each->format.hints;
    audio_file *file = audio_file_open(each->path, each->label, &each->format, why);
    each->format.hints = hints;
    const bool ok = file && measure(work, each, file, why);
    audio_file_close(file);
    return ok && progress_add(&work->meter, 1, why);
}

/* An arrangement that is all silence keeps its tracks, which give it its length. */
static bool sounds_beside(const draft *work, const track *silent) {
    DRAFT_EACH_TRACK (each, work)
        if (each->audible_frames && names_equal(each->folder, silent->folder)) return true;
    return false;
}

bool draft_survey(draft *work, failure *why) {
    progress_begin(&work->meter, "reading", work->track_count);
    if (!check_stated_length(work, why) || !parallel_run(work->track_count, survey_track, work, why)) return false;
    DRAFT_EACH_TRACK (each, work) {
        const audio_format *format = &each->format;
        if (!each->audible_frames && sounds_beside(work, each) && draft_leave_out(work, each, "silent", "silent"))
            continue;
        if (format->edges_guessed && !work->wishes.has_mp3_delay)
            draft_guess(work,
                        "%s does not record its encoder's delay, so %d samples are removed; set \"mp3_delay\" if not",
                        each->file, MP3_DELAY_FRAMES);
        if (format->hints.loop_end)
            draft_guess(work, "%s plays between its loop points, %.3f and %.3f s; set \"loop_points\" to false if not",
                        each->file, (double)format->hints.loop_start / format->rate,
                        (double)format->hints.loop_end / format->rate);
    }
    return true;
}
