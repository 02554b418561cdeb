/* A greedy walk over the triangles, which follows the state of EXT_meshopt_compression's encoder.
 *
 * A triangle takes one byte if it has one of the last 15 edges, and its third vertex is new, is one
 * of the last 13, or is numbered next to the last index that was spelt out. A new vertex takes the
 * bits of its difference from the one before. The walk crosses the cheapest of those edges, and
 * where there is none, starts again at the latest position that has triangles left. */
#include "formats/gltf/meshopt/order.h"

#include "mesh/buckets.h"

#include <limits.h>
#include <meshtool/mesh.h>

enum {
    EDGE_WINDOW = 15,
    VERTEX_WINDOW = 13,
    MAX_SCAN = 16, /* corners of one place, so that the middle of a fan is not quadratic */
    START_PLACES = 3
};

/* The figures are fitted to scans, CAD parts and game models. */
enum {
    BIT_COST = 2,
    SPELLING_COST = 90,
    RECENT_GAIN = 12,
    NEIGHBOR_GAIN = 8,
    STRIP_GAIN = 6,
    CROWD_COST = 4,
    MAX_CROWD = 8
};

typedef struct vertex_state {
    uint32_t number; /* MT_NONE until it is used */
    uint32_t queued; /* when it last joined the encoder's recent vertices, counting from 1 */
    uint32_t triangles_left;
} vertex_state;

/* A recent edge, and the corner that faces it in a triangle beyond. */
typedef struct gate {
    uint32_t corner, edge;
    uint32_t from, to, tip; /* the vertices of that triangle */
} gate;

typedef struct walk {
    const mt_gltf_rows *rows;
    const uint32_t *places, *indices;
    uint32_t *ordered;
    vertex_state *vertices;

    mt_buckets corners;     /* by place; those of triangles that are left come first */
    uint32_t *corners_left; /* per place */
    uint32_t *slots; /* per corner: where it is in `corners`, or MT_NONE once it is written */
    uint32_t *trail; /* the vertices that were written, less some with nothing left */
    size_t written, trail_length;
    uint32_t first_left; /* no earlier corner is left */

    gate gates[EDGE_WINDOW + 3];
    size_t gate_count;
    uint32_t edge_count, queued_count, vertex_count;
    uint32_t newest;  /* vertex */
    uint32_t spelled; /* number */

} walk;

