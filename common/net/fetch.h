/* One HTTP request, on the loop. */
#pragma once

#include "net/dial.h"
#include "os/files.h"

typedef struct {
    int status;   /* 0 if there was no whole answer, and then `why` is set */
    bool reached; /* whether the request may have got to the server */
    blob body;    /* the callback's to free */
    failure why;
} fetch_result;

typedef struct {
    dial_request to;
    const char *authorization, *json; /* each may be NULL, and must outlast the request */
    size_t max_size;
    int connect_ms; /* how long to wait for the connection */
    /* Called once, perhaps before fetch_start() returns. */
    void (*done)(fetch_result *result, void *user);
    /* May be NULL. Gets each line of a successful answer as it comes, and then `body` has only the rest. */
    void (*line)(const char *text, size_t size, void *user);
    void *user;
    int first_byte, end_byte; /* asks for only these, unless both are 0; an end of 0 is the file's */
} fetch_request;

typedef struct fetch_transfer fetch_transfer;

/* The transfer lasts until `done` is called. */
fetch_transfer *fetch_start(fetch_request request);

/* Ends it without calling `done`. */
void fetch_cancel(fetch_transfer *transfer);

typedef struct {
    bool reached;
    size_t received; /* bytes of the body */
} fetch_progress;

fetch_progress fetch_look(const fetch_transfer *transfer);

/* Whether the status is 200. If not, `why` is set. */
bool fetch_succeeded(fetch_result *result);
