/* What the server says once it is ready. */
#pragma once

/* The key is shown only on a terminal: anything else may be a log that others read. */
void banner_print(int port, const char *host_key);
