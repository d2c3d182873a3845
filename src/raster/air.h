/* What light passes through on its way to the eye. docs/post.md has the formulas. */
#ifndef FX_RASTER_AIR_H
#define FX_RASTER_AIR_H

#include "raster/rays.h"

typedef struct fx_billows {
    fx_gauge phase_q24[3];
    uint32_t longest; /* z beyond this much of a ray is too fine to matter */
    int16_t halvings_q13;
} fx_billows;

/* Something that dims what is behind it, and adds a colour of its own. Logarithms are to base 2. */
typedef struct fx_haze {
    uint16_t color[3];         /* as in a tile */
    int32_t log_density_q12;   /* in one step of z along the view's axis, where `height` is 0 */
    int32_t log_sky_q12;       /* the same for all the way to a backdrop, times the ray's rise */
    bool is_tinted;            /* the channels differ in density, */
    int32_t log_tint_q12[3];   /* by this much */
    bool thins;                /* with height, */
    fx_gauge height_q12;       /* by e for each unit of this */
    const fx_billows *billows; /* NULL: it does not roll */
} fx_haze;

typedef struct fx_hazy_box {
    const fx_haze *haze;
    int entry_count; /* rays go in by so many of the faces, and out by the rest */
    fx_depth_plane faces[6];
} fx_hazy_box;

typedef struct fx_air {
    fx_rays rays;
    bool has_entry; /* rays begin at this plane, and not at the eye */
    fx_depth_plane entry;
    const fx_haze *fog; /* may be NULL */
    int box_count;
    const fx_hazy_box *boxes;             /* from behind */
    const struct fx_immersion *immersion; /* NULL unless some of the view is under water */
} fx_air;

#endif
