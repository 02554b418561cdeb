/* The option table, from which parsing, help, the manual and completions all come. */
#ifndef MT_CLI_OPTIONS_OPTIONS_H
#define MT_CLI_OPTIONS_OPTIONS_H

#include "cli/options/settings.h"

typedef struct option_use option_use;

/* When an option has an effect. effects.c says what each means. */
typedef enum option_scope {
    ALWAYS,
    FOR_OUTPUT,
    FOR_FILE_OUTPUT,
    FOR_BUFFERS,
    FOR_MESHBIN,
    FOR_SIMPLIFYING,
    FOR_DECIMALS,
    FOR_ASCII,
    FOR_COMPRESSION,
    FOR_QUANTIZING,
    FOR_POLYGONS,
    FOR_TEXTURES,
    FOR_NODES,
    FOR_POSES,
    FOR_FRAMES,
    FOR_CLIPS,
    FOR_CLIP_FILES,
    FOR_IK,
    FOR_RIGS,
    FOR_ENCODED_INPUT,
    FOR_LINKED_FILES,
    FOR_QUICK_INPUT,
    FOR_CHECKING
} option_scope;

typedef struct option_spec {
    const char *name;
    const char *value; /* how help shows it; NULL for a flag or a choice */
    option_group group;
    void (*store)(const option_use *use);
    size_t field; /* an offset into the settings */
    const char *help;
    const char *const *words; /* a choice's, ending in NULL */
    double least, most;       /* a number's range */
    option_scope scope;
    bool demands_scope; /* using it anywhere else is an error, not only worth a note */
    bool repeats;       /* each use adds to the earlier ones */
    char letter;
} option_spec;

struct option_use {
    const option_spec *spec;
    const char *text;
    settings *given;
    void *field;
};

/* Ends with a NULL name. */
extern const option_spec option_table[];
extern const char *const primitive_words[];

/* The names of the formats, each list ending in NULL. `list_formats` must fill them in first. */
extern const char *read_formats[], *written_formats[];
void list_formats(void);

/* The heading that the group's options stand under. Those of one command share this one. */
#define OWN_OPTIONS_TITLE "More options"
const char *group_title(option_group group);

/* "-o, --output FILE" or "--normals keep|smooth|flat|none", to free(). */
char *option_synopsis(const option_spec *spec);

static inline bool takes_value(const option_spec *spec) {
    return spec->value || spec->words;
}

static inline bool command_takes(const command *taker, const option_spec *spec) {
    return (taker->groups | GENERAL_OPTIONS | INPUT_OPTIONS) & spec->group;
}

/* `arguments` starts with the command's name. A mistake ends the process. */
void parse_command_line(const command *chosen, int count, char **arguments, settings *given);
void free_settings(settings *given);

#endif
