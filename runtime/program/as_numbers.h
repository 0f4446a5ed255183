// Makes the arithmetic that is written for any width work on plain numbers. The engine's vector.h does it for vectors.
#undef Value
#undef Bits
#undef BROADCAST
#undef IS
#undef PICK
#undef FETCH
#undef SQUARE_ROOT

#define Value double
#define Bits uint64_t
#define BROADCAST(number) (double)(number)
#define IS COMPARE
#define PICK(condition, yes, no) ((condition) ? (yes) : (no))
#define SQUARE_ROOT __builtin_sqrt
// Reads a table of 16 at the index's last four bits.
#define FETCH(table, index) (table)[(index)&15]
