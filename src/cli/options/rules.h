/* What --allow and --deny make of a diagnostic's code. */
#ifndef MT_CLI_OPTIONS_RULES_H
#define MT_CLI_OPTIONS_RULES_H

#include "cli/options/settings.h"

/* Whether --allow names it. */
bool is_allowed(const settings *given, const char *rule);

/* How `check` treats it. */
mt_rule_level level_of_rule(const settings *given, const char *rule);

#endif
