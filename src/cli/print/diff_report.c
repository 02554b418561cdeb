#include "cli/print/diff_report.h"

#include "cli/print/table.h"
#include "cli/run/messages.h"

#include <float.h>
#include <math.h>

enum { MISMATCHES_SHOWN = 20 };

static void add_mismatch(json_t *mismatches, const char *file, const char *kind,
                         const char *message) {
    json_array_append_new(mismatches, json_pack("{so ss so}", "file", text_json(file), "kind", kind,
                                                "message", text_json(message)));
}

static json_t *mismatches_json(const comparison *all) {
    json_t *mismatches = json_array();
    for (size_t i = 0; i < arrlenu(all->unpaired); i++) {
        add_mismatch(mismatches, all->unpaired[i], "file", "the other folder has no such file");
    }
    for (size_t pair = 0; pair < arrlenu(all->seconds); pair++) {
        const mt_difference *difference = all->differences[pair];
        if (!difference) {
            add_mismatch(mismatches, all->seconds[pair], "file", "the pair cannot be compared");
        }
        for (size_t i = 0; difference && i < difference->mismatch_count; i++) {
            const mt_mismatch *mismatch = &difference->mismatches[i];
            add_mismatch(mismatches, all->seconds[pair], mismatch->kind, mismatch->message);
        }
    }
    return mismatches;
}

static json_t *worst_json(const char *file, const mt_attribute_difference *attribute) {
    json_t *worst =
        json_pack("{so so so}", "file", text_json(file), "pose", text_json(attribute->worst_pose),
                  "vertex", count_json(attribute->worst_vertex));
    add_location_json(worst, &attribute->worst);
    return worst;
}

/* Over all pairs; NULL if none has the attribute. An infinite error is null in JSON. */
static json_t *attribute_json(const comparison *all, mt_attribute attribute) {
    const mt_attribute_difference *worst = NULL;
    const char *worst_file = NULL;
    double squares = 0;
    double compared = 0;
    bool ok = true;
    for (size_t pair = 0; pair < arrlenu(all->seconds); pair++) {
        const mt_difference *difference = all->differences[pair];
        for (size_t i = 0; difference && i < difference->attribute_count; i++) {
            const mt_attribute_difference *each = &difference->attributes[i];
            if (each->attribute != attribute) {
                continue;
            }
            squares += each->rms_error * each->rms_error * (double)each->compared;
            compared += (double)each->compared;
            ok &= each->within_tolerance;
            if (!worst || each->max_error > worst->max_error) {
                worst = each;
                worst_file = all->seconds[pair];
            }
        }
    }
    if (!worst) {
        return NULL;
    }
    return json_pack("{ss sb so sb so so so so}", "name", mt_attribute_name(attribute), "ok", ok,
                     "compared", count_json((uint64_t)compared), "degrees", worst->in_degrees,
                     "max_error", number_json(worst->max_error), "rms_error",
                     number_json(sqrt(squares / fmax(compared, 1))), "tolerance",
                     number_json(worst->tolerance), "worst", worst_json(worst_file, worst));
}

MT_PRINTF(2, 3) static void add_words(char **text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *words = formatted_list(format, arguments);
    va_end(arguments);
    char *longer = formatted("%s%s", *text, words);
    free(words);
    free(*text);
    *text = longer;
}

/* To free(). */
static char *place_in_words(const json_t *worst) {
    const json_t *position = json_object_get(worst, "position");
    char *text = copy_of("");
    if (text_at(worst, "animation")) {
        add_words(&text, "%.6g s into '%s', ", number_at(worst, "time"),
                  text_at(worst, "animation"));
    } else if (text_at(worst, "pose")) {
        add_words(&text, "pose %s, ", text_at(worst, "pose"));
    }
    add_words(&text, "vertex %.0f", number_at(worst, "vertex"));
    if (text_at(worst, "object")) {
        add_words(&text, " of '%s'", text_at(worst, "object"));
    }
    for (size_t axis = 0; axis < json_array_size(position); axis++) {
        add_words(&text, "%s%.6g%s", axis == 0 ? " at (" : ", ",
                  json_number_value(json_array_get(position, axis)), axis == 2 ? ")" : "");
    }
    if (text_at(worst, "joint")) {
        add_words(&text, ", joint '%s'", text_at(worst, "joint"));
    }
    return text;
}

static void add_attribute_row(table *rows, const json_t *attribute) {
    static const struct {
        const char *key;
        double if_null; /* JSON has only finite numbers */
    } columns[] = {{"max_error", NAN}, {"rms_error", NAN}, {"tolerance", INFINITY}};
    const char *unit = json_is_true(json_object_get(attribute, "degrees")) ? "deg" : "";
    const bool ok = json_is_true(json_object_get(attribute, "ok"));
    if (ok && number_at(attribute, "compared") == 0) {
        return; /* neither side has a mesh */
    }
    add_name(rows, text_at(attribute, "name"));
    if (!ok && number_at(attribute, "compared") == 0) {
        add_cell(rows, STYLE_YELLOW, "not compared");
        for (size_t i = 0; i <= LENGTH(columns); i++) {
            add_name(rows, NULL);
        }
        return;
    }
    add_cell(rows, ok ? STYLE_DIM : STYLE_RED, ok ? "ok" : "differs");
    for (size_t i = 0; i < LENGTH(columns); i++) {
        const json_t *number = json_object_get(attribute, columns[i].key);
        add_cell(rows, STYLE_PLAIN, "%.3g%s",
                 json_is_null(number) ? columns[i].if_null : json_number_value(number), unit);
    }
    const json_t *worst = json_object_get(attribute, "worst");
    if (ok && number_at(attribute, "max_error") == 0) {
        add_name(rows, NULL);
    } else {
        char *place = place_in_words(worst);
        add_cell(rows, STYLE_PLAIN, "%s, %s", text_at(worst, "file"), place);
        free(place);
    }
}

