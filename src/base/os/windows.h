/* What the files that call Windows share. */
#ifndef MT_BASE_OS_WINDOWS_H
#define MT_BASE_OS_WINDOWS_H

#include "base/os.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* 0 if a call succeeded, and otherwise GetLastError() as an errno value. */
int mt_windows_error(bool succeeded);

/* Absolute, and with the prefix that lifts the limit of 260 characters. Failure sets the last
 * error. */
typedef wchar_t mt_wide_path[MT_PATH_BYTES + 8];
bool mt_widen_path(const char *path, mt_wide_path wide);

/* To UTF-8. False if it does not fit. */
bool mt_narrow(const wchar_t *wide, char text[MT_PATH_BYTES]);

/* Gives the handle of CreateFileW to the C library, which then owns it. */
int mt_adopt_handle(HANDLE handle, int *descriptor);

#endif
