/* meshtool completions */
#include "cli/commands.h"
#include "cli/options/values.h"

#include <stdio.h>

static const char *const shells[] = {"bash", "zsh", NULL};

static void print_words(const char *before, const char *const *words, const char *after) {
    char *text = joined_words(words, " ");
    printf("%s%s%s", before, text, after);
    free(text);
}

static void print_bash_command(const command *each) {
    printf("    %s)\n        case $previous in\n", each->name);
    if (each->first_words) {
        printf("        %s) ", each->name);
        print_words("words='", each->first_words, "' ;;\n");
    }
    for (const option_spec *spec = option_table; spec->name; spec++) {
        if (spec->words && command_takes(each, spec)) {
            printf("        --%s) ", spec->name);
            print_words("words='", spec->words, "' ;;\n");
        }
    }
    fputs("        esac\n        [[ $current == -* ]] && words='", stdout);
    for (const option_spec *spec = option_table; spec->name; spec++) {
        if (command_takes(each, spec)) {
            printf(" --%s", spec->name);
        }
    }
    puts("' ;;");
}

static void print_bash(const command *const *commands) {
    puts("_meshtool() {\n"
         "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]} words=\n"
         "    case ${COMP_WORDS[1]} in");
    for (const command *const *each = commands; *each; each++) {
        print_bash_command(*each);
    }
    fputs("    esac\n    ((COMP_CWORD == 1)) && words='", stdout);
    for (const command *const *each = commands; *each; each++) {
        printf(" %s", (*each)->name);
    }
    puts("'\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n}\n"
         "complete -o default -F _meshtool meshtool");
}

static void print_zsh_command(const command *each) {
    printf("%s) _arguments \\\n", each->name);
    for (const option_spec *spec = option_table; spec->name; spec++) {
        if (!command_takes(each, spec)) {
            continue;
        }
        printf("    \"*--%s[%s]", spec->name, spec->help);
        if (spec->words) {
            print_words(":value:(", spec->words, ")");
        } else if (spec->value) {
            fputs(":value:_files", stdout);
        }
        puts("\" \\");
    }
    if (each->first_words) {
        print_words("    '1:kind:(", each->first_words, ")' \\\n");
    }
    puts("    '*:file:_files' ;;");
}

static void print_zsh(const command *const *commands) {
    puts("#compdef meshtool\nlocal -a commands=(");
    for (const command *const *each = commands; *each; each++) {
        printf("    \"%s:%s\"\n", (*each)->name, (*each)->summary);
    }
    puts(")\nif ((CURRENT == 2)); then\n    _describe command commands\n    return\nfi\n"
         "shift words\n((CURRENT--))\ncase $words[1] in");
    for (const command *const *each = commands; *each; each++) {
        print_zsh_command(*each);
    }
    puts("esac");
}

static exit_code run_completions(settings *given) {
    if (given->first_word == 0) {
        print_bash(given->all_commands);
    } else {
        print_zsh(given->all_commands);
    }
    return EXIT_DONE;
}

const command completions_command = {
    .name = "completions",
    .operands = "bash|zsh",
    .summary = "print a shell's completion script",
    .examples = "completions bash > ~/.local/share/bash-completion/completions/meshtool\n",
    .first_words = shells,
    .least_operands = 1,
    .most_operands = 1,
    .run = run_completions,
};
