/* Outputs that are not files in a folder. mt_is_direct_output is in <meshtool/transaction.h>. */
#ifndef MT_BASE_IO_DIRECT_OUTPUT_H
#define MT_BASE_IO_DIRECT_OUTPUT_H

/* The descriptor that `path` stands for, as "-" does for 1 and "/dev/fd/3" for 3; or -1. */
int mt_descriptor_of_path(const char *path);

#endif
