/* Maps a character, plays one of its clips, and prints where each vertex is. It needs no library:
 *
 *     meshtool convert samples/robot.glb --keep all -o robot.meshbin
 *     cc -I include samples/play_meshbin.c -lm -o play && ./play robot.meshbin Walk 0.25
 *
 * An engine would upload the palette and the morph weights, and leave `draw` to a shader. */
#include <meshtool/meshbin_play.h>

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

/* Leaves `value` alone unless the file has the attribute in this format. */
static void fetch(const meshbin_file *file, uint32_t semantic, uint32_t format, uint64_t vertex,
                  void *value) {
    for (uint64_t i = 0; i < meshbin_count(file, MESHBIN_ATTRIBUTES); i++) {
        const meshbin_attribute *attribute = meshbin_attribute_at(file, i);
        if (attribute->semantic == semantic && attribute->format == format) {
            const char *vertices = (const char *)meshbin_vertices(file, attribute->buffer, 0);
            const uint64_t stride = meshbin_buffer_at(file, attribute->buffer)->stride;
            memcpy(value, vertices + vertex * stride + attribute->offset,
                   meshbin_format_size(format));
        }
    }
}

static void add_moved(const meshbin_matrix *matrix, float weight, const float in[3], float out[3]) {
    for (int i = 0; i < 3; i++) {
        const float *m = matrix->m + i;
        out[i] += weight * (m[0] * in[0] + m[4] * in[1] + m[8] * in[2] + m[12]);
    }
}

static void draw(const meshbin_file *file, const meshbin_instance *instance, const float *weights,
                 const meshbin_matrix *worlds, const meshbin_matrix *palette, float (*shape)[3]) {
    const meshbin_mesh *mesh = &instance->mesh;
    const uint64_t end = (uint64_t)mesh->first_vertex + mesh->vertex_count;
    for (uint64_t vertex = mesh->first_vertex; vertex < end; vertex++) {
        fetch(file, MESHBIN_POSITION, MESHBIN_FLOAT32X3, vertex, shape[vertex]);
    }
    for (uint64_t m = 0; m < mesh->morph_count; m++) {
        const meshbin_morph *morph = meshbin_morph_at(file, mesh->first_morph + m);
        const float *deltas = meshbin_floats(file, morph->positions);
        for (uint64_t i = 0; deltas && i < 3 * (uint64_t)morph->vertex_count; i++) {
            shape[meshbin_morph_vertices(file, morph)[i / 3]][i % 3] +=
                weights[instance->first_weight + m] * deltas[i];
        }
    }
    for (uint64_t vertex = mesh->first_vertex; vertex < end; vertex++) {
        uint16_t joints[4] = {0};
        float shares[4] = {0}, moved[3] = {0};
        fetch(file, MESHBIN_JOINT_INDICES, MESHBIN_UINT16X4, vertex, joints);
        fetch(file, MESHBIN_WEIGHTS, MESHBIN_FLOAT32X4, vertex, shares);
        for (int i = 0; i < 4 && joints[i] < instance->joint_count; i++) {
            add_moved(&palette[joints[i]], shares[i], shape[vertex], moved);
        }
        if (instance->node != MESHBIN_NONE) {
            add_moved(&worlds[instance->node], 1, shape[vertex], moved);
        }
        const float *at = instance->node != MESHBIN_NONE || shares[0] > 0 ? moved : shape[vertex];
        printf("%.9g %.9g %.9g\n", at[0], at[1], at[2]);
    }
}

static bool play(const meshbin_file *file, const meshbin_clip *clip, float seconds) {
    const size_t count = meshbin_count(file, MESHBIN_ORDER) + 1;
    meshbin_transform *transforms = calloc(count, sizeof *transforms);
    meshbin_matrix *worlds = calloc(count, sizeof *worlds);
    meshbin_matrix *palette =
        calloc(count + meshbin_count(file, MESHBIN_SKIN_JOINTS), sizeof *palette);
    float *weights = calloc(meshbin_count(file, MESHBIN_MORPH_WEIGHTS) + 1, sizeof *weights);
    float(*shape)[3] = calloc(file->header->vertex_count + 1, sizeof *shape);
    const bool has_room = transforms && worlds && palette && weights && shape;
    if (has_room) {
        meshbin_rest(file, transforms, weights);
        meshbin_sample(file, clip, seconds, transforms, weights);
        meshbin_find_worlds(file, transforms, worlds);
    }
    for (uint32_t i = 0; has_room && i < meshbin_instance_count(file); i++) {
        const meshbin_instance instance = meshbin_instance_at(file, i);
        meshbin_find_palette(file, &instance, worlds, palette);
        draw(file, &instance, weights, worlds, palette, shape);
    }
    free(transforms), free(worlds), free(palette), free(weights), free(shape);
    return has_room;
}

int main(int argc, char **argv) {
    struct stat status;
    const int descriptor = argc == 4 ? open(argv[1], O_RDONLY) : -1;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        fprintf(stderr, "usage: play_meshbin FILE CLIP SECONDS\n");
        return 2;
    }
    const size_t size = (size_t)status.st_size;
    const void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    meshbin_file file;
    if (bytes == MAP_FAILED || meshbin_open(&file, bytes, size) != MESHBIN_OK ||
        !meshbin_indices_valid(&file) || !meshbin_find_clip(&file, argv[2])) {
        fprintf(stderr, "%s: not a valid .meshbin with the clip %s\n", argv[1], argv[2]);
        return 1;
    }
    return play(&file, meshbin_find_clip(&file, argv[2]), strtof(argv[3], NULL)) ? 0 : 1;
}
