/* Sprites: the figure is drawn once for each frame and each of a ring of angles, and playing shows
 * the nearest picture on a card that faces the eye. It costs two triangles whatever the model, but
 * it pops from one angle to the next, and its light and shade are painted on. */
#include "anim/sprite.h"

#include "scene/rig.h"

#include <string.h>

enum {
    DEFAULT_ANGLES = 8,
    DEFAULT_SIZE = 128,
    DEFAULT_FPS = 12,
    DEFAULT_MOST_FRAMES = 48, /* a long clip gets a lower rate by default */
    BORDER = 2,               /* clear pixels round each picture, so that filtering stays in it */
    BLOB_SPOKES = 24,
    FIT_POINTS = 200000,
};
#define BYTES_A_PIXEL 10.0 /* the sheet, and its texture with mip maps */

typedef struct sprite {
    fx_sprite_sheet sheet;
    double middle[3], reach, ground; /* what the camera aims at, and the cylinder about it */
    double rise, distance;           /* the camera's: the sine of its elevation, and how far */
    double half_height;              /* of a card through `middle` */
    double blob_radius;
    const fx_shape **cards; /* for each angle and frame */
    uint8_t *rgba;          /* in the study */
} sprite;

static double frames_in(const fx_take *take, int fps)
{
    return fx_max_real(1, floor(take->seconds * fps + 0.5));
}

static double plan(const fx_take *take, int knobs[FX_KNOB_COUNT], fx_knob *dearest)
{
    int *angles = &knobs[FX_KNOB_ANGLES], *fps = &knobs[FX_KNOB_SPRITE_FPS];
    int *size = &knobs[FX_KNOB_SPRITE_SIZE];
    *angles = *angles ? *angles : DEFAULT_ANGLES;
    *size = *size ? *size : DEFAULT_SIZE;
    *fps = *fps ? *fps : fx_round_within(DEFAULT_MOST_FRAMES / take->seconds, 1, DEFAULT_FPS);
    double frames = frames_in(take, *fps);
    double by_size = (double)*size * *size / (DEFAULT_SIZE * DEFAULT_SIZE);
    double by_angles = (double)*angles / DEFAULT_ANGLES;
    double by_frames = *fps > 1 ? frames / DEFAULT_MOST_FRAMES : 0;
    *dearest = by_size >= fx_max_real(by_angles, by_frames) ? FX_KNOB_SPRITE_SIZE
               : by_angles > by_frames                      ? FX_KNOB_ANGLES
                                                            : FX_KNOB_SPRITE_FPS;
    return frames * *angles * (BYTES_A_PIXEL * *size * *size + 1024);
}

static double frame_time(const fx_bake *bake, int frame)
{
    return bake->info.seconds * frame / bake->info.frames;
}

static int frame_at(const fx_bake *bake, double time)
{
    int frames = bake->info.frames;
    return fx_round_within(time / bake->info.seconds * frames, 0, frames) % frames;
}

double fx_sprite_frame_time(const fx_bake *bake, double time)
{
    return frame_time(bake, frame_at(bake, time));
}

/* Widens the slopes, across and up, until every point is in view from every angle. */
static void fit_points(sprite *s, const fx_points *points, double slopes[2])
{
    double level = sqrt(1 - s->rise * s->rise), squares = 0;
    for (int i = 0; i < points->count; i++) {
        double x = points->at[i][0] - s->middle[0], y = points->at[i][1] - s->middle[1];
        double z = points->at[i][2] - s->middle[2], out = sqrt(x * x + z * z);
        double depth = s->distance - y * s->rise;
        s->reach = fx_max_real(s->reach, out);
        squares += out * out;
        double tangent = fx_max_real(depth * depth - out * out * level * level, depth * depth / 4);
        slopes[0] = fx_max_real(slopes[0], out / sqrt(tangent));
        for (int side = -1; side <= 1; side += 2)
            slopes[1] =
                fx_max_real(slopes[1], fabs(y * level - side * out * s->rise) /
                                           fx_max_real(depth - side * out * level, depth / 2));
    }
    s->blob_radius = fx_max_real(s->blob_radius, 1.5 * sqrt(squares / points->count));
}

