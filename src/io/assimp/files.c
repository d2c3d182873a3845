/* Assimp's view of the disk: the model, and what lies at a relative path from it. */
#include <assimp/cfileio.h>
#include <stdio.h>
#include <string.h>

#include "io/assimp/importer.h"
#include "io/bytes.h"
#include "io/paths.h"

typedef struct file_system {
    importer *im;
    struct open_file *files; /* Assimp leaves some open when it meets a fault */
    bool has_materials, is_out_of_memory;
    fx_error missing_materials;
} file_system;

typedef struct open_file {
    struct aiFile file;
    struct open_file *next;
    fx_bytes whole, bytes; /* as read, and as Assimp sees them */
    size_t at;
    bool is_owned;
} open_file;

static size_t read_items(struct aiFile *file, char *out, size_t size, size_t count)
{
    open_file *f = (open_file *)file;
    size_t available = size ? (f->bytes.size - f->at) / size : 0;
    count = count < available ? count : available;
    if (count)
        memcpy(out, f->bytes.data + f->at, count * size);
    f->at += count * size;
    return count;
}

static size_t tell(struct aiFile *file)
{
    return ((open_file *)file)->at;
}

static size_t size_of(struct aiFile *file)
{
    return ((open_file *)file)->bytes.size;
}

/* A step backwards comes as a number that wraps. */
static aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    open_file *f = (open_file *)file;
    offset += origin == aiOrigin_CUR ? f->at : origin == aiOrigin_END ? f->bytes.size : 0;
    if (offset > f->bytes.size)
        return aiReturn_FAILURE;
    f->at = offset;
    return aiReturn_SUCCESS;
}

/* Assimp's parsers take a byte order mark for part of the first word, and in MD5 they lose the
 * letter after a line that ends in a bare LF. */
static fx_bytes tidied(importer *im, fx_bytes bytes)
{
    if (fx_starts_with(bytes, "\xef\xbb\xbf"))
        bytes = (fx_bytes){bytes.data + 3, bytes.size - 3};
    if (!fx_starts_with(bytes, "MD5Version"))
        return bytes;
    uint8_t *text = fx_arena_alloc_raw(&im->scratch, bytes.size, 2);
    size_t size = 0;
    for (size_t i = 0; text && i < bytes.size; i++) {
        if (bytes.data[i] == '\n' && bytes.data[i - 1] != '\r')
            text[size++] = '\r';
        text[size++] = bytes.data[i];
    }
    return (fx_bytes){text, size};
}

static bool read_neighbor(file_system *fs, const char *name, fx_bytes *out)
{
    const importer *im = fs->im;
    char namesake[512];
    const char *stem = strstr(name, FX_ASSIMP_STEM), *own = fx_file_name(im->path);
    if (stem) {
        snprintf(namesake, sizeof namesake, "%.*s%s", (int)(strlen(own) - strlen(im->extension)),
                 own, stem + strlen(FX_ASSIMP_STEM));
        name = namesake;
    }
    fx_error err;
    const char *path = fx_find_file(im->path, name, im->files, &fs->im->scratch, &err);
    bool ok = path && fx_read_file(path, im->files, out, &err);
    fs->is_out_of_memory |= !ok && err.status == FX_NO_MEMORY;
    if (fx_has_extension(name, ".mtl")) {
        fs->has_materials |= ok;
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
    fx_bytes bytes = fs->im->file;
    if (!f || mode[0] != 'r' || (!is_model && !read_neighbor(fs, name, &bytes)))
        return NULL;
    *f = (open_file){
        .file = {.ReadProc = read_items,
                 .TellProc = tell,
                 .FileSizeProc = size_of,
                 .SeekProc = seek},
        .next = fs->files,
        .bytes = tidied(fs->im, bytes),
        .whole = bytes,
        .is_owned = !is_model,
    };
    fs->files = f;
    return &f->file;
}

static void close_file(struct aiFileIO *io, struct aiFile *file)
{
    const fx_files *files = ((file_system *)io->UserData)->im->files;
    open_file *f = (open_file *)file;
    if (f->is_owned)
        fx_release_file(files, f->whole);
    f->is_owned = false;
}

const struct aiScene *fx_assimp_open(importer *im, unsigned steps,
                                     const struct aiPropertyStore *properties)
{
    file_system fs = {.im = im};
    struct aiFileIO io = {open_named, close_file, (aiUserData)&fs};
    char name[32];
    snprintf(name, sizeof name, FX_ASSIMP_STEM "%s", im->extension);
    const struct aiScene *scene = im->aiImportFileExWithProperties(name, steps, &io, properties);
    for (open_file *f = fs.files; f; f = f->next)
        close_file(&io, &f->file);
    if (!fs.has_materials && fs.missing_materials.status != FX_OK)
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
