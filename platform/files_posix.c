#define _POSIX_C_SOURCE 200809L
#define _FILE_OFFSET_BITS 64
#include "platform/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_FILE_BYTES INT32_MAX

static bool fail_errno(fx_error *err)
{
    bool is_absent = errno == ENOENT || errno == ENOTDIR;
    return fx_fail(err, is_absent ? FX_BAD_INPUT : FX_READ_FAILED, "%s", strerror(errno));
}

static bool check_regular(const struct stat *status, fx_error *err)
{
    if (S_ISDIR(status->st_mode))
        return fx_fail(err, FX_READ_FAILED, "it is a folder, not a file");
    if (!S_ISREG(status->st_mode))
        return fx_fail(err, FX_READ_FAILED, "it is a device or a pipe, not a file");
    if (status->st_size > MAX_FILE_BYTES)
        return fx_fail(err, FX_OVER_LIMIT, "the file is over the limit of 2 GB");
    return true;
}

/* Not mmap: a file that an editor saves meanwhile would end the process with SIGBUS. */
static bool read_all(int file, fx_bytes *out, fx_error *err)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return fail_errno(err);
    if (!check_regular(&status, err))
        return false;
    size_t size = (size_t)status.st_size, done = 0;
    uint8_t *data = malloc(size ? size : 1);
    if (!data)
        return fx_fail_memory(err);
    while (done < size) {
        ssize_t count = read(file, data + done, size - done);
        if (count > 0) {
            done += (size_t)count;
        } else if (count == 0) {
            break;
        } else if (errno != EINTR) {
            fail_errno(err);
            free(data);
            return false;
        }
    }
    *out = (fx_bytes){data, done};
    return true;
}

bool file_read(const char *path, fx_bytes *out, fx_error *err)
{
    /* Merely opening a device can act on it, so look first. The flags and the second look cover
     * a file that is swapped in between. */
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_errno(err);
    if (!check_regular(&status, err))
        return false;
    int file = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file < 0)
        return fail_errno(err);
    bool ok = read_all(file, out, err);
    close(file);
    return ok;
}

bool file_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

uint64_t file_stamp(const char *path)
{
    struct stat s;
    if (stat(path, &s) != 0)
        return 0;
    const uint64_t facts[] = {(uint64_t)s.st_ino, (uint64_t)s.st_size, (uint64_t)s.st_ctim.tv_sec,
                              (uint64_t)s.st_ctim.tv_nsec};
    uint64_t stamp = 0;
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++)
        stamp = (stamp + facts[i]) * UINT64_C(0x9e3779b97f4a7c15);
    return stamp ? stamp : 1;
}

bool files_can_change(void)
{
    return true;
}

bool is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}
