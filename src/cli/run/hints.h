/* The library's messages name no option, so the tool adds which one would help. */
#ifndef MT_CLI_RUN_HINTS_H
#define MT_CLI_RUN_HINTS_H

#include "cli/options/settings.h"

/* The diagnostic's message, with any hint that suits the command. To free(). */
char *with_hint(const command *running, const mt_diagnostic *diagnostic);

#endif
