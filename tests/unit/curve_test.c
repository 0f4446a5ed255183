// The short cuts to a table's segment must find what a scan of its points does, from whatever segment they start.
#include <criterion/criterion.h>

#include "runtime/program/curve.h"

Test(curve, any_hint_leads_to_the_segment_that_holds_x) {
    static const double xs[] = {0, 1, 3, 4, 8};
    for (uint32_t count = 1; count <= 5; count++) {
        Curve curve = {.x = xs, .y = xs, .count = count};

        for (int halves = -2; halves <= 18; halves++) {
            double x = halves / 2.0;
            size_t expected = 0;
            while (expected + 2 < count && xs[expected + 1] <= x) expected++;

            for (size_t hint = 0; hint <= count; hint++) {
                cr_assert_eq(curve_find_after(&curve, x, hint), expected);
                cr_assert_eq(curve_segment_holds(&curve, hint, x), count > 1 && hint == expected);
            }
            cr_assert_eq(curve_find_after(&curve, x, UINT32_MAX), expected);
        }
    }
}
