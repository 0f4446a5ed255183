// Makes the cycles' scores relative, a block of times at once, and adds them up by family.
#include "compiler/loops/families.h"

// Cycles whose strengths differ by less than this part are equally strong.
#define AS_STRONG 1e-6
// Cycles oppose each other if more than this part of their scores would cancel, which rounding cannot do.
#define OPPOSED 1e-9

static BlockScores *weights_of(const LoopFamilies *families, size_t block) {
    return families->weights + block * families->set->partitions.count;
}

// A score is relative to its partition's total. Where a subsystem has several partitions, those that are active at a
// time have equal parts in it, so that its loops share a whole as well. `active` has room for each partition.
static void weigh_partitions(const LoopFamilies *families, size_t block, BlockScores *active) {
    const CycleSet *set = families->set;
    BlockScores *weights = weights_of(families, block);

    for (size_t i = 0; i < set->cycles.count; i++) {
        BlockScores score = product_of_cycle(families->products, i);
        double *totals = weights[set->cycles.items[i].partition].at;
        EACH_TIME(t) totals[t] += fabs(score.at[t]);
    }

    memset(active, 0, set->partitions.count * sizeof *active);
    for (size_t i = 0; i < set->partitions.count; i++)
        for (int t = 0; t < BLOCK_TIMES; t++)
            if (weights[i].at[t] > 0) active[families->subsystem_of[i]].at[t]++;

    for (size_t i = 0; i < set->partitions.count; i++)
        for (int t = 0; t < BLOCK_TIMES; t++) {
            double total = weights[i].at[t];
            weights[i].at[t] = total > 0 ? 1 / (total * active[families->subsystem_of[i]].at[t]) : 0;
        }
}

static inline BlockScores relative_score(const LoopFamilies *families, const BlockScores *weights, uint32_t cycle) {
    const BlockScores *weight = &weights[families->set->cycles.items[cycle].partition];
    BlockScores score = product_of_cycle(families->products, cycle);
    EACH_TIME(t) score.at[t] *= weight->at[t];
    return score;
}

static inline void add_scores(BlockScores *restrict sum, const BlockScores *more) {
    EACH_TIME(t) sum->at[t] += more->at[t];
}

