/* The tour: built-in scenes in the order of data/tour.txt, to watch, to time or to print. */
#ifndef APP_TOUR_TOUR_H
#define APP_TOUR_TOUR_H

#include "app/builtin.h"
#include "app/viewer/viewer.h"

enum { MOST_STOPS = 16 };

typedef struct tour_stop {
    builtin_scene scene;
    char file[96];   /* what to open: its name, unless a file in the current folder has that */
    char figure[96]; /* for the lab; "" if it has none of its own */
} tour_stop;

typedef struct itinerary {
    int count; /* at least 2 */
    tour_stop stops[MOST_STOPS];
} itinerary;

/* At low quality, a stop is the scene NAME-low, if there is one. */
bool itinerary_read(itinerary *out, fx_quality quality, fx_error *err);
int itinerary_find(const itinerary *plan, const char *file); /* -1 if it is no stop */

/* For a studio that was opened on the first stop, and is taken to each in turn. */
bool itinerary_visit(const itinerary *plan, int stop, studio *s, fx_error *err);

/* Plays the tour in a viewer that was opened on the first stop. */
extern const viewer_guide tour_guide;

/* The studio is on the first stop. With no `path`, the file gets a new name, which is reported. */
bool tour_save_sheet(studio *from, const char *path, fx_error *err);

/* Both are commands with no file. */
bool tour_play(const request *r, fx_error *err);
bool tour_bench(const request *r, fx_error *err);

#endif
