#include "net/advert.h"

#include <avahi-client/publish.h>
#include <avahi-common/error.h>
#include <avahi-common/simple-watch.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "net/discovery.h"
#include "net/wire.h"
#include "os/log.h"
#include "os/machine.h"
#include "os/state_file.h"
#include "os/text.h"
#include "json/saved.h"

enum { ID_VERSION = 1, RETRY_S = 1 };

static hash id;
static struct {
    int port;
    bool secure;
    AvahiIfIndex interface;
    AvahiProtocol protocol;
} offer = {.interface = AVAHI_IF_UNSPEC, .protocol = AVAHI_PROTO_UNSPEC};

/* The thread's. Avahi's calls wait for its daemon, so the loop makes none of them. */
static AvahiSimplePoll *poller;
static AvahiEntryGroup *group;
static int collisions, logged_error = 1;

const char *advert_id(void) { return id.text; }

static void report(int error) {
    if (error != logged_error && error == AVAHI_OK) log_line("speakers with no URL can find this server, %s", id.text);
    if (error != logged_error && error != AVAHI_OK)
        log_line("speakers need this server's URL until avahi-daemon can advertise it: %s", avahi_strerror(error));
    logged_error = error;
}

static void give_up(int error) {
    report(error);
    avahi_simple_poll_quit(poller);
}

static void on_group(AvahiEntryGroup *changed, AvahiEntryGroupState state, void *unused) {
    (void)unused;
    if (state == AVAHI_ENTRY_GROUP_ESTABLISHED) report(AVAHI_OK);
    if (state == AVAHI_ENTRY_GROUP_FAILURE) give_up(avahi_client_errno(avahi_entry_group_get_client(changed)));
    if (state != AVAHI_ENTRY_GROUP_COLLISION) return;
    collisions++;
    give_up(AVAHI_ERR_COLLISION);
}

static void publish(AvahiClient *client) {
    char name[64], id_text[64];
    snprintf(name, sizeof name, collisions ? "Tutti %.8s #%d" : "Tutti %.8s", id.text, collisions + 1);
    snprintf(id_text, sizeof id_text, DISCOVERY_ID "%s", id.text);
    if (!group) group = avahi_entry_group_new(client, on_group, NULL);
    int error = group ? avahi_entry_group_add_service(group, offer.interface, offer.protocol, 0, name, DISCOVERY_TYPE,
                                                      NULL, NULL, (uint16_t)offer.port, id_text,
                                                      offer.secure ? DISCOVERY_SECURE : NULL, NULL)
                      : avahi_client_errno(client);
    if (!error) error = avahi_entry_group_commit(group);
    collisions += error == AVAHI_ERR_COLLISION;
    if (error) give_up(error);
}

static void on_client(AvahiClient *client, AvahiClientState state, void *unused) {
    (void)unused;
    if (state == AVAHI_CLIENT_S_RUNNING)
        publish(client);
    else if (state == AVAHI_CLIENT_FAILURE)
        give_up(avahi_client_errno(client));
    else if (group) /* the machine's name is changing */
        avahi_entry_group_reset(group);
}

/* It lasts as long as the process, whose end the daemon notices. */
static void *advertise(void *unused) {
    while ((poller = avahi_simple_poll_new())) {
        int error = AVAHI_OK;
        group = NULL;
        AvahiClient *client = avahi_client_new(avahi_simple_poll_get(poller), 0, on_client, NULL, &error);
        if (client) {
            avahi_simple_poll_loop(poller);
            avahi_client_free(client);
        } else {
            report(error);
        }
        avahi_simple_poll_free(poller);
        sleep(RETRY_S);
    }
    return unused;
}

/* Narrows the offer to the network that the address is on. False for loopback. */
static bool choose_network(const char *listen) {
    struct addrinfo *at;
    struct ifaddrs *interfaces = NULL;
    char number[NI_MAXHOST] = "", other[NI_MAXHOST];
    if (!listen) return true;
    if (getaddrinfo(listen, NULL, &(struct addrinfo){.ai_flags = AI_NUMERICHOST}, &at) != 0) return false;
    getnameinfo(at->ai_addr, at->ai_addrlen, number, sizeof number, NULL, 0, NI_NUMERICHOST);
    if (strcmp(number, "::") != 0) offer.protocol = avahi_af_to_proto(at->ai_family);
    getifaddrs(&interfaces);
    for (const struct ifaddrs *each = interfaces; each; each = each->ifa_next)
        if (each->ifa_addr && each->ifa_addr->sa_family == at->ai_family &&
            getnameinfo(each->ifa_addr, at->ai_addrlen, other, sizeof other, NULL, 0, NI_NUMERICHOST) == 0 &&
            strcmp(other, number) == 0)
            offer.interface = (AvahiIfIndex)if_nametoindex(each->ifa_name);
    freeifaddrs(interfaces);
    freeaddrinfo(at);
    return strncmp(number, "127.", 4) != 0 && strncmp(number, "::ffff:127.", 11) != 0 && strcmp(number, "::1") != 0;
}

/* A new id is made from the machine's, so that it is the same next time even if it cannot be saved. */
static bool load_id(const char *path, failure *why) {
    json_t *root;
    if (!saved_read(path, ID_VERSION, "id", &root, why)) return false;
    const bool found = hash_parse(fields_text(root, "id"), &id);
    json_decref(root);
    if (found) return true;
    id = machine_name_for(path);
    char *text = text_format("{\"version\": %d, \"id\": \"%s\"}\n", ID_VERSION, id.text);
    if (!state_file_write(path, text, strlen(text), why))
        log_line("this server's id is not being saved, so no other machine can take its place: %s", why->text);
    free(text);
    return true;
}

bool advert_start(const char *folder, const char *listen, int port, bool secure, failure *why) {
    char *path = text_format("%s/server-id.json", folder);
    const bool ok = load_id(path, why);
    free(path);
    offer.port = port;
    offer.secure = secure;
    pthread_t thread;
    if (ok && choose_network(listen) && pthread_create(&thread, NULL, advertise, NULL) == 0) pthread_detach(thread);
    return ok;
}
