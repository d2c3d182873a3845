/* The normals and tangents that a file or a built-in shape leaves out. */
#ifndef FX_SCENE_TANGENTS_H
#define FX_SCENE_TANGENTS_H

#include "scene/model.h"

/* Gives triangles that have no normals flat ones, and then, if `material` has a normal map and
 * there are no tangents, tangents along +u of that map's UVs. cross(N, T) * T.w points up the
 * picture, which is along -v. Vertices are split where they must be, so any of the primitive's
 * arrays may be replaced by a longer one from `arena`; the old ones are never written.
 * It does nothing if nothing is missing, so call it again after changing a material.
 * False only if memory runs out. */
bool fx_complete_primitive(fx_primitive *primitive, const fx_material *material, fx_arena *arena);

/* Scales normals and tangents to unit length, in place. A zero normal becomes its triangle's. A few
 * zero tangents get any direction; if half are zero, all go, for fx_complete_primitive to make. */
void fx_normalize_directions(fx_primitive *primitive);

#endif
