/* A model's facts as JSON, from which `info` and `list` also print their tables. */
#ifndef MT_CLI_PRINT_DESCRIBE_H
#define MT_CLI_PRINT_DESCRIBE_H

#include "cli/print/json.h"
#include "cli/print/table.h"
#include "cli/run/job.h"

/* Each adds its members to `facts`. */
void describe_summary(json_t *facts, const mt_model *model, const mt_summary *summary, bool quick);
void describe_materials(json_t *facts, const mt_model *model);
void describe_rig(json_t *facts, const mt_rig *rig);
void describe_nodes(json_t *facts, const mt_scene *scene);

/* Adds all but the nodes, of which it gives only counts. Frees the scene. */
mt_status describe_scene(job *work, mt_scene *scene, json_t *facts);

/* The members that `list` can print, ending in NULL. The first three need a summary. */
extern const char *const listing_names[];
enum { SUMMARY_LISTINGS = 3, NODE_LISTING = 8 };

table listing_table(size_t listing, const json_t *facts, bool aligned);

#endif
