/* The TRIANGLES and INDICES modes.
 *
 * A triangle has one code byte. Its high half names a recent edge, and its low half then says where
 * the third vertex comes from. Without such an edge, a second byte does that for two vertices. */
#include "formats/gltf/meshopt/encode.h"

enum { TRIANGLES_HEADER = 0xE1, INDICES_HEADER = 0xD1, INDICES_TAIL = 4, MAX_VARINT_BYTES = 5 };

/* Where a vertex comes from. Any other value gives its place among the recent ones. */
enum { NEXT = 0, BELOW_LAST = 13, ABOVE_LAST = 14, SPELLED = 15 };

/* The codes without an edge. A lower one picks its second byte from the table that ends the data.
 */
enum { NO_EDGE = 0xF0, FROM_NEXT = 0xFE, FROM_SPELLED = 0xFF };

enum { RECENT_EDGES = 15, RING = 16, TABLE_SIZE = 16, TABLE_ENTRIES = FROM_NEXT - NO_EDGE };

typedef struct encoder {
    uint8_t *data;
    uint32_t next; /* the lowest vertex that has not been used, if they come in order */
    uint32_t last; /* the last to be spelt out */
    uint64_t edges[RING];
    size_t edge_count;
    size_t *queued; /* per vertex: when it last became recent, by `clock` */
    size_t clock;
    uint8_t table[TABLE_SIZE];
    unsigned table_count;
} encoder;

static uint32_t index_at(const void *indices, size_t stride, size_t i) {
    return stride == sizeof(uint16_t) ? ((const uint16_t *)indices)[i]
                                      : ((const uint32_t *)indices)[i];
}

static uint32_t zigzag(uint32_t difference) {
    return difference << 1 ^ (0 - (difference >> 31));
}

static uint8_t *put_varint(uint8_t *out, uint32_t number) {
    for (; number >= 0x80; number >>= 7) {
        *out++ = (uint8_t)(number | 0x80);
    }
    *out++ = (uint8_t)number;
    return out;
}

static uint64_t edge_of(uint32_t from, uint32_t to) {
    return (uint64_t)from << 32 | to;
}

/* The neighbour runs along the edge the other way. */
static void remember_edge(encoder *self, uint32_t from, uint32_t to) {
    self->edges[self->edge_count++ % RING] = edge_of(to, from);
}

/* The latest has an age of 0. */
static size_t age_of(const encoder *self, uint32_t vertex) {
    return self->clock - self->queued[vertex];
}

/* Follows the decoder as it takes a vertex from anywhere but the recent ones. */
static void take_vertex(encoder *self, uint32_t vertex, unsigned source) {
    if (source == SPELLED) {
        self->data = put_varint(self->data, zigzag(vertex - self->last));
    }
    self->next += source == NEXT;
    self->last = source == NEXT ? self->last : vertex;
    self->queued[vertex] = ++self->clock;
}

/* Returns the code of a triangle whose edge from `a` to `b` is recent. */
static unsigned join(encoder *self, unsigned edge, uint32_t a, uint32_t b, uint32_t c) {
    remember_edge(self, b, c);
    remember_edge(self, c, a);
    const size_t age = age_of(self, c);
    if (c != self->next && age > NEXT && age < BELOW_LAST) {
        return edge << 4 | (unsigned)age;
    }
    const unsigned source = c == self->next       ? NEXT
                            : c + 1 == self->last ? BELOW_LAST
                            : c == self->last + 1 ? ABOVE_LAST
                                                  : SPELLED;
    take_vertex(self, c, source);
    return edge << 4 | source;
}

/* The table gets the first pairs of sources that come up, after its entry for two new vertices. */
static unsigned find_in_table(encoder *self, unsigned pair) {
    unsigned entry = 0;
    while (entry < self->table_count && self->table[entry] != pair) {
        entry++;
    }
    if (entry == self->table_count && entry < TABLE_ENTRIES) {
        self->table[self->table_count++] = (uint8_t)pair;
    }
    return entry;
}

