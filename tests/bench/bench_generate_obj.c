/* Writes large, seeded OBJ files for benchmarks. The bytes depend on neither libm nor the locale.
 *
 *   bench_generate_obj KIND MEGABYTES [OUT.mtl] > file.obj
 *
 *   scan   one mesh, all `v` and then all `f a b c`, with local but irregular indices
 *   dcc    as Blender exports: many objects with UV seams, quads and triangles, flat and smooth
 *   voxel  a block world: short numbers, quads, six normals, an atlas of UVs and 84 materials */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DCC_MATERIALS = 48, VOXEL_MATERIALS = 84, TILE = 64, MAX_HEIGHT = 64 };

static uint64_t random_state = 1;
static uint64_t written;

static void *allocate(size_t count, size_t size) {
    void *block = calloc(count, size);
    if (!block) {
        perror("bench_generate_obj");
        exit(1);
    }
    return block;
}

/* SplitMix64. */
static uint64_t mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

static uint64_t random_bits(void) {
    return mix(random_state += 0x9E3779B97F4A7C15U);
}

static uint32_t random_below(size_t bound) {
    return (uint32_t)((random_bits() >> 32) * bound >> 32);
}

static double random_fraction(void) {
    return (double)(random_bits() >> 11) / 0x1p53;
}

static uint64_t hash_cell(int x, int y) {
    return mix(mix(1 + (uint64_t)x) + (uint64_t)y);
}

/* Roughly sin(2 pi t), for t from 0 up. */
static double wave(double t) {
    t -= (double)(int64_t)t;
    return t < 0.5 ? 16 * t * (0.5 - t) : 16 * (t - 0.5) * (t - 1);
}

/* A permutation that shuffles only within blocks. */
static uint32_t *shuffle_locally(size_t count, size_t block) {
    uint32_t *order = allocate(count, sizeof *order);
    for (size_t i = 0; i < count; i++) {
        const size_t other = i - random_below(i % block + 1);
        order[i] = order[other];
        order[other] = (uint32_t)i;
    }
    return order;
}

static void put_text(const char *text) {
    for (; *text; text++, written++) {
        putchar_unlocked(*text);
    }
}

static void put_integer(const char *prefix, uint64_t value, int fewest_digits) {
    char digits[21] = "";
    char *first = &digits[20];
    do {
        *--first = (char)('0' + value % 10);
        value /= 10;
    } while (--fewest_digits > 0 || value > 0);
    put_text(prefix);
    put_text(first);
}

static void put_numbers(const char *keyword, const double *values, int count, int decimals,
                        bool trim_zeros) {
    uint64_t scale = 1;
    for (int i = 0; i < decimals; i++) {
        scale *= 10;
    }
    put_text(keyword);
    for (int i = 0; i < count; i++) {
        const double size = values[i] < 0 ? -values[i] : values[i];
        const uint64_t scaled = ((uint64_t)(2 * size * (double)scale) + 1) / 2;
        put_integer(values[i] < 0 ? " -" : " ", scaled / scale, 1);
        uint64_t fraction = scaled % scale;
        int digits = decimals;
        for (; trim_zeros && digits > 0 && fraction % 10 == 0; digits--) {
            fraction /= 10;
        }
        if (digits > 0) {
            put_integer(".", fraction, digits);
        }
    }
    put_text("\n");
}

typedef struct corner {
    uint64_t position, texcoord, normal;
} corner;

static void put_face(const corner *corners, int count) {
    put_text("f");
    for (int i = 0; i < count; i++) {
        put_integer(" ", corners[i].position, 1);
        put_integer("/", corners[i].texcoord, 1);
        put_integer("/", corners[i].normal, 1);
    }
    put_text("\n");
}

static void put_usemtl(uint32_t material) {
    put_integer("usemtl Material_", material, 3);
    put_text("\n");
}

static double scan_bytes(size_t side) {
    const uint64_t count = side * side;
    double mean_digits = 0;
    for (uint64_t power = 1; power < count; power *= 10) {
        mean_digits += (double)(count - power) / (double)count;
    }
    return (double)count * (32 + 2 * (5 + 3 * mean_digits));
}

