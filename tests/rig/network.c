/* Carries IPv4 packets between test hosts with seeded delay, stalls and loss.
 *
 *   network PREFIX HOSTS SEED FLOOR_MS MEDIAN_MS SIGMA STALLS_PER_S STALL_MS LOSS MBIT [SPREAD_MS ASYMMETRY_MS]
 *
 * Host h owns the tun device PREFIXh and the address x.x.x.(h + 1); host 0 is the server, on a cable.
 * Each other host's link keeps packets in order and delays each, in each direction, by FLOOR_MS plus a
 * log-normal queueing time. Its downlink also stalls for up to STALL_MS at random, as a dozing radio does.
 * MBIT caps each link's speed; 0 is no cap. Each host's floor is up to SPREAD_MS higher, for good, and its two
 * directions differ by up to ASYMMETRY_MS. */
#include <fcntl.h>
#include <linux/if.h>
#include <linux/if_tun.h>
#include <math.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { SERVER = 0, MAX_HOSTS = 64, MTU = 1500, QUEUE_PACKETS = 1024, IP_DESTINATION_OFFSET = 16 };

typedef struct {
    double due_s;
    int size;
    unsigned char bytes[MTU];
} packet;

/* One direction of one host's link. */
typedef struct {
    packet ring[QUEUE_PACKETS];
    unsigned head, tail;
    double floor_s, last_due_s;
} lane;

static double median_s, sigma, stalls_per_s, stall_s, loss, seconds_per_byte;
static lane up[MAX_HOSTS], down[MAX_HOSTS];
static double stall_start_s[MAX_HOSTS], stall_end_s[MAX_HOSTS];
static struct pollfd tun[MAX_HOSTS];
static int hosts;

static double now_s(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + (double)t.tv_nsec * 1e-9;
}

static double gaussian(void) { return sqrt(-2 * log(1 - drand48())) * cos(2 * M_PI * drand48()); }

/* The first time from time_s on at which the host's downlink is awake. */
static double after_stall_s(int host, double time_s) {
    if (stalls_per_s <= 0) return time_s;
    while (stall_end_s[host] < time_s) {
        stall_start_s[host] = stall_end_s[host] - log(1 - drand48()) / stalls_per_s;
        stall_end_s[host] = stall_start_s[host] + stall_s * drand48();
    }
    return time_s >= stall_start_s[host] ? stall_end_s[host] : time_s;
}

static void enqueue(lane *l, const packet *p, double sent_s) {
    if (drand48() < loss || l->tail - l->head == QUEUE_PACKETS) return;
    const double arrival_s = sent_s + l->floor_s + median_s * exp(sigma * gaussian());
    packet *slot = &l->ring[l->tail++ % QUEUE_PACKETS];
    *slot = *p;
    slot->due_s = l->last_due_s = fmax(l->last_due_s, arrival_s) + p->size * seconds_per_byte;
}

static void deliver(int host, const packet *p) {
    if (write(tun[host].fd, p->bytes, (size_t)p->size) < 0) return; /* a link that is down drops it */
}

static void route(int from, const packet *p) {
    const unsigned char *destination = p->bytes + IP_DESTINATION_OFFSET;
    const bool to_all = destination[0] >= 224 || destination[3] == 255; /* multicast or broadcast */
    for (int to = 0; to < hosts; to++) {
        if (to == from || (!to_all && to != destination[3] - 1)) continue;
        if (to == SERVER)
            deliver(SERVER, p);
        else
            enqueue(&down[to], p, after_stall_s(to, now_s()));
    }
}

/* Returns the lane's first packet if it is due. If it is not, brings *wake_s forward to when it will be. */
static const packet *take_due(lane *l, double *wake_s) {
    if (l->head == l->tail) return NULL;
    const packet *p = &l->ring[l->head % QUEUE_PACKETS];
    if (p->due_s > now_s()) {
        *wake_s = fmin(*wake_s, p->due_s);
        return NULL;
    }
    l->head++;
    return p;
}

static void take_sent_packets(int host) {
    packet sent;
    while ((sent.size = (int)read(tun[host].fd, sent.bytes, MTU)) > 0) {
        if (sent.bytes[0] >> 4 != 4) continue; /* the IP version */
        if (host == SERVER)
            route(SERVER, &sent);
        else
            enqueue(&up[host], &sent, now_s());
    }
}

static void carry_packets_and_wait(void) {
    const packet *p;
    double wake_s = now_s() + 0.5;
    for (int host = 0; host < hosts; host++)
        if (tun[host].revents) take_sent_packets(host);
    for (int host = 1; host < hosts; host++)
        while ((p = take_due(&up[host], &wake_s))) route(host, p);
    for (int host = 1; host < hosts; host++)
        while ((p = take_due(&down[host], &wake_s))) deliver(host, p);
    ppoll(tun, (nfds_t)hosts, &(struct timespec){0, (long)(fmax(0, wake_s - now_s()) * 1e9)}, NULL);
}

static int open_tun(const char *prefix, int host) {
    struct ifreq request = {.ifr_flags = IFF_TUN | IFF_NO_PI};
    snprintf(request.ifr_name, IFNAMSIZ, "%s%d", prefix, host);
    const int fd = open("/dev/net/tun", O_RDWR | O_NONBLOCK);
    if (fd < 0 || ioctl(fd, TUNSETIFF, &request) < 0) {
        perror("tun");
        exit(1);
    }
    return fd;
}

int main(int argc, char **argv) {
    if (argc != 11 && argc != 13) return 2;
    hosts = atoi(argv[2]);
    if (hosts > MAX_HOSTS) return 2;
    srand48(atol(argv[3]));
    median_s = atof(argv[5]) / 1e3;
    sigma = atof(argv[6]);
    stalls_per_s = atof(argv[7]);
    stall_s = atof(argv[8]) / 1e3;
    loss = atof(argv[9]);
    const double mbit = atof(argv[10]);
    seconds_per_byte = mbit > 0 ? 8e-6 / mbit : 0;

    for (int host = 0; host < hosts; host++) {
        tun[host] = (struct pollfd){open_tun(argv[1], host), POLLIN, 0};
        stall_end_s[host] = now_s();
        const double floor_ms = atof(argv[4]) + (argc == 13 ? atof(argv[11]) * drand48() : 0);
        const double asymmetry_ms = argc == 13 ? atof(argv[12]) * (2 * drand48() - 1) : 0;
        up[host].floor_s = (floor_ms + asymmetry_ms / 2) / 1e3;
        down[host].floor_s = (floor_ms - asymmetry_ms / 2) / 1e3;
    }
    puts("ready");
    fflush(stdout);
    for (;;) carry_packets_and_wait();
}
