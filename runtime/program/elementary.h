// The maths functions for ordinary arguments, in a form that works on vectors, which the maths library's do
// not. They use no fused multiply-add, so they give the same bits on every processor, and their tables fit two AVX-512
// registers. NaN means "ask the library".
//
// Before its last rounding an exponential, a logarithm or a power is right to a tenth of the last place, so 10^15 and
// 8^(1/3) are exact; only a power beyond e^100 can be further off, by about one place. TANH is within one and a half
// places, and the other functions within one.
//
// It is written for numbers and vectors alike: the includer first includes as_numbers.h or the engine's vector.h.
#include <float.h>

#include "runtime/program/ops.h"
#include "runtime/program/split_number.h"
#include "runtime/program/trigonometry.h"

// For z in the ith sixteenth of 0.703 to 1.406, by its bits: about 1 / z, as a multiple of 2^-10; minus the logarithm
// of that, as a multiple of 2^-42; and what this leaves out.
static const double INVERSES[16] = {0x1.644p0, 0x1.554p0,  0x1.47cp0, 0x1.3bp0,  0x1.2f8p0, 0x1.248p0,
                                    0x1.1a8p0, 0x1.11p0,   0x1.084p0, 0x1p0,     0x1.e2p-1, 0x1.c7p-1,
                                    0x1.afp-1, 0x1.998p-1, 0x1.86p-1, 0x1.748p-1};
static const double LOGS[16] = {
    -0x1.5262deeb99p-2, -0x1.26561f1338p-2, -0x1.fa01c3bb58p-3, -0x1.a8becfc882p-3, -0x1.5c94007598p-3,
    -0x1.10f8e42254p-3, -0x1.9375e55594p-4, -0x1.075983599p-4,  -0x1.03d5d85e7p-5,  0,
    0x1.eea31c0068p-5,  0x1.e3707ee304p-4,  0x1.60b3100b0ap-3,  0x1.c97f8079d4p-3,  0x1.16b5ccbadp-2,
    0x1.45b8c0a17ep-2};
static const double LOG_TAILS[16] = {0x1.e1b9f70894a01p-44,  -0x1.8b48866faa45fp-44,
                                     0x1.a1f71fae1d786p-46,  -0x1.e3185cf21b9cfp-44,
                                     0x1.a8d948cd23322p-44,  0x1.93b3843396307p-45,
                                     -0x1.eddc37380c364p-44, 0x1.b8ecfe4b59987p-44,
                                     -0x1.f778960ed29cfp-44, 0,
                                     0x1.c3dd83606d891p-44,  0x1.0f684e6766abdp-45,
                                     -0x1.71456c988f814p-44, 0x1.3b161a8c6e6c5p-45,
                                     -0x1.23299042d74bfp-44, -0x1.d9120e7d0a853p-47};
// 2^(i / 16), and the share of it that rounding leaves out.
static const double POWERS[16] = {0x1p0,
                                  0x1.0b5586cf9890fp0,
                                  0x1.172b83c7d517bp0,
                                  0x1.2387a6e756238p0,
                                  0x1.306fe0a31b715p0,
                                  0x1.3dea64c123422p0,
                                  0x1.4bfdad5362a27p0,
                                  0x1.5ab07dd485429p0,
                                  0x1.6a09e667f3bcdp0,
                                  0x1.7a11473eb0187p0,
                                  0x1.8ace5422aa0dbp0,
                                  0x1.9c49182a3f09p0,
                                  0x1.ae89f995ad3adp0,
                                  0x1.c199bdd85529cp0,
                                  0x1.d5818dcfba487p0,
                                  0x1.ea4afa2a490dap0};
static const double POWER_TAILS[16] = {0,
                                       0x1.79aa65d837b6dp-54,
                                       -0x1.01b15eaa59348p-55,
                                       0x1.68efde3a8a894p-54,
                                       0x1.34d754db0abb6p-55,
                                       0x1.59f48a72a4c6dp-55,
                                       0x1.690cebb7aafbp-56,
                                       0x1.063e1e21c5409p-54,
                                       -0x1.3b3efbf5e2228p-54,
                                       -0x1.b32dcb94da51dp-56,
                                       0x1.db72fc1f0eab4p-55,
                                       0x1.1affc2b91ce27p-56,
                                       0x1.c1a7792cb3387p-55,
                                       0x1.36eae30af0cb3p-56,
                                       0x1.4a385a63d07a7p-56,
                                       -0x1.ff7128fd391fp-55};