/* Returns the index of each grid point. */
static uint32_t *put_scan_positions(size_t side) {
    const size_t count = side * side;
    uint32_t *order = shuffle_locally(count, 256);
    uint32_t *indices = allocate(count, sizeof *indices);
    for (size_t i = 0; i < count / 200; i++) { /* about 1% are stored far from their neighbours */
        const uint32_t a = random_below(count), b = random_below(count), moved = order[a];
        order[a] = order[b];
        order[b] = moved;
    }
    for (size_t i = 0; i < count; i++) {
        indices[order[i]] = (uint32_t)i + 1;
        const size_t column = order[i] % side, row = order[i] / side;
        const double u = ((double)column + random_fraction() * 0.6) / (double)side;
        const double v = ((double)row + random_fraction() * 0.6) / (double)side;
        const double height = 14 * wave(u * 3) * wave(v * 2) + random_fraction() * 0.01;
        put_numbers("v", (double[]){u * 60 - 30, height, v * 60 - 30}, 3, 6, false);
    }
    free(order);
    return indices;
}

static void put_scan(uint64_t target) {
    size_t side = 2;
    while (scan_bytes(side) < (double)target) {
        side++;
    }
    uint32_t *indices = put_scan_positions(side);
    const size_t triangle_count = 2 * (side - 1) * (side - 1);
    uint32_t *order = shuffle_locally(triangle_count, 64);
    for (size_t i = 0; i < triangle_count; i++) {
        const size_t x = order[i] / 2 % (side - 1), y = order[i] / 2 / (side - 1),
                     at = y * side + x;
        const size_t quad[4] = {at, at + side, at + side + 1, at + 1};
        const uint64_t first = (hash_cell((int)x, (int)y) & 1) + (order[i] & 1) * 2;
        const uint32_t spin = random_below(3);
        for (uint32_t k = 0; k < 3; k++) {
            put_integer(k == 0 ? "f " : " ", indices[quad[(first + (k + spin) % 3) % 4]], 1);
        }
        put_text("\n");
    }
    free(order);
    free(indices);
}

/* Each UV island repeats its border column, which makes a seam. */
typedef struct torus {
    uint32_t columns, rows, island_width, uv_columns;
    uint32_t triangle_percent;
    bool flat;
    double radius, center[3];
} torus;

/* Most are small, and a few large. */
static torus choose_torus(uint64_t bytes_left) {
    const uint32_t limit = random_below(16) ? 48 : 256;
    torus shape = {.columns = 4 + random_below(limit)};
    shape.rows = 4 + random_below(limit);
    while (shape.columns > 4 && shape.rows > 4 &&
           (uint64_t)shape.columns * shape.rows * 150 > bytes_left) {
        shape.columns--;
        shape.rows--;
    }
    shape.island_width = 4 + random_below(28);
    shape.uv_columns =
        shape.columns + (shape.columns + shape.island_width - 1) / shape.island_width;
    shape.triangle_percent = random_below(4) ? 8 : 100;
    shape.flat = random_below(4) == 0;
    shape.radius = 0.2 + random_fraction() * 4;
    for (int axis = 0; axis < 3; axis++) {
        shape.center[axis] = random_fraction() * 40 - 20;
    }
    return shape;
}

/* Returns the index of each grid point within the torus. */
static uint32_t *put_torus_vertices(const torus *shape) {
    const uint32_t columns = shape->columns, count = columns * shape->rows;
    uint32_t *order = shuffle_locally(count, 32);
    uint32_t *indices = allocate(count, sizeof *indices);
    for (uint32_t i = 0; i < count; i++) {
        indices[order[i]] = i;
        const uint32_t row = order[i] / columns;
        const double u = (double)(order[i] % columns) / columns, v = (double)row / shape->rows;
        const double reach = shape->radius * (1 + 0.3 * wave(v + 0.25) + random_fraction() * 0.002);
        const double y =
            shape->center[1] + 0.3 * shape->radius * wave(v) + random_fraction() * 0.001;
        put_numbers("v",
                    (double[]){shape->center[0] + reach * wave(u + 0.25), y,
                               shape->center[2] + reach * wave(u)},
                    3, 6, false);
    }
    for (uint32_t i = 0; i < shape->uv_columns * (shape->rows + 1); i++) {
        const uint32_t row = i / shape->uv_columns;
        const double u = (i % shape->uv_columns + random_fraction() * 0.3) / shape->uv_columns;
        const double v = (row + random_fraction() * 0.3) / (shape->rows + 1);
        put_numbers("vt", (double[]){u, v}, 2, 6, false);
    }
    for (uint32_t i = 0; i < count; i++) { /* unit vectors, by stereographic projection */
        const uint32_t row = i / columns;
        const double jitter = random_fraction() * 0.01;
        const double a = 2 * wave((double)(i % columns) / columns + jitter);
        const double b = 2 * wave((double)row / shape->rows + jitter), d = 1 + a * a + b * b;
        put_numbers("vn", (double[]){2 * a / d, 2 * b / d, (2 - d) / d}, 3, 4, false);
    }
    free(order);
    return indices;
}

