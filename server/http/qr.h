/* QR codes, for pages to draw and for the terminal. */
#pragma once

#include <stdio.h>

#include "server/http/http.h"

/* Answers with the code of the session's address or, to a POST, of the text in the body. Needs no key. */
void qr_send(http_request *request, const char *session_name);

/* With `coloured` it is black on white whatever the terminal's theme; without, it is right on a dark one. */
void qr_print(FILE *out, const char *text, bool coloured);
