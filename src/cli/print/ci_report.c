#include "cli/print/ci_report.h"

#include "cli/print/json.h"
#include "cli/run/messages.h"
#include "cli/system.h"

#include <float.h>
#include <inttypes.h>

enum { JUNIT, SARIF, GITHUB }; /* the words of --report */

verdict verdict_of(const char *file, bool passed, const mt_diagnostic *messages) {
    verdict made = {.file = copy_of(file), .passed = passed};
    for (size_t i = 0; i < arrlenu(messages); i++) {
        arrput(made.findings, copy_of_message(&messages[i]));
    }
    return made;
}

void free_verdicts(verdict *verdicts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        free(verdicts[i].file);
        free_messages(verdicts[i].findings);
    }
    free(verdicts);
}

/* To free(). */
static char *text_of(const mt_diagnostic *finding) {
    return finding->count > 1
               ? formatted("%s (%" PRIu64 " in all)", finding->message, finding->count)
               : copy_of(finding->message);
}

/* XML cannot hold control characters, U+FFFE or U+FFFF, even as references. */
static void print_xml(const char *text) {
    char *safe = must(mt_text_escape(text, MT_ESCAPE_CONTROL));
    for (const char *at = safe; *at; at++) {
        if (strncmp(at, "\xEF\xBF\xBE", 3) == 0 || strncmp(at, "\xEF\xBF\xBF", 3) == 0) {
            fputs("&#xFFFD;", stdout);
            at += 2;
        } else if (strchr("<>&\"'", *at)) {
            printf("&#%d;", *at);
        } else {
            putchar(*at);
        }
    }
    free(safe);
}

static void print_xml_lines(const verdict *judged, bool errors) {
    for (size_t i = 0; i < arrlenu(judged->findings); i++) {
        const mt_diagnostic *finding = &judged->findings[i];
        if ((finding->severity == MT_ERROR) != errors) {
            continue;
        }
        char *text = text_of(finding);
        print_xml(finding->file ? finding->file : judged->file);
        if (finding->line > 0) {
            printf(":%" PRIu64, finding->line);
        }
        printf(": %s: ", severity_names[finding->severity]);
        print_xml(text);
        printf(" [%s]\n", finding->code);
        free(text);
    }
}

static void print_test_case(const char *suite, const verdict *judged) {
    printf("    <testcase classname=\"meshtool.%s\" name=\"", suite);
    print_xml(judged->file);
    puts("\">");
    if (!judged->passed) {
        const mt_diagnostic *first = &(mt_diagnostic){.code = "failed", .message = "failed"};
        for (size_t i = arrlenu(judged->findings); i-- > 0;) {
            first = judged->findings[i].severity == MT_ERROR ? &judged->findings[i] : first;
        }
        printf("      <failure type=\"%s\" message=\"", first->code);
        print_xml(first->message);
        fputs("\">", stdout);
        print_xml_lines(judged, true);
        puts("</failure>");
    }
    if (has_message(judged->findings, MT_WARNING) || has_message(judged->findings, MT_NOTE)) {
        fputs("      <system-out>", stdout);
        print_xml_lines(judged, false);
        puts("</system-out>");
    }
    puts("    </testcase>");
}

static void print_junit(const char *suite, const verdict *verdicts, size_t count) {
    size_t tests = 0, failures = 0;
    for (size_t i = 0; i < count; i++) {
        tests += verdicts[i].file != NULL;
        failures += verdicts[i].file && !verdicts[i].passed;
    }
    printf("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
           "  <testsuite name=\"meshtool %s\" tests=\"%zu\" failures=\"%zu\" errors=\"0\">\n",
           suite, tests, failures);
    for (size_t i = 0; i < count; i++) {
        if (verdicts[i].file) {
            print_test_case(suite, &verdicts[i]);
        }
    }
    puts("  </testsuite>\n</testsuites>");
}

/* Writes each byte that is in `bytes`, or if not `listed` each that is not, as %XX. To free(). */
static char *percent_encoded(const char *text, const char *bytes, bool listed) {
    char *encoded = must(malloc(3 * strlen(text) + 1)), *end = encoded;
    for (; *text; text++) {
        if ((strchr(bytes, *text) != NULL) == listed) {
            end += snprintf(end, sizeof "%XX", "%%%02X", (unsigned char)*text);
        } else {
            *end++ = *text;
        }
    }
    *end = '\0';
    return encoded;
}