static void print_readable(const json_t *mismatches, const json_t *attributes) {
    const size_t count = json_array_size(mismatches);
    for (size_t i = 0; i < count && i < MISMATCHES_SHOWN; i++) {
        const json_t *each = json_array_get(mismatches, i);
        print_safely(stdout, "%s: %s: %s", text_at(each, "file"), text_at(each, "kind"),
                     text_at(each, "message"));
        putchar('\n');
    }
    if (count > MISMATCHES_SHOWN) {
        printf("... and %zu more: --json shows all\n", count - MISMATCHES_SHOWN);
    }
    table rows = {{"attribute", "state", ">largest", ">rms", ">tolerance", "worst at"},
                  .aligned = true};
    for (size_t i = 0; i < json_array_size(attributes); i++) {
        add_attribute_row(&rows, json_array_get(attributes, i));
    }
    if (rows.cells) {
        print_table(stdout, &rows, SIZE_MAX);
    }
}

static bool positions_differ(const json_t *attributes) {
    const json_t *position = json_array_get(attributes, 0);
    return position && json_is_false(json_object_get(position, "ok"));
}

static void add_finding(verdict *to, const char *code, const char *text, const mt_location *at) {
    const mt_diagnostic finding = {.severity = MT_ERROR,
                                   .code = code,
                                   .message = text,
                                   .file = to->file,
                                   .offset = -1,
                                   .count = 1,
                                   .location = at};
    arrput(to->findings, copy_of_message(&finding));
    to->passed = false;
}

/* A finding's code is the kind of mismatch, or the attribute's name. */
static void add_findings(verdict *to, const mt_difference *difference) {
    for (size_t i = 0; i < difference->mismatch_count; i++) {
        add_finding(to, difference->mismatches[i].kind, difference->mismatches[i].message, NULL);
    }
    for (size_t i = 0; i < difference->attribute_count; i++) {
        const mt_attribute_difference *each = &difference->attributes[i];
        if (each->within_tolerance) {
            continue;
        }
        const char *name = mt_attribute_name(each->attribute),
                   *unit = each->in_degrees ? "deg" : "";
        json_t *worst = worst_json(to->file, each);
        char *place = place_in_words(worst);
        char *text = each->compared == 0
                         ? formatted("%s cannot be compared", name)
                         : formatted("%s differs by %.3g%s, and the tolerance is %.3g%s: %s", name,
                                     each->max_error, unit, each->tolerance, unit, place);
        add_finding(to, name, text, &each->worst);
        free(text);
        free(place);
        json_decref(worst);
    }
}

static void print_for_ci(const settings *given, const comparison *all) {
    const size_t pairs = arrlenu(all->seconds);
    for (size_t pair = 0; pair < pairs; pair++) {
        if (all->differences[pair]) {
            add_findings(&all->verdicts[pair], all->differences[pair]);
        }
    }
    for (size_t i = 0; i < arrlenu(all->unpaired); i++) {
        all->verdicts[pairs + i] = verdict_of(all->unpaired[i], false, NULL);
        add_finding(&all->verdicts[pairs + i], "file", "the other folder has no such file", NULL);
    }
    print_ci_report(given, all->verdicts, pairs + arrlenu(all->unpaired));
}

bool report_comparison(const settings *given, const comparison *all) {
    const size_t files = arrlenu(all->seconds) + arrlenu(all->unpaired);
    size_t differing = arrlenu(all->unpaired);
    for (size_t pair = 0; pair < arrlenu(all->seconds); pair++) {
        differing += !all->differences[pair] || !all->differences[pair]->equal;
    }
    if (given->report.given) {
        print_for_ci(given, all);
        return differing == 0;
    }
    json_t *mismatches = mismatches_json(all);
    json_t *attributes = json_array();
    for (mt_attribute attribute = MT_POSITION; mt_attribute_name(attribute); attribute++) {
        json_array_append_new(attributes, attribute_json(all, attribute));
    }
    if (given->json) {
        print_json(stdout,
                   json_pack("{si so so sb so so sO sO}", "schema", JSON_SCHEMA, "a",
                             text_json(given->operands[0]), "b", text_json(given->operands[1]),
                             "equal", differing == 0, "files", count_json(files), "differing_files",
                             count_json(differing), "mismatches", mismatches, "attributes",
                             attributes),
                   DBL_DIG);
    } else if (!given->quiet || differing > 0) {
        print_readable(mismatches, attributes);
        if (!given->surface && positions_differ(attributes)) {
            puts("Triangles are paired in order. If they were reordered or cut anew, as by "
                 "--optimize, try --surface.");
        }
        if (files > 1 && differing > 0) {
            printf("%zu of %zu files differ\n", differing, files);
        } else {
            puts(differing > 0 ? "different" : "equal within tolerance");
        }
    }
    json_decref(mismatches);
    json_decref(attributes);
    return differing == 0;
}
