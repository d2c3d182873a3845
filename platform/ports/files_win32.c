/* The calls of win32.h, on the wide API. The C library's narrow one cannot name every file. */
#include "platform/ports/win32.h"

#include <errno.h>
#include <windows.h>

typedef struct wide_path {
    wchar_t text[4096];
} wide_path;

/* A path that is too long or not UTF-8 becomes the empty one, which names nothing. */
static wide_path widen(const char *path)
{
    wide_path wide;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide.text,
                             ARRAYSIZE(wide.text)))
        wide.text[0] = L'\0';
    return wide;
}

static int fail(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        errno = EEXIST;
        break;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_WRITE_PROTECT:
        errno = EACCES;
        break;
    case ERROR_DISK_FULL:
        errno = ENOSPC;
        break;
    default:
        errno = ENOENT;
    }
    return -1;
}

/* Such names as NUL and com1.png are devices in every folder; their full paths start with \\.\ */
static BOOL is_device(const wchar_t *path)
{
    wide_path full;
    DWORD length = GetFullPathNameW(path, ARRAYSIZE(full.text), full.text, NULL);
    return length > 0 && length < ARRAYSIZE(full.text) && wcsncmp(full.text, L"\\\\.\\", 4) == 0;
}

int win32_stat(const char *path, struct win32_stat *out)
{
    wide_path wide = widen(path);
    WIN32_FILE_ATTRIBUTE_DATA facts;
    *out = (struct win32_stat){.st_mode = S_IFCHR};
    if (is_device(wide.text))
        return 0;
    if (!GetFileAttributesExW(wide.text, GetFileExInfoStandard, &facts))
        return fail();
    out->st_mode = facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? S_IFDIR : S_IFREG;
    out->st_size = (int64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow;
    out->st_ctim.tv_sec = facts.ftLastWriteTime.dwHighDateTime; /* only ever compared */
    out->st_ctim.tv_nsec = facts.ftLastWriteTime.dwLowDateTime;
    return 0;
}

int win32_fstat(int file, struct win32_stat *out)
{
    BOOL is_regular = GetFileType((HANDLE)_get_osfhandle(file)) == FILE_TYPE_DISK;
    *out = (struct win32_stat){.st_mode = is_regular ? S_IFREG : S_IFCHR};
    out->st_size = is_regular ? _filelengthi64(file) : 0;
    return out->st_size < 0 ? -1 : 0;
}

/* Shared as under POSIX, so that an editor can save a model, and an interrupt remove a draft. */
int win32_open(const char *path, int flags, ...)
{
    HANDLE file =
        CreateFileW(widen(path).text, flags & O_WRONLY ? GENERIC_WRITE : GENERIC_READ,
                    FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                    flags & O_EXCL ? CREATE_NEW : OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, NULL);
    return file == INVALID_HANDLE_VALUE ? fail() : _open_osfhandle((intptr_t)file, O_BINARY);
}

int win32_access(const char *path, int mode)
{
    return _waccess(widen(path).text, mode);
}

int win32_rename(const char *from, const char *to)
{
    DWORD how = MOVEFILE_REPLACE_EXISTING | MOVEFILE_COPY_ALLOWED;
    return MoveFileExW(widen(from).text, widen(to).text, how) ? 0 : fail();
}

int win32_unlink(const char *path)
{
    return DeleteFileW(widen(path).text) ? 0 : fail();
}

int win32_dup(int file)
{
    int copy = _dup(file);
    if (copy >= 0)
        _setmode(copy, O_BINARY);
    return copy;
}