static json_t *sarif_location(const char *file, uint64_t line) {
    char *slashed = copy_of(file);
    for (char *c = slashed; (c = strpbrk(c, MT_SLASHES)); c++) {
        *c = '/';
    }
    const int drive = mt_os_root_length(file) == strlen("C:/") && file[1] == ':' ? 2 : 0;
    char *path = percent_encoded(
        slashed + drive, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/",
        false);
    char *uri = formatted("%s%.*s%s",
                          drive          ? "file:///"
                          : *path == '/' ? "file://"
                                         : "",
                          drive, file, path);
    json_t *place = json_pack("{s{ss}}", "artifactLocation", "uri", uri);
    free(slashed);
    free(uri);
    free(path);
    if (line > 0) {
        json_object_set_new(place, "region", json_pack("{so}", "startLine", count_json(line)));
    }
    return json_pack("{so}", "physicalLocation", place);
}

static json_t *sarif_result(const mt_diagnostic *finding, const char *file) {
    json_t *properties = json_object();
    if (finding->location) {
        add_location_json(properties, finding->location);
    }
    return json_pack("{ss ss s{so} s[o] so so}", "ruleId", finding->code, "level",
                     severity_names[finding->severity], "message", "text",
                     text_json(finding->message), "locations",
                     sarif_location(finding->file ? finding->file : file, finding->line),
                     "occurrenceCount", count_json(finding->count), "properties", properties);
}

static json_t *sarif_rule(const char *code) {
    for (size_t i = 0; mt_rule_at(i); i++) {
        if (strcmp(mt_rule_at(i)->name, code) == 0) {
            return json_pack("{ss s{ss}}", "id", code, "shortDescription", "text",
                             mt_rule_at(i)->description);
        }
    }
    return json_pack("{ss}", "id", code);
}

static void print_sarif(const verdict *verdicts, size_t count) {
    json_t *results = json_array(), *rules = json_array(), *codes = json_object();
    for (const verdict *each = verdicts; each < verdicts + count; each++) {
        for (size_t i = 0; i < arrlenu(each->findings); i++) {
            const char *code = each->findings[i].code;
            json_array_append_new(results, sarif_result(&each->findings[i], each->file));
            if (!json_object_get(codes, code)) {
                json_object_set_new(codes, code, json_true());
                json_array_append_new(rules, sarif_rule(code));
            }
        }
    }
    json_decref(codes);
    print_json(stdout,
               json_pack("{ss s[{s{s{ss ss so}} so}]}", "version", "2.1.0", "runs", "tool",
                         "driver", "name", "meshtool", "version", MT_VERSION, "rules", rules,
                         "results", results),
               DBL_DIG);
}

/* A workflow command's message escapes only '%' and line ends, and its properties ':' and ',' too.
 */
static void print_for_github(const char *text, const char *special) {
    char *encoded = percent_encoded(text, special, true);
    char *safe = must(mt_text_escape(encoded, MT_ESCAPE_CONTROL));
    fputs(safe, stdout);
    free(safe);
    free(encoded);
}

static void print_annotations(const verdict *judged) {
    for (size_t i = 0; i < arrlenu(judged->findings); i++) {
        const mt_diagnostic *finding = &judged->findings[i];
        printf("::%s file=",
               finding->severity == MT_NOTE ? "notice" : severity_names[finding->severity]);
        print_for_github(finding->file ? finding->file : judged->file, "%\r\n:,");
        if (finding->line > 0) {
            printf(",line=%" PRIu64, finding->line);
        }
        printf(",title=%s::", finding->code);
        char *text = text_of(finding);
        print_for_github(text, "%\r\n");
        free(text);
        putchar('\n');
    }
}

void print_ci_report(const settings *given, const verdict *verdicts, size_t count) {
    if (given->report.value == JUNIT) {
        print_junit(given->command->name, verdicts, count);
    } else if (given->report.value == SARIF) {
        print_sarif(verdicts, count);
    }
    for (size_t i = 0; given->report.value == GITHUB && i < count; i++) {
        print_annotations(&verdicts[i]);
    }
}
