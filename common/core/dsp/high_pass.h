/* A second-order Butterworth high-pass for one channel, which can be moved or turned off without a click. */
#pragma once

/* Zero is off. */
typedef struct {
    double cutoff_hz, wet; /* `wet` goes from 0 to 1 as it is turned on */
    double band, low;
} high_pass;

/* Filters every `stride`th sample in place, and keeps it within full scale. 0 Hz is off. Real-time safe. */
void high_pass_run(high_pass *self, double cutoff_hz, double rate_hz, float *samples, int stride, int count);