// ln 2 as a multiple of 2^-38, and the rest.
static const double LN2 = 0x1.62e42fefap-1;
static const double LN2_TAIL = 0x1.cf79abc9e3b3ap-40;
// 1 / ln 10 to 26 bits, and the rest.
static const double LOG10_E = 0x1.bcb7b1p-2;
static const double LOG10_E_TAIL = 0x1.49b9438ca9aaep-28;
static const double TANH_IS_ONE = 20;
// Beyond the first, results need care; below the second, they are 0.
static const double LARGEST_EXPONENT = 690;
static const double VANISHING_EXPONENT = -746;

// With x = 2^k * z and r = z * inverse - 1, ln x = k ln 2 - ln inverse + r - r^2 / 2 + r^3 / 3 and so on. `coarse` and
// `fine` add up to r, and have so few bits that neither they nor `whole` are rounded.
ELEMENTARY SplitNumber split_logarithm(Value x) {
    // The bits of 0.703, 1 and 2^52.
    const uint64_t least = 0x3FE68ull << 44;
    const uint64_t one = 0x3FFull << 52;
    const uint64_t two_to_52 = 0x433ull << 52;

    // Range reduction. The exponent becomes a number by way of the last bits of 2^52.
    Bits shifted = bits_of(x) + (one - least);
    Bits index = shifted >> 48;
    Value k = value_of(shifted >> 52 | two_to_52) - (0x1p52 + 1023);
    Value z = value_of((shifted & UINT64_MAX >> 12) + least);

    Value inverse = FETCH(INVERSES, index);
    Value rounded = (z + 0x1.8p42) - 0x1.8p42; // to a multiple of 2^-10
    Value coarse = rounded * inverse - 1;
    Value fine = (z - rounded) * inverse;
    Value r = coarse + fine;
    Value r2 = r * r;
    Value r4 = r2 * r2;

    // The series from r^3 on goes by Estrin's scheme, whose parts do not wait for each other.
    Value whole = (k * LN2 + FETCH(LOGS, index)) + coarse * (1 - 0.5 * coarse);
    Value series = ((1.0 / 3 - r * (1.0 / 4)) + r2 * (1.0 / 5 - r * (1.0 / 6))) +
                   r4 * (((1.0 / 7 - r * (1.0 / 8)) + r2 * (1.0 / 9 - r * 0.1)) + r4 * (1.0 / 11 - r * (1.0 / 12)));
    Value rest = ((k * LN2_TAIL + FETCH(LOG_TAILS, index)) - fine * (coarse + 0.5 * fine)) + r2 * r * series;

    Value head = first_26_bits((whole + fine) + rest);
    return (SplitNumber){head, ((whole - head) + fine) + rest};
}

// With x = n ln 2 / 16 + r, e^x = 2^(n / 16) * (1 + r + r^2 / 2 and so on).
ELEMENTARY SplitNumber exponential_parts(SplitNumber x) {
    Value shifted = x.head * (16 / M_LN2) + ROUNDING_SHIFT;
    Value n = shifted - ROUNDING_SHIFT;
    Value r = (x.head - n * (LN2 / 16)) + (x.tail - n * (LN2_TAIL / 16));
    Value r2 = r * r;

    // The last four bits of n pick from the table, and the others add to the exponent.
    Bits index = bits_of(shifted);
    Value scale = value_of(bits_of(FETCH(POWERS, index)) + (index >> 4 << 52));
    Value series = (0.5 + r * (1.0 / 6)) + r2 * ((1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720 + r * (1.0 / 5040)));
    return (SplitNumber){scale, scale * (r + (FETCH(POWER_TAILS, index) + r2 * series))};
}

ELEMENTARY Value split_exponential(SplitNumber x) {
    Value result = joined(exponential_parts(x));
    return PICK(IS(magnitude_of(x.head), LE, BROADCAST(LARGEST_EXPONENT)), result,
                PICK(IS(x.head, LT, BROADCAST(VANISHING_EXPONENT)), BROADCAST(0), BROADCAST(NAN)));
}

// Gives `value` where x is positive, normal and finite.
ELEMENTARY Value where_ordinary(Value x, Value value, Value otherwise) {
    return PICK(IS(x, GE, BROADCAST(DBL_MIN)) & IS(x, LE, BROADCAST(DBL_MAX)), value, otherwise);
}

// ln x^y, for split_exponential. Empty stocks are common, so 0 is ordinary here.
ELEMENTARY SplitNumber split_power(Value x, Value y) {
    SplitNumber logarithm = split_logarithm(x);
    Value head = first_26_bits(y);
    Value zero = PICK(IS(x, EQ, BROADCAST(0)) & IS(y, GT, BROADCAST(0)), BROADCAST(-INFINITY), BROADCAST(NAN));
    return (SplitNumber){where_ordinary(x, head * logarithm.head, zero),
                         (y - head) * logarithm.head + y * logarithm.tail};
}

