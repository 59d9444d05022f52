/* What a calibration found and set, on standard output. */
#pragma once

#include "tools/cli/calibrate/targets.h"

typedef struct {
    bool applied, with_levels, with_travel;
} results_scope;

void results_print_table(const target_list *list, results_scope scope);
void results_print_json(const target_list *list, results_scope scope);
