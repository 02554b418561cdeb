#include "autorig/humanoid/silhouette.h"

/* How far a pixel's mirror image may be from where it should be. */
enum { SLACK = 4 };

static mt_stretch find_stretch(const uint8_t *line, int count) {
    mt_stretch longest = {0};
    for (int z = 0, start = 0; z < count; z++) {
        if (line[z] < MT_VOXEL_INSIDE) {
            start = z + 1;
        } else if ((float)(z + 1 - start) > longest.depth) {
            longest = (mt_stretch){(float)(z + 1 - start), (float)(start + z + 1) / 2};
        }
    }
    return longest;
}

static mt_status project(const mt_voxels *voxels, int least_depth, mt_silhouette *front) {
    front->width = voxels->counts[0];
    front->height = voxels->counts[1];
    MT_TRY(mt_resize_zeroed(front->pixels, (size_t)front->width * (size_t)front->height));
    for (int y = 0; y < front->height; y++) {
        for (int x = 0; x < front->width; x++) {
            const mt_stretch stretch =
                find_stretch(voxels->values + mt_voxel_index(voxels, x, y, 0), voxels->counts[2]);
            if (stretch.depth >= (float)least_depth) {
                front->pixels[y * front->width + x] = stretch;
            }
        }
    }
    return MT_OK;
}

/* Twice the x of the plane that mirrors the most of the body onto itself. */
static int find_mirror(const mt_silhouette *front) {
    int best = front->width;
    double most = 0;
    for (int mirror = front->width / 2; mirror <= 3 * front->width / 2; mirror++) {
        double overlap = 0;
        for (int y = 0; y < front->height; y += 2) {
            const mt_stretch *row = front->pixels + (ptrdiff_t)y * front->width;
            for (int x = MT_MAX(mirror - front->width, 0); x < mirror / 2; x++) {
                overlap += 2 * MT_MIN(row[x].depth, row[mirror - 1 - x].depth);
            }
            overlap += mirror % 2 ? row[mirror / 2].depth : 0;
        }
        best = overlap > most ? mirror : best;
        most = MT_MAX(most, overlap);
    }
    return best;
}

static bool is_near_body(const mt_silhouette *front, int x, int y) {
    bool is_near = false;
    for (int step = -SLACK; step <= SLACK; step++) {
        is_near |= mt_is_filled(front, x + step, y) || mt_is_filled(front, x, y + step);
    }
    return is_near;
}

/* A pixel shows the figure's left side, where the right has something near its mirror image. */
static mt_status fold(const mt_silhouette *front, int mirror, mt_silhouette *half) {
    half->width = front->width;
    half->height = front->height;
    MT_TRY(mt_resize_zeroed(half->pixels, mt_count(front->pixels)));
    double all = 0, mirrored = 0;
    for (int y = 0; y < half->height; y++) {
        for (int x = 0; x < half->width; x++) {
            const int left_x = mirror / 2 + x, right_x = mirror - 1 - left_x;
            const mt_stretch left = mt_stretch_at(front, left_x, y);
            const mt_stretch right = mt_stretch_at(front, right_x, y);
            all += left.depth + right.depth;
            mirrored += 2 * MT_MIN(left.depth, right.depth);
            if (left.depth > 0 && is_near_body(front, right_x, y)) {
                half->pixels[y * half->width + x] =
                    right.depth > 0 ? (mt_stretch){MT_MIN(left.depth, right.depth),
                                                   (left.middle + right.middle) / 2}
                                    : left;
            }
        }
    }
    half->symmetry = all > 0 ? mirrored / all : 0;
    return MT_OK;
}

/* Drops the empty rows below and above, and returns how many were below. */
static int crop(mt_silhouette *half) {
    int lowest = half->height, highest = -1;
    for (int i = 0; i < half->width * half->height; i++) {
        if (half->pixels[i].depth > 0) {
            lowest = MT_MIN(lowest, i / half->width);
            highest = i / half->width;
        }
    }
    half->height = MT_MAX(highest + 1 - lowest, 0);
    memmove(half->pixels, half->pixels + (ptrdiff_t)lowest * half->width,
            (size_t)half->height * (size_t)half->width * sizeof *half->pixels);
    return lowest;
}

mt_status mt_silhouette_of(const mt_voxels *voxels, int least_depth, mt_silhouette *silhouette) {
    *silhouette = (mt_silhouette){.pixel_size = voxels->size};
    mt_silhouette front = {0};
    MT_TRY(project(voxels, least_depth, &front));
    const int mirror = find_mirror(&front);
    const mt_status status = fold(&front, mirror, silhouette);
    mt_release(front.pixels);
    MT_TRY(status);
    const mt_dvec3 corner = {mirror / 2.0, crop(silhouette), 0};
    silhouette->origin = mt_dvec3_add(voxels->origin, mt_dvec3_scale(corner, voxels->size));
    return MT_OK;
}
