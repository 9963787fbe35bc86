/* UTF-8 paths to and from the wide, verbatim ones that Windows takes. */
#include "base/system/system.h"

#ifdef PL_SYSTEM_WINDOWS

#include "base/system/windows_paths.h"

#include <windows.h>

#define VERBATIM L"\\\\?\\"
#define VERBATIM_SHARE L"\\\\?\\UNC\\"
#define LENGTH_OF(literal) (PL_COUNT_OF(literal) - 1)

static const char too_long[] = PL_NAME_IS_TOO_LONG;

static bool starts_with(const wchar_t *text, const wchar_t *start) {
    return _wcsnicmp(text, start, wcslen(start)) == 0;
}

static bool starts_with_drive(const wchar_t *text) {
    return text[0] != L'\0' && text[1] == L':' && text[2] == L'\\';
}

/* `full` is what GetFullPathName gives, which turns the name of a device into \\.\NAME. */
static void make_verbatim(const wchar_t *full, pl_wide_path *wide) {
    const wchar_t *prefix = VERBATIM;
    if (starts_with(full, VERBATIM) || starts_with(full, L"\\\\.\\")) {
        full += LENGTH_OF(VERBATIM);
    } else if (starts_with(full, L"\\\\")) {
        prefix = VERBATIM_SHARE;
        full += 2;
    }
    wmemcpy(wide->text, prefix, wcslen(prefix));
    wmemcpy(wide->text + wcslen(prefix), full, wcslen(full) + 1);
}

static bool is_on_disk(const pl_wide_path *wide) {
    const wchar_t *root = wide->text + LENGTH_OF(VERBATIM);
    return starts_with_drive(root) || starts_with(root, L"UNC\\") ||
           (starts_with(root, L"Volume{") && wcschr(root, L'\\'));
}

static const char *widen_any_path(const char *path, pl_wide_path *wide) {
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide->text,
                             PL_PATH_CAPACITY)) {
        return GetLastError() == ERROR_INSUFFICIENT_BUFFER ? too_long : "its name is not UTF-8";
    }
    wchar_t full[PL_PATH_CAPACITY - LENGTH_OF(VERBATIM_SHARE)];
    DWORD length = GetFullPathNameW(wide->text, (DWORD)PL_COUNT_OF(full), full, NULL);
    if (length == 0 || length >= PL_COUNT_OF(full)) {
        return length == 0 ? PL_NO_SUCH_FILE : too_long;
    }
    make_verbatim(full, wide);
    return NULL;
}

const char *pl_widen_path(const char *path, pl_wide_path *wide) {
    const char *failure = widen_any_path(path, wide);
    if (failure) {
        return failure;
    }
    bool is_plain = is_on_disk(wide) && !wcschr(wide->text + LENGTH_OF(VERBATIM) + 2, L':');
    return is_plain ? NULL : "it is not a regular file";
}

bool pl_widen_device(const char *path, pl_wide_path *wide) {
    if (widen_any_path(path, wide) || is_on_disk(wide)) {
        return false;
    }
    wide->text[2] = L'.';
    return true;
}

bool pl_narrow_text(const wchar_t *wide, char *text, int capacity) {
    return WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, -1, text, capacity, NULL, NULL);
}

bool pl_narrow_path(pl_wide_path *wide, char *path) {
    wchar_t *start = wide->text;
    if (starts_with(start, VERBATIM_SHARE)) {
        start += LENGTH_OF(VERBATIM_SHARE) - 2;
        start[0] = L'\\';
    } else if (starts_with(start, VERBATIM) && starts_with_drive(start + LENGTH_OF(VERBATIM))) {
        start += LENGTH_OF(VERBATIM);
    }
    for (wchar_t *at = start; *at; at++) {
        /* Windows drops a name's final dots and spaces, so this path would open another file. */
        if ((*at == L'.' || *at == L' ') && (at[1] == L'\\' || at[1] == L'\0')) {
            return false;
        }
        *at = *at == L'\\' ? L'/' : *at;
    }
    return pl_narrow_text(start, path, PL_PATH_CAPACITY);
}

#endif
