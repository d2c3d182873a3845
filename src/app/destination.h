/* What -o names: one picture, numbered pictures or a video. */
#ifndef APP_DESTINATION_H
#define APP_DESTINATION_H

#include "app/options.h"

typedef enum destination_kind {
    DESTINATION_PNG,
    DESTINATION_NUMBERED_PNGS,
    DESTINATION_Y4M,
} destination_kind;

/* Refuses a name that promises another format, or that cannot hold the request's frames. */
bool destination_of_frames(const request *r, destination_kind *out, fx_error *err);
bool destination_check_png(const char *path, fx_error *err);

/* Puts `number` in place of the first %d or %0Nd in the file's name. All else is copied as it is.
 */
void destination_number(const char *pattern, int number, char *out, size_t size);

#endif
