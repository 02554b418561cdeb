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
    MAX_SCAN = 16 /* corners of one place, so that the middle of a fan is not quadratic */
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
static int delta_bits(const walk *self, uint32_t from, uint32_t to) {
    const size_t stride = self->rows->stride;
    int total = 0;
    for (size_t i = 0; i < stride; i += sizeof(byte_lanes)) {
        byte_lanes a, b;
        memcpy(&a, self->rows->bytes + from * stride + i, sizeof a);
        memcpy(&b, self->rows->bytes + to * stride + i, sizeof b);
        const byte_lanes delta = b - a;
        const byte_lanes bits =
            (byte_lanes)(((delta != 0) & 1) + ((delta + 1 > 2) & 4) + ((delta + 7 > 14) & 3));
        uint64_t halves[2];
        memcpy(halves, &bits, sizeof halves);
        total += (int)((halves[0] + halves[1]) * 0x0101010101010101U >> 56); /* adds the bytes */
    }
    return total;
}

static bool is_recent(const walk *self, const vertex_state *vertex) {
    return self->queued_count - vertex->queued < VERTEX_WINDOW;
}

/* A vertex that is left with a triangle or two must be spelt out to come back for them. */
static int finishing_gain(const vertex_state *vertex) {
    static const uint8_t gains[] = {0, 36, 36, 14, 0};
    return gains[MT_MIN(vertex->triangles_left, MT_LENGTH(gains) - 1)];
}

static int gate_cost(const walk *self, const gate *through) {
    const vertex_state *a = &self->vertices[through->from];
    const vertex_state *b = &self->vertices[through->to];
    const vertex_state *c = &self->vertices[through->tip];
    const bool is_strip = a->number == self->spelled || b->number == self->spelled;
    const int cost = (int)(self->edge_count - through->edge) - finishing_gain(a) -
                     finishing_gain(b) - (is_strip ? STRIP_GAIN : 0);
    if (c->number == MT_NONE) {
        const bool is_neighbor = MT_MAX(a->number, b->number) + 1 == self->vertex_count;
        return cost + 2 * BIT_COST * delta_bits(self, self->newest, through->tip) -
               (is_neighbor ? NEIGHBOR_GAIN : 0);
    }
    if (is_recent(self, c)) {
        return cost - finishing_gain(c) - RECENT_GAIN;
    }
    const bool is_next = c->number + 1 == self->spelled || c->number == self->spelled + 1;
    return cost - finishing_gain(c) + (is_next ? 0 : SPELLING_COST);
}

/* Also forgets the gates that are too old, or lead to triangles that are written. */
static uint32_t cheapest_gate(walk *self) {
    uint32_t best = MT_NONE;
    int least = INT_MAX;
    size_t kept = 0;
    for (size_t i = 0; i < self->gate_count; i++) {
        const gate each = self->gates[i];
        if (self->edge_count - each.edge <= EDGE_WINDOW && self->slots[each.corner] != MT_NONE) {
            self->gates[kept++] = each;
            const int cost = gate_cost(self, &each);
            best = cost <= least ? each.corner : best;
            least = MT_MIN(least, cost);
        }
    }
    self->gate_count = kept;
    return best;
}

/* What it costs to bring in a vertex after `*newest`, where there is no edge to go by. */
static inline int arrival_cost(const walk *self, uint32_t index, int bit_cost, uint32_t *newest) {
    const vertex_state *vertex = &self->vertices[index];
    if (vertex->number != MT_NONE) {
        return is_recent(self, vertex) ? 0 : 8 * BIT_COST;
    }
    const int bits = delta_bits(self, *newest, index);
    *newest = index;
    return bit_cost * bits;
}

static int crowd_at(const walk *self, uint32_t index) {
    return (int)MT_MIN(self->corners_left[self->places[index]], MAX_CROWD);
}

/* It is best to start at the rim of what is left, where few triangles crowd round. The sum stops
 * once it reaches `limit`. */
static int start_cost(const walk *self, uint32_t corner, int limit) {
    const uint32_t a = self->indices[corner], b = self->indices[after(corner)],
                   c = self->indices[before(corner)];
    const int own_crowd = (int)MT_MIN(self->vertices[a].triangles_left, MAX_CROWD);
    uint32_t newest = self->newest;
    int cost =
        CROWD_COST * (2 * own_crowd + crowd_at(self, a) + crowd_at(self, b) + crowd_at(self, c));
    cost += arrival_cost(self, a, 2 * BIT_COST, &newest);
    if (cost < limit) {
        cost += arrival_cost(self, b, BIT_COST, &newest);
        cost += arrival_cost(self, c, BIT_COST, &newest);
    }
    return cost;
}

