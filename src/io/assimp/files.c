/* Assimp's view of the disk: the model, and what lies at a relative path from it. */
#include <assimp/cfileio.h>
#include <stdio.h>
#include <string.h>

#include "io/assimp/importer.h"
#include "io/bytes.h"
#include "io/paths.h"

typedef struct tidy_text {
    fx_bytes bytes; /* as Assimp sees them */
    uint8_t *copy;  /* from malloc, if they are not the file's own */
} tidy_text;

typedef struct file_system {
    importer *im;
    tidy_text model;
    struct open_file *files; /* Assimp leaves some open when it meets a fault */
    bool is_out_of_memory;
    fx_error missing_materials;
} file_system;

typedef struct open_file {
    struct aiFile file;
    struct open_file *next;
    fx_bytes whole; /* as read */
    tidy_text text;
    size_t at;
    bool is_owned;
} open_file;

static size_t read_items(struct aiFile *file, char *out, size_t size, size_t count)
{
    open_file *f = (open_file *)file;
    size_t available = size ? (f->text.bytes.size - f->at) / size : 0;
    count = count < available ? count : available;
    if (count)
        memcpy(out, f->text.bytes.data + f->at, count * size);
    f->at += count * size;
    return count;
}

static size_t tell(struct aiFile *file)
{
    return ((open_file *)file)->at;
}

static size_t size_of(struct aiFile *file)
{
    return ((open_file *)file)->text.bytes.size;
}

/* A step backwards comes as a number that wraps. */
static aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    open_file *f = (open_file *)file;
    offset += origin == aiOrigin_CUR ? f->at : origin == aiOrigin_END ? f->text.bytes.size : 0;
    if (offset > f->text.bytes.size)
        return aiReturn_FAILURE;
    f->at = offset;
    return aiReturn_SUCCESS;
}

/* In MD5, Assimp loses the letter after a line that ends in a bare LF. */
static uint8_t *with_crlf(fx_bytes bytes, size_t *size)
{
    uint8_t *text = malloc(2 * bytes.size);
    *size = 0;
    for (size_t i = 0; text && i < bytes.size; i++) {
        if (bytes.data[i] == '\n' && bytes.data[i - 1] != '\r')
            text[(*size)++] = '\r';
        text[(*size)++] = bytes.data[i];
    }
    return text;
}

/* Assimp's parsers take a byte order mark for part of the first word. False: memory ran out. */
static bool tidy(const importer *im, fx_bytes bytes, bool is_model, tidy_text *out)
{
    if (fx_starts_with(bytes, "\xef\xbb\xbf"))
        bytes = (fx_bytes){bytes.data + 3, bytes.size - 3};
    *out = (tidy_text){.bytes = bytes};
    if (!strcmp(im->extension, ".obj"))
        out->copy = fx_tidy_wavefront(bytes, !is_model, &out->bytes.size);
    else if (fx_starts_with(bytes, "MD5Version"))
        out->copy = with_crlf(bytes, &out->bytes.size);
    else
        return true;
    out->bytes.data = out->copy;
    return out->copy != NULL;
}

/* A binary STL may start with anything. */
static bool check_encoding(const importer *im, fx_bytes bytes, fx_error *err)
{
    return !strcmp(im->extension, ".stl") || fx_check_not_utf16(bytes, err);
}

static bool read_neighbor(file_system *fs, const char *name, open_file *f)
{
    importer *im = fs->im;
    char namesake[512];
    const char *stem = strstr(name, FX_ASSIMP_STEM), *own = fx_file_name(im->path);
    if (stem) {
        snprintf(namesake, sizeof namesake, "%.*s%s", (int)(strlen(own) - strlen(im->extension)),
                 own, stem + strlen(FX_ASSIMP_STEM));
        name = namesake;
    }
    fx_error err;
    const char *path = fx_find_file(im->path, name, im->files, &fs->im->scratch, &err);
    f->is_owned = path && fx_read_file(path, im->files, &f->whole, &err);
    bool ok = f->is_owned && (check_encoding(im, f->whole, &err) || fx_fail_in(&err, "%s", path)) &&
              (tidy(im, f->whole, false, &f->text) || fx_fail_memory(&err));
    fs->is_out_of_memory |= !ok && err.status == FX_NO_MEMORY;
    if (fx_has_extension(name, ".mtl")) {
        im->has_mtl |= ok;
        if (!ok && fs->missing_materials.status == FX_OK)
            fs->missing_materials = err;
    }
    return ok;
}

static struct aiFile *open_named(struct aiFileIO *io, const char *name, const char *mode)
{
    file_system *fs = (file_system *)io->UserData;
    const char *last = fx_file_name(name);
    size_t stem = strlen(FX_ASSIMP_STEM);
    bool is_model = !strncmp(last, FX_ASSIMP_STEM, stem) && !strcmp(last + stem, fs->im->extension);
    open_file *f = FX_NEW(&fs->im->scratch, open_file, 1);
    if (!f || mode[0] != 'r')
        return NULL;
    *f = (open_file){
        .file = {.ReadProc = read_items,
                 .TellProc = tell,
                 .FileSizeProc = size_of,
                 .SeekProc = seek},
        .next = fs->files,
        .text.bytes = fs->model.bytes,
    };
    fs->files = f;
    return is_model || read_neighbor(fs, name, f) ? &f->file : NULL;
}

static void close_file(struct aiFileIO *io, struct aiFile *file)
{
    const fx_files *files = ((file_system *)io->UserData)->im->files;
    open_file *f = (open_file *)file;
    if (f->is_owned)
        fx_release_file(files, f->whole);
    free(f->text.copy);
    f->text.copy = NULL;
    f->is_owned = false;
}

const struct aiScene *fx_assimp_open(importer *im, unsigned steps,
                                     const struct aiPropertyStore *properties)
{
    file_system fs = {.im = im};
    if (!check_encoding(im, im->file, im->err) ||
        !(tidy(im, im->file, true, &fs.model) || fx_fail_memory(im->err)))
        return NULL;
    struct aiFileIO io = {open_named, close_file, (aiUserData)&fs};
    char name[32];
    snprintf(name, sizeof name, FX_ASSIMP_STEM "%s", im->extension);
    const struct aiScene *scene = im->aiImportFileExWithProperties(name, steps, &io, properties);
    for (open_file *f = fs.files; f; f = f->next)
        close_file(&io, &f->file);
    free(fs.model.copy);
    if (!im->has_mtl && fs.missing_materials.status != FX_OK)
        fs.is_out_of_memory |=
            !fx_model_warn(im->model, "missing materials %s", fs.missing_materials.message);

    const char *cause = scene ? "" : im->aiGetErrorString();
    if (fs.is_out_of_memory || im->scratch.failed || strstr(cause, "bad_alloc"))
        fx_fail_memory(im->err);
    else if (!scene)
        fx_fail(im->err, FX_BAD_INPUT, "not a valid %s file: %.*s", im->extension,
                (int)strcspn(cause, "\r\n"), cause);
    else
        return scene;
    im->aiReleaseImport(scene);
    return NULL;
}
