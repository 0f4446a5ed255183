// Our own maths functions, against the C library's long double functions, which have 11 more bits.
#include <criterion/criterion.h>
#include <float.h>

#include "runtime/base/map.h"
#include "runtime/program/ops.h"

enum { TRIALS = 200000 };

static double apply(Op op, double x, double y) {
    return op_apply(op, (double[]){x, y});
}

// From -1 to 1.
static double chance(uint64_t trial, uint64_t use) {
    return (double)(hash_mix(trial, use) >> 11) * 0x1p-52 - 1;
}

// As often within a hair of 1 as far from it.
static double positive(uint64_t trial) {
    return exp(chance(trial, 1) * pow(10, 2.8 - fabs(chance(trial, 2)) * (trial % 2 ? 5 : 17)));
}

static double last_places_off(double value, long double exact) {
    return exact == 0 ? fabs(value) : (double)(fabsl(value - exact) / ldexpl(1, ilogbl(exact) - 52));
}

Test(elementary, exp_and_ln_are_nearly_always_the_nearest_number) {
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        double x = positive(trial), exponent = chance(trial, 3) * (trial % 2 ? 690 : 2);
        if (last_places_off(apply(OP_LN, x, 0), logl(x)) > 0.51) cr_assert_fail("LN(%a)", x);
        if (last_places_off(apply(OP_EXP, exponent, 0), expl(exponent)) > 0.57) cr_assert_fail("EXP(%a)", exponent);
    }
}

Test(elementary, powers_are_as_near_as_stated) {
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        double x = positive(trial), y = chance(trial, 3) * (trial % 3 ? 100 : 700) / log(x);
        if (x != 1 && last_places_off(apply(OP_POW, x, y), powl(x, y)) > (trial % 3 ? 0.6 : 1.5))
            cr_assert_fail("%a ^ %a", x, y);
    }
}

Test(elementary, whole_powers_and_their_roots_are_exact) {
    for (int base = 2; base < 200; base++) {
        uint64_t power = 1;
        for (int exponent = 0; power < UINT64_C(1) << 53; exponent++, power *= base) {
            cr_assert_eq(apply(OP_POW, base, exponent), (double)power, "%d ^ %d", base, exponent);
            if (exponent == 2 || exponent == 4) cr_assert_eq(apply(OP_POW, (double)power, 1.0 / exponent), base);
        }
    }
    for (int exponent = -1074; exponent < 1024; exponent++)
        cr_assert_eq(apply(OP_POW, 2, exponent), ldexp(1, exponent));
}

Test(elementary, sines_cosines_and_tangents_are_within_a_place) {
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        // Every third angle is as near as can be to a multiple of pi / 2, where most of its digits cancel.
        double x = chance(trial, 1) * pow(10, 7 - 12 * fabs(chance(trial, 2)));
        if (trial % 3 == 0) x = (double)(roundl(x) * M_PI_2l);

        if (last_places_off(apply(OP_SIN, x, 0), sinl(x)) > 1) cr_assert_fail("SIN(%a)", x);
        if (last_places_off(apply(OP_COS, x, 0), cosl(x)) > 1) cr_assert_fail("COS(%a)", x);
        if (last_places_off(apply(OP_TAN, x, 0), tanl(x)) > 1) cr_assert_fail("TAN(%a)", x);
    }

    // This one is within 2^-51 of 263205 pi / 2, which needs more digits of pi than other angles do.
    const double closest = 413441.44719405076;
    cr_expect_leq(last_places_off(apply(OP_COS, closest, 0), cosl(closest)), 1);
    cr_expect_leq(last_places_off(apply(OP_TAN, closest, 0), tanl(closest)), 1);
}

// From -1 to 1: anywhere, near 0, or near an end.
static double sine(uint64_t trial) {
    double hair = pow(10, -17 * fabs(chance(trial, 2)));
    if (trial % 4 == 0) return chance(trial, 1) * hair;
    if (trial % 4 == 1) return copysign(1 - hair, chance(trial, 1));
    return chance(trial, 1);
}

Test(elementary, inverses_of_sines_cosines_and_tangents_are_within_a_place) {
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        double s = sine(trial);
        if (last_places_off(apply(OP_ASIN, s, 0), asinl(s)) > 0.7) cr_assert_fail("ASIN(%a)", s);
        if (last_places_off(apply(OP_ACOS, s, 0), acosl(s)) > 0.7) cr_assert_fail("ACOS(%a)", s);

        double y = chance(trial, 3) * (trial % 3 ? 2 : positive(trial));
        if (last_places_off(apply(OP_ATAN, y, 0), atanl(y)) > 0.55) cr_assert_fail("ATAN(%a)", y);

        double x = chance(trial, 4) * (trial % 5 ? 2 : positive(trial + 1));
        long double angle = atan2l(y, x);
        if (fabsl(angle) >= DBL_MIN && last_places_off(apply(OP_ATAN2, y, x), angle) > 0.55)
            cr_assert_fail("ATAN2(%a, %a)", y, x);
    }
}

