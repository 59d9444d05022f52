/* A Fourier transform for any power of two from 16, with no allocation. It is our own because the pages' WebAssembly
 * and the audio callback need it, and the system's libraries reach neither. */
#pragma once

/* Fills `size / 2` floats, which serve every transform of that size. Not real-time safe. */
void fft_prepare(float *twiddles, int size);

/* In place and unscaled. `work` is `2 * size` floats. Real-time safe. */
void fft_forward(const float *twiddles, int size, float *real, float *imaginary, float *work);

static inline void fft_inverse(const float *twiddles, int size, float *real, float *imaginary, float *work) {
    fft_forward(twiddles, size, imaginary, real, work); // NOLINT(readability-suspicious-call-argument)
}
