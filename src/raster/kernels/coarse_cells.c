/* Cuts triangles into cells, and finds the samples round each.
 *
 * A triangle's pixels are first parted by the lamps whose shadows they lie in, so that a shadow
 * costs a pixel nothing. Then they are cut into squares across which perspective hardly bends a
 * texture. */
#include "raster/kernels/coarse.h"

#include "raster/kernels/scanlines.h"
#include "raster/water.h"
#include "raster/words.h"

enum {
    LEAST_GRID_BITS = 3,
    GRID = 9,
    KEPT_VERTICES = 128,
    TINY_SPAN = 7,    /* pixels, within which a triangle has one sample, */
    SMOOTH_SPAN = 14, /* and no bumps */
    WIDEST_CELL_BITS = 5,
    MOST_KEYED_SHADES = 20
};

_Static_assert(FX_BATCH >= 1 << 2 * WIDEST_CELL_BITS, "a cell is one batch");

typedef struct shadowed_lamp {
    const fx_coarse_lamp *lamp;
    const fx_shade *shade;
} shadowed_lamp;

typedef struct cutter {
    fx_tile *tile;
    fx_lighting lighting;
    int shadowed_count;
    shadowed_lamp *shadowed;
    bool varies, must_spread; /* the first: light changes from place to place */

    /* Samples are kept under a key that tells the lamps that lit them. */
    uint32_t vertex_keys[KEPT_VERTICES], kept_vertices[KEPT_VERTICES];
    fx_light_sample vertex_samples[KEPT_VERTICES], corners[3], grid[GRID * GRID];
    fx_light_sample slack;     /* for a vector that is wider than a sample */
    uint16_t grid_known[GRID]; /* a bit for each of a row */

    fx_facet facet;
    bool has_samples;
    fx_surface_point point;
    int32_t depth[3];
    uint8_t places[FX_BLOCKS]; /* of each block's patch in `patches`, counted from 1 */
    const fx_patch *patches;
} cutter;

/* ---- Listing pixels */

FX_INLINE uint16_t *pack_slots(uint16_t *slots, uint32_t first_slot, uint32_t pixels)
{
    for (; pixels; pixels &= pixels - 1)
        *slots++ = (uint16_t)(first_slot + (uint32_t)__builtin_ctz(pixels));
    return slots;
}

static void list_patch(fx_batch *batch, const fx_patch *patch, bool must_spread)
{
    const int at = batch->count, first_slot = (int)patch->block * 64;
    fx_span *span = batch->spans + batch->span_count;
    if (patch->mask != FX_WHOLE_BLOCK && !must_spread) {
        uint16_t *end = pack_slots(batch->slot + at, (uint32_t)first_slot, (uint32_t)patch->mask);
        end = pack_slots(end, (uint32_t)first_slot + 32, (uint32_t)(patch->mask >> 32));
        batch->count = (int)(end - batch->slot);
        if (at && !span[-1].mask) {
            span[-1].count += (uint16_t)(batch->count - at);
            return;
        }
        *span = (fx_span){.first = (uint16_t)at, .count = (uint16_t)(batch->count - at)};
        batch->span_count++;
        return;
    }
    const int first = fx_lowest_bit(patch->mask) & -8;
    const int count = ((fx_bit_length64(patch->mask) + 7) & -8) - first;
    *span = (fx_span){patch->mask >> first, (uint16_t)at, (uint16_t)count,
                      (uint16_t)(first_slot + first), patch->triangle};
    v16 slots = v16_load_u8(fx_counting_bytes) + v16_splat(first_slot + first);
    FX_EACH_V16(i, count) {
        v16_store(batch->slot + at + i, slots);
        slots += v16_splat(V16_LANES);
    }
    batch->count = at + count;
    batch->span_count++;
}

/* ---- Samples */

static const fx_light_sample *grid_sample(cutter *c, int x, int y)
{
    const int column = x >> LEAST_GRID_BITS, row = y >> LEAST_GRID_BITS;
    const int index = row * GRID + column;
    if (c->grid_known[row] >> column & 1)
        return &c->grid[index];
    int16_t color_q14[4];
    c->grid_known[row] |= (uint16_t)(1u << column);
    fx_find_grid_point(&c->facet, c->tile->left + x, c->tile->top + y, color_q14, &c->point);
    fx_take_sample(&c->lighting, &c->point, &c->grid[index]);
    return &c->grid[index];
}

