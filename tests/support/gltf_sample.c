#include "tests/support/gltf_sample.h"

#include <stdio.h>
#include <string.h>

#include "io/read.h"

/* A unit square that is skinned, morphed, normal-mapped and animated. Children come first. */
static const char sample[] =
    "{'asset':{'version':'2.0'},'extensionsUsed':['KHR_lights_punctual'],"
    "'scene':0,'scenes':[{'nodes':[4]}],"
    "'nodes':[{'name':'tip','translation':[0,1,0]},"
    "{'name':'base','children':[0],'rotation':[0,0,0,2]},"
    "{'name':'square','mesh':0,'skin':0,'weights':[0.5],"
    "'extras':{'note':'x','size':1.5,'shadow':false}},"
    "{'name':'eye','camera':0,'extensions':{'KHR_lights_punctual':{'light':0}},"
    "'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,0.5,0.25,3,1]},"
    "{'name':'root','children':[1,2,3]}],"
    "'cameras':[{'type':'perspective','perspective':{'yfov':1,'znear':0.1}}],"
    "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot','intensity':9,'range':20,"
    "'spot':{'innerConeAngle':0.25},'extras':{'shadow':0}}]}},"
    "'skins':[{'joints':[1,0],'inverseBindMatrices':8}],"
    "'meshes':[{'weights':[0.25],'extras':{'targetNames':['smile']},'primitives':[{"
    "'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2,'COLOR_0':3,'JOINTS_0':4,'WEIGHTS_0':5},"
    "'indices':6,'mode':4,'material':0,'targets':[{'POSITION':7}]}]}],"
    "'materials':[{'name':'paint','alphaMode':'MASK','doubleSided':true,'emissiveFactor':[1,0.5,0],"
    "'pbrMetallicRoughness':{'roughnessFactor':0.5,'baseColorTexture':{'index':0}},"
    "'normalTexture':{'index':0,'scale':2},"
    "'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':4}}}],"
    "'textures':[{'source':0,'sampler':0}],"
    "'samplers':[{'magFilter':9728,'minFilter':9985,'wrapS':33071,'wrapT':33648}],"
    "'images':[{'bufferView':3},{'uri':'unused.png'}],"
    "'animations':[{'name':'wave','samplers':[{'input':9,'output':10},"
    "{'input':9,'output':9,'interpolation':'STEP'}],"
    "'channels':[{'sampler':0,'target':{'node':0,'path':'rotation'}},"
    "{'sampler':1,'target':{'node':2,'path':'weights'}}]}],"
    "'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':4},"
    "{'bufferView':0,'byteOffset':12,'componentType':5120,'normalized':true,'type':'VEC3',"
    "'count':4},"
    "{'bufferView':0,'byteOffset':16,'componentType':5123,'normalized':true,'type':'VEC2',"
    "'count':4},"
    "{'bufferView':0,'byteOffset':20,'componentType':5121,'normalized':true,'type':'VEC3',"
    "'count':4},"
    "{'bufferView':0,'byteOffset':24,'componentType':5121,'type':'VEC4','count':4},"
    "{'bufferView':0,'byteOffset':28,'componentType':5121,'normalized':true,'type':'VEC4',"
    "'count':4},"
    "{'bufferView':1,'componentType':5125,'type':'SCALAR','count':6},"
    "{'componentType':5126,'type':'VEC3','count':4,'sparse':{'count':1,"
    "'indices':{'bufferView':1,'byteOffset':8,'componentType':5125},'values':{'bufferView':2}}},"
    "{'bufferView':2,'byteOffset':12,'componentType':5126,'type':'MAT4','count':2},"
    "{'bufferView':2,'byteOffset':140,'componentType':5126,'type':'SCALAR','count':2},"
    "{'bufferView':1,'byteOffset':24,'componentType':5122,'normalized':true,'type':'VEC4',"
    "'count':2}],"
    "'bufferViews':[{'buffer':0,'byteLength':128,'byteStride':32},"
    "{'buffer':0,'byteOffset':128,'byteLength':40},"
    "{'buffer':0,'byteOffset':168,'byteLength':160},"
    "{'buffer':0,'byteOffset':328,'byteLength':128}],"
    "'buffers':[{'byteLength':456}]}";

