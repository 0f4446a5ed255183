// Reads cells as numbers, in the spellings of spreadsheets: 1234.5, 1234,5, 1,234.5, 1.234,5 and 1 234,5. One mark
// before three digits, as in 1,234, may be a decimal mark or a thousands separator. It is taken as the decimal mark
// where the column, or else the file, shows that it is one, and as a separator where a cell such as 1,234.5 shows that.
// Otherwise it is an error.
#include <math.h>

#include "runtime/base/ascii.h"
#include "runtime/base/number.h"
#include "runtime/data/amounts.h"
#include "runtime/data/data_table_index.h"
#include "runtime/data/words.h"

enum { LONGEST_NUMBER = 400, GROUP = 3, SURVEYED_CELLS = 1000 };

typedef struct {
    bool is_number;
    bool doubtful;    // its only mark might separate thousands
    bool grouped;     // by commas or points
    NumberMarks mark; // the decimal mark that it has or implies
    double value;     // as it is written, so 25 for `25%`
    bool percent;
    DataCell currency;
} ParsedNumber;

static bool starts_with(const char *at, const char *end, const char *prefix) {
    return (size_t)(end - at) >= strlen(prefix) && memcmp(at, prefix, strlen(prefix)) == 0;
}

// The typographic minus, and the kinds of space that may stand between digits.
static const struct {
    const char *spelling;
    char ascii;
} SIGNS[] = {{"\u2212", '-'}, {"\u00A0", '\''}, {"\u202F", '\''}, {"\u2009", '\''}, {"\u2019", '\''}, {" ", '\''}};

// Writes the ASCII for the sign or the byte at `at`, and returns how many bytes that stands for.
static size_t next_ascii(const char *at, const char *end, char *out) {
    *out = *at;
    if (ascii_is_digit(*at)) return 1;

    for (size_t i = 0; i < COUNT_OF(SIGNS); i++) {
        if (!starts_with(at, end, SIGNS[i].spelling)) continue;
        *out = SIGNS[i].ascii;
        return strlen(SIGNS[i].spelling);
    }
    return 1;
}

// Copies the cell with a plain minus, and an apostrophe for every kind of space. False where it is too long.
static bool to_ascii(DataCell cell, char out[LONGEST_NUMBER]) {
    if (cell.size >= LONGEST_NUMBER) return false;

    const char *end = cell.text + cell.size;
    for (const char *at = cell.text; at < end; out++) at += next_ascii(at, end, out);
    *out = '\0';
    return true;
}

static size_t digits_at(const char *at) {
    size_t count = 0;
    while (at[count] >= '0' && at[count] <= '9') count++;
    return count;
}

// Returns how many groups of three digits follow the leading ones, each after the same mark. `first` gets the place of
// whatever follows the leading digits.
static size_t count_groups(const char *text, const char **first) {
    if (*text == '-' || *text == '+') text++;
    size_t lead = digits_at(text);
    *first = text + lead;

    char mark = **first;
    if (!lead || lead > GROUP || *text == '0') return 0;
    if (mark != '.' && mark != ',' && mark != '\'') return 0;

    size_t groups = 0;
    for (const char *at = *first; *at == mark && digits_at(at + 1) == GROUP; at += GROUP + 1) groups++;
    return groups;
}

// The decimal mark that goes with a thousands separator; none for a space.
static NumberMarks mark_implied_by(char separator) {
    if (separator == ',') return MARK_POINT;
    if (separator == '.') return MARK_COMMA;
    return 0;
}

// Reads ASCII text, which it rewrites as a plain number on the way. A doubtful mark is read as the decimal one.
static ParsedNumber read_spelling(char *text) {
    const char *first;
    size_t groups = count_groups(text, &first);
    char separator = *first;
    char after = first[groups * (GROUP + 1)];

    // One group shows nothing, unless a decimal mark follows it.
    ParsedNumber parsed = {0};
    if (groups == 1 && separator != '\'') {
        parsed.doubtful = after == '\0';
        if (after != '.' && after != ',') groups = 0;
    }

    if (groups) {
        if (after == separator) return parsed;
        parsed.mark = mark_implied_by(separator);
        parsed.grouped = parsed.mark != 0;
    }

    size_t size = 0;
    const char *groups_end = first + groups * (GROUP + 1);
    for (const char *at = text; *at; at++) {
        if (groups && *at == separator && at < groups_end) continue;
        if (*at == ',') parsed.mark = MARK_COMMA;
        if (*at == '.') parsed.mark = MARK_POINT;

        text[size] = *at == ',' ? '.' : *at;
        size++;
    }
    parsed.is_number = number_parse(text, size, &parsed.value);
    return parsed;
}

