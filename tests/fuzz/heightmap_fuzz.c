/* A heightmap, through to a frame. */
#include "io/images.h"
#include "tests/fuzz/harness.h"

enum { MOST_PIXELS = 1 << 16 }; /* larger ones take the same paths, slowly */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fx_image image = {.name = "input.png", .encoded = {data, size}};
    if (fx_measure_image(&image, NULL) && image.width * image.height > MOST_PIXELS)
        return 0;
    load_and_draw("input.png", image.encoded);
    return 0;
}
