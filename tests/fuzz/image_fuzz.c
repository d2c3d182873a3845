/* A texture or a heightmap, in any of the image formats. */
#include "io/images.h"
#include "tests/fuzz/harness.h"

enum { MOST_TEXELS = 1 << 20 }; /* larger ones take the same paths, slowly */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fx_image image = {.name = "input.tga", .encoded = {data, size}};
    if (fx_measure_image(&image, NULL) && image.width * image.height <= MOST_TEXELS)
        fx_unpack_image(&image, NULL);
    free(image.rgba);
    return 0;
}
