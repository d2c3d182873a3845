/* Filling in an fx_error, beyond what fixel.h offers. */
#ifndef FX_BASE_ERROR_H
#define FX_BASE_ERROR_H

#include "fixel.h"

/* Puts a place, such as a file's name, and ": " before the message. Returns false. */
FX_PRINTF(2) bool fx_fail_in(fx_error *err, const char *format, ...);

#endif
