/* Joints and weights to the formats that engines use for them, on any CPU. */
#include "buffers/pack/column.h"

#include <math.h>

bool mt_pack_joints(const mt_column *column, double *error) {
    const mt_column run = *column; /* a copy that the stores cannot alias */
    const uint32_t size = run.codec.row->info.size;
    const uint32_t width = run.codec.row->bits[0];
    const uint16_t *joints = run.source;
    uint32_t bits_used = 0;

    for (size_t vertex = 0; vertex < run.count; vertex++, joints += 4) {
        uint64_t bits = 0;
#pragma GCC unroll 4
        for (uint32_t i = 0; i < 4; i++) {
            bits_used |= joints[i];
            bits |= (uint64_t)joints[i] << i * width;
        }
        mt_store_bytes(run.out + vertex * run.stride, bits, size);
    }
    *error = 0;
    return bits_used <= run.codec.fields[0].high; /* which is one less than a power of two */
}

bool mt_pack_weights(const mt_column *column, double *error) {
    const mt_column run = *column; /* a copy that the stores cannot alias */
    const uint32_t size = run.codec.row->info.size;
    const uint32_t width = run.codec.row->bits[0];
    const double scale = run.codec.fields[0].scale;
    const float *weights = run.source;
    double worst[4] = {0};

    for (size_t vertex = 0; vertex < run.count; vertex++, weights += 4) {
        double sum = 0;
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            if (!(weights[i] >= 0 && weights[i] <= 1)) {
                return false;
            }
            sum += weights[i];
        }
        int codes[4] = {0};
        if (sum > 0) {
            const double shares[4] = {weights[0] / sum, weights[1] / sum, weights[2] / sum,
                                      weights[3] / sum};
            mt_round_weights(shares, 4, (int)scale, codes);
        }
        uint64_t bits = 0;
#pragma GCC unroll 4
        for (uint32_t i = 0; i < 4; i++) {
            const double difference = fabs(codes[i] / scale - weights[i]);
            worst[i] = difference > worst[i] ? difference : worst[i];
            bits |= (uint64_t)codes[i] << i * width;
        }
        mt_store_bytes(run.out + vertex * run.stride, bits, size);
    }
    *error = fmax(fmax(worst[0], worst[1]), fmax(worst[2], worst[3]));
    return true;
}
