#include "cli/print/diff_report.h"

#include "cli/print/table.h"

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
    return json_pack("{ss sb so sb so so so s{so so so}}", "name", mt_attribute_name(attribute),
                     "ok", ok, "compared", count_json((uint64_t)compared), "degrees",
                     worst->in_degrees, "max_error", number_json(worst->max_error), "rms_error",
                     number_json(sqrt(squares / fmax(compared, 1))), "tolerance",
                     number_json(worst->tolerance), "worst", "file", text_json(worst_file), "pose",
                     text_json(worst->worst_pose), "vertex", count_json(worst->worst_vertex));
}

static void add_attribute_row(table *rows, const json_t *attribute) {
    static const struct {
        const char *key;
        double if_null; /* JSON has only finite numbers */
    } columns[] = {{"max_error", NAN}, {"rms_error", NAN}, {"tolerance", INFINITY}};
    const char *unit = json_is_true(json_object_get(attribute, "degrees")) ? "deg" : "";
    const bool ok = json_is_true(json_object_get(attribute, "ok"));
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
    const char *pose = text_at(worst, "pose");
    if (ok && number_at(attribute, "max_error") == 0) {
        add_name(rows, NULL);
    } else {
        add_cell(rows, STYLE_PLAIN, "%s%s%s, vertex %.0f", text_at(worst, "file"),
                 pose ? ", pose " : "", pose ? pose : "", number_at(worst, "vertex"));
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

bool report_comparison(const settings *given, const comparison *all) {
    const size_t files = arrlenu(all->seconds) + arrlenu(all->unpaired);
    size_t differing = arrlenu(all->unpaired);
    for (size_t pair = 0; pair < arrlenu(all->seconds); pair++) {
        differing += !all->differences[pair] || !all->differences[pair]->equal;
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
