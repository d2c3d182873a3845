/* A finished comparison, written out. */
#ifndef APP_COMPARE_REPORTS_H
#define APP_COMPARE_REPORTS_H

#include "app/compare/comparison.h"

void print_comparison_table(const comparison *c);
void print_comparison_csv(const comparison *c);
bool print_comparison_json(const comparison *c, fx_error *err);

/* A column for each technique, a row for each of a few moments, and a row of heat maps. */
bool save_contact_sheet(comparison *c, const char *path, fx_error *err);

/* The sprite sheet as `path`, a PNG, and its atlas beside it with the extension .json. */
bool export_sprites(const comparison *c, const char *path, fx_error *err);

#endif
