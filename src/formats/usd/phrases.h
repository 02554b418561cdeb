/* Gathering phrases, so that one message can name them all. */
#ifndef MT_FORMATS_USD_PHRASES_H
#define MT_FORMATS_USD_PHRASES_H

#include "base/names.h"
#include "base/report.h"

/* Repeats are dropped. */
mt_status mt_usd_add_phrase(mt_names *phrases, const char *format, va_list arguments)
    MT_PRINTF(2, 0);

/* Reports "`lead`one; another", if there are any. Those that do not fit are counted. */
void mt_usd_report_phrases(const mt_names *phrases, const char *lead, mt_severity severity,
                           mt_warning_code code, mt_place place, const mt_context *context);

#endif
