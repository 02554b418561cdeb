/* --help. */
#include "cli/commands.h"
#include "cli/options/values.h"

#include <stdio.h>

enum { SYNOPSIS_WIDTH = 22 };

void print_overview(const command *const *commands) {
    puts("meshtool: " TOOL_SUMMARY "\n\nUsage: meshtool COMMAND [options]\n\nCommands:");
    for (const command *const *each = commands; *each; each++) {
        printf("  %-13s%s\n", (*each)->name, (*each)->summary);
    }
    char *read = joined_words(read_formats, " ");
    char *written = joined_words(written_formats, " ");
    printf("\nReads, gzipped or not: %s\nWrites: %s\n\nExamples:\n", read, written);
    free(read);
    free(written);
    /* The last commands handle no meshes, and need no example here. */
    for (const command *const *each = commands;
         *each && ((*each)->groups & (INPUT_OPTIONS | OUTPUT_OPTIONS)); each++) {
        printf("  meshtool %.*s\n", (int)strcspn((*each)->examples, "\n"), (*each)->examples);
    }
    puts("\n`meshtool COMMAND --help` gives a command's options.\nExit codes: " EXIT_CODE_HELP ".");
}

static void print_option(const option_spec *spec) {
    char *synopsis = option_synopsis(spec);
    if (strlen(synopsis) < SYNOPSIS_WIDTH) {
        printf("  %-*s%s\n", SYNOPSIS_WIDTH, synopsis, spec->help);
    } else {
        printf("  %s\n  %*s%s\n", synopsis, SYNOPSIS_WIDTH, "", spec->help);
    }
    free(synopsis);
}

static bool is_offered(const command *chosen, const option_spec *spec) {
    return (chosen->groups | GENERAL_OPTIONS) & spec->group;
}

static bool is_common(const command *chosen, const option_spec *spec) {
    for (const char *const *name = chosen->common; name && *name; name++) {
        if (strcmp(*name, spec->name) == 0) {
            return true;
        }
    }
    return false;
}

static void print_common_options(const command *chosen) {
    puts("\nCommon options:");
    for (const char *const *name = chosen->common; *name; name++) {
        for (const option_spec *spec = option_table; spec->name; spec++) {
            if (is_offered(chosen, spec) && strcmp(*name, spec->name) == 0) {
                print_option(spec);
            }
        }
    }
    if (chosen->groups & OUTPUT_OPTIONS) {
        puts("\n" PLACEHOLDER_HELP);
    }
}

static void print_other_options(const command *chosen) {
    const char *title = "";
    for (const option_spec *spec = option_table; spec->name; spec++) {
        /* The mesh options are all listed, since their order is the one in which they apply. */
        if (!is_offered(chosen, spec) || (is_common(chosen, spec) && spec->group != MESH_OPTIONS)) {
            continue;
        }
        if (strcmp(title, group_title(spec->group)) != 0) {
            title = group_title(spec->group);
            printf("\n%s:\n", title);
        }
        print_option(spec);
    }
}

void print_command_help(const command *chosen) {
    printf("meshtool %s: %s\n\nUsage: meshtool %s %s%s[options]\n\nExamples:\n", chosen->name,
           chosen->summary, chosen->name, chosen->operands, *chosen->operands ? " " : "");
    for (const char *line = chosen->examples; *line; line = strchr(line, '\n') + 1) {
        printf("  meshtool %.*s\n", (int)strcspn(line, "\n"), line);
    }
    if (chosen->common) {
        print_common_options(chosen);
    }
    print_other_options(chosen);
}
