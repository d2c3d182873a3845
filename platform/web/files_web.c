/* A page's files are those that were dropped on it. What it writes becomes a download. */
#include "platform/files.h"

#include <stdlib.h>
#include <string.h>

#include "platform/web/page.h"

#define MAX_FILE_BYTES INT32_MAX

bool file_read(const char *path, fx_bytes *out, fx_error *err)
{
    if (!file_exists(path))
        return fx_fail(err, FX_BAD_INPUT,
                       "the page has no such file; drop it too, or the folder that holds it");
    double size = page_file_size(path);
    if (size > MAX_FILE_BYTES)
        return fx_fail(err, FX_OVER_LIMIT, "the file is over the limit of 2 GB");
    uint8_t *data = malloc(size > 0 ? (size_t)size : 1);
    if (!data)
        return fx_fail_memory(err);
    if (!page_file_read(path, data)) {
        free(data);
        return fx_fail(err, FX_READ_FAILED, "it has changed or gone; drop it on the page again");
    }
    *out = (fx_bytes){data, (size_t)size};
    return true;
}

/* The page's own search already ignores case. */
void file_match_case(char *path) /* NOLINT(readability-non-const-parameter) */
{
    (void)path;
}

bool file_exists(const char *path)
{
    return file_stamp(path) != 0;
}

uint64_t file_stamp(const char *path)
{
    return page_file_stamp(path);
}

/* Only a drop brings new ones. */
bool files_can_change(void)
{
    return false;
}

/* Both are shown as text, so no picture may go to the one, and no progress bar to the other. */
bool is_terminal(FILE *stream)
{
    return stream == stdout;
}

struct output {
    char unused; /* C wants a member before the array */
    char path[];
};

output *output_open(const char *path, output_mode mode, fx_error *err)
{
    if (mode == OUTPUT_NEW && file_exists(path)) {
        fx_fail(err, FX_WRITE_FAILED, "%s: cannot write: File exists", path);
        return NULL;
    }
    size_t path_size = strlen(path) + 1;
    output *out = malloc(sizeof *out + path_size);
    if (!out) {
        fx_fail_memory(err);
        return NULL;
    }
    memcpy(out->path, path, path_size);
    return out;
}

static bool write_all(void *user, const void *data, size_t size)
{
    (void)user;
    page_output_write(data, size);
    return true;
}

fx_sink output_sink(output *out)
{
    return (fx_sink){.write = write_all, .user = out};
}

bool output_close(output *out, bool is_complete, fx_error *err)
{
    (void)err;
    page_output_close(is_complete ? out->path : NULL);
    free(out);
    return is_complete;
}
