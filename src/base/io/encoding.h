/* Converting a stream of text to UTF-8. */
#ifndef MT_BASE_IO_ENCODING_H
#define MT_BASE_IO_ENCODING_H

#include "base/io/stream.h"

/* Adds a filter as mt_stream_open_text describes. The caller closes `*stream` whatever happens. */
mt_status mt_stream_decode(mt_stream **stream, const char *encoding);

#endif
