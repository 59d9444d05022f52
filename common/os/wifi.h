/* This machine's Wi-Fi interfaces. */
#pragma once

typedef enum { WIFI_SAVING_UNKNOWN, WIFI_SAVING_OFF, WIFI_SAVING_ON } wifi_saving;

/* Calls `visit` for each, with whether it saves power. Returns how many there are. */
int wifi_visit(void (*visit)(const char *name, wifi_saving saving));
