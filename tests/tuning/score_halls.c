/* Scores tuning against the truth in simulated halls. See docs/performance.md. */
#include <stdio.h>

#include "os/memory.h"
#include "tests/tuning/hall.h"

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double percentile(double *values, int count, double share) {
    qsort(values, count, sizeof *values, by_size);
    return values[(int)ceil(share * count) - 1];
}

int main(int argc, char **argv) {
    static imported_song music;
    failure why;
    if (argc < 4 || argc > 5 || atoi(argv[1]) < 1 || atoi(argv[1]) > ROUND_MAX_SIGNALS || atoi(argv[3]) < 1) {
        fputs("Usage: score_halls SPEAKERS FIRST_SEED HALLS [SONG]\n"
              "With a song, one late guest is measured under it, against the best heard of the others.\n",
              stderr);
        return 2;
    }
    if (argc == 5 && !import_song(argv[4], &music, &why)) return fprintf(stderr, "%s\n", why.text), 1;
    const int speakers = atoi(argv[1]), halls = atoi(argv[3]), scored = music.packed ? 1 : speakers;
    const double within_ms = music.packed ? 0.5 : 0.1, wrong_ms = 0.5;
    double *errors = memory_new((size_t)halls * scored, sizeof(double)), *seconds = memory_new(halls, sizeof(double));
    double analysis_s = 0;
    int verdicts[VERDICT_SURE + 1] = {0}, count = 0, right = 0, wrong = 0, sure_anchors = 0, wrong_anchors = 0;
    for (int index = 0; index < halls; index++) {
        const unsigned seed = atoi(argv[2]) + index;
        const hall room = music.packed ? hall_with_late_guest(seed, speakers, &music) : hall_at_random(seed, speakers);
        const hall_result result = hall_measure(&room);
        const double common_ms = hall_common_error_ms(&room, &result, music.packed ? 1 : 0);
        for (int i = 0; i < scored; i++) {
            const round_finding *found = &result.report.findings[i];
            const double error_ms = fabs(hall_error_ms(&room, &result, i) - common_ms);
            errors[count] = found->verdict >= VERDICT_ROUGH && !isnan(error_ms) ? error_ms : INFINITY;
            right += errors[count] <= within_ms;
            wrong += found->verdict == VERDICT_SURE && error_ms > wrong_ms;
            verdicts[found->verdict]++;
            if (found->verdict == VERDICT_SURE && error_ms > within_ms)
                printf("seed %u, speaker %d is sure, and %.3f ms out\n", room.seed, i, error_ms);
            else if (music.packed && errors[count] > within_ms)
                printf("seed %u is missed by %.2f ms: %.0f dB down, through a microphone at %.0f Hz\n", room.seed,
                       errors[count], room.speakers[1].level_db - room.speakers[0].level_db, room.rate_hz);
            count++;
        }
        for (int i = scored; i < room.measured_count; i++) {
            if (result.report.findings[i].verdict != VERDICT_SURE) continue;
            const double error_ms = fabs(hall_error_ms(&room, &result, i));
            sure_anchors++;
            wrong_anchors += error_ms > wrong_ms;
            if (error_ms > wrong_ms) printf("seed %u, anchor %d is sure, and %.3f ms out\n", room.seed, i, error_ms);
        }
        seconds[index] = result.total_s;
        analysis_s += result.analysis_s;
    }
    printf("%d speakers: %d sure, %d rough, %d unsteady, %d unheard; %d within %g ms, and %d sure but over %g ms out\n",
           count, verdicts[VERDICT_SURE], verdicts[VERDICT_ROUGH], verdicts[VERDICT_UNSTEADY],
           verdicts[VERDICT_UNHEARD], right, within_ms, wrong, wrong_ms);
    if (music.packed) printf("compared with: %d sure, and %d of those wrong\n", sure_anchors, wrong_anchors);
    printf("error: median %.3f ms, 99th percentile %.3f ms; ", percentile(errors, count, 0.5),
           percentile(errors, count, 0.99));
    printf("time: median %.1f s, longest %.1f s; %.2f s of analysis a hall\n", percentile(seconds, halls, 0.5),
           percentile(seconds, halls, 1), analysis_s / halls);
    free(errors);
    free(seconds);
    import_free(&music);
    return 0;
}
