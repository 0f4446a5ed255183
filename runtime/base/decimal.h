// Reads plain decimals, as nearly all numbers in tables and models are, several times faster than the library does. It
// gives up wherever it cannot be sure of the nearest double. For number.cpp alone.
#ifndef HECTOR_DECIMAL_H
#define HECTOR_DECIMAL_H

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace decimal {

using std::ptrdiff_t;

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a group's first digit is its lowest byte");

// So many digits always fit 64 bits.
constexpr ptrdiff_t MOST_DIGITS = 19;
// So many are read at once, as a vector.
constexpr ptrdiff_t AT_ONCE = 16;

typedef uint8_t Bytes __attribute__((vector_size(AT_ONCE)));
typedef uint16_t Twos __attribute__((vector_size(AT_ONCE)));
typedef uint32_t Fours __attribute__((vector_size(AT_ONCE)));
typedef uint64_t Eights __attribute__((vector_size(AT_ONCE)));

// 10^n, and its reciprocal, which is at most a unit above `significand`, times 2^`exponent`.
struct PowerOfTen {
    uint64_t value;
    uint64_t significand;
    int exponent;
};

constexpr std::array<PowerOfTen, MOST_DIGITS + 1> POWERS_OF_TEN = [] {
    std::array<PowerOfTen, MOST_DIGITS + 1> powers{};
    uint64_t value = 1;
    for (PowerOfTen &power : powers) {
        int shift = 127 - __builtin_clzll(value);
        power = {value, uint64_t(((__uint128_t(1) << shift) - 1) / value), -shift};
        value *= 10;
    }
    return powers;
}();

// Appends the digits from `at` on to a number, one by one, and returns their end.
static inline const char *append_digits(const char *at, const char *end, uint64_t *number) {
    for (; at < end && *at >= '0' && *at <= '9'; at++) *number = *number * 10 + uint64_t(*at - '0');
    return at;
}

// Appends the last `count` of the AT_ONCE bytes before `end` to a number. False unless they are digits.
static inline bool append_vector(const char *end, ptrdiff_t count, uint64_t *number) {
    static const uint64_t NONE_THEN_ALL[] = {0, 0, UINT64_MAX, UINT64_MAX};
    Bytes text, wanted;
    std::memcpy(&text, end - AT_ONCE, AT_ONCE);
    std::memcpy(&wanted, reinterpret_cast<const char *>(NONE_THEN_ALL) + count, AT_ONCE);

    Bytes digits = (text ^ '0') & wanted;
    Eights others = Eights(digits > 9);
    if (others[0] | others[1]) return false;

    // Each step joins neighbouring groups of digits in the upper half of their bits, and moves that down.
    Twos twos = Twos(digits) * uint16_t(10 << 8 | 1) >> 8;
    Eights fours = Eights(Fours(Twos(Fours(twos) << 16) * 100 + twos) >> 16);
    uint64_t first_eight = fours[0] * (uint64_t(10000) << 32 | 1) >> 32;
    uint64_t last_eight = fours[1] * (uint64_t(10000) << 32 | 1) >> 32;

    *number = *number * POWERS_OF_TEN[count].value + (first_eight * POWERS_OF_TEN[8].value + last_eight);
    return true;
}

// Appends the last `places` bytes of a text to a number. False unless they are digits.
static inline bool append_fraction(const char *text, const char *end, ptrdiff_t places, uint64_t *number) {
    const char *at = end - places;
    if (end - text < AT_ONCE || !places) return append_digits(at, end, number) == end;

    // Full precision is 16 digits or 17, at random, so this digit is taken without a branch.
    uint64_t more = places > AT_ONCE;
    uint64_t digit = uint8_t(*at ^ '0') & -more;
    *number += (*number * 9 + digit) & -more;
    at += more;

    if (at < end - AT_ONCE) at = append_digits(at, end - AT_ONCE, number);
    return digit <= 9 && end - at <= AT_ONCE && append_vector(end, end - at, number);
}

// Finds the double that is nearest to digits / 10^places. False where that is nearly halfway between two.
static inline bool scale_down(uint64_t digits, ptrdiff_t places, double *value) {
    *value = 0;
    if (!digits) return true;

    // But for a power of two, the quotient lies between `least` and two more. Where both round alike, so does it.
    const PowerOfTen &power = POWERS_OF_TEN[places];
    const int dropped = 66;
    int shift = __builtin_clzll(digits);
    int64_t least = int64_t(__uint128_t(digits << shift) * power.significand >> dropped);
    if (double(least) != double(least + 2)) return false;

    uint64_t scale_bits = uint64_t(1023 + power.exponent + dropped - shift) << 52;
    double scale;
    std::memcpy(&scale, &scale_bits, sizeof scale);
    *value = double(least) * scale;
    return true;
}

// Reads all of a text such as -12.75, without an exponent. False for any other, and for a few such.
static inline bool read(const char *text, const char *end, double *value) {
    bool negative = text < end && *text == '-';
    const char *first = text + negative;
    uint64_t digits = 0;
    const char *point = append_digits(first, end, &digits);
    if (point == first || (point < end && *point != '.')) return false;

    // The 0 before a fraction takes no room.
    ptrdiff_t places = point < end ? end - (point + 1) : 0;
    if (point - first - (*first == '0') + places > MOST_DIGITS) return false;

    static const double SIGNS[] = {1, -1};
    double size;
    if (!append_fraction(text, end, places, &digits) || !scale_down(digits, places, &size)) return false;
    *value = size * SIGNS[negative];
    return true;
}

} // namespace decimal

#endif
