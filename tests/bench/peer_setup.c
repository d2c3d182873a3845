/* The peer's context, textures and framebuffers. */
#define _POSIX_C_SOURCE 200809L
#include "tests/bench/peer.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}

void *take(fx_arena *arena, size_t count, size_t size)
{
    void *block = fx_arena_alloc(arena, count, size);
    if (!block)
        die("out of memory");
    return block;
}

const char *peer_start_gl(int threads)
{
    /* llvmpipe counts its workers, and with none it draws on the caller's thread. Its two shortcuts
     * in choosing mip levels make it faster. What the environment already says wins. */
    char workers[16];
    snprintf(workers, sizeof workers, "%d", threads == 1 ? 0 : threads);
    setenv("LP_NUM_THREADS", workers, 0);
    setenv("GALLIVM_PERF", "rho_approx,brilinear,no_lod_ellipse", 0);
    setenv("GALLIUM_DRIVER", "llvmpipe", 0);
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 0);

    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (!eglInitialize(display, NULL, NULL))
        die("cannot start EGL (error %#x): is Mesa installed?", (unsigned)eglGetError());
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_OPENGL_NO_ERROR_KHR,
                                 EGL_TRUE, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        die("cannot make an OpenGL ES 3 context (error %#x)", (unsigned)eglGetError());
    glDisable(GL_DITHER);
    return (const char *)glGetString(GL_RENDERER);
}

/* ---- Materials */

static GLuint new_texture(const fx_sampler *sampler)
{
    static const GLint wraps[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    static const GLint filters[][2] = {{GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_LINEAR},
                                       {GL_LINEAR_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_NEAREST},
                                       {GL_LINEAR, GL_NEAREST}};
    GLuint name;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[sampler->wrap[0]]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[sampler->wrap[1]]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    filters[sampler->mip][sampler->nearest_minified]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                    filters[FX_MIP_NONE][sampler->nearest_magnified]);
    return name;
}

/* Box averages, rounded. glGenerateMipmap's drift by a level or two on the way down. */
static void upload_levels(fx_image image, fx_arena *arena)
{
    for (int level = 0;; level++) {
        glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA8, image.width, image.height, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, image.rgba);
        if (image.width == 1 && image.height == 1)
            return;
        const uint8_t *larger = image.rgba;
        size_t pitch = 4 * (size_t)image.width;
        size_t right = image.width > 1 ? 4 : 0, down = image.height > 1 ? pitch : 0;
        image.width = right ? image.width / 2 : 1;
        image.height = down ? image.height / 2 : 1;
        uint8_t *out = image.rgba = take(arena, (size_t)image.width * (size_t)image.height, 4);
        for (int y = 0; y < image.height; y++) {
            for (int x = 0; x < 4 * image.width; x++) {
                const uint8_t *in = larger + 2 * y * pitch + x / 4 * 8 + x % 4;
                *out++ = (uint8_t)((in[0] + in[right] + in[down] + in[down + right] + 2) / 4);
            }
        }
    }
}

static double channel_mean(const fx_image *image, int channel)
{
    size_t count = (size_t)image->width * (size_t)image->height;
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += image->rgba[4 * i + (size_t)channel];
    return sum / 255 / (double)count;
}

static void paint_init(peer *p, paint *out, const fx_model *model, const fx_material *source)
{
    *out = (paint){source, .mean_roughness = source->roughness, source->metalness};
    const fx_image *images[FX_MAP_COUNT];
    for (int i = 0; i < FX_MAP_COUNT; i++)
        images[i] = source->maps[i].image == FX_NONE ? NULL : &model->images[source->maps[i].image];
    const fx_image *normal = images[FX_MAP_NORMAL], *rough = images[FX_MAP_ROUGHNESS];
    if (rough) {
        out->mean_roughness *= (float)channel_mean(rough, 1);
        out->mean_metalness *= (float)channel_mean(rough, 2);
    }
    /* Roughness goes into the normal map's alpha, which saves a fetch. Fixel packs its maps too. */
    fx_image packed;
    if (normal && rough) {
        packed = *normal;
        packed.rgba = take(&p->scratch, (size_t)packed.width * (size_t)packed.height, 4);
        for (int i = 0; i < packed.width * packed.height; i++) {
            int x = i % packed.width * rough->width / packed.width;
            int y = i / packed.width * rough->height / packed.height;
            memcpy(&packed.rgba[4 * i], &normal->rgba[4 * i], 3);
            packed.rgba[4 * i + 3] = rough->rgba[4 * (y * rough->width + x) + 1];
        }
        images[FX_MAP_NORMAL] = &packed;
        images[FX_MAP_ROUGHNESS] = NULL;
    }
    for (int i = 0; i < FX_MAP_COUNT; i++) {
        if (!images[i])
            continue;
        out->textures[i] = new_texture(&source->maps[i].sampler);
        upload_levels(*images[i], &p->scratch);
    }
    fx_arena_reset(&p->scratch);
}

