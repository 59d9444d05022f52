/* Serves the pages that are built into the program. server/CMakeLists.txt lists them. */
#pragma once

#include "server/http/http.h"

typedef struct {
    const char *name; /* an asset's file name, or a page's path as route_matches() takes it */
    const char *type;
    const unsigned char *plain;
    size_t plain_size;
    const unsigned char *gzipped;
    size_t gzipped_size;
} page_file;

/* Written by cmake/embed_pages.js. Each ends with a NULL name. */
extern const page_file PAGES[], PAGE_ASSETS[];

/* False, having sent nothing, if the path is neither a page nor one of the assets below it, nor typed by a person. */
bool pages_send(http_request *request);