FX_INLINE const fx_light_sample *known_corner(const cutter *c, int corner, uint32_t key)
{
    const uint32_t vertex = c->facet.vertices[corner], index = vertex % KEPT_VERTICES;
    return c->vertex_keys[index] == key && c->kept_vertices[index] == vertex
               ? &c->vertex_samples[index]
               : NULL;
}

/* A key of 0 keeps nothing. One corner must not take another's place. */
static const fx_light_sample *sample_corner(cutter *c, int corner, uint32_t key)
{
    const fx_light_sample *const *others = c->tile->cell->samples;
    const uint32_t vertex = c->facet.vertices[corner], index = vertex % KEPT_VERTICES;
    fx_light_sample *sample = &c->vertex_samples[index];
    if (!key || sample == others[0] || sample == others[1] || sample == others[2])
        sample = &c->corners[corner];
    else
        c->vertex_keys[index] = key, c->kept_vertices[index] = vertex;
    fx_find_corner_point(&c->facet, corner, &c->point);
    fx_take_sample(&c->lighting, &c->point, sample);
    return sample;
}

static void sample_corners(cutter *c, uint32_t key)
{
    const fx_triangle *t = c->facet.triangle;
    fx_cell *cell = c->tile->cell;
    const fx_light_sample **samples = cell->samples;
    key = t->cut || c->shadowed_count > MOST_KEYED_SHADES
              ? 0
              : key | (t->corners & FX_SEEN_FROM_BEHIND);
    FX_UNROLL
    for (int k = 0; k < 3; k++)
        samples[k] = key ? known_corner(c, k, key) : NULL;
    if (cell->sample_count == 1) {
        const fx_light_sample *any = samples[0] ? samples[0] : samples[1] ? samples[1] : samples[2];
        samples[0] = samples[1] = samples[2] = any ? any : sample_corner(c, 0, key);
    }
    FX_UNROLL
    for (int k = 0; k < 3; k++)
        if (!samples[k])
            samples[k] = sample_corner(c, k, key);
    fx_find_field_slopes(cell);
}

static void sample_rectangle(cutter *c)
{
    fx_cell *cell = c->tile->cell;
    FX_UNROLL
    for (int k = 0; k < 4; k++)
        cell->samples[k] = grid_sample(c, cell->corner[0] + (k % 2 << cell->size_bits[0]),
                                       cell->corner[1] + (k / 2 << cell->size_bits[1]));
    fx_find_field_slopes(cell);
    c->has_samples = true;
}

/* ---- Cells */

FX_INLINE void finish_cell(fx_tile *tile)
{
    if (tile->batch.count)
        fx_shade_cell(tile);
    tile->batch.count = tile->batch.span_count = 0;
}

/* The piece's pixels are listed from `first` on, and (x, y) is about their middle. */
static void place_piece(cutter *c, int first, int x, int y)
{
    fx_tile *tile = c->tile;
    fx_batch *batch = &tile->batch;
    fx_weights weights;
    if (!fx_find_weights(&c->facet, x, y, &weights)) {
        const fx_span *last = &batch->spans[batch->span_count - 1];
        const int slot =
            batch->slot[last->mask ? last->first + fx_lowest_bit(last->mask) : batch->count - 1];
        fx_find_weights(&c->facet, fx_block_x(tile, (uint32_t)slot / 64) + slot % 8,
                        fx_block_y(tile, (uint32_t)slot / 64) + slot / 8 % 8, &weights);
    }
    fx_place_piece(batch, &c->facet, &weights, first);
}

/* A probe hears of each piece by itself, since each has a mip level of its own. */
static void add_piece(cutter *c, fx_rect r)
{
    fx_tile *tile = c->tile;
    const int first = tile->batch.count;
    for (int row = r.top & -8; row < r.bottom; row += 8)
        for (int block = row + (r.left >> 3); block <= row + ((r.right - 1) >> 3); block++)
            if (c->places[block])
                list_patch(&tile->batch, &c->patches[c->places[block] - 1], c->must_spread);
    if (tile->batch.count == first)
        return;
    if (!c->has_samples)
        sample_rectangle(c);
    place_piece(c, first, tile->left + ((r.left + r.right) >> 1),
                tile->top + ((r.top + r.bottom) >> 1));
    if (FX_RARELY(tile->view->probe))
        finish_cell(tile);
}

