/* ADM-OSC, in which spatial audio tools send the positions of numbered objects: /adm/obj/N/xyz and its kin. */
#pragma once

#include "server/session/session.h"

#define ADM_OSC_PREFIX "/adm/"

/* Messages of the standard that mean nothing on a floor plan are accepted, and do nothing. */
bool adm_osc_take(const char *address, const double *numbers, int count, frame_time now, failure *why);
