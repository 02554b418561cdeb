/* Maps a .meshbin and prints what an engine would upload and draw. It needs one header:
 *
 *     cc -I include samples/load_meshbin.c -o load_meshbin && ./load_meshbin robot.meshbin */
#include <meshtool/meshbin.h>

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static void print_buffers(const meshbin_file *file) {
    for (uint64_t i = 0; i < meshbin_count(file, MESHBIN_BUFFERS); i++) {
        const meshbin_buffer *buffer = meshbin_buffer_at(file, i);
        printf("buffer %" PRIu64 ": %" PRIu64 " bytes, stride %u%s\n", i, buffer->size,
               buffer->stride, buffer->pose_stride ? ", in each pose" : "");
    }
    for (uint64_t i = 0; i < meshbin_count(file, MESHBIN_ATTRIBUTES); i++) {
        const meshbin_attribute *attribute = meshbin_attribute_at(file, i);
        if (attribute->semantic == MESHBIN_POSITION && attribute->format == MESHBIN_FLOAT32X3 &&
            file->header->vertex_count > 0) {
            const char *vertices = (const char *)meshbin_vertices(file, attribute->buffer, 0);
            float xyz[3];
            memcpy(xyz, vertices + attribute->offset, sizeof xyz);
            printf("first position: %g %g %g\n", xyz[0], xyz[1], xyz[2]);
        }
    }
}

static void print_draws(const meshbin_file *file) {
    for (uint64_t i = 0; i < meshbin_count(file, MESHBIN_SUBMESHES); i++) {
        const meshbin_submesh *submesh = meshbin_submesh_at(file, i);
        const meshbin_material *material = meshbin_material_at(file, submesh->material);
        printf("draw %" PRIu64 " indices from %" PRIu64 ", base vertex %u, material %s\n",
               submesh->index_count, submesh->first_index, submesh->base_vertex,
               material ? meshbin_string(file, material->name) : "(none)");
    }
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: load_meshbin FILE\n");
        return 2;
    }
    struct stat status;
    const int descriptor = open(argv[1], O_RDONLY);
    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        perror(argv[1]);
        return 1;
    }
    const size_t size = (size_t)status.st_size;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);

    meshbin_file file;
    if (bytes == MAP_FAILED || meshbin_open(&file, bytes, size) != MESHBIN_OK ||
        !meshbin_indices_valid(&file)) {
        fprintf(stderr, "%s: not a valid .meshbin\n", argv[1]);
        return 1;
    }
    printf("%" PRIu64 " vertices, %u-bit indices, %" PRIu64 " joints, %" PRIu64 " poses\n",
           file.header->vertex_count, 8 * file.header->index_size,
           meshbin_count(&file, MESHBIN_JOINTS), meshbin_count(&file, MESHBIN_POSES));
    print_buffers(&file);
    print_draws(&file);
    munmap(bytes, size);
    return 0;
}
