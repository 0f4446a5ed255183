// The functions of angles and their inverses, as a part of elementary.h.
#ifndef HECTOR_TRIGONOMETRY_H
#define HECTOR_TRIGONOMETRY_H

#include <float.h>
#include <math.h>

#include "runtime/program/split_number.h"

// pi / 2 in three parts. The first two have 33 bits, so they multiply exactly for angles up to the largest.
static const double HALF_PI[3] = {0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69};
static const double LARGEST_ANGLE = 1e6;
// The angle whose tangent is i / 8, for i up to 8, as a multiple of 2^-32; and what this leaves out.
static const double ANGLES[16] = {0,
                                  0x1.fd5ba9bp-4,
                                  0x1.f5b75f9p-3,
                                  0x1.6f61942p-2,
                                  0x1.dac67058p-2,
                                  0x1.1e00babep-1,
                                  0x1.4978fa32p-1,
                                  0x1.700a7c58p-1,
                                  0x1.921fb544p-1};
static const double ANGLE_TAILS[16] = {0,
                                       -0x1.4f4248e69bb43p-34,
                                       0x1.6406eb156dc7ap-34,
                                       -0x1.b210f718eab9cp-34,
                                       -0x1.e44b097520377p-34,
                                       -0x1.014c0c946f944p-37,
                                       0x1.a7b84920cd44p-35,
                                       -0x1.ee730c61a692dp-35,
                                       0x1.0b4611a626331p-35};
// (asin x - x) / x^3 as a polynomial in x^2, for x up to 1/2: Taylor's series after Chebyshev's economisation.
static const double ARCSINE[13] = {
    0x1.5555555555556p-3, 0x1.3333333332e87p-4,  0x1.6db6db6e3844bp-5, 0x1.f1c71c19f8d29p-6, 0x1.6e8bb25868b49p-6,
    0x1.1c4d28ea04196p-6, 0x1.c9d07d4d03ddbp-7,  0x1.78186416c6a4ep-7, 0x1.529a9bba29802p-7, 0x1.62c22a53244ecp-8,
    0x1.1f0750c0651fbp-6, -0x1.ec92eb603f633p-7, 0x1.d924a1e3b6e4p-6};
// Coordinates from the first to the second have quotients and tails that neither overflow nor underflow.
static const double LEAST_COORDINATE = 0x1p-400;
static const double GREATEST_COORDINATE = 0x1p400;

// The n for which n pi / 2 is nearest to x, plus ROUNDING_SHIFT.
ELEMENTARY Value shifted_quadrant(Value x) {
    return x * M_2_PI + ROUNDING_SHIFT;
}

// x - n pi / 2, by Cody and Waite's method. The first two products and the first difference are exact.
ELEMENTARY SplitNumber reduced_angle(Value x) {
    Value n = shifted_quadrant(x) - ROUNDING_SHIFT;
    Value first = x - n * HALF_PI[0];
    Value second = n * HALF_PI[1];
    Value head = first - second;

    // What the second difference has lost, by Knuth's two-sum.
    Value taken = first - head;
    Value lost = (first - (head + taken)) + (taken - second);
    Value tail = lost - n * HALF_PI[2];

    Value sum = head + tail;
    return (SplitNumber){sum, (head - sum) + tail};
}

// Gives `value` where x has been reduced to the angle with all its digits. They run out very near a multiple of pi / 2.
ELEMENTARY Value where_reduced(Value x, SplitNumber angle, Value value) {
    Value size = magnitude_of(x);
    return PICK(IS(size, LE, BROADCAST(LARGEST_ANGLE)) & IS(size, LE, magnitude_of(angle.head) * 0x1p64), value,
                BROADCAST(NAN));
}

// Taylor's series, for an angle within pi / 4 of 0.
ELEMENTARY Value near_sine(SplitNumber angle) {
    Value z = angle.head * angle.head;
    Value z2 = z * z;
    Value low = (1.0 / 120 - z * (1.0 / 5040)) + z2 * (1.0 / 362880 - z * (1.0 / 39916800));
    Value high = (1.0 / 6227020800 - z * (1.0 / 1307674368000)) + z2 * (1.0 / 355687428096000);
    Value series = z * (low + z2 * z2 * high) - 1.0 / 6;
    return angle.head + (angle.head * z * series + angle.tail * (1 - 0.5 * z));
}

