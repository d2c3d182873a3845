/* Which way a lamp lies from a batch's pixels, and how strongly it shines on each. */
#ifndef FX_RASTER_KERNELS_LAMP_AIMS_H
#define FX_RASTER_KERNELS_LAMP_AIMS_H

#include "raster/kernels/tile_pass.h"

#define fx_find_nearby FX_KERNEL(find_nearby)
#define fx_aim_at_point FX_KERNEL(aim_at_point)
#define fx_aim_at_sun FX_KERNEL(aim_at_sun)
#define fx_narrow_to_cone FX_KERNEL(narrow_to_cone)

/* A lamp as the batch sees it, in the units of its places. */
typedef struct fx_nearby_lamp {
    const fx_lamp *lamp;
    int64_t position[3], nearest, farthest, unit_distance, range;
} fx_nearby_lamp;

/* Returns false if the lamp cannot reach the batch. */
bool fx_find_nearby(fx_nearby_lamp *nearby, const fx_batch *batch, const fx_lamp *lamp);

/* These fill the batch's `toward` and `strength`, and the last then dims a spot's. */
void fx_aim_at_point(fx_batch *batch, const fx_nearby_lamp *nearby);
void fx_aim_at_sun(fx_batch *batch, const fx_lamp *lamp);
void fx_narrow_to_cone(fx_batch *batch, const fx_lamp *lamp);

/* (unit_distance / distance)^2 in Q16, up to 2^20. */
FX_INLINE int64_t fx_irradiance_q16(int64_t unit_distance, int64_t distance)
{
    int64_t root_q16 = fx_min64(fx_shl64(unit_distance, 16) / fx_max64(distance, 1), fx_power2(26));
    return root_q16 * root_q16 >> 16;
}

/* A lamp's `strength` is twice its irradiance, in the units of the sums. */
FX_INLINE int fx_strength_of(const fx_batch *batch, int64_t irradiance)
{
    return (int)fx_min64((2 * irradiance >> 2 * batch->range_exponent) + 1, 65535);
}

#endif
