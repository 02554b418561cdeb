/* Writing opaque pictures as an animation that loops, a frame at a time. Each frame after the first
 * stores only the rectangle that changed. */
#ifndef MT_BASE_IMAGE_MOVIE_H
#define MT_BASE_IMAGE_MOVIE_H

#include "base/image/image.h"
#include "base/io/sink.h"

typedef struct mt_movie {
    uint32_t width, height;
    uint32_t frame_count;
    double fps; /* from 0.01 to 1000 */
    /* Fills a picture of that size. A frame may be asked for twice, or not at all. */
    mt_status (*draw)(void *user, size_t frame, const mt_image *picture);
    void *user;
} mt_movie;

/* A failed write is left for mt_sink_close to report. */
typedef mt_status mt_movie_writer(const mt_movie *movie, mt_sink *sink, const mt_context *context);

/* A GIF has one palette for all frames, and leaves out those beyond 50 a second. */
mt_movie_writer mt_gif_write, mt_apng_write;

typedef struct mt_rectangle {
    uint32_t left, top, width, height;
} mt_rectangle;

/* The last two frames that were drawn. Zeroed is none. */
typedef struct mt_frame_pair {
    mt_image current, previous; /* `previous` has no pixels until there are two */
    mt_rectangle changed;       /* never empty */
} mt_frame_pair;

mt_status mt_frame_pair_advance(mt_frame_pair *pair, const mt_movie *movie, size_t frame);
void mt_frame_pair_free(mt_frame_pair *pair);

#endif
