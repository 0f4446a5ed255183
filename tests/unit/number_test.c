// Numbers as text: the spellings that results promise, and exact round trips.
#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/map.h"
#include "runtime/base/number.h"

Test(number, is_written_in_its_shortest_form) {
    static const struct {
        double value;
        const char *text;
    } cases[] = {
        {0, "0"},           {-0.0, "0"},
        {-12, "-12"},       {0.1, "0.1"},
        {-12.25, "-12.25"}, {0.1 + 0.2, "0.30000000000000004"},
        {1e-6, "0.000001"}, {1e20, "100000000000000000000"},
        {1e21, "1e+21"},    {-1.5e-7, "-1.5e-7"},
        {5e-324, "5e-324"}, {1.7976931348623157e308, "1.7976931348623157e+308"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) cr_expect_str_eq(NUMBER_TEXT(cases[i].value), cases[i].text);
}

Test(number, reads_back_exactly) {
    for (uint64_t i = 0; i < 100000; i++) {
        uint64_t bits = hash_mix(i, 1);
        double value, back;
        memcpy(&value, &bits, sizeof value);
        if (i % 2) value = ldexp((double)(bits >> 11), (int)(bits % 110) - 80);
        if (!isfinite(value)) continue;
        char text[NUMBER_TEXT_SIZE];
        size_t size = number_format(value, text);
        if (size != strlen(text) || strtod(text, NULL) != value || !number_parse(text, size, &back) || back != value)
            cr_assert_fail("%a is written as %s", value, text);
    }
}

Test(number, is_read_only_when_it_fills_the_text) {
    static const char *const wrong[] = {"", "+", "+-1", "1 ", " 1", "20kg", "nan", "inf", "1e999", "0x10", "1,5", "1e"};
    double value;
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        cr_expect_not(number_parse(wrong[i], strlen(wrong[i]), &value), "%s", wrong[i]);
    cr_expect(number_parse("+.5E1", 5, &value) && value == 5);
    cr_expect(number_parse("-12.75", 4, &value) && value == -12);
}

// Reads the text from memory of just its size, where a sanitizer would see a read past either end.
static bool parse_alone(const char *text, double *value) {
    size_t size = strlen(text);
    char *copy = memcpy(malloc(size), text, size);
    bool is_number = number_parse(copy, size, value);
    free(copy);
    return is_number;
}

static void expect_as_strtod(const char *text) {
    double value, expected = strtod(text, NULL);
    if (!parse_alone(text, &value) || memcmp(&value, &expected, sizeof value) != 0) cr_assert_fail("%s", text);
}

Test(number, plain_decimals_of_every_length_are_the_nearest_double) {
    for (uint64_t trial = 0; trial < 200000; trial++) {
        char text[32] = "-";
        size_t sign = trial % 2, size = 2 + hash_mix(trial, 0) % 22, zeros = hash_mix(trial, 1) % 8 / 2;
        for (size_t i = 0; i < size; i++) text[sign + i] = i < zeros ? '0' : (char)('0' + hash_mix(trial, 3 + i) % 10);

        size_t point = trial % 3 ? 1 : hash_mix(trial, 2) % (size + 1);
        if (point < size) text[sign + point] = '.';
        expect_as_strtod(text);

        // The bytes on both sides of the digits, and one that only differs from a digit in its top bit.
        double value;
        text[sign + hash_mix(trial, 30) % size] = "/:\xB5"[trial % 3];
        if (parse_alone(text, &value)) cr_assert_fail("%s", text);
    }
}

// From 2^49 on, the points halfway between doubles have no more than four decimals.
Test(number, decimals_at_and_beside_ties_are_rounded_to_even) {
    for (uint64_t trial = 0; trial < 30000; trial++) {
        int bits = 49 + (int)(trial % 15);
        long double tie = ldexpl((long double)(hash_mix(trial, 0) >> 10 | 1ull << 53 | 1), bits - 53);
        char text[32];
        int size = snprintf(text, sizeof text, "%.*Lf", bits < 53 ? 53 - bits : 0, tie);
        expect_as_strtod(text);

        text[size - 1] ^= 1;
        expect_as_strtod(text);
    }
    static const char *const edges[] = {"0.9999999999999999999", "9999999999999999999", "18446744073709551616",
                                        "0.0000000000000000001", "-0.000000000000000",  "1234567890123456."};
    for (size_t i = 0; i < COUNT_OF(edges); i++) expect_as_strtod(edges[i]);
}