FX_INLINE int32_t middle_depth(const cutter *c, fx_rect r)
{
    return c->depth[0] + c->depth[1] * ((r.left + r.right) >> 1) +
           c->depth[2] * ((r.top + r.bottom) >> 1);
}

/* Halves a rectangle, between blocks, until a straight line through its middle strays from the
 * texture by no more than a pixel and a half. */
static void cut_rectangle(cutter *c, fx_rect r)
{
    const int width = r.right - r.left, height = r.bottom - r.top;
    const int apart[2] = {(r.left ^ (r.right - 1)) >> 3, (r.top ^ (r.bottom - 1)) >> 3};
    if (c->facet.is_affine || !c->tile->batch.layer_count || !(apart[0] | apart[1])) {
        add_piece(c, r);
        return;
    }
    const int32_t change[2] = {fx_abs(c->depth[1]) * width, fx_abs(c->depth[2]) * height};
    if ((change[0] + change[1]) * fx_max(width, height) < 6 * middle_depth(c, r)) {
        add_piece(c, r);
        return;
    }
    const bool is_down =
        !apart[0] || (apart[1] && (height > width || (height == width && change[1] > change[0])));
    const int line =
        ((is_down ? r.bottom : r.right) - 1) & -(4 << fx_bit_length((uint32_t)apart[is_down]));
    cut_rectangle(c, is_down ? (fx_rect){r.left, r.top, r.right, line}
                             : (fx_rect){r.left, r.top, line, r.bottom});
    cut_rectangle(c, is_down ? (fx_rect){r.left, line, r.right, r.bottom}
                             : (fx_rect){line, r.top, r.right, r.bottom});
}

/* Its depth at the tile's corner and its slopes, with few enough bits for cut_rectangle. */
static void scale_depth(cutter *c)
{
    const fx_triangle *t = c->facet.triangle;
    const int64_t at = fx_plane_depth(t, c->tile->left, c->tile->top);
    const int64_t dx = t->depth_dx_q16 >> 16, dy = t->depth_dy_q16 >> 16;
    const int down = fx_max(
        fx_bit_length64((uint64_t)(fx_abs64(at) >> 7 | fx_abs64(dx) | fx_abs64(dy) | 1)) - 19, 0);
    c->depth[0] = (int32_t)(at >> down), c->depth[1] = (int32_t)(dx >> down),
    c->depth[2] = (int32_t)(dy >> down);
}

/* The size of cells across a strip of the view, which starts at `first` in the tile. Light and air
 * change quickly near a plane's horizon, and so does fog up a sky. Only the plane and the strip
 * decide, so that tiles, and the triangles of a floor, meet without a step. */
static int grid_bits_across(const cutter *c, int axis, int first)
{
    const fx_viewpoint *view = c->lighting.view;
    const int bits = view->coarse->grid_bits;
    if (view->air && c->facet.triangle->nearest <= view->air->rays.sky_depth)
        return bits - axis;
    const int32_t across = c->depth[1 + axis], along = c->depth[2 - axis];
    const int far_end = axis
                            ? (along > 0 ? view->scissor.left : view->scissor.right) - c->tile->left
                            : (along > 0 ? view->scissor.top : view->scissor.bottom) - c->tile->top;
    const int32_t middle = c->depth[0] + across * (first + (1 << bits >> 1));
    const int32_t depth = fx_max(fx_narrow(middle + (int64_t)along * far_end, 1 << 30),
                                 (fx_abs(across) + 2 * fx_abs(along)) << bits >> 1);
    const int32_t change = fx_abs(across) << bits;
    if (!view->has_local_lamps)
        return bits - (change + change / 4 > depth);
    return change > depth ? LEAST_GRID_BITS : bits - (2 * change > depth);
}