ELEMENTARY Value near_cosine(SplitNumber angle) {
    Value z = angle.head * angle.head;
    Value z2 = z * z;
    Value low = (1.0 / 24 - z * (1.0 / 720)) + z2 * (1.0 / 40320 - z * (1.0 / 3628800));
    Value high = (1.0 / 479001600 - z * (1.0 / 87178291200)) + z2 * (1.0 / 20922789888000);

    Value head = 1 - 0.5 * z;
    Value lost = (1 - head) - 0.5 * z;
    return head + (lost + (z2 * (low + z2 * z2 * high) - angle.head * angle.tail));
}

// sin(x + quarters pi / 2), given x's reduced angle.
ELEMENTARY Value turned_sine(Value x, SplitNumber angle, uint64_t quarters) {
    // An odd quadrant takes the cosine, and the last two turn the sign.
    Bits quadrant = bits_of(shifted_quadrant(x)) + quarters;
    Bits odd = -(quadrant & 1);
    Value unsigned_result = blend(odd, near_cosine(angle), near_sine(angle));
    Value result = value_of(bits_of(unsigned_result) ^ (quadrant >> 1 << 63));
    return where_reduced(x, angle, result);
}

// The ratio of Lambert's continued fraction to its ninth step, with both sides times 1 - x^2 / 34. The lower then
// starts as 1 - x^2 / 2, which is exact for the angle's first bits. An odd quadrant takes minus the reciprocal.
ELEMENTARY Value tangent_of(Value x, SplitNumber angle) {
    Value z = angle.head * angle.head;
    Value z2 = z * z;

    Value coarse = (angle.head + 0x1.8p26) - 0x1.8p26; // to a multiple of 2^-26
    Value fine = (angle.head - coarse) + angle.tail;
    Value lower = (179.0 / 4335 - z * (409.0 / 338130)) + z2 * (19.0 / 1446445 - z * (1.0 / 26036010));
    SplitNumber run = {1 - 0.5 * coarse * coarse, z2 * lower - 0.5 * fine * (angle.head + coarse)};

    Value upper = (23.0 / 2890 - z * (341.0 / 2366910)) + z2 * (512.0 / 585810225 - z * (1.0 / 1171620450));
    SplitNumber rise = {angle.head, angle.head * z * (z * upper - 1.0 / 6) + angle.tail * run.head};

    Bits odd = -(bits_of(shifted_quadrant(x)) & 1);
    SplitNumber over = {blend(odd, -run.head, rise.head), blend(odd, -run.tail, rise.tail)};
    SplitNumber under = {blend(odd, rise.head, run.head), blend(odd, rise.tail, run.tail)};
    return where_reduced(x, angle, joined(split_quotient(over, under)));
}

// One of ANGLES.
typedef struct {
    Value tangent;
    SplitNumber angle;
} KnownAngle;

// The known angle whose tangent is about the nearest to this one, which is from 0 to 1. It leans to the lower, so that
// the tangent is above half of the known one, and the two subtract exactly.
ELEMENTARY KnownAngle known_angle_near(Value tangent) {
    Value shifted = (tangent * 8 - 0.04) + ROUNDING_SHIFT;
    Bits index = bits_of(shifted);
    return (KnownAngle){(shifted - ROUNDING_SHIFT) * 0.125, {FETCH(ANGLES, index), FETCH(ANGLE_TAILS, index)}};
}

// quarters pi / 2 + factor * angle. The factor is a power of two with a sign.
ELEMENTARY Value turned_angle(Value quarters, Value factor, SplitNumber angle) {
    SplitNumber scaled = {factor * angle.head, factor * angle.tail + quarters * (HALF_PI[1] + HALF_PI[2])};
    return joined(split_sum(quarters * HALF_PI[0], scaled));
}

