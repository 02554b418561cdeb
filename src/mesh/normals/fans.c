/* Sorts the edges at each point to pair them up, and unites their wedges. */
#include "mesh/normals/fans.h"

#include "base/sort.h"
#include "base/threads/parallel.h"
#include "mesh/buckets.h"

enum {
    BLOCK_POINTS = 1 << 12,
    MAX_PARTNERS = 8 /* tried on one edge, which bounds the work where very many faces share it */
};

typedef struct member {
    mt_wedge wedge; /* a root's `kind` is that of its whole set */
    uint32_t parent;
    uint32_t fan;
} member;

typedef struct edge_end {
    uint64_t key; /* the far point, then the kind */
    uint32_t member;
} edge_end;

/* Scratch memory for one point at a time. */
typedef struct neighbourhood {
    member *members;
    edge_end *edges;
    mt_fan *fans;
} neighbourhood;

typedef struct block {
    float *values;
    size_t first_fan;
} block;

typedef struct averaging {
    const mt_fan_job *job;
    mt_buckets corners; /* by point */
    block *blocks;
    mt_vertex_stream *result;
} averaging;

static int compare_edges(const void *left, const void *right) {
    const edge_end *a = left, *b = right;
    return a->key != b->key ? MT_ORDER(a->key, b->key) : MT_ORDER(a->member, b->member);
}

static uint32_t root_of(member *members, uint32_t i) {
    while (members[i].parent != i) {
        i = members[i].parent = members[members[i].parent].parent;
    }
    return i;
}

/* The lower root stays a root, so a set's root is its first corner. */
static bool try_joining(member *members, uint32_t a, uint32_t b, double min_cosine) {
    if (mt_dvec3_dot(members[a].wedge.facing, members[b].wedge.facing) < min_cosine) {
        return false;
    }
    const uint32_t root_a = root_of(members, a), root_b = root_of(members, b);
    member *kept = &members[MT_MIN(root_a, root_b)], *joined = &members[MT_MAX(root_a, root_b)];
    if (kept->wedge.kind == MT_ANY_KIND) {
        kept->wedge.kind = joined->wedge.kind;
    } else if (joined->wedge.kind != MT_ANY_KIND && joined->wedge.kind != kept->wedge.kind) {
        return false;
    }
    joined->parent = kept->parent;
    return true;
}

static void join_across_edges(neighbourhood *n, uint32_t count, double min_cosine) {
    size_t edge_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const mt_wedge *wedge = &n->members[i].wedge;
        for (int side = 0; side < 2; side++) {
            if (wedge->edges[side] != MT_NONE) {
                n->edges[edge_count++] =
                    (edge_end){(uint64_t)wedge->edges[side] << 32 | wedge->kind, i};
            }
        }
    }
    mt_sort_few(n->edges, edge_count, sizeof *n->edges, compare_edges);
    for (size_t i = 1; i < edge_count; i++) {
        for (size_t back = 1; back <= MT_MIN(i, MAX_PARTNERS); back++) {
            const edge_end a = n->edges[i - back], b = n->edges[i];
            if (a.key >> 32 != b.key >> 32 ||
                try_joining(n->members, a.member, b.member, min_cosine)) {
                break;
            }
        }
    }
}

/* Gives each member its fan, and returns how many there are. */
static uint32_t sum_fans(neighbourhood *n, uint32_t count, uint32_t point) {
    uint32_t fan_count = 0;
    n->fans[0] = (mt_fan){.point = point};
    for (uint32_t i = 0; i < count; i++) {
        member *m = &n->members[i];
        const uint32_t root = root_of(n->members, i);
        m->fan = root == i ? 0 : n->members[root].fan;
        if (root == i && m->wedge.kind != MT_ANY_KIND) {
            m->fan = fan_count++;
            n->fans[m->fan] = (mt_fan){.point = point, .kind = m->wedge.kind};
        }
        n->fans[m->fan].sum = mt_dvec3_add(n->fans[m->fan].sum, m->wedge.share);
    }
    return MT_MAX(fan_count, 1);
}

/* Appends the point's values to its block's, which its corners then index. */
static mt_status average_point(const averaging *a, neighbourhood *n, uint32_t point,
                               float **values) {
    const mt_fan_job *job = a->job;
    const uint32_t *corners = a->corners.items + a->corners.starts[point];
    const uint32_t count = a->corners.starts[point + 1] - a->corners.starts[point];
    if (count == 0) {
        return MT_OK;
    }
    if (count > mt_count(n->fans)) {
        MT_TRY(mt_resize(n->members, count));
        MT_TRY(mt_resize(n->edges, 2 * (size_t)count));
        MT_TRY(mt_resize(n->fans, count));
    }
    for (uint32_t i = 0; i < count; i++) {
        n->members[i] = (member){.wedge = job->wedge_of(job->user, corners[i]), .parent = i};
    }
    join_across_edges(n, count, job->min_cosine);
    const size_t first = mt_count(*values) / job->width, fan_count = sum_fans(n, count, point);
    MT_TRY(mt_resize(*values, (first + fan_count) * job->width));
    for (size_t fan = 0; fan < fan_count; fan++) {
        job->value_of(job->user, &n->fans[fan], *values + (first + fan) * job->width);
    }
    for (uint32_t i = 0; i < count; i++) {
        a->result->indices[corners[i]] = (uint32_t)first + n->members[i].fan;
    }
    return MT_OK;
}

static mt_status average_block(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const averaging *a = user;
    neighbourhood n = {0};
    float *values = NULL;
    mt_status status = MT_OK;
    for (size_t point = begin; point < end && status == MT_OK; point++) {
        status = average_point(a, &n, (uint32_t)point, &values);
    }
    a->blocks[begin / BLOCK_POINTS].values = values;
    mt_release(n.members);
    mt_release(n.edges);
    mt_release(n.fans);
    return status;
}

static void rebase_indices(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const averaging *a = user;
    uint32_t *indices = a->result->indices;
    for (size_t corner = begin; corner < end; corner++) {
        const uint32_t point = a->job->points[corner];
        indices[corner] =
            point == MT_NONE
                ? MT_NONE
                : indices[corner] + (uint32_t)a->blocks[point / BLOCK_POINTS].first_fan;
    }
}

static mt_status average(averaging *a, mt_pool *pool) {
    const mt_fan_job *job = a->job;
    MT_TRY(mt_buckets_fill(&a->corners, job->points, job->corner_count, job->point_count));
    MT_TRY(mt_resize(a->result->indices, job->corner_count));
    MT_TRY(mt_resize_zeroed(a->blocks, mt_block_count(job->point_count, BLOCK_POINTS)));
    MT_TRY(mt_for_blocks(pool, job->point_count, BLOCK_POINTS, average_block, a));
    for (size_t i = 0; i < mt_count(a->blocks); i++) {
        a->blocks[i].first_fan = mt_count(a->result->values) / job->width;
        MT_TRY(mt_append_all(a->result->values, a->blocks[i].values));
    }
    mt_parallel_for(pool, job->corner_count, 1 << 16, rebase_indices, a);
    return MT_OK;
}

mt_status mt_average_fans(const mt_fan_job *job, mt_pool *pool, mt_vertex_stream *result) {
    result->width = (uint32_t)job->width;
    averaging a = {.job = job, .result = result};
    const mt_status status = average(&a, pool);
    for (size_t i = 0; i < mt_count(a.blocks); i++) {
        mt_release(a.blocks[i].values);
    }
    mt_release(a.blocks);
    mt_buckets_free(&a.corners);
    return status;
}