/* Shades what is seen of a square, a cell at a time. */
FX_INLINE void cut_square(cutter *c, fx_rect seen, bool uses_grid)
{
    fx_cell *cell = c->tile->cell;
    const int width = 1 << cell->size_bits[0], height = 1 << cell->size_bits[1];
    for (int y = seen.top & -height; y < seen.bottom; y += height) {
        for (int x = seen.left & -width; x < seen.right; x += width) {
            cell->corner[0] = x, cell->corner[1] = y;
            c->has_samples = !uses_grid;
            cut_rectangle(c, fx_rect_overlap(seen, (fx_rect){x, y, x + width, y + height}));
            finish_cell(c->tile);
        }
    }
}

/* Fills `places`, and returns bounds of the pixels, within the tile. */
FX_INLINE fx_rect map_patches(cutter *c, const fx_patch *patches, int count)
{
    const fx_tile *tile = c->tile;
    const fx_triangle *t = c->facet.triangle;
    memset(c->places, 0, sizeof c->places);
    uint32_t columns = 0, rows = 0;
    for (int i = 0; i < count; i++) {
        c->places[patches[i].block] = (uint8_t)(i + 1);
        columns |= 1u << (patches[i].block & 7), rows |= 1u << (patches[i].block >> 3);
    }
    c->patches = patches;
    return (fx_rect){fx_max(t->first[0] - tile->left, 8 * __builtin_ctz(columns)),
                     fx_max(t->first[1] - tile->top, 8 * __builtin_ctz(rows)),
                     fx_min(t->last[0] + 1 - tile->left, 8 * fx_bit_length(columns)),
                     fx_min(t->last[1] + 1 - tile->top, 8 * fx_bit_length(rows))};
}

/* All these pixels have the same lamps. */
static void cut_patches(cutter *c, const fx_patch *patches, int count, uint32_t key)
{
    fx_tile *tile = c->tile;
    fx_cell *cell = tile->cell;
    const bool uses_grid = cell->sample_count == 4;
    if (!uses_grid && cell->needs_samples)
        sample_corners(c, key);
    if (c->facet.span <= 24 && c->facet.is_affine && !uses_grid) {
        for (int i = 0; i < count; i++)
            list_patch(&tile->batch, &patches[i], c->must_spread);
        fx_weights weights;
        fx_find_corner_weights(&c->facet, tile->left, tile->top, &weights);
        fx_place_piece(&tile->batch, &c->facet, &weights, 0);
        finish_cell(tile);
        return;
    }
    const fx_rect seen = map_patches(c, patches, count);
    memset(c->grid_known, 0, sizeof c->grid_known);
    if (uses_grid || !c->facet.is_affine)
        scale_depth(c);
    const int side = 1 << (uses_grid ? tile->view->coarse->grid_bits : WIDEST_CELL_BITS);
    for (int y = seen.top & -side; y < seen.bottom; y += side) {
        cell->size_bits[1] = uses_grid ? grid_bits_across(c, 1, y) : WIDEST_CELL_BITS;
        for (int x = seen.left & -side; x < seen.right; x += side) {
            cell->size_bits[0] = uses_grid ? grid_bits_across(c, 0, x) : WIDEST_CELL_BITS;
            cut_square(c, fx_rect_overlap(seen, (fx_rect){x, y, x + side, y + side}), uses_grid);
        }
    }
}

/* ---- Shadows */

static void part_by_shadows(cutter *c, const fx_patch *patches, int count, int next, uint32_t key);

static void part_by_one(cutter *c, const fx_patch *patches, int count, int next, uint32_t key)
{
    const shadowed_lamp *own = &c->shadowed[next];
    for (int is_lit = 0; is_lit < 2; is_lit++) {
        fx_patch part[FX_BLOCKS];
        int kept = 0;
        for (int i = 0; i < count; i++) {
            const uint64_t dark = own->shade->dark[patches[i].block];
            part[kept] = patches[i];
            part[kept].mask &= is_lit ? ~dark : dark;
            kept += part[kept].mask != 0;
        }
        c->lighting.lamps[c->lighting.lamp_count] = own->lamp;
        c->lighting.lamp_count += is_lit;
        part_by_shadows(c, part, kept, next + 1, 2 * key + (uint32_t)is_lit);
    }
}

