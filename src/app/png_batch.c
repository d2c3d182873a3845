#include "app/png_batch.h"

#include <stdlib.h>
#include <string.h>

#include "platform/files.h"

enum { MOST_PIXELS = 1 << 25 };

int png_batch_room(int threads, int width, int height)
{
    const int fitting = MOST_PIXELS / width / height;
    return fitting < 1 || threads < 1 ? 1 : fitting < threads ? fitting : threads;
}

static bool append(void *user, const void *data, size_t size)
{
    packed_png *png = user;
    if (size > png->room - png->size) {
        const size_t room = png->size + size + size / 8 + 64;
        char *bytes = realloc(png->bytes, room);
        if (!bytes)
            return false;
        png->bytes = bytes, png->room = room;
    }
    memcpy(png->bytes + png->size, data, size);
    png->size += size;
    return true;
}

static void pack(void *arg, int thread)
{
    png_batch *batch = arg;
    if (thread >= batch->count)
        return;
    packed_png *png = &batch->frames[thread];
    png->size = 0;
    fx_error err; /* only memory can fail */
    png->is_packed = fx_write_png(&png->picture, (fx_sink){append, png}, &err);
}

void png_batch_pack(png_batch *batch, const fx_jobs *jobs)
{
    if (batch->count > 1)
        jobs->run(jobs->user, pack, batch);
    else
        pack(batch, 0);
}

bool png_batch_save(const png_batch *batch, int index, const char *path, fx_error *err)
{
    const packed_png *png = &batch->frames[index];
    if (!png->is_packed)
        return fx_fail_memory(err);
    output *out = output_open(path, OUTPUT_REPLACE, err);
    if (!out)
        return false;
    const fx_sink sink = output_sink(out);
    return output_close(out, sink.write(sink.user, png->bytes, png->size), err);
}

void png_batch_free(png_batch *batch)
{
    for (packed_png *png = batch->frames; png < batch->frames + FX_MAX_THREADS; png++) {
        free(png->picture.pixels);
        free(png->bytes);
    }
}
