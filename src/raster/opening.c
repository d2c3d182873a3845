#include "raster/opening.h"

void fx_bin_openings(fx_binner *binner, fx_cluster_vertices *scratch)
{
    for (int i = 0; i < binner->view->opening_count; i++) {
        const fx_opening_view *opening = &binner->view->openings[i];
        const fx_cluster numbered = {.first_vertex = (uint32_t)i};
        scratch->draw = &opening->draw;
        scratch->cluster = &numbered;
        scratch->panes = NULL;
        for (int t = 0; t < opening->triangle_count; t++) {
            const fx_screen_vertex *v = opening->triangles[t];
            fx_bin_triangle(binner, scratch, (const fx_screen_vertex *[]){v, v + 1, v + 2}, 0,
                            NULL);
        }
    }
    scratch->cluster = NULL;
}
