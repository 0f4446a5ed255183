// The vector type of the instruction set that kernels.c is being built for, and what C has no words for.
#ifndef HECTOR_VECTOR_H
#define HECTOR_VECTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// STRIP_VECTORS is how many vectors make the machine's accumulator.
#if defined(__AVX512F__)
#define KERNELS kernels_avx512
#define VECTOR_LANES 8
#define STRIP_VECTORS 8
#elif defined(__AVX2__)
#define KERNELS kernels_avx2
#define VECTOR_LANES 4
#define STRIP_VECTORS 8
#elif defined(__x86_64__)
#define KERNELS kernels_baseline
#define VECTOR_LANES 2
#define STRIP_VECTORS 8
#else
#define KERNELS kernels_baseline
#define VECTOR_LANES 2
#define STRIP_VECTORS 16
#endif

#ifdef __x86_64__
#include <immintrin.h>
#endif

// With a sanitizer's checks in them, unrolled loops take minutes to compile.
#ifdef HECTOR_SANITIZED
#define UNROLLED for
#else
#define UNROLLED _Pragma("GCC unroll 16") for
#endif
#define INLINE static inline __attribute__((always_inline))

// Tells the C compiler, at no cost, that a register's value no longer matters.
#ifdef __x86_64__
#define FORGET(value) __asm__ volatile("" : "=v"(value))
#else
#define FORGET(value) (value) = BROADCAST(0)
#endif

// A range of rows may start anywhere, so vectors are only as aligned as a number.
typedef double Vector __attribute__((vector_size(VECTOR_LANES * sizeof(double)), aligned(sizeof(double)), may_alias));
typedef uint64_t IntVector __attribute__((vector_size(sizeof(Vector))));

// AVX-512 compares into a mask register, which C's vectors have no word for.
#ifdef __AVX512F__
typedef __mmask8 Mask;
enum {
    TEST_EQ = _CMP_EQ_OQ,
    TEST_NE = _CMP_NEQ_UQ,
    TEST_LT = _CMP_LT_OQ,
    TEST_LE = _CMP_LE_OQ,
    TEST_GT = _CMP_GT_OQ,
    TEST_GE = _CMP_GE_OQ
};
#define VECTOR_IS(a, test, b) _mm512_cmp_pd_mask(a, b, TEST_##test)
#else
typedef int64_t Mask __attribute__((vector_size(sizeof(Vector))));
#define VECTOR_IS COMPARE
#endif

// Taking 0 away changes no number, not even -0.
static inline Vector vector_spread(double number) {
    return number - (Vector){0};
}

// Fills whole vectors, as many as hold `count` lanes.
static inline void vector_fill(double number, size_t count, double *out) {
    for (size_t i = 0; i < count; i += VECTOR_LANES) *(Vector *)(out + i) = vector_spread(number);
}

// GCC 12 finds neither blend by itself.
static inline Vector vector_pick(Mask condition, Vector yes, Vector no) {
#if defined(__AVX512F__)
    return _mm512_mask_blend_pd(condition, no, yes);
#elif defined(__AVX2__)
    return _mm256_blendv_pd(no, yes, (Vector)condition);
#else
#ifdef __x86_64__
    // SSE2 has none. GCC 12 makes one of this anyway, lane by lane, and may crash; so the mask is hidden from it.
    __asm__("" : "+x"(condition));
#endif
    return (Vector)((condition & (Mask)yes) | (~condition & (Mask)no));
#endif
}

static inline Vector vector_square_root(Vector x) {
    Vector roots;
    UNROLLED (size_t k = 0; k < VECTOR_LANES; k++) roots[k] = __builtin_sqrt(x[k]);
    return roots;
}

// Whether the condition holds in any lane.
static inline bool vector_any(Mask condition) {
#if defined(__AVX512F__)
    return condition;
#elif defined(__AVX2__)
    return _mm256_movemask_pd((Vector)condition);
#else
    return condition[0] | condition[1];
#endif
}

