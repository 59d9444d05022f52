/* Checks the files for HTTPS, since libwebsockets does not say why it rejects them. */
#pragma once

#include "os/failure.h"

bool tls_check_files(const char *certificate, const char *key, failure *why);
