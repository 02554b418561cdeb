/* Decoding images with gdk-pixbuf, which is loaded on first use. */
#include "base/array.h"
#include "base/image/codec.h"

#include "base/library.h"
#include "libraries.h"

/* These are declared here, because the package with their headers brings dozens more. */
typedef struct GdkPixbufLoader GdkPixbufLoader;
typedef struct GdkPixbuf GdkPixbuf;
typedef void (*GCallback)(void);

/* X(result, name, parameters). A last `void *` is for an error's text, which is not needed. */
#define FUNCTIONS(X)                                                                               \
    X(GdkPixbufLoader *, gdk_pixbuf_loader_new_with_type, const char *, void *)                    \
    X(void, gdk_pixbuf_loader_set_size, GdkPixbufLoader *, int, int)                               \
    X(int, gdk_pixbuf_loader_write, GdkPixbufLoader *, const uint8_t *, size_t, void *)            \
    X(int, gdk_pixbuf_loader_close, GdkPixbufLoader *, void *)                                     \
    X(GdkPixbuf *, gdk_pixbuf_loader_get_pixbuf, GdkPixbufLoader *)                                \
    X(int, gdk_pixbuf_get_width, const GdkPixbuf *)                                                \
    X(int, gdk_pixbuf_get_height, const GdkPixbuf *)                                               \
    X(int, gdk_pixbuf_get_n_channels, const GdkPixbuf *)                                           \
    X(int, gdk_pixbuf_get_rowstride, const GdkPixbuf *)                                            \
    X(const uint8_t *, gdk_pixbuf_read_pixels, const GdkPixbuf *)                                  \
    X(unsigned long, g_signal_connect_data, void *, const char *, GCallback, void *, GCallback,    \
      int)                                                                                         \
    X(void, g_object_unref, void *)

typedef struct functions {
#define AS_MEMBER(result, name, ...) result (*(name))(__VA_ARGS__);
    FUNCTIONS(AS_MEMBER)
} functions;

typedef struct decoder {
    functions api;
    const uint8_t *file;
    size_t size;
    bool is_jpeg;
    uint64_t pixels_decoded;
    const char *problem;
} decoder;

/* A size of zero stops a loader before it allocates the pixels. */
static void check_size(GdkPixbufLoader *loader, int width, int height, decoder *self) {
    self->problem = mt_image_size_problem(width, height, self->size);
    if (self->problem) {
        self->api.gdk_pixbuf_loader_set_size(loader, 0, 0);
    }
}

/* Loaders accept a file that stops early, so the pixels that they deliver are counted. */
static void count_pixels(GdkPixbufLoader *loader, int x, int y, int width, int height,
                         decoder *self) {
    (void)loader, (void)x, (void)y;
    self->pixels_decoded += (uint64_t)width * (uint64_t)height;
}

static mt_status copy_pixels(const functions *api, const GdkPixbuf *pixbuf, mt_image *image) {
    const size_t channels = (size_t)api->gdk_pixbuf_get_n_channels(pixbuf);
    const size_t stride = (size_t)api->gdk_pixbuf_get_rowstride(pixbuf);
    const uint8_t *row = api->gdk_pixbuf_read_pixels(pixbuf);
    uint8_t *out = image->pixels = calloc(mt_pixel_count(image), 4);
    MT_TRY(mt_allocated(out));
    for (size_t y = 0; y < image->height; y++) {
        const uint8_t *in = row + y * stride;
        for (size_t x = 0; x < image->width; x++, in += channels, out += 4) {
            memcpy(out, in, 3);
            out[3] = channels == 4 ? in[3] : UINT8_MAX;
        }
    }
    return MT_OK;
}

static mt_status run_loader(decoder *self, GdkPixbufLoader *loader, mt_image *image) {
    const functions *api = &self->api;
    api->g_signal_connect_data(loader, "size-prepared", (GCallback)check_size, self, NULL, 0);
    api->g_signal_connect_data(loader, "area-updated", (GCallback)count_pixels, self, NULL, 0);
    const bool written = api->gdk_pixbuf_loader_write(loader, self->file, self->size, NULL);
    const uint64_t pixels_written = self->pixels_decoded;
    const bool closed = api->gdk_pixbuf_loader_close(loader, NULL);
    const GdkPixbuf *pixbuf = api->gdk_pixbuf_loader_get_pixbuf(loader);
    /* On closing, the JPEG loader makes up the rows that a cut file lacks. */
    const bool made_up = self->is_jpeg && self->pixels_decoded > pixels_written;
    if (written && closed && pixbuf && !made_up && !self->problem) {
        image->width = (uint32_t)api->gdk_pixbuf_get_width(pixbuf);
        image->height = (uint32_t)api->gdk_pixbuf_get_height(pixbuf);
        if (self->pixels_decoded >= mt_pixel_count(image)) {
            return copy_pixels(api, pixbuf, image);
        }
    }

    return MT_INVALID_INPUT;
}

/* libtiff multiplies colours by their alpha. */
static void unpremultiply(const mt_image *image) {
    for (size_t i = 0; i < mt_pixel_count(image); i++) {
        uint8_t *pixel = image->pixels + 4 * i;
        const int alpha = pixel[3];
        for (size_t c = 0; c < 3 && alpha > 0 && alpha < UINT8_MAX; c++) {
            pixel[c] = (uint8_t)MT_MIN((pixel[c] * UINT8_MAX + alpha / 2) / alpha, UINT8_MAX);
        }
    }
}

static const char *loader_for(const char *extension) {
    static const char *const renamed[][2] = {
        {"jpg", "jpeg"}, {"tif", "tiff"}, {"pbm", "pnm"}, {"pgm", "pnm"}, {"ppm", "pnm"}};
    for (size_t i = 0; i < MT_LENGTH(renamed); i++) {
        if (strcmp(extension, renamed[i][0]) == 0) {
            return renamed[i][1];
        }
    }
    return extension;
}

mt_status mt_image_decode_pixels(const uint8_t *file, size_t size, const char *extension,
                                 const mt_context *context, mt_image *image, const char **problem) {
    static const mt_library library = MT_LIBRARY_GDK_PIXBUF_2_0;
#define AS_SYMBOL(result, name, ...) MT_SYMBOL(functions, name, name),
    static const mt_symbol symbols[] = {FUNCTIONS(AS_SYMBOL)};
    const bool is_webp = strcmp(extension, "webp") == 0;
    decoder self = {.file = file, .size = size, .is_jpeg = strcmp(extension, "jpg") == 0};

    MT_TRY(mt_library_load(&library, "decoding images", symbols, MT_LENGTH(symbols), &self.api,
                           context));
    GdkPixbufLoader *loader = self.api.gdk_pixbuf_loader_new_with_type(loader_for(extension), NULL);
    if (!loader) {
        return mt_fail(context, MT_E_MISSING_DEPENDENCY, MT_NOWHERE,
                       "decoding %s images needs the package %s", loader_for(extension),
                       is_webp ? "webp-pixbuf-loader" : library.package);
    }
    const mt_status status = run_loader(&self, loader, image);
    self.api.g_object_unref(loader);
    *problem = self.problem;
    if (status == MT_OK && strcmp(extension, "tif") == 0) {
        unpremultiply(image);
    }
    return status;
}
