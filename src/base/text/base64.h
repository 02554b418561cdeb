/* Base64, as in RFC 4648. */
#ifndef MT_BASE_TEXT_BASE64_H
#define MT_BASE_TEXT_BASE64_H

#include <meshtool/core.h>

/* `*size` goes from the count of digits to that of bytes. Padding is optional. Returns false if
 * the text is not base64. */
bool mt_base64_decode_in_place(uint8_t *bytes, size_t *size);

/* Writes four digits for each three bytes or part of three, and returns their end. */
char *mt_base64_encode(const uint8_t *bytes, size_t size, char *out);

#endif
