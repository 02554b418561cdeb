/* Reading options' values into the settings. A bad one ends the process. */
#ifndef MT_CLI_OPTIONS_VALUES_H
#define MT_CLI_OPTIONS_VALUES_H

#include "cli/options/options.h"

typedef void value_store(const option_use *use);

/* These fill the option's field. A path is any text but the empty one, and a pattern is a path that
 * may hold placeholders. */
value_store store_flag, store_text, store_texts, store_path, store_paths, store_pattern,
    store_choice, store_format, store_count, store_weights, store_number;

/* These know their own. */
value_store store_denied, store_allowed, store_tolerances, store_error_limits, store_view,
    store_extent, store_segments, store_frames, store_times, store_selector, store_axes,
    store_scale, store_translation, store_keep, store_lod_ratios, store_meshlet_limits;

/* The index of `word` among `words`, which end in NULL. `what` names the choice in the error. */
unsigned choose_word(const settings *given, const char *what, const char *const *words,
                     const char *word);

/* These return strings to free(). `words` may be NULL. The hint is "" unless the match is close. */
char *joined_words(const char *const *words, const char *separator);
char *spelling_hint(const mt_suggestion *nearest, const char *prefix);

#endif
