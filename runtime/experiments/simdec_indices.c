// The sensitivity indices, by binning. An index is the share of the output's variance that lies between the means of
// cells: bins of one input, or a grid over two.
#include <assert.h>
#include <math.h>

#include "runtime/engine/draw.h"
#include "runtime/experiments/moments.h"
#include "runtime/experiments/simdec.h"

// The chance that any of the inputs of an output of pure noise counts as significant.
#define FALSE_ALARM 1e-3

typedef struct {
    double sum; // of the output
    double count;
} BinTotal;

// The share of the variance that some cells explain, and what it would be if the rows were shuffled.
typedef struct {
    double share;
    double chance_mean;     // times rows - 1
    double chance_variance; // times the square of that
} VarianceShare;

// An input in the few bins that a grid over two can afford.
typedef struct {
    uint16_t *bin_of; // for each row
    size_t bins;
    VarianceShare alone;
} CoarseInput;

typedef struct {
    Arena *arena;
    size_t rows;
    size_t fine_bins;   // for one input
    size_t coarse_bins; // for each of two
    double *output;     // less its mean, and scaled so that its squares sum to 1
    double kurtosis;    // its excess over the normal's

    // Room for the input in hand.
    Ranking ranking;
    uint32_t *part_of;
    VEC(BinTotal) cells;
} Binning;

// Sets the binning's `output` and `kurtosis`.
static void standardise(Binning *binning, const double *values) {
    size_t rows = binning->rows;
    Moments moments = moments_of(values, rows);
    assert(moments.sd > 0);

    double root = sqrt((double)rows - 1);
    double fourths = 0;
    binning->output = NEW_DENSE_ARRAY(binning->arena, double, rows);
    for (size_t i = 0; i < rows; i++) {
        double y = (values[i] - moments.mean) / moments.sd / root;
        binning->output[i] = y;
        fourths += y * y * y * y;
    }
    binning->kurtosis = fourths * (double)rows - 3;
}

// They last until the next call.
static BinTotal *empty_cells(Binning *binning, size_t count) {
    VEC_RESERVE(binning->arena, &binning->cells, count);
    for (size_t i = 0; i < count; i++) binning->cells.items[i] = (BinTotal){0};
    return binning->cells.items;
}

static void add_to_cell(BinTotal *cell, double output) {
    cell->sum += output;
    cell->count++;
}

static VarianceShare explained_by(const Binning *binning, const BinTotal *cells, size_t count) {
    double share = 0;
    double used = 0;
    double inverses = 0;
    for (const BinTotal *cell = cells; cell < cells + count; cell++) {
        if (cell->count == 0) continue;
        share += cell->sum * cell->sum / cell->count;
        used++;
        inverses += 1 / cell->count;
    }

    // By chance the share is nearly chi-squared. Heavy tails widen that where the cells are unequal.
    double inequality = fmax(0, inverses - used * used / (double)binning->rows);
    double widening = fmax(0, binning->kurtosis) * inequality;
    return (VarianceShare){.share = share, .chance_mean = used - 1, .chance_variance = 2 * (used - 1) + widening};
}

// Cuts the input in hand into about `wanted` bins.
static Bins cut_input(Binning *binning, const SimdecColumn *input, size_t wanted) {
    if (input->categories) return bins_of_values(binning->arena, &binning->ranking, SIZE_MAX);
    return bins_for_indices(binning->arena, &binning->ranking, wanted);
}

// For each of `parts`, the one of `bins` that it lies in.
static const uint32_t *enclosing_bins(Arena *arena, const Bins *bins, const Bins *parts) {
    uint32_t *enclosing = NEW_ARRAY(arena, uint32_t, parts->count);
    bins_assign(bins, parts->items, parts->count, enclosing);
    return enclosing;
}

// What an input explains alone. It also fills `coarse` in, while the input is ranked.
static VarianceShare first_order(Binning *binning, const SimdecColumn *input, CoarseInput *coarse) {
    Arena *arena = binning->arena;
    ranking_fill(&binning->ranking, input->values);
    Bins coarse_bins = cut_input(binning, input, binning->coarse_bins);
    Bins fine_bins = cut_input(binning, input, binning->fine_bins);

    // One search for each row finds both its bins.
    Bins parts = bins_refine(arena, &coarse_bins, &fine_bins);
    const uint32_t *coarse_of = enclosing_bins(arena, &coarse_bins, &parts);
    const uint32_t *fine_of = enclosing_bins(arena, &fine_bins, &parts);
    bins_assign(&parts, input->values, binning->rows, binning->part_of);

    BinTotal *coarse_cells = empty_cells(binning, coarse_bins.count + fine_bins.count);
    BinTotal *fine_cells = coarse_cells + coarse_bins.count;
    coarse->bin_of = NEW_DENSE_ARRAY(arena, uint16_t, binning->rows);
    for (size_t row = 0; row < binning->rows; row++) {
        uint32_t part = binning->part_of[row];
        coarse->bin_of[row] = coarse_of[part];
        add_to_cell(&coarse_cells[coarse_of[part]], binning->output[row]);
        add_to_cell(&fine_cells[fine_of[part]], binning->output[row]);
    }

    coarse->bins = coarse_bins.count;
    coarse->alone = explained_by(binning, coarse_cells, coarse_bins.count);
    return explained_by(binning, fine_cells, fine_bins.count);
}

