// A number's bits, and arithmetic that keeps what rounding would lose, for numbers and vectors alike. It is a part of
// elementary.h.
#ifndef HECTOR_SPLIT_NUMBER_H
#define HECTOR_SPLIT_NUMBER_H

#include <stdint.h>

#define ELEMENTARY static inline __attribute__((always_inline))

// Adding this rounds a number to a whole one, which is left in the last bits.
static const double ROUNDING_SHIFT = 0x1.8p52;

typedef union {
    Value value;
    Bits bits;
} Punned;

// A sum that is more exact than one number.
typedef struct {
    Value head, tail;
} SplitNumber;

ELEMENTARY Bits bits_of(Value value) {
    return (Punned){.value = value}.bits;
}

ELEMENTARY Value value_of(Bits bits) {
    return (Punned){.bits = bits}.value;
}

ELEMENTARY Value magnitude_of(Value x) {
    return value_of(bits_of(x) & UINT64_MAX >> 1);
}

// Negates the value where x has its sign bit set.
ELEMENTARY Value times_sign_of(Value value, Value x) {
    return value_of(bits_of(value) ^ (bits_of(x) >> 63 << 63));
}

// The mask has all its bits set, or none.
ELEMENTARY Value blend(Bits mask, Value where_set, Value otherwise) {
    return value_of((bits_of(where_set) & mask) | (bits_of(otherwise) & ~mask));
}

// Two of these multiply exactly.
ELEMENTARY Value first_26_bits(Value x) {
    return value_of(bits_of(x) & UINT64_MAX << 27);
}

ELEMENTARY Value joined(SplitNumber x) {
    return x.head + x.tail;
}

// large + small, by Dekker's method, of which `large` is 0 or has no lower exponent than the other's head.
ELEMENTARY SplitNumber split_sum(Value large, SplitNumber small) {
    Value head = large + small.head;
    return (SplitNumber){head, ((large - head) + small.head) + small.tail};
}

// A short guess at the quotient, and the quotient of what that leaves over. A tail may be up to half of its head.
ELEMENTARY SplitNumber split_quotient(SplitNumber over, SplitNumber under) {
    Value inverse = 1 / joined(under);
    Value guess = first_26_bits(joined(over) * inverse);

    Value under_head = first_26_bits(joined(under));
    Value under_tail = (under.head - under_head) + under.tail;
    Value left_over = ((over.head - guess * under_head) + over.tail) - guess * under_tail;
    return (SplitNumber){guess, left_over * inverse};
}

#endif