static void put_torus_faces(const torus *shape, const uint32_t *indices, corner first) {
    const uint32_t columns = shape->columns, count = columns * shape->rows;
    put_text(shape->flat ? "s 0\n" : "s 1\n");
    for (uint32_t i = 0, next_switch = 0; i < count; i++) {
        if (i == next_switch) {
            put_usemtl(random_below(DCC_MATERIALS));
            next_switch += 1 + random_below(count + count / 2);
        }
        corner quad[4];
        for (uint32_t k = 0; k < 4; k++) {
            const uint32_t x = i % columns + k / 2, y = i / columns + (k == 1 || k == 2);
            const uint32_t point = y % shape->rows * columns + x % columns;
            quad[k] = (corner){first.position + indices[point],
                               first.texcoord + y * shape->uv_columns + x +
                                   i % columns / shape->island_width,
                               first.normal + (shape->flat ? i : point)};
        }
        const bool split = random_below(100) < shape->triangle_percent;
        put_face(quad, split ? 3 : 4);
        if (split) {
            put_face((corner[]){quad[0], quad[2], quad[3]}, 3);
        }
    }
}

static void put_dcc(uint64_t target) {
    corner first = {1, 1, 1};
    for (uint32_t object = 0; written < target; object++) {
        const torus shape = choose_torus(target - written);
        put_integer("o Object.", object, 4);
        put_text("\n");
        uint32_t *indices = put_torus_vertices(&shape);
        put_torus_faces(&shape, indices, first);
        free(indices);
        first.position += shape.columns * shape.rows;
        first.texcoord += shape.uv_columns * (shape.rows + 1);
        first.normal += shape.columns * shape.rows;
    }
}

static const int side_normals[6][3] = {{0, 1, 0}, {1, 0, 0},  {-1, 0, 0},
                                       {0, 0, 1}, {0, 0, -1}, {0, -1, 0}};

typedef struct voxel_tile {
    int x, z;
    uint32_t position_count; /* in the whole file */
    uint32_t indices[TILE + 1][TILE + 1][MAX_HEIGHT];
    struct voxel_face {
        corner corners[4];
        uint32_t material;
    } faces[TILE * TILE * 2 * MAX_HEIGHT];
    size_t face_count;
} voxel_tile;

static int ground_height(int x, int z) {
    const double hills = 9 * wave((x + 1) / 97.0) * wave((z + 1) / 131.0);
    const uint64_t plot = hash_cell((x + 8) / 8, (z + 8) / 8);
    return 16 + (int)hills + (plot % 4 ? 0 : (int)(plot >> 8 & 7)) + (hash_cell(x, z) % 8 == 0);
}

static void add_voxel_face(voxel_tile *tile, int x, int y, int z, uint32_t side) {
    /* The bits are x, y and z. */
    static const int side_corners[5][4] = {
        {2, 3, 7, 6}, {4, 6, 7, 5}, {0, 1, 3, 2}, {1, 5, 7, 3}, {0, 2, 6, 4}};
    struct voxel_face *face = &tile->faces[tile->face_count++];
    const uint64_t patch = hash_cell((tile->x + x) / 5, (tile->z + z) / 5);
    face->material = (uint32_t)(patch % 3 ? (uint64_t)y / 4 : (patch >> 8) % VOXEL_MATERIALS);
    for (uint32_t k = 0; k < 4; k++) {
        const int bits = side_corners[side][k];
        const int at[3] = {x + (bits >> 2), y + (bits >> 1 & 1), z + (bits & 1)};
        uint32_t *index = &tile->indices[at[0]][at[2]][at[1]];
        if (*index == 0) {
            *index = ++tile->position_count;
            put_numbers("v", (double[]){tile->x + at[0] - 511.5, at[1], tile->z + at[2] - 255.5}, 3,
                        1, true);
        }
        face->corners[k] = (corner){*index, face->material * 4 + k + 1, side + 1};
    }
}

