// Tells from a table's headers what its columns are for: a data frame's index, the time, the two ends of a link.
#include <string.h>

#include "runtime/base/ascii.h"
#include "runtime/data/data_table_index.h"
#include "runtime/data/headers.h"
#include "runtime/data/words.h"

static const char TIME_WORDS[] = "time t step timestep period year quarter month week day date hour minute second "
                                 "steps years quarters months weeks days hours minutes seconds";

static bool starts_with(DataCell cell, const char *prefix) {
    return cell.size >= strlen(prefix) && memcmp(cell.text, prefix, strlen(prefix)) == 0;
}

// pandas and R write an index under an empty header. Read and saved again, it is `Unnamed: 0`, or readr's `...1`.
static bool is_unnamed(DataCell header) {
    return !header.size || starts_with(header, "Unnamed: ") || starts_with(header, "...");
}

static bool holds_only_digits(const DataTable *table, size_t column) {
    for (size_t row = 0; row < data_table_rows(table); row++) {
        DataCell cell = data_table_cell(table, row, column);
        for (uint32_t i = 0; i < cell.size; i++)
            if (!ascii_is_digit(cell.text[i])) return false;
    }
    return true;
}

// Whether the column is 0, 1, 2... as in pandas, or 1, 2, 3... as in R.
static bool counts_rows(const DataTable *table, size_t column) {
    double first = data_table_rows(table) ? data_table_peek(table, 0, column) : 0;
    if (first != 0 && first != 1) return false;

    for (size_t row = 0; row < data_table_rows(table); row++)
        if (data_table_peek(table, row, column) != first + (double)row) return false;
    return true;
}

size_t data_table_unnamed_columns(const DataTable *table) {
    size_t count = 0;
    while (count + 1 < data_table_columns(table) && is_unnamed(data_table_header(table, count))) count++;
    return count;
}

size_t data_table_index_columns(const DataTable *table) {
    size_t unnamed = data_table_unnamed_columns(table);
    size_t count = 0;
    while (count < unnamed && holds_only_digits(table, count)) count++;
    return count;
}

bool data_table_heads_time(DataCell header) {
    uint32_t size = 0;
    while (size < header.size && !strchr("([", header.text[size])) size++;

    CellWords words = cell_words((DataCell){header.text, size, header.span});
    return word_is_among(words.first, TIME_WORDS) && word_is_among(words.last, TIME_WORDS);
}

// pandas's reset_index heads the old index `index`, and R's read.csv heads it `X`.
static bool may_head_index(DataCell header) {
    return is_unnamed(header) || word_is_among(header, "index level_0 x id row rowid no no. nr #");
}

size_t data_table_time_column(const DataTable *table, const bool *taken) {
    size_t column;
    size_t first = 0;
    while (first < data_table_columns(table) && may_head_index(data_table_header(table, first))) first++;
    if (first < data_table_columns(table) && (!first || !taken[first]) &&
        data_table_heads_time(data_table_header(table, first)))
        return first;
    if (data_table_find(table, "time", &column) && !taken[column]) return column;
    if (!first) return 0;

    for (column = first; column < data_table_columns(table); column++)
        if (!taken[column] && data_table_heads_time(data_table_header(table, column))) return column;

    // An index may hold the times themselves, such as years, but not where it only counts.
    for (column = 0; column + 1 < data_table_columns(table); column++) {
        DataCell header = data_table_header(table, column);
        bool index = is_unnamed(header) || word_is_among(header, "index level_0");
        if (!index || !counts_rows(table, column)) break;
    }
    if (!column || (column < data_table_unnamed_columns(table))) return column;

    diag_error(table->diagnostics, data_table_header(table, 0).span,
               "the first column only numbers the rows, and no other is headed as the time")
        ->hint = "give the column of times the header `time`";
    return SIZE_MAX;
}

// What a header says of its end of a link.
typedef struct {
    LinkDirection direction;
    bool certain; // even if the other header says nothing
} LinkEnd;

static LinkDirection direction_of(DataCell word) {
    if (word_is_among(word, "from source src origin orig start sender")) return LINK_START;
    if (word_is_among(word, "to target destination dest dst end sink receiver recipient")) return LINK_FINISH;
    return LINK_UNSAID;
}

static LinkEnd link_end(DataCell header) {
    CellWords words = cell_words(header);
    LinkDirection direction = direction_of(words.first);
    if (direction) return (LinkEnd){direction, words.count == 1 || word_is_among(words.first, "from to")};

    // `town_from` is a start, but `Buys from` is not.
    direction = direction_of(words.last);
    if (direction) return (LinkEnd){direction, false};

    // Words may run together, as in `fromtown`. Too many others begin with `to` to look for that.
    bool joined =
        header.size > strlen("from") && word_is_among((DataCell){header.text, strlen("from"), header.span}, "from");
    return (LinkEnd){joined ? LINK_START : LINK_UNSAID, false};
}

LinkDirection header_direction(DataCell header) {
    return link_end(header).direction;
}

// Whether the headers are one word after `to` and `from`, as `totown,fromtown` are.
static bool is_to_and_from(const DataTable *table, DataCell to, DataCell from) {
    const char *a = data_table_key(table->arena, to.text, to.size);
    const char *b = data_table_key(table->arena, from.text, from.size);
    return text_starts_with(a, "to") && text_starts_with(b, "from") &&
           strcmp(a + strlen("to"), b + strlen("from")) == 0;
}

bool data_table_link_columns(const DataTable *table, size_t *from, size_t *to) {
    size_t columns = data_table_columns(table);
    if (columns < 2 || columns - data_table_index_columns(table) > 2) {
        diag_error(table->diagnostics, data_table_header(table, 0).span,
                   "a file of links has two columns, from and to, and this has %zu", columns);
        return false;
    }

    *from = columns - 2;
    *to = columns - 1;
    DataCell left = data_table_header(table, *from);
    DataCell right = data_table_header(table, *to);
    LinkEnd a = link_end(left);
    LinkEnd b = link_end(right);
    if (a.direction != LINK_FINISH && b.direction != LINK_START) return true;

    // Where both say the same, as in `Source,Flows from`, only the plainer counts.
    bool alike = a.direction == b.direction;
    bool opposite = a.direction == -b.direction || is_to_and_from(table, left, right);
    if (!opposite && a.certain == b.certain) {
        diag_error(table->diagnostics, left.span, "the headers `%s` and `%s` leave in doubt which way the links go",
                   data_table_excerpt(table, left), data_table_excerpt(table, right))
            ->hint = "head the columns `from` and `to`";
        return false;
    }
    if (alike && a.certain == (a.direction == LINK_START)) return true;

    *from = columns - 1;
    *to = columns - 2;
    return true;
}