// The numbers at these indices, which are an array or a vector. GCC 12 makes poor code of a loop over the lanes.
#define FROM_2(numbers, indices, i) (numbers)[(indices)[i]], (numbers)[(indices)[(i) + 1]]
#define FROM_4(numbers, indices, i) FROM_2(numbers, indices, i), FROM_2(numbers, indices, (i) + 2)
#if VECTOR_LANES == 8
#define VECTOR_FROM(numbers, indices) ((Vector){FROM_4(numbers, indices, 0), FROM_4(numbers, indices, 4)})
#elif VECTOR_LANES == 4
#define VECTOR_FROM(numbers, indices) ((Vector){FROM_4(numbers, indices, 0)})
#else
#define VECTOR_FROM(numbers, indices) ((Vector){FROM_2(numbers, indices, 0)})
#endif

// Takes the lanes of a and then b in groups of twice `half`, and adds each group's upper half to its lower.
#define IN_HALF(lane, half, upper) (((lane) / (half)*2 + (upper)) * (half) + (lane) % (half))
#define HALVES_2(lane, half, upper) IN_HALF(lane, half, upper), IN_HALF((lane) + 1, half, upper)
#define HALVES_4(lane, half, upper) HALVES_2(lane, half, upper), HALVES_2((lane) + 2, half, upper)
#if VECTOR_LANES == 8
#define HALVES(half, upper) HALVES_4(0, half, upper), HALVES_4(4, half, upper)
#elif VECTOR_LANES == 4
#define HALVES(half, upper) HALVES_4(0, half, upper)
#else
#define HALVES(half, upper) HALVES_2(0, half, upper)
#endif
#define ADD_HALVES(a, b, half) \
    (__builtin_shufflevector(a, b, HALVES(half, 0)) + __builtin_shufflevector(a, b, HALVES(half, 1)))

// Lane k of the result is the sum, folded in halves, of the lanes of vector k. The vectors are overwritten.
INLINE Vector vector_sum_each(Vector *vectors) {
#if VECTOR_LANES >= 8
    UNROLLED (size_t k = 0; k < 4; k++) vectors[k] = ADD_HALVES(vectors[2 * k], vectors[2 * k + 1], 4);
#endif
#if VECTOR_LANES >= 4
    UNROLLED (size_t k = 0; k < 2; k++) vectors[k] = ADD_HALVES(vectors[2 * k], vectors[2 * k + 1], 2);
#endif
    return ADD_HALVES(vectors[0], vectors[1], 1);
}

// A table of up to REGISTER_TABLE_SIZE numbers, which AVX-512 holds in two registers.
enum { REGISTER_TABLE_SIZE = 16 };
static const double COUNTING[REGISTER_TABLE_SIZE + 1] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
#ifdef __AVX512F__
typedef struct {
    __m512d low, high;
} RegisterTable;

static inline RegisterTable register_table_of(const double *values, uint32_t count) {
    uint32_t present = (1u << count) - 1;
    return (RegisterTable){_mm512_maskz_loadu_pd(present, values), _mm512_maskz_loadu_pd(present >> 8, values + 8)};
}

static inline Vector register_table_fetch(RegisterTable register_table, IntVector index) {
    return _mm512_permutex2var_pd(register_table.low, (__m512i)index, register_table.high);
}
#else
typedef const double *RegisterTable;

static inline RegisterTable register_table_of(const double *values, uint32_t count) {
    (void)count;
    return values;
}

static inline Vector register_table_fetch(RegisterTable register_table, IntVector index) {
    index %= REGISTER_TABLE_SIZE;
    return VECTOR_FROM(register_table, index);
}
#endif

// For the arithmetic that is written for any width: see runtime/program/as_numbers.h.
#define Value Vector
#define Bits IntVector
#define BROADCAST vector_spread
#define IS VECTOR_IS
#define PICK vector_pick
#define SQUARE_ROOT vector_square_root
#define FETCH(table, index) register_table_fetch(register_table_of(table, REGISTER_TABLE_SIZE), index)

#endif