// Adds a block to the family's totals. Four sums side by side do not wait for each other.
static inline void tally(LoopFamily *family, const BlockScores *score) {
    enum { SUMS = 4 };
    double sizes[SUMS];
    double sums[SUMS];
    for (int i = 0; i < SUMS; i++) {
        const double *at = score->at + i;
        sizes[i] = (fabs(at[0]) + fabs(at[SUMS])) + (fabs(at[2 * SUMS]) + fabs(at[3 * SUMS]));
        sums[i] = (at[0] + at[SUMS]) + (at[2 * SUMS] + at[3 * SUMS]);
    }
    static_assert(BLOCK_TIMES == 4 * SUMS, "each sum has four times");

    family->size += (sizes[0] + sizes[2]) + (sizes[1] + sizes[3]);
    family->sum += (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

// Adds a block of the cycles' scores to the family's totals. Returns how much of their sizes cancels in the sum.
static double tally_cycles(const LoopFamilies *families, const BlockScores *weights, LoopFamily *family) {
    BlockScores sum = relative_score(families, weights, family->first);
    BlockScores size;
    EACH_TIME(t) size.at[t] = fabs(sum.at[t]);
    for (uint32_t i = 1; i < family->count; i++) {
        BlockScores score = relative_score(families, weights, family->first + i);
        add_scores(&sum, &score);
        EACH_TIME(t) size.at[t] += fabs(score.at[t]);
    }
    tally(family, &sum);

    double cancelled = 0;
    EACH_TIME(t) cancelled += size.at[t] - fabs(sum.at[t]);
    return cancelled;
}

// Leaves a family its positive scores, and gives the negative ones to a new one. `gross` is the size of them all.
static void split_by_sign(LoopFamilies *families, size_t id, double gross) {
    LoopFamily *positive = &families->families.items[id];
    LoopFamily negative = *positive;

    positive->signs = SIGNS_POSITIVE;
    positive->size = (gross + positive->sum) / 2;
    positive->sum = positive->size;

    negative.signs = SIGNS_NEGATIVE;
    negative.size = (gross - negative.sum) / 2;
    negative.sum = -negative.size;
    VEC_PUSH(families->set->arena, &families->families, negative);
}

void score_families(LoopFamilies *families) {
    const CycleSet *set = families->set;
    size_t blocks = set->scores->blocks.count;
    if (!set->cycles.count) return;

    families->weights = NEW_DENSE_ARRAY(set->arena, BlockScores, blocks * set->partitions.count);
    families->products = NEW(set->arena, CycleProducts);
    *families->products = products_open(set);
    BlockScores *active = NEW_ARRAY(set->arena, BlockScores, set->partitions.count);
    size_t count = families->families.count;
    double *cancelled = NEW_ARRAY(set->arena, double, count);

    for (size_t block = 0; block < blocks; block++) {
        products_multiply(families->products, block);
        weigh_partitions(families, block, active);

        const BlockScores *weights = weights_of(families, block);
        VEC_EACH (family, &families->families) {
            if (family->count > 1) {
                cancelled[family - families->families.items] += tally_cycles(families, weights, family);
                continue;
            }

            // A model without instances has a family for each cycle, and spends most of its time here.
            BlockScores score = relative_score(families, weights, family->first);
            tally(family, &score);
        }
    }

    for (size_t id = 0; id < count; id++) {
        double gross = families->families.items[id].size + cancelled[id];
        if (cancelled[id] > OPPOSED * gross) split_by_sign(families, id, gross);
    }
}

static inline void keep_signs(BlockScores *score, FamilySigns signs) {
    if (signs == SIGNS_POSITIVE) EACH_TIME(t) score->at[t] = score->at[t] > 0 ? score->at[t] : 0;
    if (signs == SIGNS_NEGATIVE) EACH_TIME(t) score->at[t] = score->at[t] < 0 ? score->at[t] : 0;
}

// Adds a block to the detail's score, and to the size of each of its cycles.
static void detail_block(const LoopFamilies *families, size_t block, FamilyDetail *detail, double *sizes) {
    const LoopFamily *family = &families->families.items[detail->family];
    BlockScores sum = {0};

    for (uint32_t cycle = family->first; cycle < family->first + family->count; cycle++) {
        BlockScores score = relative_score(families, weights_of(families, block), cycle);
        keep_signs(&score, family->signs);
        add_scores(&sum, &score);

        LoopFamily alone = {0};
        tally(&alone, &score);
        sizes[cycle - family->first] += alone.size;
    }

    // Rounding may take a sum of shares past the whole.
    for (int t = 0; t < BLOCK_TIMES; t++) detail->score[block * BLOCK_TIMES + t] = fmax(-1, fmin(sum.at[t], 1));
}

// The sum of the numbers of a cycle's cells, which is less for earlier instances. `stack` and `links` are room to work
// in.
static uint64_t place_of_cycle(const CycleSet *set, uint32_t cycle, Ids *stack, Ids *links) {
    links->count = 0;
    list_links(set, set->cycles.items[cycle].first, stack, links);
    list_links(set, set->cycles.items[cycle].second, stack, links);

    uint64_t place = 0;
    VEC_EACH (link, links) place += set->scores->links.items[*link].from;
    return place;
}

// Of cycles that differ in strength by no more than rounding does, the earliest is chosen.
static void choose_strongest(const LoopFamilies *families, const double *sizes, FamilyDetail *detail) {
    const LoopFamily *family = &families->families.items[detail->family];
    double greatest = 0;
    for (uint32_t i = 0; i < family->count; i++) {
        if (sizes[i] > 0) detail->active++;
        greatest = fmax(greatest, sizes[i]);
    }

    Ids stack = {0};
    Ids links = {0};
    uint64_t earliest = UINT64_MAX;
    for (uint32_t cycle = family->first; cycle < family->first + family->count; cycle++) {
        if (sizes[cycle - family->first] < greatest * (1 - AS_STRONG)) continue;

        uint64_t place = place_of_cycle(families->set, cycle, &stack, &links);
        if (place >= earliest) continue;
        earliest = place;
        detail->strongest = cycle;
    }
}

void detail_families(const LoopFamilies *families, FamilyDetail *details, size_t count, Arena *arena) {
    const CycleSet *set = families->set;
    size_t blocks = set->scores->blocks.count;
    if (!count) return;

    double **sizes = NEW_ARRAY(set->arena, double *, count);
    for (size_t i = 0; i < count; i++) {
        sizes[i] = NEW_ARRAY(set->arena, double, families->families.items[details[i].family].count);
        details[i].score = NEW_ARRAY(arena, double, blocks *BLOCK_TIMES);
    }

    for (size_t block = 0; block < blocks; block++) {
        products_multiply(families->products, block);
        for (size_t i = 0; i < count; i++) detail_block(families, block, &details[i], sizes[i]);
    }
    for (size_t i = 0; i < count; i++) choose_strongest(families, sizes[i], &details[i]);
}
