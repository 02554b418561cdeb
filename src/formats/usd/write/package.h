/* Writing a package: a zip archive whose members are stored as they are, each at a multiple of 64
 * bytes, so that a reader can use them in place. */
#ifndef MT_FORMATS_USD_WRITE_PACKAGE_H
#define MT_FORMATS_USD_WRITE_PACKAGE_H

#include "base/io/sink.h"
#include "formats/usd/write/writer.h"

/* The layer is first, and the images follow. */
mt_status mt_usd_write_package(const usd_writer *writer, mt_sink *sink);

#endif
