#include "audio/alsa_cards.h"

#include <alsa/asoundlib.h>

/* A plug-in may claim ten thousand. */
enum { MOST_CHANNELS_SHOWN = 128 };

static snd_pcm_stream_t side_of(audio_direction direction) {
    return direction == AUDIO_INPUT ? SND_PCM_STREAM_CAPTURE : SND_PCM_STREAM_PLAYBACK;
}

/* NULL on failure. */
static snd_ctl_t *open_control(int card, snd_ctl_card_info_t *info) {
    char address[16];
    snd_ctl_t *control;
    snprintf(address, sizeof address, "hw:%d", card);
    if (snd_ctl_open(&control, address, 0) < 0) return NULL;
    if (snd_ctl_card_info(control, info) == 0) return control;
    snd_ctl_close(control);
    return NULL;
}

static void list_card(int card, audio_direction direction, device_list *devices) {
    snd_ctl_card_info_t *card_info;
    snd_pcm_info_t *info;
    snd_ctl_card_info_alloca(&card_info);
    snd_pcm_info_alloca(&info);
    snd_ctl_t *control = open_control(card, card_info);
    if (!control) return;
    for (int number = -1; snd_ctl_pcm_next_device(control, &number) == 0 && number >= 0;) {
        snd_pcm_info_set_device(info, number);
        snd_pcm_info_set_subdevice(info, 0);
        snd_pcm_info_set_stream(info, side_of(direction));
        audio_device *device = snd_ctl_pcm_info(control, info) == 0 ? device_list_add(devices) : NULL;
        if (!device) continue;
        snprintf(device->address, sizeof device->address, "hw:%d,%d", card, number);
        snprintf(device->name, sizeof device->name, "%.40s: %.80s (hw:%d,%d)", snd_ctl_card_info_get_name(card_info),
                 snd_pcm_info_get_name(info), card, number);
    }
    snd_ctl_close(control);
}

void alsa_cards_list(audio_direction direction, device_list *devices) {
    for (int card = -1; snd_card_next(&card) == 0 && card >= 0;) list_card(card, direction, devices);
}

bool alsa_cards_is_usb(int card) {
    snd_ctl_card_info_t *info;
    snd_ctl_card_info_alloca(&info);
    snd_ctl_t *control = open_control(card, info);
    if (control) snd_ctl_close(control);
    return control && strcmp(snd_ctl_card_info_get_driver(info), "USB-Audio") == 0;
}

static bool takes_portaudio_format(snd_pcm_t *pcm, snd_pcm_hw_params_t *limits) {
    static const snd_pcm_format_t FORMATS[] = {SND_PCM_FORMAT_FLOAT, SND_PCM_FORMAT_S32, SND_PCM_FORMAT_S24_3LE,
                                               SND_PCM_FORMAT_S16};
    for (size_t i = 0; i < sizeof FORMATS / sizeof *FORMATS; i++)
        if (snd_pcm_hw_params_test_format(pcm, limits, FORMATS[i]) == 0) return true;
    return false;
}

/* HDMI's subframes carry status bits, which only the card's own configuration fills in. ALSA's general converter
 * does for the other formats. */
static void choose_address(snd_pcm_t *pcm, snd_pcm_hw_params_t *limits, const char *address, alsa_offer *offer) {
    if (takes_portaudio_format(pcm, limits))
        snprintf(offer->address, sizeof offer->address, "%s", address);
    else if (strncmp(address, "hw:", 3) == 0 &&
             snd_pcm_hw_params_test_format(pcm, limits, SND_PCM_FORMAT_IEC958_SUBFRAME_LE) == 0)
        snprintf(offer->address, sizeof offer->address, "sysdefault:CARD=%d", atoi(address + 3));
    else
        snprintf(offer->address, sizeof offer->address, "plug:'%s'", address);
}

static int read_limits(snd_pcm_t *pcm, const char *address, int wanted_channels, alsa_offer *offer) {
    snd_pcm_hw_params_t *limits;
    snd_pcm_hw_params_alloca(&limits);
    unsigned rate_hz = STREAM_USUAL_RATE, most = 0;
    int error = snd_pcm_hw_params_any(pcm, limits);
    if (error >= 0) error = snd_pcm_hw_params_get_channels_max(limits, &most);
    if (error < 0) return error;
    offer->most_channels = most < MOST_CHANNELS_SHOWN ? (int)most : MOST_CHANNELS_SHOWN;
    unsigned channels = stream_channels(wanted_channels, offer->most_channels);
    while (channels < most && snd_pcm_hw_params_test_channels(pcm, limits, channels) < 0) channels++;
    error = snd_pcm_hw_params_set_channels(pcm, limits, channels);
    if (error >= 0) error = snd_pcm_hw_params_set_rate_near(pcm, limits, &rate_hz, NULL);
    offer->channels = (int)channels;
    offer->rate_hz = rate_hz;
    choose_address(pcm, limits, address, offer);
    return error;
}

bool alsa_cards_ask(const audio_device *device, const stream_request *request, alsa_offer *offer, failure *why) {
    snd_pcm_t *pcm;
    int error = snd_pcm_open(&pcm, device->address, side_of(request->direction), SND_PCM_NONBLOCK);
    if (error == -EBUSY) return FAIL_AS(why, DEVICE_IN_USE, "%s is in use by another program", device->name);
    if (error >= 0) {
        error = read_limits(pcm, device->address, request->channels, offer);
        snd_pcm_close(pcm);
    }
    return error >= 0 || FAIL(why, "%s cannot be opened: %s", device->name, snd_strerror(error));
}