// Reads a cell by itself. An empty one is NaN, and TRUE and FALSE are 1 and 0.
static ParsedNumber read_cell(DataCell cell) {
    if (!cell.size) return (ParsedNumber){.is_number = true, .value = NAN};

    Amount amount = amount_split(cell);
    char text[LONGEST_NUMBER] = "";
    if (!to_ascii(amount.number, text)) return (ParsedNumber){0};

    bool is_bare = amount.number.size == cell.size;
    if (is_bare && ascii_strcasecmp(text, "true") == 0) return (ParsedNumber){.is_number = true, .value = 1};
    if (is_bare && ascii_strcasecmp(text, "false") == 0) return (ParsedNumber){.is_number = true, .value = 0};
    if (amount.negated && (text[0] == '-' || text[0] == '+')) return (ParsedNumber){0};

    ParsedNumber parsed = read_spelling(text);
    if (amount.negated) parsed.value = -parsed.value;
    parsed.percent = amount.percent;
    parsed.currency = amount.currency;
    return parsed;
}

bool data_table_is_gap(DataCell cell) {
    return !cell.size || word_is_among(cell, "NA N/A #N/A NaN");
}

bool data_table_is_number(DataCell cell) {
    // A table of names is asked this of every cell, so what is plainly a word is not read.
    if (cell.size > strlen("false") && ascii_is_alpha(cell.text[0]) && ascii_is_lower(cell.text[1])) return false;
    return cell.size && read_cell(cell).is_number;
}

// A stray word among numbers is a fault, not a name, so the majority decides.
bool data_table_is_text(const DataTable *table, size_t column) {
    size_t filled = 0;
    size_t numbers = 0;
    for (size_t row = 0; row < data_table_rows(table) && filled < SURVEYED_CELLS; row++) {
        DataCell cell = data_table_cell(table, row, column);
        if (!data_table_is_gap(cell)) filled++;
        if (data_table_is_number(cell)) numbers++;
    }
    return !numbers || 2 * numbers < filled;
}

// Whether a cell could prove more than is known, which saves reading most of them.
static bool may_add_marks(DataCell cell, unsigned known) {
    bool comma = memchr(cell.text, ',', cell.size);
    bool point = memchr(cell.text, '.', cell.size);

    if (comma && point) return !(known & MARK_GROUPS);
    if (comma) return !(known & MARK_COMMA);
    return point && !(known & MARK_POINT);
}

// The marks that the column's cells prove to be in use. They are worked out once.
static NumberMarks marks_of_column(const DataTable *table, size_t column) {
    uint8_t *marks = &table->marks[column];
    if (*marks & MARKS_KNOWN) return *marks & ~MARKS_KNOWN;

    for (size_t row = 0; row < data_table_rows(table); row++) {
        DataCell cell = data_table_cell(table, row, column);
        if (!may_add_marks(cell, *marks)) continue;

        ParsedNumber parsed = read_cell(cell);
        if (!parsed.is_number || parsed.doubtful) continue;
        *marks |= parsed.mark;
        if (parsed.grouped) *marks |= MARK_GROUPS;
    }

    *marks |= MARKS_KNOWN;
    return *marks & ~MARKS_KNOWN;
}

static NumberMarks marks_of_file(const DataTable *table) {
    size_t columns = data_table_columns(table);
    uint8_t *marks = &table->marks[columns];

    if (!(*marks & MARKS_KNOWN)) {
        for (size_t column = 0; column < columns; column++) *marks |= marks_of_column(table, column);
        *marks |= MARKS_KNOWN;
    }
    return *marks & ~MARKS_KNOWN;
}

// Where nothing shows the decimal mark it is the point, except with semicolons, which hint at a comma.
static NumberMarks marks_for(const DataTable *table, size_t column) {
    NumberMarks marks = marks_of_column(table, column);
    if (!marks) marks = marks_of_file(table);
    if (!marks && table->splitter.separator != ';') marks = MARK_POINT;
    return marks;
}

static bool is_decimal_mark(const DataTable *table, size_t column, NumberMarks mark) {
    return (marks_for(table, column) & ~MARK_GROUPS) == mark;
}

// It does where the column has groups, and the other mark alone is the decimal one.
static bool separates_thousands(const DataTable *table, size_t column, NumberMarks mark) {
    NumberMarks other = mark ^ MARK_POINT ^ MARK_COMMA;
    return marks_for(table, column) == (MARK_GROUPS | other);
}

