/* The program's commands. To add one, write its function and add a row to the table in cli.c. */
#ifndef APP_COMMANDS_H
#define APP_COMMANDS_H

#include "app/options.h"

/* Runs a command line, and returns the exit status. */
int cli_main(int argc, char **argv);

/* On failure they fill `err`, and print nothing. FX_BAD_ARGUMENT is a wrong command line. */
bool command_view(const request *r, fx_error *err);
bool command_render(const request *r, fx_error *err);
bool command_bench(const request *r, fx_error *err);
bool command_compare(const request *r, fx_error *err);
bool command_explain(const request *r, fx_error *err);
bool command_inspect(const request *r, fx_error *err);
bool command_info(const request *r, fx_error *err);
bool command_scenes(const request *r, fx_error *err);

bool check_pixel(const settings *set, fx_error *err); /* that --pixel is within --size */

#endif
