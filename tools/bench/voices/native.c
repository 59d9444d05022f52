/* bench-voices-native BLOCKS: times Tutti and OpenAL Soft on the scene, and prints the results as JSON. */
#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alext.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "os/arguments.h"
#include "os/log.h"
#include "tools/bench/voices/scene/scene.h"

static ALCdevice *device;
static ALuint sources[SCENE_VOICES];

/* Older versions of OpenAL Soft call it "Cubic", and newer ones "Cubic Spline". */
static int find_cubic_resampler(void) {
    for (int i = 0; i < alGetInteger(AL_NUM_RESAMPLERS_SOFT); i++)
        if (strstr(alGetStringiSOFT(AL_RESAMPLER_NAME_SOFT, i), "Cubic")) return i;
    return -1;
}

/* Float samples, plain stereo and no effect sends: the least work that OpenAL can do for the same result. */
static bool openal_start(const float *samples) {
    const ALCint format[][2] = {{ALC_FREQUENCY, SONG_RATE},
                                {ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT},
                                {ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT},
                                {ALC_HRTF_SOFT, ALC_FALSE},
                                {ALC_MAX_AUXILIARY_SENDS, 0},
                                {0, 0}};
    device = alcLoopbackOpenDeviceSOFT(NULL);
    ALCcontext *context = device ? alcCreateContext(device, (const ALCint *)format) : NULL;
    if (!context || !alcMakeContextCurrent(context)) return false;
    const spatial_settings space = soundscape_defaults().space;
    ALuint buffer, filter;
    alSpeedOfSound((float)space.sound_speed_mps);
    alGenBuffers(1, &buffer);
    alBufferData(buffer, AL_FORMAT_MONO_FLOAT32, samples, SCENE_SAMPLE_FRAMES * sizeof *samples, SONG_RATE);
    alGenFilters(1, &filter);
    alFilteri(filter, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    alFilterf(filter, AL_LOWPASS_GAINHF, 0.25F);
    alGenSources(SCENE_VOICES, sources);
    for (int i = 0; i < SCENE_VOICES; i++) {
        alSourcei(sources[i], AL_BUFFER, (ALint)buffer);
        alSourcei(sources[i], AL_LOOPING, AL_TRUE);
        alSourcei(sources[i], AL_SAMPLE_OFFSET, i * SOUND_ENTRY_FRAMES / SCENE_VOICES);
        alSourcei(sources[i], AL_DIRECT_FILTER, (ALint)filter);
        alSourcei(sources[i], AL_SOURCE_RESAMPLER_SOFT, find_cubic_resampler());
        alSourcef(sources[i], AL_PITCH, 0.85F + 0.3F * (float)i / SCENE_VOICES);
        alSourcef(sources[i], AL_REFERENCE_DISTANCE, (float)space.near_m);
    }
    alSourcePlayv(SCENE_VOICES, sources);
    return alGetError() == AL_NO_ERROR;
}

static double openal_render(int blocks) {
    float out[2 * SCENE_BLOCK_FRAMES] = {0};
    for (int block = 0; block < blocks; block++) {
        const sound_car *cars = scene_move();
        alDeferUpdatesSOFT();
        for (int i = 0; i < SCENE_VOICES; i++) {
            alSource3f(sources[i], AL_POSITION, cars[i].at.x_m, 0, cars[i].at.y_m);
            alSource3f(sources[i], AL_VELOCITY, cars[i].at.x_mps, 0, cars[i].at.y_mps);
        }
        alProcessUpdatesSOFT();
        alcRenderSamplesSOFT(device, out, SCENE_BLOCK_FRAMES);
    }
    return scene_mean_square(out);
}

static void measure(const char *name, double (*render)(int blocks), int blocks) {
    render(blocks / 10);
    const clock_t start = clock();
    const double mean_square = render(blocks), cpu_s = (double)(clock() - start) / CLOCKS_PER_SEC;
    printf("\"%s\": {\"voices\": %.0f, \"meanSquare\": %g}, ", name, blocks * scene_voice_seconds() / cpu_s,
           mean_square);
}

int main(int argc, char **argv) {
    const int blocks = arguments_int("BLOCKS", argc == 2 ? argv[1] : "", 100, 1000000);
    if (!openal_start(scene_start())) {
        log_error("OpenAL has no loopback device with a cubic resampler and a low-pass filter");
        return EXIT_FAILURE;
    }
    printf("{");
    measure("native", scene_render, blocks);
    measure("openal", openal_render, blocks);
    printf("\"version\": \"%s\"}\n", alGetString(AL_VERSION));
    ALCcontext *context = alcGetCurrentContext();
    alcMakeContextCurrent(NULL);
    alcDestroyContext(context);
    alcCloseDevice(device);
    return EXIT_SUCCESS;
}
