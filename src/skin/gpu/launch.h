/* What the host tells the OpenCL kernel. This file is both C and OpenCL C. */
#ifndef MT_SKIN_GPU_LAUNCH_H
#define MT_SKIN_GPU_LAUNCH_H

enum { MT_MAX_GROUP_SIZE = 128 };

/* A work-group takes one chunk of vertices in one pose. */
typedef struct mt_launch {
    unsigned vertex_count, chunk_size;
    unsigned pose_count;
    unsigned record_count, morph_count; /* per pose; no morphs if the job has no weights */
    int features;
    int all_linear;
} mt_launch;

/* What one morph adds to one vertex. */
typedef struct mt_vertex_morph {
    unsigned morph;
    unsigned present;   /* bit i says that the morph has deltas[i] */
    float deltas[3][3]; /* to the position, normal and tangent */
} mt_vertex_morph;

#endif
