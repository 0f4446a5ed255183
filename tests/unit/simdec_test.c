// SimDec on functions whose indices are known, on noise, and on awkward inputs.
#include <math.h>

#include "runtime/base/map.h"
#include "runtime/experiments/design.h"
#include "runtime/experiments/simdec.h"
#include "tests/unit/support.h"

enum { MOST_INPUTS = 10 };

static double *x[MOST_INPUTS], *y;

// The inputs start uniform on 0..1, and so does the output.
static SimdecData *make_data(size_t rows, size_t inputs, uint64_t seed) {
    SimdecData *data = NEW(test_arena(), SimdecData);
    for (size_t i = 0; i <= inputs; i++) {
        y = NEW_ARRAY(test_arena(), double, rows);
        for (size_t row = 0; row < rows; row++)
            y[row] = design_share(&(Design){.kind = DESIGN_RANDOM, .seed = seed}, row, i, i);
        if (i < inputs) VEC_PUSH(test_arena(), &data->inputs, (SimdecColumn){.name = "x", .values = x[i] = y});
    }
    data->rows = rows;
    data->output = (SimdecColumn){.name = "y", .values = y};
    return data;
}

static const Simdec *analyse(const SimdecData *data) {
    return simdec_analyse(test_arena(), &(Diagnostics){.arena = test_arena()}, data);
}

Test(simdec, approaches_the_ishigami_function_s_indices) {
    SimdecData *data = make_data(200000, 3, 1);
    for (size_t row = 0; row < data->rows; row++) {
        double a = M_PI * (2 * x[0][row] - 1), b = M_PI * (2 * x[1][row] - 1), c = M_PI * (2 * x[2][row] - 1);
        y[row] = sin(a) + 7 * pow(sin(b), 2) + 0.1 * pow(c, 4) * sin(a);
    }
    double first = pow(1 + 0.1 * pow(M_PI, 4) / 5, 2) / 2, second = 49. / 8, joint = 0.01 * pow(M_PI, 8) * 8 / 225;
    double total = first + second + joint;
    const Simdec *simdec = analyse(data);
    cr_expect_float_eq(simdec->indices[0].first_order, first / total, 0.01);
    cr_expect_float_eq(simdec->indices[1].first_order, second / total, 0.01);
    cr_expect_float_eq(simdec->indices[2].first_order, 0, 0.01);
    cr_expect_float_eq(simdec->second_order[2], joint / total, 0.02);
    cr_expect(simdec->indices[2].significant, "an effect that shows only in a pair counts");
}

Test(simdec, chooses_nothing_for_noise_even_with_heavy_tails_and_rare_values) {
    size_t chosen = 0;
    double combined = 0, noise = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        SimdecData *data = make_data(1000, MOST_INPUTS, seed);
        for (size_t row = 0; seed % 2 && row < data->rows; row++)
            y[row] = pow(y[row], -0.4), x[9][row] = x[9][row] < 0.01;
        const Simdec *simdec = analyse(data);
        chosen += simdec->chosen_count, combined += simdec->indices[0].combined, noise += simdec->noise;
    }
    cr_expect_leq(chosen, 1);
    cr_expect_float_eq(combined / noise, 1, 0.1);
}

Test(simdec, is_blind_to_scale) {
    SimdecData *data = make_data(3000, 2, 1);
    for (size_t row = 0; row < data->rows; row++) y[row] += 3 * x[0][row];
    double index = analyse(data)->indices[0].combined;
    for (size_t row = 0; row < data->rows; row++) y[row] *= 1e-200, x[0][row] *= 1e-12, x[1][row] *= 1e300;
    const Simdec *simdec = analyse(data);
    cr_expect_float_eq(simdec->indices[0].combined, index, 1e-12);
    cr_assert_eq(simdec->scenarios.count, 3);
    VEC_EACH (scenario, &simdec->scenarios) cr_expect_eq(scenario->count, 1000);
}

Test(simdec, heavy_ties_leave_no_state_empty) {
    for (int low_end = 0; low_end < 2; low_end++) {
        SimdecData *data = make_data(1000, 2, 1);
        for (size_t row = 0; row < data->rows; row++)
            y[row] = x[0][row] = low_end ? fmax(x[0][row], 0.95) : fmin(x[0][row], 0.05);
        const Simdec *simdec = analyse(data);
        cr_assert(simdec->chosen_count == 1 && simdec->chosen[0].input == 0);
        cr_expect_geq(simdec->scenarios.count, 2);
        VEC_EACH (scenario, &simdec->scenarios) cr_expect_gt(scenario->count, 0);
    }
}

// An even spread, a long tail, many ties, or a range too wide to subtract.
static double spread_value(uint64_t kind, uint64_t bits) {
    double share = (double)(bits % 100003) / 100003;
    if (kind == 0) return share;
    if (kind == 1) return exp(40 * share);
    if (kind == 2) return floor(7 * share);
    return (share - 0.5) * 2 * 1.7e308;
}

Test(simdec, refined_bins_are_cut_wherever_either_is) {
    Bins a = {(double[]){1, 4, 9}, 3, 3};
    Bins b = {(double[]){2, 4, 5, 9}, 4, 4};
    Bins both = bins_refine(test_arena(), &a, &b);
    cr_assert_eq(both.count, 5);
    cr_expect_arr_eq(both.items, ((double[]){1, 2, 4, 5, 9}), 5 * sizeof(double));
}

Test(simdec, ranks_and_bins_agree_with_counting) {
    enum { ROWS = 1001 };
    Arena *arena = test_arena();
    Ranking ranking = ranking_new(arena, ROWS);
    double values[ROWS];
    uint32_t bin_of[ROWS];

    for (uint64_t kind = 0; kind < 4; kind++) {
        for (size_t i = 0; i < ROWS; i++) values[i] = spread_value(kind, hash_mix(kind, i));
        ranking_fill(&ranking, values);
        Bins bins = bins_for_indices(arena, &ranking, 90);
        bins_assign(&bins, values, ROWS, bin_of);

        for (size_t i = 0; i < ROWS; i++) {
            size_t rank = 0;
            for (size_t k = 0; k < ROWS; k++) rank += values[k] < values[i];
            size_t bin = 0;
            while (bins.items[bin] < values[i]) bin++;

            if (ranking_at(&ranking, rank) != values[i] || bin_of[i] != bin) cr_assert_fail("kind %d", (int)kind);
        }
    }
}
