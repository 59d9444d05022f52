#include "server/http/pages.h"

#include <stdio.h>
#include <string.h>

#include "net/address.h"
#include "server/http/route.h"

#define POLICY                                                                                                         \
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; "                     \
    "media-src 'self' blob:; connect-src 'self'; worker-src 'self'; frame-src 'self'; base-uri 'none'; "               \
    "form-action 'none'; frame-ancestors "

static void send_file(http_request *request, const page_file *file, const char *cache_control) {
    const bool gzip = request->accepts_gzip;
    const bool is_framed = strcmp(file->name, "/host-controls/") == 0; /* by the phone's page */
    const char *const headers[] = {"content-security-policy:",
                                   is_framed ? POLICY "'self'" : POLICY "'none'",
                                   "referrer-policy:",
                                   "no-referrer",
                                   "vary:",
                                   "accept-encoding",
                                   gzip ? "content-encoding:" : NULL,
                                   "gzip",
                                   NULL};
    http_send(request,
              (http_answer){HTTP_OK, file->type, cache_control, (const char *)(gzip ? file->gzipped : file->plain),
                            gzip ? file->gzipped_size : file->plain_size, NULL, headers});
}

/* The name in a page's path is a session's, which also makes it safe to put in a header. */
static bool is_at(const page_file *page, const char *path) {
    route_match match;
    failure unused;
    return route_matches(page->name, path, &match) &&
           (!*match.names[0] || address_check_session(match.names[0], &unused));
}

static const page_file *find_page(const char *path) {
    for (const page_file *page = PAGES; page->name; page++)
        if (is_at(page, path)) return page;
    return NULL;
}

static const page_file *find_asset(const char *path) {
    const char *name = strrchr(path, '/');
    const ptrdiff_t page_length = name ? name - path - (ptrdiff_t)strlen("assets") : 0;
    if (page_length < 1 || strncmp(path + page_length, "assets", strlen("assets")) != 0) return NULL;
    char page[HTTP_MAX_PATH_BYTES];
    snprintf(page, sizeof page, "%.*s", (int)page_length, path);
    for (const page_file *asset = PAGE_ASSETS; asset->name; asset++)
        if (strcmp(asset->name, name + 1) == 0) return find_page(page) ? asset : NULL;
    return NULL;
}

/* Relative, because a reverse proxy may have put more in front of the path. */
static void redirect(http_request *request, int status, const char *location) {
    const char *const headers[] = {"location:", location, NULL};
    http_send(request, (http_answer){status, "text/plain", NULL, "", 0, NULL, headers});
}

static bool redirect_to_slash(http_request *request) {
    char path[HTTP_MAX_PATH_BYTES + 1];
    const char *last = strrchr(request->path, '/');
    snprintf(path, sizeof path, "%s/", request->path);
    if (!last || !find_page(path)) return false;
    redirect(request, HTTP_MOVED, path + (last - request->path) + 1);
    return true;
}

/* For a person who has typed the address. A lone word is taken for a session, whose page says if there is none. */
static void send_mistyped(http_request *request) {
    static const char PAGE[] = "<!doctype html><html lang=en><meta charset=utf-8>"
                               "<meta name=viewport content='width=device-width'><meta name=color-scheme content=dark>"
                               "<title>Tutti</title><h1>There is nothing at this address</h1>"
                               "<p>Check it for a mistake, or scan the host’s code again.";
    route_match match;
    const bool has_slash = route_matches("/*/", request->path, &match);
    if ((has_slash || route_matches("/*", request->path, &match)) &&
        address_check_session(match.names[0], &(failure){0})) {
        char location[sizeof "../s//" + sizeof match.names[0]];
        snprintf(location, sizeof location, "%ss/%s/", has_slash ? "../" : "", match.names[0]);
        redirect(request, HTTP_FOUND, location);
    } else {
        http_send(request, (http_answer){HTTP_NOT_FOUND, "text/html", NULL, PAGE, strlen(PAGE), NULL, NULL});
    }
}

bool pages_send(http_request *request) {
    const page_file *page = find_page(request->path), *asset = find_asset(request->path);
    if (page)
        send_file(request, page, "no-cache");
    else if (asset)
        send_file(request, asset, "public, max-age=31536000, immutable");
    if (page || asset || redirect_to_slash(request)) return true;
    const bool is_person = request->wants_page;
    if (is_person) send_mistyped(request);
    return is_person;
}