// Models make pi in these ways.
Test(elementary, whole_turns_and_their_halves_are_the_nearest_numbers) {
    cr_expect_eq(4 * apply(OP_ATAN, 1, 0), M_PI);
    cr_expect_eq(2 * apply(OP_ASIN, 1, 0), M_PI);
    cr_expect_eq(2 * apply(OP_ACOS, 0, 0), M_PI);
    cr_expect_eq(apply(OP_ACOS, -1, 0), M_PI);
    cr_expect_eq(apply(OP_ATAN2, 0, -1), M_PI);
    cr_expect_eq(-2 * apply(OP_ATAN2, -3, 0), M_PI);
    cr_expect_eq(apply(OP_ACOS, 1, 0), 0);
}

Test(elementary, sinh_and_cosh_are_within_a_place) {
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        double x = chance(trial, 1) * (trial % 2 ? 2 : 709 * pow(10, -12 * fabs(chance(trial, 2))));
        if (last_places_off(apply(OP_SINH, x, 0), sinhl(x)) > 1) cr_assert_fail("SINH(%a)", x);
        if (last_places_off(apply(OP_COSH, x, 0), coshl(x)) > 1 || apply(OP_COSH, x, 0) < 1)
            cr_assert_fail("COSH(%a)", x);
    }
    cr_expect_eq(apply(OP_COSH, 0, 0), 1);
}

Test(elementary, log10_and_tanh_are_as_near_as_stated) {
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        double x = positive(trial);
        if (last_places_off(apply(OP_LOG10, x, 0), log10l(x)) > 0.6) cr_assert_fail("LOG10(%a)", x);

        double y = chance(trial, 3) * pow(10, 1.5 - 4 * fabs(chance(trial, 4)));
        if (last_places_off(apply(OP_TANH, y, 0), tanhl(y)) > 1.5) cr_assert_fail("TANH(%a)", y);
    }
    for (int exponent = -300; exponent <= 300; exponent++)
        cr_assert_eq(apply(OP_LOG10, (double)powl(10, exponent), 0), exponent);
}

Test(elementary, odd_functions_keep_the_sign_of_zero) {
    static const Op odd[] = {OP_SIN, OP_TAN, OP_ASIN, OP_ATAN, OP_ATAN2, OP_SINH, OP_TANH};
    for (size_t i = 0; i < COUNT_OF(odd); i++) {
        cr_expect(apply(odd[i], -0.0, 1) == 0 && signbit(apply(odd[i], -0.0, 1)), "function %zu", i);
        cr_expect(apply(odd[i], 0.0, 1) == 0 && !signbit(apply(odd[i], 0.0, 1)), "function %zu", i);
    }
}

static bool agrees(double value, double expected) {
    return value == expected || (isnan(value) && isnan(expected)) || fabs(value / expected - 1) < 4 * DBL_EPSILON;
}

Test(elementary, odd_arguments_give_what_c_gives) {
    static const double odd[] = {0,   -0.0, 1e-200, -1e200, 1 + DBL_EPSILON, 1,     -1,     0.5,      -0.5,      -7, 7,
                                 700, -700, 710,    -750,   1e-310,          1e300, -1e300, INFINITY, -INFINITY, NAN};
    for (size_t i = 0; i < COUNT_OF(odd); i++) {
        cr_expect(agrees(apply(OP_EXP, odd[i], 0), exp(odd[i])), "EXP(%g)", odd[i]);
        cr_expect(agrees(apply(OP_LN, odd[i], 0), log(odd[i])), "LN(%g)", odd[i]);
        cr_expect(agrees(apply(OP_LOG10, odd[i], 0), (double)log10l(odd[i])), "LOG10(%g)", odd[i]);
        cr_expect(agrees(apply(OP_SIN, odd[i], 0), (double)sinl(odd[i])), "SIN(%g)", odd[i]);
        cr_expect(agrees(apply(OP_COS, odd[i], 0), (double)cosl(odd[i])), "COS(%g)", odd[i]);
        cr_expect(agrees(apply(OP_TANH, odd[i], 0), (double)tanhl(odd[i])), "TANH(%g)", odd[i]);
        cr_expect(agrees(apply(OP_TAN, odd[i], 0), (double)tanl(odd[i])), "TAN(%g)", odd[i]);
        cr_expect(agrees(apply(OP_ASIN, odd[i], 0), (double)asinl(odd[i])), "ASIN(%g)", odd[i]);
        cr_expect(agrees(apply(OP_ACOS, odd[i], 0), (double)acosl(odd[i])), "ACOS(%g)", odd[i]);
        cr_expect(agrees(apply(OP_ATAN, odd[i], 0), (double)atanl(odd[i])), "ATAN(%g)", odd[i]);
        cr_expect(agrees(apply(OP_SINH, odd[i], 0), (double)sinhl(odd[i])), "SINH(%g)", odd[i]);
        cr_expect(agrees(apply(OP_COSH, odd[i], 0), (double)coshl(odd[i])), "COSH(%g)", odd[i]);
        for (size_t k = 0; k < COUNT_OF(odd); k++) {
            cr_expect(agrees(apply(OP_POW, odd[i], odd[k]), pow(odd[i], odd[k])), "%g ^ %g", odd[i], odd[k]);
            cr_expect(agrees(apply(OP_ATAN2, odd[i], odd[k]), (double)atan2l(odd[i], odd[k])), "ATAN2(%g, %g)", odd[i],
                      odd[k]);
        }
    }
}