static uint32_t after(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static uint32_t before(uint32_t corner) {
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

typedef uint8_t byte_lanes __attribute__((vector_size(MT_GLTF_ROW_ALIGNMENT)));

/* The encoder stores the difference of each byte in 0, 2, 4 or 8 bits. With its neighbours' share,
 * a difference takes about 1 bit if it is 1, 5 bits if it is up to 7, and else 8. */
static int delta_bits(const walk *w, uint32_t from, uint32_t to) {
    const size_t stride = w->rows->stride;
    int total = 0;
    for (size_t i = 0; i < stride; i += sizeof(byte_lanes)) {
        byte_lanes a, b;
        memcpy(&a, w->rows->bytes + from * stride + i, sizeof a);
        memcpy(&b, w->rows->bytes + to * stride + i, sizeof b);
        const byte_lanes delta = b - a;
        const byte_lanes bits =
            (byte_lanes)(((delta != 0) & 1) + ((delta + 1 > 2) & 4) + ((delta + 7 > 14) & 3));
        uint64_t halves[2];
        memcpy(halves, &bits, sizeof halves);
        total += (int)((halves[0] + halves[1]) * 0x0101010101010101U >> 56); /* adds the bytes */
    }
    return total;
}

static bool is_recent(const walk *w, const vertex_state *vertex) {
    return w->queued_count - vertex->queued < VERTEX_WINDOW;
}

/* A vertex that is left with a triangle or two must be spelt out to come back for them. */
static int finishing_gain(const vertex_state *vertex) {
    static const uint8_t gains[] = {0, 36, 36, 14, 0};
    return gains[MT_MIN(vertex->triangles_left, MT_LENGTH(gains) - 1)];
}

static int gate_cost(const walk *w, const gate *through) {

    const vertex_state *a = &w->vertices[through->from];
    const vertex_state *b = &w->vertices[through->to];
    const vertex_state *c = &w->vertices[through->tip];
    const bool is_strip = a->number == w->spelled || b->number == w->spelled;
    const int cost = (int)(w->edge_count - through->edge) - finishing_gain(a) - finishing_gain(b) -
                     (is_strip ? STRIP_GAIN : 0);
    if (c->number == MT_NONE) {
        const bool is_neighbor = MT_MAX(a->number, b->number) + 1 == w->vertex_count;
        return cost + 2 * BIT_COST * delta_bits(w, w->newest, through->tip) -
               (is_neighbor ? NEIGHBOR_GAIN : 0);
    }
    if (is_recent(w, c)) {
        return cost - finishing_gain(c) - RECENT_GAIN;
    }
    const bool is_next = c->number + 1 == w->spelled || c->number == w->spelled + 1;
    return cost - finishing_gain(c) + (is_next ? 0 : SPELLING_COST);
}

/* Also forgets the gates that are too old, or lead to triangles that are written. */
static uint32_t cheapest_gate(walk *w) {
    uint32_t best = MT_NONE;
    int least = INT_MAX;
    size_t kept = 0;
    for (size_t i = 0; i < w->gate_count; i++) {
        const gate each = w->gates[i];
        if (w->edge_count - each.edge <= EDGE_WINDOW && w->slots[each.corner] != MT_NONE) {
            w->gates[kept++] = each;
            const int cost = gate_cost(w, &each);
            best = cost <= least ? each.corner : best;
            least = MT_MIN(least, cost);
        }
    }
    w->gate_count = kept;
    return best;
}

/* It is best to start at the rim of what is left, where few triangles crowd round. */
static int start_cost(const walk *w, uint32_t corner) {
    uint32_t newest = w->newest;
    const uint32_t own_crowd = w->vertices[w->indices[corner]].triangles_left;
    int cost = 2 * CROWD_COST * (int)MT_MIN(own_crowd, MAX_CROWD);
    for (int i = 0; i < 3; i++, corner = after(corner)) {
        const uint32_t index = w->indices[corner];
        const vertex_state *vertex = &w->vertices[index];
        if (vertex->number == MT_NONE) {
            cost += (i == 0 ? 2 : 1) * BIT_COST * delta_bits(w, newest, index);
            newest = index;
        } else if (!is_recent(w, vertex)) {
            cost += 8 * BIT_COST;
        }
        cost += CROWD_COST * (int)MT_MIN(w->corners_left[w->places[index]], MAX_CROWD);
    }
    return cost;
}

static uint32_t cheapest_start(walk *w) {
    uint32_t best = MT_NONE;
    int least = INT_MAX;
    while (w->trail_length > 0 && w->corners_left[w->places[w->trail[w->trail_length - 1]]] == 0) {
        w->trail_length--;
    }
    for (size_t back = 1; back <= MT_MIN(w->trail_length, START_PLACES); back++) {
        const uint32_t place = w->places[w->trail[w->trail_length - back]];
        const uint32_t *corners = w->corners.items + w->corners.starts[place];
        for (size_t i = 0; i < MT_MIN(w->corners_left[place], MAX_SCAN); i++) {
            const int cost = start_cost(w, corners[i]);
            best = cost < least ? corners[i] : best;
            least = MT_MIN(least, cost);
        }
    }
    while (w->slots[w->first_left] == MT_NONE) {
        w->first_left++;
    }
    return best != MT_NONE ? best : w->first_left;
}

/* The encoder now knows this edge, which a neighbour has from `from` to `to`. */
static void add_edge(walk *w, uint32_t from, uint32_t to) {
    const uint32_t edge = w->edge_count++;
    const bool at_start = w->corners_left[w->places[from]] <= w->corners_left[w->places[to]];
    const uint32_t place = w->places[at_start ? from : to];
    const uint32_t *corners = w->corners.items + w->corners.starts[place];
    for (size_t i = 0; i < MT_MIN(w->corners_left[place], MAX_SCAN); i++) {
        const uint32_t start = at_start ? corners[i] : before(corners[i]);
        if (w->indices[start] == from && w->indices[after(start)] == to) {
            w->gates[w->gate_count++] =
                (gate){before(start), edge, from, to, w->indices[before(start)]};
            return;
        }
    }
}

static void write_corner(walk *w, uint32_t corner, bool is_on_known_edge) {
    const uint32_t index = w->indices[corner], place = w->places[index];
    const uint32_t moved = w->corners.items[w->corners.starts[place] + --w->corners_left[place]];
    w->corners.items[w->slots[corner]] = moved;
    w->slots[moved] = w->slots[corner];
    w->slots[corner] = MT_NONE;
    w->ordered[w->written++] = index;

    vertex_state *vertex = &w->vertices[index];
    vertex->triangles_left--;
    if (vertex->number == MT_NONE) {
        vertex->number = w->vertex_count++;
        w->newest = index;
    } else if (is_on_known_edge || is_recent(w, vertex)) {
        return;
    } else {
        w->spelled = vertex->number;
    }
    vertex->queued = ++w->queued_count;
    w->trail[w->trail_length++] = index;
}

static void write_next_triangle(walk *w) {
    const uint32_t tip = cheapest_gate(w);
    const bool is_joined = tip != MT_NONE;
    const uint32_t a = is_joined ? after(tip) : cheapest_start(w), b = after(a), c = after(b);
    write_corner(w, a, is_joined);
    write_corner(w, b, is_joined);
    write_corner(w, c, false);
    if (!is_joined) {
        add_edge(w, w->indices[b], w->indices[a]);
    }
    add_edge(w, w->indices[c], w->indices[b]);
    add_edge(w, w->indices[a], w->indices[c]);
}

static mt_status prepare(walk *w, size_t index_count) {
    const size_t vertex_count = w->rows->count;
    MT_TRY(mt_resize(w->ordered, index_count));
    MT_TRY(mt_resize(w->trail, index_count));
    MT_TRY(mt_resize(w->slots, index_count));
    MT_TRY(mt_resize(w->vertices, vertex_count));
    MT_TRY(mt_resize_zeroed(w->corners_left, vertex_count));
    for (size_t i = 0; i < vertex_count; i++) {
        w->vertices[i] = (vertex_state){.number = MT_NONE};
    }
    for (size_t i = 0; i < index_count; i++) {
        w->slots[i] = w->places[w->indices[i]];
        w->corners_left[w->slots[i]]++;
        w->vertices[w->indices[i]].triangles_left++;
    }
    MT_TRY(mt_buckets_fill(&w->corners, w->slots, index_count, vertex_count));
    for (uint32_t i = 0; i < index_count; i++) {
        w->slots[w->corners.items[i]] = i;
    }
    return MT_OK;
}

mt_status mt_gltf_order_triangles(const mt_gltf_rows *rows, const uint32_t *places,
                                  uint32_t *indices, size_t index_count) {
    walk w = {.rows = rows, .places = places, .indices = indices};
    const mt_status status = prepare(&w, index_count);
    if (status == MT_OK) {
        while (w.written < index_count) {
            write_next_triangle(&w);
        }
        memcpy(indices, w.ordered, index_count * sizeof *indices);
    }
    mt_release(w.ordered);
    mt_release(w.vertices);
    mt_buckets_free(&w.corners);
    mt_release(w.corners_left);
    mt_release(w.slots);
    mt_release(w.trail);
    return status;
}