static void add_vertex(byte_buffer *b, int x, int y)
{
    buffer_add_floats(b, (float[]){(float)x, (float)y, 0}, 3);
    buffer_add(b, (uint8_t[]){0, 0, 100, 0}, 4); /* a normal that is too short */
    buffer_add_little(b, x ? 65535 : 0, 2);
    buffer_add_little(b, y ? 0 : 65535, 2);
    buffer_add(b, (uint8_t[]){255, 51, 0, 0}, 4);
    buffer_add(b, (uint8_t[]){0, 1, 200, 0}, 4); /* joint 200 has no weight */
    buffer_add(b, (uint8_t[]){10, y ? 30 : 0, 0, 0}, 4);
}

byte_buffer sample_binary(void)
{
    byte_buffer b = {0};
    for (int v = 0; v < 4; v++)
        add_vertex(&b, v % 2, v / 2);
    static const int indices[] = {0, 1, 2, 2, 1, 3};
    static const int rotations[] = {0, 0, 0, 32767, 0, 0, -32768, 0};
    for (int i = 0; i < 6; i++)
        buffer_add_little(&b, (uint32_t)indices[i], 4);
    for (int i = 0; i < 8; i++)
        buffer_add_little(&b, (uint32_t)rotations[i], 2);
    buffer_add_floats(&b, (float[]){0, 0, 0.5f}, 3);
    for (int joint = 0; joint < 2; joint++)
        buffer_add_floats(&b, (float[]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, (float)-joint, 0, 1},
                          16);
    buffer_add_floats(&b, (float[]){0, 2, 1, NAN, 0}, 5); /* key times; the rest are for faults */

    uint32_t texels[] = {0xff8080ff, 0xff9080f0, 0xff7080f0, 0xff8090f0};
    fx_write_png(&(fx_target){.pixels = texels, .width = 2, .height = 2, .pitch = 2},
                 buffer_sink(&b), NULL);
    while (b.size < 456)
        buffer_add_little(&b, 0, 1);
    return b;
}

fx_bytes sample_png(const byte_buffer *binary)
{
    return (fx_bytes){binary->data + 328, 128};
}

static void restore_quotes(byte_buffer *text, size_t from)
{
    for (size_t i = from; i < text->size; i++)
        text->data[i] = text->data[i] == '\'' ? '"' : text->data[i];
}

byte_buffer sample_json(const char *const *edits)
{
    byte_buffer text = {0};
    buffer_add(&text, sample, strlen(sample));
    for (; edits && edits[0]; edits += 2) {
        const char *old = (const char *)text.data, *at = strstr(old, edits[0]);
        if (!at) {
            fprintf(stderr, "the sample has no %s\n", edits[0]);
            abort();
        }
        byte_buffer edited = {0};
        buffer_add(&edited, old, (size_t)(at - old));
        buffer_add(&edited, edits[1], strlen(edits[1]));
        buffer_add(&edited, at + strlen(edits[0]), strlen(at + strlen(edits[0])));
        free(text.data);
        text = edited;
    }
    restore_quotes(&text, 0);
    return text;
}

byte_buffer pack_glb(const char *json, fx_bytes binary)
{
    size_t length = strlen(json), padding = -length % 4;
    byte_buffer file = {0};
    buffer_add(&file, "glTF", 4);
    buffer_add_little(&file, 2, 4);
    buffer_add_little(&file, (uint32_t)(28 + length + padding + binary.size), 4);
    buffer_add_little(&file, (uint32_t)(length + padding), 4);
    buffer_add(&file, "JSON", 4);
    buffer_add(&file, json, length);
    restore_quotes(&file, file.size - length);
    buffer_add(&file, "   ", padding);
    buffer_add_little(&file, (uint32_t)binary.size, 4);
    buffer_add(&file, "BIN", 4);
    buffer_add(&file, binary.data, binary.size);
    return file;
}

byte_buffer sample_glb(const char *const *edits)
{
    byte_buffer json = sample_json(edits), binary = sample_binary();
    byte_buffer file = pack_glb((const char *)json.data, buffer_bytes(&binary));
    free(json.data);
    free(binary.data);
    return file;
}

bool read_glb(byte_buffer file, fx_model *model, fx_error *err)
{
    memory_disk disk = {.files = {{"folder/sample.glb", buffer_bytes(&file)}}};
    fx_files files = memory_files(&disk);
    bool ok = fx_read_model(disk.files[0].path, &files, &(fx_jobs){0}, model, err);
    free(file.data);
    return ok;
}
