/* For the C files that JavaScript calls. */
#pragma once

#ifdef __wasm__
#define EXPORT(name) __attribute__((export_name(#name))) name
#else
#define EXPORT(name) name /* for static analysis */
#endif
