/* cmocka with the headers that it needs, a check of real numbers, and seeded random numbers. */
#ifndef FX_TESTS_CHECK_H
#define FX_TESTS_CHECK_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "tests/support/seeded.h"

/* In doubles, and NaN fails. cmocka's assert_float_equal does neither. */
#define assert_close(got, want, tolerance)                                                         \
    do {                                                                                           \
        double got_ = (got), want_ = (want);                                                       \
        if (!(fabs(got_ - want_) <= (tolerance)))                                                  \
            fail_msg("%s is %.17g, not %.17g", #got, got_, want_);                                 \
    } while (0)

#endif
