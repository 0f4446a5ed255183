// How a sum over a set is grouped. Up to SMALL_SET members go in order. More are cut into chunks of SUM_CHUNK; in a
// chunk, member i joins running result i mod RUNNING_RESULTS, and these are folded in halves; the chunks' results go in
// order. That depends only on the members' positions, never on vectors or threads.
//
// A written-out sum must be added as it is written. So sd.txt and the importers write a long one with brackets that
// say the same grouping, by which rerolling (compiler/passes/long_sums.c) recognises it.
#ifndef HECTOR_ADDENDS_H
#define HECTOR_ADDENDS_H

#include <stdint.h>

enum { SMALL_SET = 16, SUM_CHUNK = 2048, RUNNING_RESULTS = 16 };
// A shorter sum is written plainly, since someone may read it.
enum { LONG_SUM = 128 };

// The number of chunks that so many members make.
static inline uint32_t sum_chunks(uint32_t members) {
    return (members + SUM_CHUNK - 1) / SUM_CHUNK;
}

// Members `first`, `first + stride` and so on, which are shared among `results` running results.
typedef struct {
    uint32_t first;
    uint32_t count;
    uint32_t stride;
    uint32_t results;
} Addends;

// All the addends of a sum that is to be written out.
static inline Addends addends_written(uint32_t count) {
    return (Addends){.count = count, .stride = 1, .results = count < LONG_SUM ? 1 : RUNNING_RESULTS};
}

// Two or more addends are the sum, in order, of this many parts.
static inline uint32_t addends_parts(Addends sum) {
    if (sum.results == 1) return sum.count;
    if (sum.count <= SUM_CHUNK) return 2;
    return sum_chunks(sum.count);
}

// One of those parts: a single addend, a half of a chunk, or a chunk.
static inline Addends addends_part(Addends sum, uint32_t part) {
    uint32_t first = sum.first + part * sum.stride;
    if (sum.results == 1) return (Addends){.first = first, .count = 1, .stride = 1, .results = 1};

    // The last fold of the running results adds the odd ones to the even ones.
    if (sum.count <= SUM_CHUNK) {
        uint32_t count = (sum.count + 1 - part) / 2;
        return (Addends){.first = first, .count = count, .stride = 2 * sum.stride, .results = sum.results / 2};
    }

    uint32_t left = sum.count - part * SUM_CHUNK;
    uint32_t count = left < SUM_CHUNK ? left : SUM_CHUNK;
    return (Addends){.first = part * SUM_CHUNK, .count = count, .stride = 1, .results = sum.results};
}

#endif
