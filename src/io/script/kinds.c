#include "io/script/keys.h"

/* In the order of the reference page. Each is a `const fx_section_kind fx_NAME_section`. */
/* clang-format off */
#define KINDS(KIND) \
    KIND(scene) \
    KIND(fog) \
    KIND(sky) \
    KIND(environment) \
    KIND(camera) \
    KIND(shake) \
    KIND(caption) \
    KIND(material) \
    KIND(light) \
    KIND(decal) \
    KIND(model) \
    KIND(node) \
    KIND(group) \
    KIND(portal) \
    KIND(mirror) \
    KIND(tunnel) \
    KIND(air) \
    KIND(water) \
    KIND(ripple) \
    KIND(box) \
    KIND(plane) \
    KIND(disc) \
    KIND(sphere) \
    KIND(cylinder) \
    KIND(cone) \
    KIND(torus) \
    KIND(lathe) \
    KIND(extrusion) \
    KIND(wall) \
    KIND(stairs) \
    KIND(tube) \
    KIND(wire) \
    KIND(terrain) \
    KIND(particles) \
    KIND(lightning)
/* clang-format on */

#define DECLARE(name) extern const fx_section_kind fx_##name##_section;
#define LIST(name) &fx_##name##_section,

KINDS(DECLARE)

const fx_section_kind *const fx_section_kinds[] = {KINDS(LIST) NULL};
