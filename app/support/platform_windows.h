/* What the platform_windows files share. The program's own text is UTF-8 throughout. */
#ifndef APP_SUPPORT_PLATFORM_WINDOWS_H
#define APP_SUPPORT_PLATFORM_WINDOWS_H

#include <stdbool.h>
#include <wchar.h>

/* These return text that the caller frees, or NULL with the cause in errno. */
wchar_t *to_wide(const char *text);
char *to_utf8(const wchar_t *text);

/* An absolute path that may be of any length. That of a device begins with \\.\ instead. */
wchar_t *to_system_path(const char *path);

/* Passes on whether a Windows function succeeded, and if not puts its cause in errno. */
bool succeeded(bool result);

/* For a program that is about to end: no temporary file can be made afterwards. */
void remove_all_temporaries(void);

#endif
