/* The HTTP status of each stable code that the API's errors carry. See docs/api.md. */
#pragma once

/* 400 for NULL, and for a code that has no other. */
int error_status_of(const char *code);
