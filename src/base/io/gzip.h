/* Unpacking a gzip stream through zlib. */
#ifndef MT_BASE_IO_GZIP_H
#define MT_BASE_IO_GZIP_H

#include "base/io/stream.h"

/* Adds a filter if the stream is gzip. The caller closes `*stream` whatever happens. */
mt_status mt_stream_unpack(mt_stream **stream);

#endif
