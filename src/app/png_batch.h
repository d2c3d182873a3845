/* Frames on their way to PNG files. Compressing one takes longer than drawing it, so each thread
 * takes a frame. The files are then written in order. */
#ifndef APP_PNG_BATCH_H
#define APP_PNG_BATCH_H

#include "fixel.h"

typedef struct packed_png {
    fx_target picture;
    char *bytes;
    size_t size, room;
    bool is_packed;
} packed_png;

/* It starts as zeros. */
typedef struct png_batch {
    int count; /* of pictures that are drawn */
    packed_png frames[FX_MAX_THREADS];
} png_batch;

/* How many pictures of a size are worth holding at once. */
int png_batch_room(int threads, int width, int height);

void png_batch_pack(png_batch *batch, const fx_jobs *jobs);
bool png_batch_save(const png_batch *batch, int index, const char *path, fx_error *err);
void png_batch_free(png_batch *batch);

#endif