static void part_by_shadows(cutter *c, const fx_patch *patches, int count, int next, uint32_t key)
{
    const int lamp_count = c->lighting.lamp_count;
    for (; next < c->shadowed_count; next++) {
        uint64_t lit = 0, dark = 0;
        for (const fx_patch *patch = patches; patch < patches + count; patch++) {
            dark |= patch->mask & c->shadowed[next].shade->dark[patch->block];
            lit |= patch->mask & ~c->shadowed[next].shade->dark[patch->block];
        }
        if (lit && dark)
            break;
        c->lighting.lamps[c->lighting.lamp_count] = c->shadowed[next].lamp;
        c->lighting.lamp_count += lit != 0;
        key = 2 * key + (lit != 0);
    }
    if (next < c->shadowed_count)
        part_by_one(c, patches, count, next, key);
    else
        cut_patches(c, patches, count, key);
    c->lighting.lamp_count = lamp_count;
}

/* ---- Triangles and draws */

/* A grid would be mostly wasted on a thin triangle, and would smear its normals. */
FX_INLINE bool needs_grid(const cutter *c)
{
    const fx_facet *facet = &c->facet;
    const int bits = c->tile->view->coarse->grid_bits;
    const bool is_thin = facet->area_bits - fx_bit_length((uint32_t)facet->span) < bits - 1;
    return c->varies && facet->span > 3 << (bits - 1) &&
           (!is_thin || (facet->is_flat && facet->span > 3 << bits));
}

/* Returns false if all of the triangle has gone. */
static bool place_front(cutter *c)
{
    fx_batch *batch = &c->tile->batch;
    const fx_front *front = &c->lighting.draw->coarse->stages->front;
    const int reach = batch->job == FX_BATCH_ALPHA_TEST ? front->noise_q15 / 2 + 1 : FX_FRONT_BAND;
    batch->cell->has_front = fx_min3(c->facet.front) < reach;
    return fx_max3(c->facet.front) > -FX_FRONT_BAND;
}

static void add_triangle(cutter *c, const fx_patch *patches, int count)
{
    fx_batch *batch = &c->tile->batch;
    c->lighting.sees_water_from_below = c->lighting.draw->water && batch->cell->is_from_below;
    batch->cell->sample_count = c->facet.span <= TINY_SPAN || !batch->cell->needs_samples ? 1
                                : needs_grid(c)                                           ? 4
                                                                                          : 3;
    batch->cell->has_bumps =
        c->facet.span > SMOOTH_SPAN && c->lighting.lamp_count + c->shadowed_count;
    if (batch->cell->sample_count == 4 && c->facet.is_flat)
        fx_find_corner_point(&c->facet, 0, &c->point);
    part_by_shadows(c, patches, count, 0, 1);
}

static void choose_lamps(cutter *c)
{
    fx_tile *tile = c->tile;
    const fx_viewpoint *view = tile->view;
    const fx_rect pixels = fx_tile_pixels(tile);
    const bool receives = tile->stencil && c->lighting.draw->finish->coverage != FX_BLENDED;
    for (int l = 0; l < view->lamp_count; l++) {
        const fx_coarse_lamp *lamp = &view->coarse->lamps[l];
        const fx_shade *shade = receives ? tile->stencil->lamps[l].shade : NULL;
        if (!fx_may_light(view, c->lighting.draw, l, pixels))
            continue;
        c->varies |= lamp->shift != FX_IS_DISTANT || lamp->lamp->is_spot;
        c->lighting.needs_places |= lamp->shift != FX_IS_DISTANT;
        if (shade && shade->darkened)
            c->shadowed[c->shadowed_count++] = (shadowed_lamp){lamp, shade};
        else
            c->lighting.lamps[c->lighting.lamp_count++] = lamp;
    }
}

