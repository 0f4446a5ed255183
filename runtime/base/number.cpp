// A shim onto the C++ library's to_chars and from_chars, which are exact and several times faster than stdio.
#include "runtime/base/number.h"

#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "runtime/base/decimal.h"

namespace {

constexpr double SMALLEST_PLAIN = 1e-6;
constexpr double FIRST_WITH_EXPONENT = 1e21;
constexpr double LAST_EXACT_WHOLE = 9007199254740992.0;

// Returns the end of the text.
char *write_shortest(double value, char *out, char *limit) {
    double size = std::fabs(value);
    if (size <= LAST_EXACT_WHOLE && value == double(int64_t(value)))
        return std::to_chars(out, limit, int64_t(value)).ptr;
    if (size >= SMALLEST_PLAIN && size < FIRST_WITH_EXPONENT)
        return std::to_chars(out, limit, value, std::chars_format::fixed).ptr;

    char *end = std::to_chars(out, limit, value, std::chars_format::scientific).ptr;
    if (std::isfinite(value) && end[-3] == '-' && end[-2] == '0') { // 1e-07 is shorter as 1e-7
        end[-2] = end[-1];
        end--;
    }
    return end;
}

// Whether all the text is a number that a double holds. Otherwise the value may be anything.
#ifdef __cpp_lib_to_chars
bool read_exactly(const char *text, const char *end, double *value) {
    auto [stop, fault] = std::from_chars(text, end, *value);
    return fault == std::errc() && stop == end && std::isfinite(*value);
}
#else
// Clang's C++ library has no from_chars for doubles, and strtod takes more spellings.
bool read_exactly(const char *text, const char *end, double *value) {
    size_t size = size_t(end - text);
    char *copy = static_cast<char *>(std::calloc(size + 1, 1));
    if (!copy) return false;
    std::memcpy(copy, text, size);

    char *stop = copy;
    errno = 0;
    if (*copy != '+' && std::strspn(copy, "0123456789.eE+-") == size) *value = std::strtod(copy, &stop);
    bool whole = size && stop == copy + size;
    bool underflows = errno == ERANGE && *value == 0;
    std::free(copy);
    return whole && !underflows && std::isfinite(*value);
}
#endif

} // namespace

size_t number_format(double value, char out[NUMBER_TEXT_SIZE]) {
    char *end = write_shortest(value, out, out + NUMBER_TEXT_SIZE - 1);
    *end = '\0';
    return size_t(end - out);
}

double number_round(double value, int digits) {
    char text[NUMBER_TEXT_SIZE];
    char *end = std::to_chars(text, text + sizeof text, value, std::chars_format::scientific, digits - 1).ptr;

    // Rounding may take it past the largest double.
    double rounded = 0;
    return read_exactly(text, end, &rounded) ? rounded : value;
}

bool number_parse(const char *text, size_t size, double *value) {
    const char *end = text + size;

    // from_chars takes a minus, but no plus.
    if (size > 1 && text[0] == '+' && text[1] != '-') text++;

    return decimal::read(text, end, value) || read_exactly(text, end, value);
}