// The angle whose tangent is rise / run, which is from 0 to 1. With c near that, it is atan c + atan u, where
// u = (rise - c run) / (run + c rise).
ELEMENTARY SplitNumber first_octant_angle(Value rise, Value run) {
    KnownAngle known = known_angle_near(rise / run);
    Value c = known.tangent;
    Value run_head = first_26_bits(run);
    SplitNumber over = {rise - c * run_head, c * (run_head - run)};
    SplitNumber quotient = split_quotient(over, (SplitNumber){run, c * rise});

    // Gregory's series.
    Value u = joined(quotient);
    Value z = u * u;
    Value z2 = z * z;
    Value series = (z * (1.0 / 5) - 1.0 / 3) + z2 * ((z * (1.0 / 9) - 1.0 / 7) + z2 * (z * (1.0 / 13) - 1.0 / 11));
    SplitNumber rest = {quotient.head, (quotient.tail + known.angle.tail) + u * z * series};
    return split_sum(known.angle.head, rest);
}

// The angle of the point (x, y), by reflections from the first octant.
ELEMENTARY Value angle_of_point(Value y, Value x) {
    Value height = magnitude_of(y);
    Value width = magnitude_of(x);
    Value rise = PICK(IS(height, GT, width), width, height);
    Value run = PICK(IS(height, GT, width), height, width);

    Value side = times_sign_of(BROADCAST(1), x);
    Value quarters = PICK(IS(height, GT, width), BROADCAST(1), 1 - side);
    Value factor = PICK(IS(height, GT, width), -side, side);
    Value result = times_sign_of(turned_angle(quarters, factor, first_octant_angle(rise, run)), y);

    // Points on an axis are common, so there it is the other coordinate that must not be tiny.
    Value least = PICK(IS(rise, EQ, BROADCAST(0)), run, rise);
    return PICK(IS(least, GE, BROADCAST(LEAST_COORDINATE)) & IS(run, LE, BROADCAST(GREATEST_COORDINATE)), result,
                BROADCAST(NAN));
}

// Up to 1/2 it is asin(size). Beyond, it is half of acos(size), whose sine is the root of (1 - size) / 2; that is NaN
// above 1.
ELEMENTARY SplitNumber reduced_arcsine(Value size) {
    const Value half = BROADCAST(0.5);
    Value z = PICK(IS(size, LE, half), size * size, 0.5 - 0.5 * size);
    Value root = SQUARE_ROOT(z);
    Value root_head = first_26_bits(root);
    Value root_tail = (z - root_head * root_head) / (root + root_head + DBL_MIN);

    Value z2 = z * z;
    Value z4 = z2 * z2;
    const double *c = ARCSINE;
    Value low = (c[1] + z * c[2]) + z2 * (c[3] + z * c[4]);
    Value middle = (c[5] + z * c[6]) + z2 * (c[7] + z * c[8]);
    Value high = (c[9] + z * c[10]) + z2 * (c[11] + z * c[12]);
    Value share = z * (c[0] + z * (low + z4 * (middle + z4 * high)));

    return (SplitNumber){PICK(IS(size, LE, half), size, root_head),
                         PICK(IS(size, LE, half), size * share, root_tail + root * share)};
}

ELEMENTARY Value arcsine(Value x) {
    Value size = magnitude_of(x);
    Value quarters = PICK(IS(size, LE, BROADCAST(0.5)), BROADCAST(0), BROADCAST(1));
    Value factor = PICK(IS(size, LE, BROADCAST(0.5)), BROADCAST(1), BROADCAST(-2));
    return times_sign_of(turned_angle(quarters, factor, reduced_arcsine(size)), x);
}

ELEMENTARY Value arccosine(Value x) {
    Value size = magnitude_of(x);
    Value side = times_sign_of(BROADCAST(1), x);
    Value quarters = PICK(IS(size, LE, BROADCAST(0.5)), BROADCAST(1), 1 - side);
    Value factor = PICK(IS(size, LE, BROADCAST(0.5)), -side, 2 * side);
    return turned_angle(quarters, factor, reduced_arcsine(size));
}

#endif
