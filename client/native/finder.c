#include "client/native/finder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/native/browse.h"
#include "client/native/state_saver.h"
#include "net/wire.h"
#include "os/log.h"
#include "os/text.h"
#include "json/json_text.h"
#include "json/saved.h"

enum { CHOICE_VERSION = 1 };

static const address *fixed;
static const char *session_name;
static char *path;
static hash wanted;
static address last; /* where it was; worth a try when multicast does not get through */
static bool has_avahi;

static bool read_choice(failure *why) {
    json_t *root;
    const bool ok = saved_read(path, CHOICE_VERSION, "id", &root, why);
    hash_parse(fields_text(root, "id"), &wanted);
    if (ok && address_parse(fields_text(root, "url"), &last, why))
        snprintf(last.host, sizeof last.host, "%s", fields_text(root, "host"));
    else
        last = (address){0};
    json_decref(root);
    return ok || FAIL(why, "%s; remove it to join the first server that is found", why->text);
}

bool finder_init(const address *given, const char *session, const char *folder, failure *why) {
    fixed = given;
    session_name = session;
    if (fixed) return true;
    path = text_format("%s/server.json", folder);
    return read_choice(why);
}

bool finder_may_be_secure(void) { return !fixed || fixed->secure; }

const char *finder_wanted_id(void) { return *wanted.text ? wanted.text : NULL; }

static bool is_same(const address *a, const address *b) { return a->port == b->port && strcmp(a->host, b->host) == 0; }

static void add(finder_places *places, const address *server, failure *why) {
    for (int i = 0; i < places->count; i++)
        if (is_same(&places->servers[i], server)) return;
    if (!(places->numbers[places->count] = dial_look_up(server, why))) return;
    address *added = &places->servers[places->count++];
    *added = *server;
    snprintf(added->session, sizeof added->session, "%s", session_name);
}

void finder_free(finder_places *places) {
    while (places->count) freeaddrinfo(places->numbers[--places->count]);
}

void finder_look(finder_places *places, failure *why) {
    finder_free(places);
    if (fixed) {
        add(places, fixed, why);
        return;
    }
    address here, advertised[FINDER_MAX_PLACES - 2];
    address_parse(DEFAULT_URL, &here, why);
    const int count = browse_servers(&wanted, advertised, FINDER_MAX_PLACES - 2);
    has_avahi = count >= 0;
    if (!*wanted.text) add(places, &here, why);
    for (int i = 0; i < count; i++) add(places, &advertised[i], why);
    if (*last.host) add(places, &last, why);
    add(places, &here, why);
}

void finder_joined(const address *server, const char *id) {
    if (fixed || is_same(server, &last) || (!*wanted.text && !hash_parse(id, &wanted))) return;
    last = *server;
    log_line("this speaker stays with the server %s, which is at %s", wanted.text, last.authority);
    char *url = text_format("%s://%s/", last.secure ? "https" : "http", last.authority);
    json_t *choice =
        json_pack("{si ss ss ss}", "version", CHOICE_VERSION, "id", wanted.text, "url", url, "host", last.host);
    static state_saver saver;
    if (choice)
        state_saver_put(&saver, path, json_text_dump(choice), "after a restart this speaker may join another server");
    free(url);
}

void finder_explain(failure *cause) {
    const char *note = has_avahi ? "" : "; avahi-daemon is not running, so the network cannot be searched";
    if (fixed)
        failure_set(cause, "cannot reach %s: %s; trying again", fixed->authority, cause->text);
    else if (*wanted.text)
        failure_set(cause,
                    "waiting for the server %s, last at %s (%s)%s. To join another, remove %s and restart this speaker",
                    wanted.text, last.authority, cause->text, note, path);
    else
        failure_set(cause, "waiting for a server on this machine or on the network (%s)%s", cause->text, note);
}
