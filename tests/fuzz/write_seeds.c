/* Writes variants of the sample model into the current folder. */
#include <stdio.h>

#include "tests/support/gltf_sample.h"

static bool save(const char *name, byte_buffer bytes)
{
    FILE *file = fopen(name, "wb");
    bool ok = file && fwrite(bytes.data, 1, bytes.size, file) == bytes.size;
    free(bytes.data);
    return file && fclose(file) == 0 && ok;
}

/* In a .gltf the text can change length without breaking a chunk's header. */
#define EXTERNAL "456}", "456,'uri':'sample.bin'}"

int main(void)
{
    bool ok = save("sample.glb", sample_glb(NULL));
    ok &= save("sample.gltf", sample_json(EDITS(EXTERNAL)));
    ok &= save("strip.gltf", sample_json(EDITS(EXTERNAL, "'NORMAL':1,", "", "'mode':4", "'mode':5",
                                               "'MASK'", "'BLEND'", "'camera':0,", "")));
    ok &=
        save("solid.gltf", sample_json(EDITS(EXTERNAL, "'skin':0", "'scale':[2,-1,1]", "'MASK'",
                                             "'OPAQUE'", "false", "true", "'shadow':0", "'a':0")));
    ok &= save("lines.gltf",
               sample_json(EDITS(EXTERNAL, "'mode':4", "'mode':2", "'perspective','perspective'",
                                 "'orthographic','orthographic'", "'yfov'", "'ymag'")));
    ok &= save("maps.gltf",
               sample_json(EDITS(EXTERNAL, "{'bufferView':3}", "{'uri':'sample.png'}", "'scale':2",
                                 ("'extensions':{'KHR_texture_transform':{'offset':[0,1],"
                                  "'rotation':1.5,'scale':[3,0.5],'texCoord':1}}"),
                                 "'COLOR_0':3", "'TEXCOORD_1':2")));
    return ok ? 0 : 1;
}