/* ---- From Fixel's shapes and surfaces to the peer's */

typedef struct index_entry {
    const void *key;
    void *value;
} index_entry;

static int by_key(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)((const index_entry *)left)->key;
    uintptr_t b = (uintptr_t)((const index_entry *)right)->key;
    return (a > b) - (a < b);
}

static void *look_up(const index_entry *index, int count, const void *key)
{
    const index_entry *found =
        bsearch(&(index_entry){.key = key}, index, (size_t)count, sizeof *index, by_key);
    return found ? found->value : NULL;
}

bool peer_find(const peer *p, const fx_instance *instance, item *out)
{
    const fx_model *model = &p->scene->model;
    *out = (item){.instance = instance,
                  .mesh = look_up(p->mesh_index, model->primitive_count, instance->shape),
                  .paint = look_up(p->paint_index, model->material_count, instance->surface)};
    return out->mesh && out->paint && out->mesh->triangle_count;
}

static void create_paints(peer *p, const fx_model *model)
{
    size_t count = (size_t)model->material_count;
    p->paints = take(&p->arena, count, sizeof(paint));
    p->paint_index = take(&p->arena, count, sizeof(index_entry));
    for (size_t i = 0; i < count; i++) {
        paint_init(p, &p->paints[i], model, &model->materials[i]);
        p->paint_index[i] = (index_entry){p->scene->surfaces[i], &p->paints[i]};
    }
    qsort(p->paint_index, count, sizeof(index_entry), by_key);
}

static void create_meshes(peer *p, const fx_model *model)
{
    size_t count = (size_t)model->primitive_count;
    int most_indices = 0, most_vertices = 0;
    p->meshes = take(&p->arena, count, sizeof(mesh));
    p->mesh_index = take(&p->arena, count, sizeof(index_entry));
    for (size_t i = 0; i < count; i++) {
        const fx_primitive *source = &model->primitives[i];
        if (source->topology == FX_TRIANGLES)
            mesh_init(&p->meshes[i], source, &p->arena);
        p->mesh_index[i] = (index_entry){p->scene->shapes[i], &p->meshes[i]};
        most_indices = source->index_count > most_indices ? source->index_count : most_indices;
        most_vertices = source->vertex_count > most_vertices ? source->vertex_count : most_vertices;
    }
    qsort(p->mesh_index, count, sizeof(index_entry), by_key);
    p->facing = take(&p->arena, (size_t)most_indices / 3, 1);
    p->front_indices = take(&p->arena, (size_t)most_indices, sizeof(uint32_t));
    p->posed = take(&p->arena, (size_t)most_vertices, sizeof(vertex));
}

/* ---- Framebuffers */

static GLuint new_plane(const peer *p, GLenum format)
{
    GLuint name = new_texture(
        &(fx_sampler){.nearest_magnified = true, .nearest_minified = true, .mip = FX_MIP_NONE});
    glTexStorage2D(GL_TEXTURE_2D, 1, format, p->width, p->height);
    return name;
}

static GLuint new_framebuffer(const peer *p, GLuint color, GLuint depth)
{
    GLuint name;
    GLenum depth_use = p->look.shadows ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
    glGenFramebuffers(1, &name);
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, color, 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, depth_use, GL_TEXTURE_2D, depth, 0);
    if (!color)
        glDrawBuffers(1, (GLenum[]){GL_NONE});
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        die("cannot make a framebuffer of %dx%d", p->width, p->height);
    return name;
}

void peer_init(peer *p, const fx_scene *scene, const fx_model *model, const fx_look *look,
               int width, int height)
{
    *p = (peer){.scene = scene, .look = *look, .width = width, .height = height};
    glActiveTexture(GL_TEXTURE0 + SHADOW_UNIT); /* the mask is the last to be bound there */
    create_paints(p, model);
    create_meshes(p, model);
    GLuint depth = new_plane(p, look->shadows ? GL_DEPTH24_STENCIL8 : GL_DEPTH_COMPONENT32F);
    p->color_buffer = new_framebuffer(p, new_plane(p, GL_RGBA8), depth);
    p->depth_buffer = new_framebuffer(p, 0, depth);
    p->mask_buffer =
        new_framebuffer(p, new_plane(p, scene->cast.light_count <= 8 ? GL_R8 : GL_RGBA8), depth);
    p->volume_program = link_program(
        "layout(location = 0) in vec4 clip; void main() { gl_Position = clip; }", "void main() {}");
    p->fill_program =
        link_program("void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 "
                     "? 3 : -1, 0, 1); }",
                     "uniform vec4 bit; out vec4 color; void main() { color = bit; }");
}

void peer_free(peer *p)
{
    for (int i = 0; i < p->scene->model.material_count; i++)
        glDeleteTextures(FX_MAP_COUNT, p->paints[i].textures);
    fx_arena_free(&p->arena);
    fx_arena_free(&p->scratch);
}
