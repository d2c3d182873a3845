/* Puts a portal's opening on the screen. */
#ifndef FX_SCENE_APERTURE_H
#define FX_SCENE_APERTURE_H

#include "raster/opening.h"
#include "scene/optics.h"
#include "scene/portal.h"

typedef struct fx_projected_aperture {
    fx_rect pixels;  /* that it may cover */
    double area;     /* in pixels */
    double distance; /* from the eye to its plane */
    double slack;    /* for the exit's plane, in the units of the view */
} fx_projected_aperture;

/* Whether its front may be in the picture. `box` then holds it in view space. */
bool fx_may_see_portal(const fx_optics *optics, const fx_portal *portal, fx_box *box);

/* Fills the opening's triangles, and returns whether they may cover a pixel. The optics' depth is
 * fitted. If memory runs out, the arena says so. */
bool fx_project_aperture(const fx_optics *optics, const fx_portal *portal, fx_arena *arena,
                         fx_opening_view *opening, fx_projected_aperture *out);

#endif
