/* A fixed resolution, such as 320x200, in a window of any size. */
#ifndef APP_VIEWER_RESOLUTION_H
#define APP_VIEWER_RESOLUTION_H

#include "app/ui/ui.h"
#include "platform/events.h"

/* The height in square pixels. 320x200 and 640x400 filled a 4:3 screen, so theirs were tall. */
int square_height(const int resolution[2]);

/* The middle of the screen: the largest whole multiple of the width that fits, if any does. */
rect resolution_area(const int resolution[2], int screen_width, int screen_height);

/* Blackens the screen round `area`. */
void fill_borders(const fx_target *screen, rect area);

/* Averages the rows down to `height` of them, in place. */
void squeeze_rows(fx_target *picture, int height);

#endif
