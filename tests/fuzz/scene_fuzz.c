/* A scene file, through to a frame. */
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    load_and_draw("input.ini", (fx_bytes){data, size});
    return 0;
}