static void put_voxel_tile(voxel_tile *tile) {
    tile->face_count = 0;
    memset(tile->indices, 0, sizeof tile->indices);
    for (int cell = 0; cell < TILE * TILE; cell++) {
        const int x = cell / TILE, z = cell % TILE, top = ground_height(tile->x + x, tile->z + z);
        for (uint32_t side = 0; side < 5; side++) {
            const int *normal = side_normals[side];
            const int beside = ground_height(tile->x + x + normal[0], tile->z + z + normal[2]);
            for (int y = side == 0 ? top - 1 : beside; y < top; y++) {
                add_voxel_face(tile, x, y, z, side);
            }
        }
    }
    for (uint32_t material = 0; material < VOXEL_MATERIALS; material++) {
        for (size_t i = 0, used = 0; i < tile->face_count; i++) {
            if (tile->faces[i].material != material) {
                continue;
            }
            if (used++ == 0) {
                put_usemtl(material);
            }
            put_face(tile->faces[i].corners, 4);
        }
    }
}

static void put_voxels(uint64_t target) {
    for (int i = 0; i < 6; i++) {
        const int *normal = side_normals[i];
        put_numbers("vn", (double[]){normal[0], normal[1], normal[2]}, 3, 1, true);
    }
    for (int i = 0; i < VOXEL_MATERIALS * 4; i++) {
        const int column = i / 4 % 16 + (i >> 1 & 1), row = i / 64 + ((i ^ i >> 1) & 1);
        put_numbers("vt", (double[]){column / 16.0, row / 16.0}, 2, 6, true);
    }
    voxel_tile *tile = allocate(1, sizeof *tile);
    for (int i = 0; written < target; i++) {
        tile->x = i % 16 * TILE;
        tile->z = i / 16 * TILE;
        put_voxel_tile(tile);
    }
    free(tile);
}

static bool write_library(const char *path, int material_count) {
    FILE *file = fopen(path, "w");
    for (int i = 0; file && i < material_count; i++) {
        const uint64_t color = hash_cell(i, -1);
        fprintf(file,
                "newmtl Material_%03d\nNs 250.000000\nKa 1.000000 1.000000 1.000000\n"
                "Kd 0.%03d000 0.%03d000 0.%03d000\nKs 0.500000 0.500000 0.500000\n"
                "d 1.000000\nillum 2\n\n",
                i, (int)(color % 1000), (int)((color >> 16) % 1000), (int)((color >> 32) % 1000));
    }
    const char *slash = strrchr(path, '/');
    put_text("mtllib ");
    put_text(slash ? slash + 1 : path);
    put_text("\n");
    return file && fclose(file) == 0;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*put)(uint64_t target);
        int material_count;
    } kinds[] = {{"scan", put_scan, 0},
                 {"dcc", put_dcc, DCC_MATERIALS},
                 {"voxel", put_voxels, VOXEL_MATERIALS}};
    const double megabytes = argc == 3 || argc == 4 ? strtod(argv[2], NULL) : 0;
    for (size_t i = 0; megabytes > 0 && megabytes <= 1e5 && i < sizeof kinds / sizeof *kinds; i++) {
        if (strcmp(argv[1], kinds[i].name) != 0) {
            continue;
        }
        put_text("# gen_obj ");
        put_text(kinds[i].name);
        put_text("\n");
        if (argc == 4 && kinds[i].material_count > 0 &&
            !write_library(argv[3], kinds[i].material_count)) {
            perror(argv[3]);
            return 1;
        }
        kinds[i].put((uint64_t)(megabytes * 1e6));
        return fflush(stdout) != 0 || ferror(stdout);
    }
    fputs("usage: bench_generate_obj scan|dcc|voxel MEGABYTES [OUT.mtl] > file.obj\n", stderr);
    return 2;
}
