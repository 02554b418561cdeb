/* Telling the user of options that have no effect. */
#ifndef MT_CLI_OPTIONS_EFFECTS_H
#define MT_CLI_OPTIONS_EFFECTS_H

#include "cli/options/settings.h"

/* Prints a note for each option that is outside its scope, or that a later one overrides, and for
 * each placeholder that stands for nothing. An option that demands its scope ends the process. */
void report_idle_options(const settings *given);

#endif
