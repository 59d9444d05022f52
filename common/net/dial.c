#include "net/dial.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "net/loop_lws.h"
#include "os/text.h"

enum { MAX_DESCRIPTORS = 256 };

static int on_event(struct lws *connection, enum lws_callback_reasons reason, void *user, void *in, size_t size) {
    (void)user;
    dial_caller *caller = connection ? lws_get_opaque_user_data(connection) : NULL;
    if (caller) return caller->on_event(caller, connection, reason, in, size);
    return reason == LWS_CALLBACK_RECEIVE_CLIENT_HTTP ? -1 : 0; /* which would come again until it is read */
}

static const struct lws_protocols PROTOCOLS[] = {{.name = "client", .callback = on_event}, {0}};

bool dial_open_loop(const address *server, failure *why) {
    struct lws_context_creation_info info = {
        .protocols = PROTOCOLS,
        .options = server->secure ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0,
        .fd_limit_per_thread = MAX_DESCRIPTORS, /* or it sizes its tables by the process's limit */
    };
    return loop_open(&info, why);
}

struct addrinfo *dial_look_up(const address *server, failure *why) {
    struct addrinfo *found = NULL;
    char *port = text_format("%d", server->port);
    const int error = getaddrinfo(server->host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    free(port);
    if (error) failure_set(why, "%s", gai_strerror(error));
    return found;
}

/* libwebsockets 4.1 leaks memory whenever connect() fails at once, which a board with no network would do for months.
 * Connecting a UDP socket sends nothing. */
static bool has_route(const struct addrinfo *to) {
    const int trial = socket(to->ai_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    const bool found = trial >= 0 && connect(trial, to->ai_addr, to->ai_addrlen) == 0;
    if (trial >= 0) close(trial);
    return found;
}

struct lws *dial(dial_request request, dial_caller *caller) {
    if (!has_route(request.numeric)) return NULL;
    char number[NI_MAXHOST] = "";
    getnameinfo(request.numeric->ai_addr, request.numeric->ai_addrlen, number, sizeof number, NULL, 0, NI_NUMERICHOST);
    char *path = text_format("%s%s", request.server->root, request.path);
    struct lws *connection = lws_client_connect_via_info(&(struct lws_client_connect_info){
        .context = loop_context(),
        .vhost = loop_vhost(),
        .address = number,
        .port = request.server->port,
        .ssl_connection = (request.server->secure ? LCCSCF_USE_SSL : 0) | LCCSCF_HTTP_NO_FOLLOW_REDIRECT,
        .host = request.server->authority,
        .path = path,
        .method = request.method,
        .local_protocol_name = PROTOCOLS[0].name,
        .opaque_user_data = caller,
    });
    free(path);
    return connection;
}

void dial_abandon(struct lws *connection) {
    lws_set_opaque_user_data(connection, NULL);
    lws_set_timeout(connection, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
}

void dial_explain(const char *error, failure *why) {
    if (error && (strcasestr(error, "cert") || strcasestr(error, "tls") || strcasestr(error, "ssl")))
        failure_set(why, "HTTPS failed (%s); SSL_CERT_FILE may name a certificate of your own to trust", error);
    else if (!error || strcasestr(error, "connect") || strcasestr(error, "conn fail") ||
             strcasestr(error, "closed before"))
        failure_set(why, "nothing answers there");
    else
        failure_set(why, "%s", error);
}
