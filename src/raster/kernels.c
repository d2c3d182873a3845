#include "raster/kernels.h"

#include <stdio.h>

const char *fx_isa_name(fx_isa isa)
{
    static const char *const names[FX_ISA_COUNT] = {
        [FX_ISA_BEST] = "best",    [FX_ISA_SCALAR] = "scalar", [FX_ISA_SSE2] = "sse2",
        [FX_ISA_SSE41] = "sse4.1", [FX_ISA_AVX2] = "avx2",     [FX_ISA_AVX512] = "avx512",
        [FX_ISA_MMX] = "mmx",      [FX_ISA_NEON] = "neon",     [FX_ISA_SIMD128] = "simd128",
    };
    return (unsigned)isa < FX_ISA_COUNT ? names[isa] : "unknown";
}

/* The last match wins, so FX_ISA_BEST finds the fastest. */
static fx_isa find_kernels(fx_isa wanted, fx_kernels *kernels)
{
    fx_isa found = FX_ISA_COUNT;
#define TRY(isa, name, is_present)                                                                 \
    if ((wanted == FX_ISA_BEST || wanted == FX_ISA_##name) && (is_present)) {                      \
        found = FX_ISA_##name;                                                                     \
        *kernels = (fx_kernels){fx_bin_cluster_##isa, fx_bin_caster_##isa,   fx_draw_tile_##isa,   \
                                fx_spread_glow_##isa, fx_develop_tile_##isa, fx_sees_draw_##isa};  \
    }
    FX_EACH_ISA(TRY)
    return found;
}

bool fx_isa_available(fx_isa isa)
{
    fx_kernels kernels;
    return find_kernels(isa, &kernels) != FX_ISA_COUNT;
}

bool fx_choose_kernels(fx_isa *isa, fx_kernels *kernels, fx_error *err)
{
    fx_isa found = find_kernels(*isa, kernels);
    if (found != FX_ISA_COUNT) {
        *isa = found;
        return true;
    }
    char list[FX_ISA_COUNT * 12] = "";
    for (int i = FX_ISA_SCALAR; i < FX_ISA_COUNT; i++) {
        size_t length = strlen(list);
        if (fx_isa_available((fx_isa)i))
            snprintf(list + length, sizeof list - length, "%s%s", length ? ", " : "",
                     fx_isa_name((fx_isa)i));
    }
    return fx_fail(err, FX_UNSUPPORTED, "%s is not available on this CPU, which has %s",
                   fx_isa_name(*isa), list);
}