/* Returns the code of a triangle with no recent edge. If any corner is `next`, the first is. */
static unsigned start(encoder *self, const uint32_t *corners, bool restarts) {
    unsigned sources[3];
    uint32_t next = self->next;
    for (size_t i = 0; i < 3; i++) {
        const size_t age = age_of(self, corners[i]);
        sources[i] = corners[i] == next           ? NEXT
                     : i > 0 && age + 1 < SPELLED ? (unsigned)age + 1
                                                  : SPELLED;
        next += sources[i] == NEXT;
    }
    const unsigned pair = sources[1] << 4 | sources[2];
    const bool is_spelled = sources[0] == SPELLED || sources[1] == SPELLED || sources[2] == SPELLED;
    const unsigned code = sources[0] == SPELLED    ? FROM_SPELLED
                          : is_spelled || restarts ? FROM_NEXT
                                                   : NO_EDGE + find_in_table(self, pair);
    if (code >= FROM_NEXT) {
        *self->data++ = (uint8_t)pair;
    }
    for (size_t i = 0; i < 3; i++) {
        if (sources[i] == NEXT || sources[i] == SPELLED) {
            take_vertex(self, corners[i], sources[i]);
        }
        remember_edge(self, corners[i], corners[(i + 1) % 3]);
    }
    return code;
}

static unsigned encode_triangle(encoder *self, uint32_t a, uint32_t b, uint32_t c) {
    const uint32_t corners[] = {a, b, c, a, b};
    /* A second byte of zero makes the decoder count from 0 again, as the next primitive does. */
    if (b == a + 1 && c == a + 2 && (a == self->next || a == 0)) {
        const bool restarts = a != self->next;
        self->next = a;
        return start(self, corners, restarts);
    }
    for (unsigned age = 0; age < MT_MIN(self->edge_count, RECENT_EDGES); age++) {
        const uint64_t edge = self->edges[(self->edge_count - 1 - age) % RING];
        const bool is_second = edge == edge_of(b, c), is_third = edge == edge_of(c, a);
        if ((edge == edge_of(a, b)) | is_second | is_third) {
            const uint32_t *turned = corners + (is_third ? 2 : is_second);
            return join(self, age, turned[0], turned[1], turned[2]);
        }
    }
    return start(self, corners + (b == self->next ? 1 : c == self->next ? 2 : 0), false);
}

mt_status mt_meshopt_encode_triangles(const void *indices, size_t count, size_t stride,
                                      uint8_t **encoded) {
    uint32_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        highest = MT_MAX(highest, index_at(indices, stride, i));
    }
    const size_t triangles = count / 3;
    MT_TRY(mt_resize(*encoded, 1 + triangles * (2 + 3 * MAX_VARINT_BYTES) + TABLE_SIZE));
    uint8_t *codes = *encoded;
    *codes++ = TRIANGLES_HEADER;
    size_t *queued = NULL;
    MT_TRY(mt_resize_zeroed(queued, (size_t)highest + 1));
    encoder self = {.data = codes + triangles, .queued = queued, .clock = RING, .table_count = 1};
    for (size_t i = 0; i < triangles; i++) {
        codes[i] = (uint8_t)encode_triangle(&self, index_at(indices, stride, 3 * i),
                                            index_at(indices, stride, 3 * i + 1),
                                            index_at(indices, stride, 3 * i + 2));
    }
    mt_release(queued);
    memcpy(self.data, self.table, TABLE_SIZE);
    return mt_resize(*encoded, (size_t)(self.data - *encoded) + TABLE_SIZE);
}

/* Each index is a difference from the nearer of two baselines, and then replaces it. */
mt_status mt_meshopt_encode_indices(const void *indices, size_t count, size_t stride,
                                    uint8_t **encoded) {
    MT_TRY(mt_resize(*encoded, 1 + count * MAX_VARINT_BYTES + INDICES_TAIL));
    uint8_t *out = *encoded;
    *out++ = INDICES_HEADER;
    uint32_t baselines[2] = {0};
    for (size_t i = 0; i < count; i++) {
        const uint32_t index = index_at(indices, stride, i);
        const unsigned nearer = zigzag(index - baselines[1]) < zigzag(index - baselines[0]);
        out = put_varint(out, zigzag(index - baselines[nearer]) << 1 | nearer);
        baselines[nearer] = index;
    }
    memset(out, 0, INDICES_TAIL);
    return mt_resize(*encoded, (size_t)(out - *encoded) + INDICES_TAIL);
}