/* The pictures are taken from as far and as high as the camera that frames the figure. */
static bool aim_camera(fx_bake *bake, sprite *s)
{
    fx_camera framing = fx_frame_profile(&bake->outline, 1);
    double away[3], slopes[2] = {1e-3, 1e-3};
    for (int i = 0; i < 3; i++)
        away[i] = framing.eye[i] - framing.target[i];
    memcpy(s->middle, framing.target, sizeof s->middle);
    s->distance = fx_normalize(away);
    s->rise = away[1];
    s->ground = bake->take->outline.bounds.min[1];
    for (int frame = 0; frame < bake->info.frames; frame++) {
        fx_arena_reset(&bake->scratch);
        fx_points points =
            fx_take_points(bake->take, frame_time(bake, frame), FIT_POINTS, &bake->scratch);
        if (!points.at)
            return false;
        fit_points(s, &points, slopes);
    }
    int size = bake->recipe.knobs[FX_KNOB_SPRITE_SIZE];
    double pixel = 2 * fx_max_real(slopes[0], slopes[1]) / (size - 2 * BORDER);
    s->sheet.cell_width = fx_round_within(2 * slopes[0] / pixel + 2 * BORDER, 8, size);
    s->sheet.cell_height = fx_round_within(2 * slopes[1] / pixel + 2 * BORDER, 8, size);
    s->half_height = s->distance * pixel * s->sheet.cell_height / 2;
    double drop = s->middle[1] - s->ground, level = sqrt(1 - s->rise * s->rise);
    s->sheet.pivot[0] = 0.5;
    s->sheet.pivot[1] =
        0.5 + drop * level * s->distance / (s->distance + drop * s->rise) / (2 * s->half_height);
    return true;
}

/* A row for each angle, as game engines like it, unless that would be too wide. */
static bool lay_out(fx_sprite_sheet *sheet, fx_error *err)
{
    int cells = sheet->angles * sheet->frames, widest = FX_MAX_PICTURE_SIDE / sheet->cell_width;
    sheet->columns = sheet->frames < widest ? sheet->frames : widest;
    int64_t height = (int64_t)((cells - 1) / sheet->columns + 1) * sheet->cell_height;
    if (height > FX_MAX_PICTURE_SIDE)
        return fx_fail(err, FX_OVER_LIMIT,
                       "%d pictures do not fit a sheet of %d pixels a side: turn sprite-size, "
                       "sprite-fps or angles down",
                       cells, FX_MAX_PICTURE_SIDE);
    sheet->width = sheet->columns * sheet->cell_width;
    sheet->height = (int)height;
    return true;
}

static bool start(fx_bake *bake, fx_error *err)
{
    const int *knobs = bake->recipe.knobs;
    if (!bake->recipe.painter)
        return fx_fail(err, FX_BAD_ARGUMENT, "baking a sprite needs a renderer");
    sprite *s = bake->data = FX_NEW(&bake->held, sprite, 1);
    bake->info.frames =
        fx_round_within(frames_in(bake->take, knobs[FX_KNOB_SPRITE_FPS]), 1, 1 << 24);
    if (!s || !aim_camera(bake, s))
        return fx_fail_memory(err);
    s->sheet.angles = knobs[FX_KNOB_ANGLES];
    s->sheet.frames = bake->info.frames;
    if (!lay_out(&s->sheet, err) || !fx_bake_reserve(bake, 2, err))
        return false;
    bake->pieces = NULL;
    bake->step_count = s->sheet.angles * s->sheet.frames + 1;
    s->cards = FX_NEW(&bake->held, const fx_shape *, bake->step_count - 1);
    s->sheet.rgba = s->rgba =
        fx_arena_alloc(&bake->study, (size_t)s->sheet.width * (size_t)s->sheet.height, 4);
    return (s->cards && s->rgba) || fx_fail_memory(err);
}