// A date or a time has a digit at one end, and inside it a `-`, a `/`, a `:` or two points.
static bool looks_like_date(DataCell cell) {
    if (!ascii_is_digit(cell.text[0]) && !ascii_is_digit(cell.text[cell.size - 1])) return false;

    size_t points = 0;
    for (size_t i = 1; i < cell.size; i++) {
        if (strchr("-/:", cell.text[i])) return true;
        if (cell.text[i] == '.') points++;
    }
    return points >= 2;
}

// Says how to write what a cell that is no number seems to mean.
static const char *hint_for(DataCell cell) {
    assert(cell.size);
    char first = cell.text[0];
    char last = cell.text[cell.size - 1];

    // All but the last sign, as in `5-`.
    DataCell amount = {cell.text, cell.size - 1, cell.span};
    while (amount.size && amount.text[amount.size - 1] == ' ') amount.size--;
    ParsedNumber parsed = amount.size ? read_cell(amount) : (ParsedNumber){0};

    if (first == '#') return "this is an error of the spreadsheet's; correct its formula, or empty the cell";

    bool minus_last = last == '-' && parsed.is_number;
    bool in_parentheses = first == '(' && last != '-' && amount.size;
    if (minus_last || in_parentheses) return "write a negative number with the minus first";

    if (looks_like_date(cell)) return "a date can only be the time of a series or of observations";
    for (size_t i = 0; i < cell.size; i++)
        if (ascii_is_digit(cell.text[i])) return "write the number alone, without a unit";
    return "leave the cell empty where there is no value";
}

// Reports a cell that is no number, or an ambiguous one.
static void report(const DataTable *table, size_t column, DataCell cell, ParsedNumber parsed) {
    if (diag_full(table->diagnostics)) {
        diag_error(table->diagnostics, cell.span, "not a number"); // only counted
        return;
    }

    const char *text = data_table_excerpt(table, cell);
    const char *header = data_table_excerpt(table, data_table_header(table, column));
    const char *fault = "not a number";
    if (parsed.is_number) fault = "ambiguous: the mark may be decimal, or may separate thousands";

    Diagnostic *error = diag_error(table->diagnostics, cell.span, "`%s` in column `%s` is %s", text, header, fault);
    if (parsed.is_number)
        error->hint = arena_printf(table->arena, "write %s for thousands, or %s0 for a fraction",
                                   NUMBER_TEXT(round(parsed.value * 1000)), text);
    else
        error->hint = hint_for(cell);
}

// Whether the cell is such as `$1,200`. Where nothing shows a decimal comma, money has no thousandths.
static bool is_thousands_of_money(const DataTable *table, size_t column, DataCell cell, ParsedNumber parsed) {
    bool sign_leads = parsed.currency.size && ascii_is_digit(cell.text[cell.size - 1]);
    return sign_leads && parsed.mark == MARK_COMMA && marks_for(table, column) == MARK_POINT;
}

// Reads a cell, with a doubtful mark as a thousands separator where the column shows it to be one.
static ParsedNumber read_in_column(const DataTable *table, DataCell cell, size_t column) {
    ParsedNumber parsed = read_cell(cell);
    if (!parsed.doubtful) return parsed;

    if (separates_thousands(table, column, parsed.mark) || is_thousands_of_money(table, column, cell, parsed)) {
        parsed.value = round(parsed.value * 1000);
        parsed.doubtful = false;
    }
    return parsed;
}

// A number's currency sign or its `%`; empty if it has neither.
static DataCell sign_of(ParsedNumber parsed) {
    if (parsed.percent) return (DataCell){.text = "%", .size = 1};
    return parsed.currency.size ? parsed.currency : (DataCell){.text = ""};
}

// The sign of the column's first number other than 0.
static DataCell first_sign(const DataTable *table, size_t column) {
    for (size_t row = 0; row < data_table_rows(table); row++) {
        DataCell cell = data_table_cell(table, row, column);
        ParsedNumber parsed = read_cell(cell);
        if (cell.size && parsed.is_number && parsed.value != 0) return sign_of(parsed);
    }
    return (DataCell){.text = ""};
}

// The same, worked out once.
static inline DataCell sign_of_column(const DataTable *table, size_t column) {
    DataCell *sign = &table->signs[column];
    if (!sign->text) *sign = first_sign(table, column);
    return *sign;
}