// What two inputs explain together, beyond what each does alone.
static VarianceShare second_order(Binning *binning, const CoarseInput *a, const CoarseInput *b) {
    if (a->bins == 1 || b->bins == 1) return (VarianceShare){0};

    BinTotal *cells = empty_cells(binning, a->bins * b->bins);
    for (size_t row = 0; row < binning->rows; row++)
        add_to_cell(&cells[a->bin_of[row] * b->bins + b->bin_of[row]], binning->output[row]);

    VarianceShare both = explained_by(binning, cells, a->bins * b->bins);
    return (VarianceShare){
        .share = both.share - a->alone.share - b->alone.share,
        .chance_mean = both.chance_mean - a->alone.chance_mean - b->alone.chance_mean,
        .chance_variance = fabs(both.chance_variance - a->alone.chance_variance - b->alone.chance_variance),
    };
}

// A combined index has half of each pair's.
static void add_half(VarianceShare *sum, VarianceShare part) {
    sum->share += part.share / 2;
    sum->chance_mean += part.chance_mean / 2;
    sum->chance_variance += part.chance_variance / 4;
}

// Judged by the gamma distribution with chance's mean and variance.
static bool is_significant(VarianceShare explained, size_t rows, size_t inputs) {
    if (explained.chance_mean <= 0) return false;

    double scale = explained.chance_variance / explained.chance_mean;
    double shape = explained.chance_mean / scale;

    // Bonferroni's correction, for two tests of each input.
    double level = 1 - FALSE_ALARM / 2 / (double)inputs;
    double limit = draw_quantile(DIST_GAMMA, (double[]){shape, scale}, level);
    return explained.share * ((double)rows - 1) > limit;
}

static Binning binning_for(Arena *arena, size_t rows, size_t inputs) {
    // The numbers of bins are the method's authors' fit to experiments.
    double fitted = ceil(36 - 2.7 * (double)inputs + (0.0017 - 0.00008 * (double)inputs) * (double)rows);
    size_t fine_bins = fitted > 30 ? (size_t)fitted : 10;
    size_t coarse_bins = (size_t)fmax(4, round(sqrt((double)fine_bins)));

    return (Binning){
        .arena = arena,
        .rows = rows,
        .fine_bins = fine_bins,
        .coarse_bins = coarse_bins,
        .ranking = ranking_new(arena, rows),
        .part_of = NEW_DENSE_ARRAY(arena, uint32_t, rows),
    };
}

// The combined index to expect of an input with no effect: its degrees of freedom, as a share of all.
static double expected_noise(const Binning *binning, size_t inputs) {
    double alone = (double)binning->fine_bins - 1;
    double side = (double)binning->coarse_bins - 1;
    double in_pairs = ((double)inputs - 1) * side * side / 2;
    return (alone + in_pairs) / ((double)binning->rows - 1);
}

void simdec_find_indices(Arena *arena, Simdec *simdec) {
    const SimdecData *data = simdec->data;
    size_t count = data->inputs.count;
    simdec->indices = NEW_ARRAY(arena, SimdecIndex, count);
    simdec->second_order = NEW_ARRAY(arena, double, (count * count));

    Arena scratch = arena_scratch(arena);
    Binning binning = binning_for(&scratch, data->rows, count);
    standardise(&binning, data->output.values);

    CoarseInput *coarse = NEW_ARRAY(&scratch, CoarseInput, count);
    VarianceShare *first = NEW_ARRAY(&scratch, VarianceShare, count);
    VarianceShare *combined = NEW_ARRAY(&scratch, VarianceShare, count);
    for (size_t i = 0; i < count; i++) {
        first[i] = first_order(&binning, &data->inputs.items[i], &coarse[i]);
        combined[i] = first[i];

        for (size_t k = 0; k < i; k++) {
            VarianceShare pair = second_order(&binning, &coarse[i], &coarse[k]);
            simdec->second_order[i * count + k] = pair.share;
            simdec->second_order[k * count + i] = pair.share;
            add_half(&combined[i], pair);
            add_half(&combined[k], pair);
        }
    }

    // Either index will do: many inputs blur the combined one, and an effect may show only in pairs.
    for (size_t i = 0; i < count; i++) {
        bool significant =
            is_significant(first[i], data->rows, count) || is_significant(combined[i], data->rows, count);
        simdec->indices[i] = (SimdecIndex){first[i].share, combined[i].share, significant};
    }

    simdec->noise = expected_noise(&binning, count);
    arena_free(&scratch);
}