static uint32_t cheapest_start(walk *self) {
    uint32_t best = MT_NONE;
    int least = INT_MAX;
    while (self->trail_length > 0 &&
           self->corners_left[self->places[self->trail[self->trail_length - 1]]] == 0) {
        self->trail_length--;
    }
    if (self->trail_length > 0) {
        const uint32_t place = self->places[self->trail[self->trail_length - 1]];
        const uint32_t *corners = self->corners.items + self->corners.starts[place];
        for (size_t i = 0; i < MT_MIN(self->corners_left[place], MAX_SCAN); i++) {
            const int cost = start_cost(self, corners[i], least);
            best = cost < least ? corners[i] : best;
            least = MT_MIN(least, cost);
        }
    }
    while (self->slots[self->first_left] == MT_NONE) {
        self->first_left++;
    }
    return best != MT_NONE ? best : self->first_left;
}

/* The encoder now knows this edge, which a neighbour has from `from` to `to`. */
static void add_edge(walk *self, uint32_t from, uint32_t to) {
    const uint32_t edge = self->edge_count++;
    const bool at_start =
        self->corners_left[self->places[from]] <= self->corners_left[self->places[to]];
    const uint32_t place = self->places[at_start ? from : to];
    const uint32_t *corners = self->corners.items + self->corners.starts[place];
    for (size_t i = 0; i < MT_MIN(self->corners_left[place], MAX_SCAN); i++) {
        const uint32_t start = at_start ? corners[i] : before(corners[i]);
        if (self->indices[start] == from && self->indices[after(start)] == to) {
            self->gates[self->gate_count++] =
                (gate){before(start), edge, from, to, self->indices[before(start)]};
            return;
        }
    }
}

static void write_corner(walk *self, uint32_t corner, bool is_on_known_edge) {
    const uint32_t index = self->indices[corner], place = self->places[index];
    const uint32_t moved =
        self->corners.items[self->corners.starts[place] + --self->corners_left[place]];
    self->corners.items[self->slots[corner]] = moved;
    self->slots[moved] = self->slots[corner];
    self->slots[corner] = MT_NONE;
    self->ordered[self->written++] = index;

    vertex_state *vertex = &self->vertices[index];
    vertex->triangles_left--;
    if (vertex->number == MT_NONE) {
        vertex->number = self->vertex_count++;
        self->newest = index;
    } else if (is_on_known_edge || is_recent(self, vertex)) {
        return;
    } else {
        self->spelled = vertex->number;
    }
    vertex->queued = ++self->queued_count;
    self->trail[self->trail_length++] = index;
}

static void write_next_triangle(walk *self) {
    const uint32_t tip = cheapest_gate(self);
    const bool is_joined = tip != MT_NONE;
    const uint32_t a = is_joined ? after(tip) : cheapest_start(self), b = after(a), c = after(b);
    write_corner(self, a, is_joined);
    write_corner(self, b, is_joined);
    write_corner(self, c, false);
    if (!is_joined) {
        add_edge(self, self->indices[b], self->indices[a]);
    }
    add_edge(self, self->indices[c], self->indices[b]);
    add_edge(self, self->indices[a], self->indices[c]);
}

static mt_status prepare(walk *self, size_t index_count) {
    const size_t vertex_count = self->rows->count;
    MT_TRY(mt_resize(self->ordered, index_count));
    MT_TRY(mt_resize(self->trail, index_count));
    MT_TRY(mt_resize(self->slots, index_count));
    MT_TRY(mt_resize(self->vertices, vertex_count));
    MT_TRY(mt_resize_zeroed(self->corners_left, vertex_count));
    for (size_t i = 0; i < vertex_count; i++) {
        self->vertices[i] = (vertex_state){.number = MT_NONE};
    }
    for (size_t i = 0; i < index_count; i++) {
        self->slots[i] = self->places[self->indices[i]];
        self->corners_left[self->slots[i]]++;
        self->vertices[self->indices[i]].triangles_left++;
    }
    MT_TRY(mt_buckets_fill(&self->corners, self->slots, index_count, vertex_count));
    for (uint32_t i = 0; i < index_count; i++) {
        self->slots[self->corners.items[i]] = i;
    }
    return MT_OK;
}

mt_status mt_gltf_order_triangles(const mt_gltf_rows *rows, const uint32_t *places,
                                  uint32_t *indices, size_t index_count) {
    walk self = {.rows = rows, .places = places, .indices = indices};
    const mt_status status = prepare(&self, index_count);
    if (status == MT_OK) {
        while (self.written < index_count) {
            write_next_triangle(&self);
        }
        memcpy(indices, self.ordered, index_count * sizeof *indices);
    }
    mt_release(self.ordered);
    mt_release(self.vertices);
    mt_buckets_free(&self.corners);
    mt_release(self.corners_left);
    mt_release(self.slots);
    mt_release(self.trail);
    return status;
}
