/* Preloaded: stands in for the kernel's /dev/snd/controlCN, so that ALSA's own library finds and names virtual cards.
 * Card N is there while the file N is in the folder RIG_SLOTS. It holds N and the card's id, driver and name. */
#undef _FORTIFY_SOURCE   /* which defines open() in the header */
#undef _FILE_OFFSET_BITS /* which renames it */
#include <errno.h>
#include <fcntl.h>
#include <sound/asound.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "next.h"

#define CONTROL "/dev/snd/controlC"

static int open_file(const char *path, int flags, mode_t mode) {
    char slot[4096];
    if (strncmp(path, CONTROL, strlen(CONTROL)) != 0) return openat(AT_FDCWD, path, flags, mode);
    snprintf(slot, sizeof slot, "%s/%s", getenv("RIG_SLOTS"), path + strlen(CONTROL));
    return openat(AT_FDCWD, slot, flags);
}

int open(const char *path, int flags, ...) {
    va_list more;
    va_start(more, flags);
    const mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(more, mode_t) : 0;
    va_end(more);
    return open_file(path, flags, mode);
}

int open64(const char *path, int flags, ...) __attribute__((alias("open")));

// NOLINTBEGIN(bugprone-reserved-identifier): what a fortified library calls
int __open_2(const char *path, int flags) { return open_file(path, flags, 0); }
int __open64_2(const char *path, int flags) { return open_file(path, flags, 0); }
// NOLINTEND(bugprone-reserved-identifier)

/* Each card has one playback device, and a volume control that does nothing. Returns an errno. */
static int answer(int slot, unsigned long request, void *data) {
    char text[256] = "";
    struct snd_ctl_card_info card = {0};
    if (pread(slot, text, sizeof text - 1, 0) < 0) return errno;
    sscanf(text, "%d %15s %15s %31[^\n]", &card.card, card.id, card.driver, card.name); // NOLINT(cert-err34-c)
    struct snd_pcm_info *device = data;
    switch (request) {
    case SNDRV_CTL_IOCTL_PVERSION: *(int *)data = SNDRV_CTL_VERSION; return 0;
    case SNDRV_CTL_IOCTL_CARD_INFO: *(struct snd_ctl_card_info *)data = card; return 0;
    case SNDRV_CTL_IOCTL_PCM_NEXT_DEVICE: *(int *)data = *(int *)data < 0 ? 0 : -1; return 0;
    case SNDRV_CTL_IOCTL_ELEM_INFO: return 0;
    case SNDRV_CTL_IOCTL_PCM_INFO:
        snprintf((char *)device->name, sizeof device->name, "%s Audio", card.name);
        return device->device == 0 && device->stream == SNDRV_PCM_STREAM_PLAYBACK ? 0 : ENOENT;
    default: return ENOTTY;
    }
}

int ioctl(int descriptor, unsigned long request, ...) {
    NEXT(ioctl);
    va_list more;
    va_start(more, request);
    void *data = va_arg(more, void *);
    va_end(more);
    if (_IOC_TYPE(request) != _IOC_TYPE(SNDRV_CTL_IOCTL_PVERSION)) return next_ioctl(descriptor, request, data);
    errno = answer(descriptor, request, data);
    return errno ? -1 : 0;
}