// The heads multiply exactly, which keeps the logarithm of a power of ten whole.
ELEMENTARY Value decimal_logarithm(Value x) {
    SplitNumber logarithm = split_logarithm(x);
    Value rest = logarithm.head * LOG10_E_TAIL + logarithm.tail * (LOG10_E + LOG10_E_TAIL);
    return where_ordinary(x, logarithm.head * LOG10_E + rest, BROADCAST(NAN));
}

// Near 0 it is |x| less a ratio from Lambert's continued fraction, and elsewhere 1 - 2 / (e^2|x| + 1).
ELEMENTARY Value hyperbolic_tangent(Value x) {
    Value size = magnitude_of(x);
    size = PICK(IS(size, GT, BROADCAST(TANH_IS_ONE)), BROADCAST(TANH_IS_ONE), size);
    Value z = size * size;
    Value near_over = size * z * (675675 + z * (45045 + z * (594 + z)));
    Value near_under = 2027025 + z * (945945 + z * (51975 + z * (630 + z)));
    Value far_under = split_exponential((SplitNumber){2 * size, BROADCAST(0)}) + 1;

    const Value far = BROADCAST(0.625);
    Value whole = PICK(IS(size, LT, far), size, BROADCAST(1));
    Value over = PICK(IS(size, LT, far), near_over, BROADCAST(2));
    Value under = PICK(IS(size, LT, far), near_under, far_under);
    return times_sign_of(whole - over / under, x);
}

// (e^size + sign e^-size) / 2, where the sign is 1 or -1.
ELEMENTARY Value mean_of_exponentials(Value size, double sign) {
    SplitNumber rising = exponential_parts((SplitNumber){size, BROADCAST(0)});
    SplitNumber falling = split_quotient((SplitNumber){BROADCAST(sign), BROADCAST(0)}, rising);
    SplitNumber sum = split_sum(rising.head, falling);
    Value result = 0.5 * (sum.head + (sum.tail + rising.tail));
    return PICK(IS(size, LE, BROADCAST(LARGEST_EXPONENT)), result, BROADCAST(NAN));
}

// Near 0, where the exponentials would cancel, it is Taylor's series.
ELEMENTARY Value hyperbolic_sine(Value x) {
    Value size = magnitude_of(x);
    Value z = size * size;
    Value z2 = z * z;
    Value low = (1.0 / 120 + z * (1.0 / 5040)) + z2 * (1.0 / 362880 + z * (1.0 / 39916800));
    Value high = 1.0 / 6227020800 + z * (1.0 / 1307674368000);
    Value series = size + size * z * (1.0 / 6 + z * (low + z2 * z2 * high));

    return times_sign_of(PICK(IS(size, LT, BROADCAST(0.625)), series, mean_of_exponentials(size, -1)), x);
}

// Whether the function is too long a chain for a processor to overlap with the next vector's, and so has two halves.
ELEMENTARY bool has_two_halves(Op op) {
    return op == OP_POW || op == OP_SIN || op == OP_COS || op == OP_TAN;
}

ELEMENTARY SplitNumber first_half(Op op, Value x, Value y) {
    return op == OP_POW ? split_power(x, y) : reduced_angle(x);
}

ELEMENTARY Value second_half(Op op, Value x, SplitNumber first) {
    if (op == OP_POW) return split_exponential(first);
    if (op == OP_COS) return turned_sine(x, first, 1);

    // Zero keeps its sign.
    Value value = op == OP_SIN ? turned_sine(x, first, 0) : tangent_of(x, first);
    return PICK(IS(x, EQ, BROADCAST(0)), x, value);
}

// Works out one of MATHS_OPS, or gives NaN where the arguments are not ordinary. Only OP_POW and OP_ATAN2 read y.
ELEMENTARY Value elementary(Op op, Value x, Value y) {
    if (has_two_halves(op)) return second_half(op, x, first_half(op, x, y));
    if (op == OP_EXP) return split_exponential((SplitNumber){x, BROADCAST(0)});
    if (op == OP_LN) return where_ordinary(x, joined(split_logarithm(x)), BROADCAST(NAN));
    if (op == OP_LOG10) return decimal_logarithm(x);
    if (op == OP_ASIN) return arcsine(x);
    if (op == OP_ACOS) return arccosine(x);
    if (op == OP_ATAN) return angle_of_point(x, BROADCAST(1));
    if (op == OP_ATAN2) return angle_of_point(x, y);
    if (op == OP_SINH) return hyperbolic_sine(x);
    if (op == OP_COSH) return mean_of_exponentials(magnitude_of(x), 1);
    if (op == OP_TANH) return hyperbolic_tangent(x);
    return BROADCAST(NAN);
}
