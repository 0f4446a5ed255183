#include "runtime/data/headers.h"

#include <string.h>

#include "runtime/data/data_table_index.h"
#include "runtime/data/words.h"

// The bytes from `start` up to `end`, without the blanks around them.
static DataCell part_of(DataCell cell, size_t start, size_t end) {
    bool quoted;
    ByteRange part = cells_trim((ByteRange){cell.text + start, cell.text + end}, &quoted);
    return (DataCell){part.start, (uint32_t)(part.end - part.start), cell.span};
}

HeaderParts header_parts(DataCell header) {
    HeaderParts whole = {header, {.text = ""}};
    if (!header.size) return whole;

    char close = header.text[header.size - 1];
    if (close != ')' && close != ']') return whole;

    // A unit may have parentheses of its own.
    char open = close == ')' ? '(' : '[';
    size_t depth = 0;
    for (size_t at = header.size - 1; at > 0; at--) {
        if (header.text[at] == close) depth++;
        if (header.text[at] == open) depth--;
        if (!depth) return (HeaderParts){part_of(header, 0, at), part_of(header, at + 1, header.size - 1)};
    }
    return whole;
}

bool data_table_find_with_unit(const DataTable *table, const char *name, size_t *column, bool *has_unit) {
    *has_unit = false;
    if (data_table_find(table, name, column)) return true;
    if (!table->has_brackets) return false;

    const char *key = data_table_key(table->arena, name, strlen(name));
    const void *found = map_get(&table->bare_keys, key, strlen(key));
    if (!found || found == table) return false;

    *column = (size_t)((const uint32_t *)found - table->columns.items);
    *has_unit = true;
    return true;
}

// Where the cell has the text first, in any case; or SIZE_MAX.
static size_t find_text(DataCell cell, const char *text) {
    size_t size = strlen(text);
    for (size_t at = 0; at + size <= cell.size; at++)
        if (ascii_strncasecmp(cell.text + at, text, size) == 0) return at;
    return SIZE_MAX;
}

// Takes the arrows and strokes off both ends.
static DataCell without_marks(DataCell cell) {
    static const char *const marks[] = {"↓", "→", "/", "\\"};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        size_t size = strlen(marks[i]);
        if (cell.size >= size && !memcmp(cell.text, marks[i], size)) cell = part_of(cell, size, cell.size);
        if (cell.size >= size && !memcmp(cell.text + cell.size - size, marks[i], size))
            cell = part_of(cell, 0, cell.size - size);
    }
    return cell;
}

Corner header_corner(DataCell header) {
    // The likelier come first, since a name may hold the others.
    static const char *const dividers[] = {"\\", "→", "->", "=>", "⇒", "/", "|", ">", "↓", "\n", " to ", " x "};
    DataCell whole = header_parts(header).name;
    DataCell corner = without_marks(whole);

    // In `To → From ↓` the arrows point to the labels.
    size_t down = find_text(whole, "↓");
    bool top_leads = down != SIZE_MAX && find_text(whole, "→") < down;

    for (size_t i = 0; i < COUNT_OF(dividers); i++) {
        size_t at = find_text(corner, dividers[i]);
        if (at == SIZE_MAX) continue;

        DataCell left = without_marks(part_of(corner, 0, at));
        DataCell right = without_marks(part_of(corner, at + strlen(dividers[i]), corner.size));
        return top_leads ? (Corner){right, left} : (Corner){left, right};
    }

    // What follows `by` need not be the header's, as `Trips by origin` shows.
    size_t by = find_text(corner, " by ");
    return (Corner){by == SIZE_MAX ? corner : part_of(corner, 0, by), {.text = ""}};
}

const char *data_table_hint_of_second_header(const DataTable *table, size_t row) {
    if (row > 0 || data_table_rows(table) < 2 || data_table_columns(table) < 2) return NULL;

    for (size_t column = 0; column < data_table_columns(table); column++)
        if (data_table_is_number(data_table_cell(table, row, column))) return NULL;
    return "if this row is a part of the header, join it to the one above, as in `Demand (Ml)`";
}
