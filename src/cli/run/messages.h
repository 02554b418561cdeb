/* One input's diagnostics: the first of each code and severity, with a count of the rest. */
#ifndef MT_CLI_RUN_MESSAGES_H
#define MT_CLI_RUN_MESSAGES_H

#include "cli/print/json.h"

extern const char *const severity_names[];

/* `messages` is an stb_ds array whose elements own their `message` and `file`. */
void add_message(mt_diagnostic **messages, const mt_diagnostic *diagnostic);

/* For an array that free_messages will free. */
mt_diagnostic copy_of_message(const mt_diagnostic *diagnostic);
void free_messages(mt_diagnostic *messages);

bool has_message(const mt_diagnostic *messages, mt_severity severity);

/* `quiet` leaves only what makes the run fail: errors, and if `strict` warnings too. */
void print_messages(const mt_diagnostic *messages, bool quiet, bool strict);
json_t *messages_json(const mt_diagnostic *messages);

#endif