static fx_camera camera_at(const sprite *s, int angle)
{
    double turn = 2 * FX_PI * angle / s->sheet.angles, level = sqrt(1 - s->rise * s->rise);
    double away[3] = {level * fx_sin(turn), s->rise, level * fx_cos(turn)};
    fx_camera camera = {.up = {0, 1, 0},
                        .fov_degrees = fx_atan2(s->half_height, s->distance) * 360 / FX_PI};
    for (int i = 0; i < 3; i++) {
        camera.target[i] = s->middle[i];
        camera.eye[i] = s->middle[i] + s->distance * away[i];
    }
    return camera;
}

/* A clear pixel takes the colour of a solid neighbour, or filtering would darken the outline. */
static uint32_t color_near(const fx_target *lit, const uint32_t *cover, int x, int y)
{
    static const int8_t around[9][2] = {{0, 0},   {-1, 0}, {1, 0},  {0, -1}, {0, 1},
                                        {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
    for (int i = 0; i < 9; i++) {
        int nx = x + around[i][0], ny = y + around[i][1];
        if (nx >= 0 && nx < lit->width && ny >= 0 && ny < lit->height &&
            cover[ny * lit->pitch + nx] & 0xffffff)
            return lit->pixels[ny * lit->pitch + nx];
    }
    return lit->pixels[y * lit->pitch + x];
}

static void paste(const sprite *s, int cell, const fx_target *lit, const uint32_t *cover)
{
    int left = cell % s->sheet.columns * lit->width, top = cell / s->sheet.columns * lit->height;
    for (int y = 0; y < lit->height; y++) {
        uint8_t *texel = s->rgba + 4 * ((size_t)(top + y) * (size_t)s->sheet.width + (size_t)left);
        for (int x = 0; x < lit->width; x++, texel += 4) {
            uint32_t color = color_near(lit, cover, x, y);
            for (int k = 0; k < 3; k++)
                texel[k] = (uint8_t)(color >> (16 - 8 * k));
            texel[3] = cover[y * lit->pitch + x] & 0xffffff ? 255 : 0;
        }
    }
}

static bool photograph(fx_bake *bake, const sprite *s, int cell, fx_error *err)
{
    const fx_recipe *recipe = &bake->recipe;
    fx_arena *scratch = &bake->scratch;
    int width = s->sheet.cell_width, height = s->sheet.cell_height;
    fx_target lit = {.pixels = FX_NEW_RAW(scratch, uint32_t, width * height),
                     .width = width,
                     .height = height,
                     .pitch = width};
    fx_target cover = {.pixels = FX_NEW_RAW(scratch, uint32_t, width * height),
                       .width = width,
                       .height = height,
                       .pitch = width};
    fx_snapshot snapshot = {
        .instance_count = bake->take->cast.instance_count,
        .light_count = recipe->light_count ? recipe->light_count : FX_RIG_LIGHTS,
        .instances = fx_take_parts(bake->take, frame_time(bake, cell % s->sheet.frames), scratch),
        .lights = FX_NEW(scratch, fx_placed_light, recipe->light_count + FX_RIG_LIGHTS)};
    if (scratch->failed)
        return fx_fail_memory(err);
    fx_camera camera = camera_at(s, cell / s->sheet.frames);
    if (recipe->light_count)
        memcpy(snapshot.lights, recipe->lights,
               (size_t)recipe->light_count * sizeof *recipe->lights);
    else
        fx_default_rig(&camera, snapshot.lights);

    /* No unit normal is stored as black, so that view tells the figure from the background. */
    fx_look normals = {.view = FX_VIEW_NORMAL, .exposure = 1};
    fx_look look = {.exposure = recipe->look.exposure,
                    .emission = recipe->look.emission,
                    .tonemap = recipe->for_export ? recipe->look.tonemap : FX_TONEMAP_CLAMP,
                    .background = recipe->look.background,
                    .shadows = recipe->look.shadows};
    memcpy(look.ambient, recipe->look.ambient, sizeof look.ambient);
    fx_stats stats = {0};
    if (!fx_paint(recipe->painter, &snapshot, &camera, &look, &lit, &stats, err) ||
        !fx_paint(recipe->painter, &snapshot, &camera, &normals, &cover, &stats, err))
        return false;
    paste(s, cell, &lit, cover.pixels);
    return true;
}

/* A square from -1 to 1 that faces +Z and shows one picture. */
static const fx_shape *make_card(fx_bake *bake, const fx_sprite_sheet *sheet, int cell,
                                 fx_error *err)
{
    float positions[4][3] = {{-1, 1, 0}, {1, 1, 0}, {-1, -1, 0}, {1, -1, 0}}, uvs[4][2];
    float normals[4][3] = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
    for (int i = 0; i < 4; i++) {
        int column = cell % sheet->columns + i % 2, row = cell / sheet->columns + i / 2;
        uvs[i][0] = (float)(column * sheet->cell_width) / (float)sheet->width;
        uvs[i][1] = (float)(row * sheet->cell_height) / (float)sheet->height;
    }
    fx_primitive card = {.vertex_count = 4,
                         .index_count = 6,
                         .indices = (uint32_t[]){0, 2, 3, 0, 3, 1},
                         .positions = positions,
                         .normals = normals,
                         .uvs = {uvs}};
    return fx_shape_create(&card, bake->instances[0].surface, &bake->held, err);
}

/* A level disc of radius 1 that is solid inside and fades out. */
static const fx_shape *make_blob(fx_bake *bake, fx_error *err)
{
    enum { RIM = BLOB_SPOKES, CENTRE = 2 * BLOB_SPOKES };
    float positions[CENTRE + 1][3] = {{0}}, normals[CENTRE + 1][3] = {{0}}, colors[CENTRE + 1][4];
    uint32_t indices[BLOB_SPOKES][9];
    for (int i = 0; i <= CENTRE; i++) {
        double radius = i < RIM ? 0.55 : i < CENTRE ? 1 : 0, turn = 2 * FX_PI * i / BLOB_SPOKES;
        positions[i][0] = (float)(radius * fx_sin(turn));
        positions[i][2] = (float)(radius * fx_cos(turn));
        normals[i][1] = colors[i][0] = colors[i][1] = colors[i][2] = 1;
        colors[i][3] = i < RIM ? 0.8f : i < CENTRE ? 0 : 1;
    }
    for (uint32_t i = 0; i < BLOB_SPOKES; i++) {
        uint32_t j = (i + 1) % BLOB_SPOKES;
        uint32_t wedge[9] = {CENTRE, i, j, i, RIM + i, RIM + j, i, RIM + j, j};
        memcpy(indices[i], wedge, sizeof wedge);
    }
    fx_primitive blob = {.vertex_count = CENTRE + 1,
                         .index_count = 9 * BLOB_SPOKES,
                         .indices = (uint32_t *)indices,
                         .positions = positions,
                         .normals = normals,
                         .colors = colors};
    return fx_shape_create(&blob, bake->instances[1].surface, &bake->held, err);
}

static bool finish(fx_bake *bake, sprite *s, fx_error *err)
{
    fx_image image = {
        .name = "sprites", .width = s->sheet.width, .height = s->sheet.height, .rgba = s->rgba};
    fx_material materials[2] = {fx_default_material(), fx_default_material()};
    materials[0].unlit = materials[1].unlit = true;
    materials[0].alpha_mode = FX_ALPHA_MASK;
    materials[0].maps[FX_MAP_COLOR].image = 0;
    materials[0].maps[FX_MAP_COLOR].sampler =
        (fx_sampler){.wrap = {FX_WRAP_CLAMP, FX_WRAP_CLAMP}, .mip = FX_MIP_NONE};
    materials[1].alpha_mode = FX_ALPHA_BLEND;
    memcpy(materials[1].color, (float[4]){0, 0, 0, 0.45f}, sizeof materials[1].color);
    fx_model model = {
        .image_count = 1, .images = &image, .material_count = 2, .materials = materials};
    const fx_surface **surfaces = fx_surfaces_create(&model, &(fx_jobs){0}, &bake->held, err);
    if (!surfaces)
        return false;
    for (int i = 0; i < 2; i++)
        bake->instances[i] =
            (fx_instance){.surface = surfaces[i], .node = FX_NONE, .casts_no_shadow = true};
    for (int cell = 0; cell < s->sheet.angles * s->sheet.frames; cell++) {
        s->cards[cell] = make_card(bake, &s->sheet, cell, err);
        if (!s->cards[cell])
            return false;
    }
    bake->instances[1].shape = make_blob(bake, err);
    return bake->instances[1].shape != NULL;
}

static bool step(fx_bake *bake, int cell, fx_error *err)
{
    return cell < bake->step_count - 1 ? photograph(bake, bake->data, cell, err)
                                       : finish(bake, bake->data, err);
}

/* The card stands in front of the figure's place, and is smaller to match, so that the ground does
 * not cut off feet that were nearer than its middle. `view` is in the figure's own space. */
static fx_affine place_card(const sprite *s, const fx_camera *view, double distance)
{
    fx_camera_axes axes = fx_axes_of(view);
    double nearer = fx_min_real(s->reach, distance / 2);
    double up = s->half_height * (view->ortho_height > 0 ? 1 : 1 - nearer / distance);
    double across = up * s->sheet.cell_width / s->sheet.cell_height;
    fx_affine card;
    for (int i = 0; i < 3; i++) {
        card.m[i][0] = across * axes.right[i];
        card.m[i][1] = up * axes.up[i];
        card.m[i][2] = -up * axes.forward[i];
        card.m[i][3] = s->middle[i] - nearer * axes.forward[i];
    }
    return card;
}

static int play(const fx_bake *bake, const fx_cue *cue, fx_arena *arena, fx_instance *instances)
{
    (void)arena;
    const sprite *s = bake->data;
    fx_affine inverse;
    if (!fx_affine_invert(&cue->placement, &inverse))
        return 0;
    fx_camera view = {.up = {0, 1, 0}, .ortho_height = cue->camera->ortho_height};
    double away[3];
    fx_affine_point(&inverse, cue->camera->eye, view.eye);
    fx_affine_point(&inverse, cue->camera->target, view.target);
    if (!(view.ortho_height > 0))
        memcpy(view.target, s->middle, sizeof view.target);
    for (int i = 0; i < 3; i++)
        away[i] = view.eye[i] - view.target[i];
    double distance = fx_normalize(away);
    if (!(distance > 0))
        return 0;

    int angles = s->sheet.angles;
    double turns = fx_atan2(away[0], away[2]) / (2 * FX_PI) + 1;
    int angle = fx_round_within(turns * angles, 0, 2 * angles) % angles;
    instances[0].shape = s->cards[angle * s->sheet.frames + frame_at(bake, cue->time)];
    instances[0].world = place_card(s, &view, distance);

    double r = s->blob_radius, height = s->ground + s->half_height / 200;
    instances[1].world =
        (fx_affine){{{r, 0, 0, s->middle[0]}, {0, r, 0, height}, {0, 0, r, s->middle[2]}}};
    return cue->look->shadows && cue->look->view == FX_VIEW_LIT ? 2 : 1;
}

const fx_sprite_sheet *fx_bake_sprite_sheet(const fx_bake *bake)
{
    bool has_sheet = bake->method == &fx_sprite_method && bake->info.is_done && bake->take;
    return has_sheet ? &((const sprite *)bake->data)->sheet : NULL;
}

const fx_method fx_sprite_method = {NULL, plan, start, step, play};