static bool is_currency(DataCell sign) {
    return sign.size && sign.text[0] != '%';
}

// Reports a number whose sign, or lack of one, is not the column's. Percentages may stand among plain numbers, except
// for a member in %, where 0.2 beside 10% may be 0.2% or 20%.
static bool check_sign(const DataTable *table, size_t column, DataCell cell, ParsedNumber parsed, NumberStyle style) {
    DataCell own = sign_of(parsed);
    DataCell usual = sign_of_column(table, column);
    if (parsed.value == 0 || (own.size == usual.size && memcmp(own.text, usual.text, own.size) == 0)) return true;
    if (!style.in_percent && !is_currency(own) && !is_currency(usual)) return true;
    if (diag_full(table->diagnostics)) {
        diag_error(table->diagnostics, cell.span, "another sign"); // only counted
        return false;
    }

    const char *kind = is_currency(own) || is_currency(usual) ? "currency" : "percent";
    const char *sign = usual.size ? data_table_excerpt(table, usual) : "none";
    diag_error(table->diagnostics, cell.span,
               "`%s` in column `%s` differs in its %s sign from the first number, which has %s",
               data_table_excerpt(table, cell), data_table_excerpt(table, data_table_header(table, column)), kind, sign)
        ->hint = "give all of the column's numbers the same sign, or none";
    return false;
}

// Reads a cell in any spelling. False, with NaN, after an error.
static bool read_slowly(const DataTable *table, size_t row, size_t column, NumberStyle style, double *value) {
    DataCell cell = data_table_cell(table, row, column);
    *value = NAN;
    if (!cell.size || (style.has_gaps && data_table_is_gap(cell))) return true;

    ParsedNumber parsed = read_in_column(table, cell, column);
    if (!parsed.is_number || (parsed.doubtful && !is_decimal_mark(table, column, parsed.mark))) {
        report(table, column, cell, parsed);
        return false;
    }
    if (!check_sign(table, column, cell, parsed, style)) return false;

    // Rounding gives 1.1% the value that 0.011 has.
    bool is_share = parsed.percent && !style.in_percent;
    *value = is_share ? number_round(parsed.value / 100, 15) : parsed.value;
    return true;
}

// Reads a cell that is a plain number just as it stands, as nearly all are. False for any other.
static inline bool read_plainly(const DataTable *table, ByteRange raw, size_t column, double *value) {
    size_t size = (size_t)(raw.end - raw.start);
    if (!number_parse(raw.start, size, value) || sign_of_column(table, column).size) return false;

    bool three_decimals = size > GROUP + 1 && raw.end[-GROUP - 1] == '.';
    bool doubtful = three_decimals && fabs(*value) >= 1 && fabs(*value) < 1000 && !table->source->sheet;
    return !doubtful || is_decimal_mark(table, column, MARK_POINT);
}

bool data_table_value(const DataTable *table, size_t row, size_t column, NumberStyle style, double *value) {
    if (read_plainly(table, data_table_raw(table, row, column), column, value)) return true;
    return read_slowly(table, row, column, style, value);
}

void data_table_plain_numbers(const DataTable *table, double **values) {
    size_t rows = data_table_rows(table);
    ByteRange *fields = NEW_ARRAY(table->arena, ByteRange, table->fields);

    for (size_t row = 0; row < rows; row++) {
        data_table_raw_row(table, row, fields);

        for (size_t column = 0; column < table->columns.count; column++) {
            if (!values[column]) continue;

            ByteRange raw = fields[table->columns.items[column]];
            if (raw.start == raw.end) {
                values[column][row] = NAN;
            } else if (!read_plainly(table, raw, column, &values[column][row])) {
                values[column] = NULL;
            }
        }
    }
}

bool data_table_values(const DataTable *table, size_t column, NumberStyle style, double *values) {
    size_t rows = data_table_rows(table);
    bool good = true;
    for (size_t row = 0; row < rows; row++)
        if (!data_table_value(table, row, column, style, &values[row])) good = false;
    return good;
}

bool data_table_number(const DataTable *table, size_t row, size_t column, double *value) {
    return data_table_value(table, row, column, (NumberStyle){0}, value);
}

bool data_table_numbers(const DataTable *table, size_t column, double *values) {
    return data_table_values(table, column, (NumberStyle){0}, values);
}

double data_table_peek(const DataTable *table, size_t row, size_t column) {
    ParsedNumber parsed = read_in_column(table, data_table_cell(table, row, column), column);
    return parsed.is_number ? parsed.value : NAN;
}
