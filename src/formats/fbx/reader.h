/* What the steps of reading share. read.c puts them in order. */
#ifndef MT_FORMATS_FBX_READER_H
#define MT_FORMATS_FBX_READER_H

#include "formats/fbx/findings.h"
#include "formats/fbx/nodes/transform.h"
#include "formats/fbx/properties.h"
#include "formats/fbx/settings.h"
#include "formats/fbx/syntax/lists.h"
#include "scene/scene.h"

/* One for each of the scene's nodes, in the same order. */
typedef struct fbx_node {
    const fbx_object *model; /* NULL for a node that the reader added */
    fbx_transform transform; /* as the file has it */
    fbx_pose rest;           /* in metres */
} fbx_node;

/* A slider of one instance of a mesh. It drives a morph for each of its shapes: the in-betweens,
 * and then the full shape. */
typedef struct fbx_slider {
    const char *property; /* the one that animates it */
    uint32_t next;        /* the next slider of the same object, or MT_NONE */
    uint32_t first_morph; /* among the scene's morph weights */
    double *stops;        /* the percentage at which each shape is whole, ascending */
    double percent;       /* at rest */
} fbx_slider;

/* What belongs to one thread. Outside tasks, the first one is used. */
typedef struct fbx_worker {
    fbx_decoder decoder;
    fbx_findings findings;
    mt_held_reports held;
    size_t failed_task;
    mt_status failure;
} fbx_worker;

typedef struct fbx_reader {
    mt_scene *scene;
    const mt_read_options *options;
    const mt_context *context;
    fbx_tree tree;
    fbx_graph graph;
    fbx_settings settings;
    fbx_unpacking unpacking;
    fbx_worker *workers;
    fbx_node *nodes;
    fbx_slider *sliders;
    uint32_t *first_sliders; /* per object, MT_NONE if it has none; NULL if no object has */
} fbx_reader;

mt_status mt_fbx_create_workers(fbx_reader *reader);

/* Errors go to the worker's decoder, and warnings to its findings. */
typedef mt_status fbx_task(void *user, size_t task, fbx_worker *worker);

/* Runs tasks on the pool. If any fail, the first in order is the one that is reported. */
mt_status mt_fbx_run_tasks(fbx_reader *reader, size_t count, fbx_task *task, void *user);

/* Counts a look through an object against the file's allowance. Any number of others may share it,
 * and each of them looks again. Not for tasks. */
mt_status mt_fbx_visit(fbx_reader *reader, const fbx_object *object);

/* Gives a string of `record` as UTF-8, if its encoding is known. It lasts as long as the reader. */
mt_status mt_fbx_decode_name(fbx_reader *reader, const fbx_record *record, const char *raw,
                             const char **name);

#define mt_fbx_fail_at(worker, code, record, ...)                                                  \
    mt_fbx_fail(&(worker)->decoder.window, code, (record)->offset, __VA_ARGS__)

#endif
