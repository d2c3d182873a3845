/* How the pipeline is watched. A view that has a probe tells it what each stage has just done, and
 * the probe reads the results where the kernels left them. A view that has none pays one test for
 * each cluster, tile or batch.
 *
 * An effect shows its stages in a pixel's history through the fx_note_ calls at the end. */
#ifndef FX_RASTER_PROBE_H
#define FX_RASTER_PROBE_H

#include "raster/tile.h"

/* What a row's integers stand for: each is the real number times 2^bits, or times `one`. */
typedef struct fx_format {
    bool is_signed;
    int bits;
    int one; /* 0, FX_WHITE or FX_UNIT_Q15 */
} fx_format;

#define FX_AS_SIGNED(bits) ((fx_format){true, bits, 0})
#define FX_AS_UNSIGNED(bits) ((fx_format){false, bits, 0})
#define FX_AS_COLOR ((fx_format){true, 0, FX_WHITE})
#define FX_AS_DIRECTION ((fx_format){true, 0, FX_UNIT_Q15})

/* Up to four rows of the batch in hand. */
typedef struct fx_noted_rows {
    const char *stage, *name;
    const uint16_t *first;
    int count;
    fx_format format;
} fx_noted_rows;

/* What a lamp has just added to the batch's sums. */
typedef struct fx_lamp_report {
    const fx_lamp *lamp;
    bool is_dark;            /* no row is this lamp's: the batch is in its shadow, or is coarse */
    const int64_t *even_q16; /* not NULL: the batch is lit evenly, and this is its light so far */
} fx_lamp_report;

typedef struct fx_probe fx_probe;

/* Any member but `projected` and `listed` may be NULL. Those that are given a binner or a tile run
 * on any thread. */
struct fx_probe {
    void (*placed)(fx_probe *probe, fx_cluster_vertices *vertices); /* for casters too */
    /* True if it has binned the cluster's triangles itself. */
    bool (*projected)(fx_probe *probe, fx_binner *binner, fx_cluster_vertices *vertices);
    void (*posed)(fx_probe *probe, const fx_cluster_vertices *vertices); /* normals too */
    void (*binned)(fx_probe *probe, const fx_view_bins *bins);

    /* A tile's large triangles. Returns how many of the first it has put through a depth test. */
    int (*listed)(fx_probe *probe, fx_tile *tile, const fx_triangle *const *triangles, int count);
    void (*visible)(fx_probe *probe, fx_tile *tile);
    void (*filled)(fx_probe *probe, fx_tile *tile);  /* a batch, with what is interpolated */
    void (*fetched)(fx_probe *probe, fx_tile *tile); /* its texels, and its alpha */
    void (*lit)(fx_probe *probe, const fx_tile *tile, const fx_lamp_report *report);
    void (*colored)(fx_probe *probe, fx_tile *tile); /* the batch, before any fog */
    void (*stored)(fx_probe *probe, fx_tile *tile, const fx_span *span);
    void (*shaded)(fx_probe *probe, fx_tile *tile); /* all that is opaque */
    void (*opened)(fx_probe *probe, const fx_tile *tile, uint32_t opening);
    void (*finished)(fx_probe *probe, fx_tile *tile);

    void (*rows_noted)(fx_probe *probe, const fx_tile *tile, const fx_noted_rows *rows);
    void (*batch_noted)(fx_probe *probe, const fx_tile *tile, const char *stage);
    /* A stage that colours some pixels of a block without a batch notes its rows between these.
     * They are 64 long, in the block's order. */
    void (*block_begun)(fx_probe *probe, const fx_tile *tile, uint32_t block, uint64_t mask);
    void (*block_stored)(fx_probe *probe, const fx_tile *tile, const char *stage);
    void (*tile_noted)(fx_probe *probe, const fx_tile *tile, const char *stage);
    void (*sample_noted)(fx_probe *probe, const fx_tile *tile, const fx_noted_rows *place,
                         const fx_hdr_image *image);

    /* Post-processing reports on one pixel, to the probe of the last pass. */
    int pixel[2];
    void (*developed)(fx_probe *probe, const char *stage, const uint16_t color[3], uint16_t dither);

    bool paints_pixels; /* in `colored`, so every one must be shaded */
    bool skips_tiles;   /* its pass is binned, but not drawn */
};

#define FX_TELL(view, what, ...)                                                                   \
    (FX_RARELY((view)->probe) && (view)->probe->what                                               \
         ? (view)->probe->what((view)->probe, __VA_ARGS__)                                         \
         : (void)0)

/* Shows `count` rows that follow one another, such as a term that a stage has worked out. Both
 * names must be string literals. */
FX_INLINE void fx_note_rows(const fx_tile *tile, const char *stage, const char *name,
                            const uint16_t *first, int count, fx_format format)
{
    FX_TELL(tile->view, rows_noted, tile, &(fx_noted_rows){stage, name, first, count, format});
}

/* Follow a stage that has changed the batch's `color`, or the tile's. The history then shows the
 * colour before and after it. */
FX_INLINE void fx_note_batch(const fx_tile *tile, const char *stage)
{
    FX_TELL(tile->view, batch_noted, tile, stage);
}

FX_INLINE void fx_note_tile(const fx_tile *tile, const char *stage)
{
    FX_TELL(tile->view, tile_noted, tile, stage);
}

/* Two rows, x and y, say where the batch samples an earlier pass, with texel centres at whole
 * numbers. The history follows the pixel into that pass. */
FX_INLINE void fx_note_sample(const fx_tile *tile, const char *stage, const char *name,
                              const fx_hdr_image *image, const uint16_t *first, fx_format format)
{
    FX_TELL(tile->view, sample_noted, tile, &(fx_noted_rows){stage, name, first, 2, format}, image);
}

#endif