/* Returns false if memory runs out. */
static bool begin_draw(cutter *c, fx_tile *tile, const fx_draw *draw, fx_batch_job job)
{
    const fx_viewpoint *view = tile->view;
    const fx_coarse_finish *finish = draw->coarse;
    fx_batch *batch = &tile->batch;
    const bool shades = job == FX_BATCH_SHADE;
    batch->draw = draw, batch->job = job;
    batch->count = batch->span_count = 0;
    batch->layer_count = shades ? finish->layer_count : fx_min(finish->layer_count, 1);
    if (!tile->cell)
        tile->cell = FX_NEW_RAW(&tile->arena, fx_cell, 1);
    fx_cell *cell = batch->cell = tile->cell;
    if (!cell)
        return false;
    cell->needs_samples = shades || draw->geometry->colors_q14;
    cell->has_haze = shades && (view->air || finish->has_emission);
    cell->has_front = cell->is_from_below = false;
    cell->size_bits[0] = cell->size_bits[1] = WIDEST_CELL_BITS;
    c->tile = tile;
    c->must_spread = !shades || draw->finish->coverage == FX_BLENDED;
    c->varies = shades && (view->air || finish->is_shiny || finish->water);
    c->shadowed_count = 0;
    c->lighting = (fx_lighting){.view = view,
                                .draw = draw,
                                .needs_places = c->varies || view->air,
                                .needs_rays = c->varies && view->focal_q8,
                                .has_haze = batch->cell->has_haze};
    FX_UNROLL
    FX_EACH_V32(i, KEPT_VERTICES)
        v32_store(c->vertex_keys + i, v32_splat(0));
    if (shades && view->air && view->air->box_count)
        c->lighting.boxes = fx_boxes_over(view->air, fx_tile_pixels(tile), 0);
    if (!shades || (draw->shading != FX_SHADE_LIT && !finish->water))
        return true;
    c->lighting.lamps = FX_NEW_RAW(&tile->arena, const fx_coarse_lamp *, view->lamp_count + 1);
    c->shadowed = FX_NEW_RAW(&tile->arena, shadowed_lamp, tile->stencil ? view->lamp_count : 0);
    if (!tile->arena.failed)
        choose_lamps(c);
    return !tile->arena.failed;
}

/* Returns false if nothing is left of it. */
FX_INLINE bool begin_triangle(cutter *c, const fx_triangle *t)
{
    fx_batch *batch = &c->tile->batch;
    const fx_draw *draw = t->item.draw;
    fx_set_up_facet(&c->facet, c->tile->view, t, batch->layer_count);
    if (FX_RARELY(draw->water))
        batch->cell->is_from_below =
            draw->water->only_side < 0 ? t->corners >= FX_SEEN_FROM_BEHIND : draw->water->only_side;
    return !FX_RARELY(draw->coarse->stages) || place_front(c);
}

void fx_shade_coarsely(fx_tile *tile, const fx_patch *patches, int count)
{
    cutter c;
    if (!count || !begin_draw(&c, tile, patches->triangle->item.draw, FX_BATCH_SHADE))
        return;
    for (const fx_patch *first = patches, *end = patches + count; first < end; first = patches) {
        while (patches < end && patches->triangle == first->triangle)
            patches++;
        begin_triangle(&c, first->triangle);
        add_triangle(&c, first, (int)(patches - first));
    }
}

void fx_batch_coarsely(fx_tile *tile, fx_triangle_list list, fx_batch_job job)
{
    cutter c;
    const fx_draw *draw = (*list.first)->item.draw;
    const fx_stages *stages = draw->coarse->stages;
    if (!begin_draw(&c, tile, draw, job))
        return;
    const bool uses_scanlines = fx_uses_scanlines(tile->view);
    const bool is_solid =
        job == FX_BATCH_ALPHA_TEST && stages && !stages->fade_q8 && !draw->finish->cutoff_q15;
    for (const fx_triangle **t = list.first; t < list.end; t++) {
        if (stages && !begin_triangle(&c, *t))
            continue;
        if (is_solid && !tile->batch.cell->has_front) {
            uses_scanlines ? fx_scan_opaque(tile, *t)
                           : fx_rasterize_opaque(tile, &(fx_triangle_list){t, t + 1});
            continue;
        }
        fx_patch patches[FX_BLOCKS];
        const int patch_count = uses_scanlines ? fx_scan_untested(tile, *t, patches)
                                               : fx_rasterize_untested(tile, *t, patches);
        if (patch_count && (stages || begin_triangle(&c, *t)))
            add_triangle(&c, patches, patch_count);
    }
}
