/* For the C files that JavaScript calls, or that call JavaScript. */
#pragma once

#ifdef __wasm__
#define EXPORT(name) __attribute__((export_name(#name))) name
#define IMPORT(name) __attribute__((import_module("page"), import_name(#name))) name
#else
#define EXPORT(name) name /* for static analysis */
#define IMPORT(name) name
#endif
