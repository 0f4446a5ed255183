// Tables as people and spreadsheets save them.
#include <math.h>

#include "runtime/base/number.h"
#include "runtime/data/data_table.h"
#include "tests/unit/support.h"

static Diagnostics diagnostics;
static Sources sources;

static DataTable *read_data_table(const char *text) {
    diagnostics = (Diagnostics){.arena = test_arena()};
    sources = (Sources){.arena = test_arena()};
    return data_table_read(test_arena(), &diagnostics, sources_add(&sources, "t.csv", text, strlen(text)));
}

// Returns the numbers in the column `x y`, or the messages.
static const char *outcome(const char *text) {
    DataTable *data_table = read_data_table(text);
    Text out = {.arena = test_arena()};
    size_t column = 0;
    double values[10];
    if (data_table && !data_table_find(data_table, "x y", &column)) return "no such column";
    if (!data_table || !data_table_numbers(data_table, column, values))
        diag_render(&diagnostics, &sources, false, &out);
    else
        for (size_t row = 0; row < data_table_rows(data_table); row++)
            text_addf(&out, "%s ", isnan(values[row]) ? "-" : NUMBER_TEXT(values[row]));
    return text_string(&out);
}

Test(data_table, gives_the_clean_files_numbers) {
    static const char *const files[] = {
        "name,x y\nA,1.5\nB,-1234.5\n",
        "\xEF\xBB\xBFname,X_Y\r\nA,1.5\r\nB,-1234.5",
        "name\t XY \rA\t1,5\rB\t-1234,5\r",
        "name;x y\nA, B;1,5\nB, C;-1.234,5\n",
        "sep=;\nname;x y\nA;1,5\nB;\u22121\u00A0234,5\n",
        "\"name\", \"x y\"\n\"A\n\"\"a\"\"\", \"1.5\"\nB,\"-1,234.5\"\n",
        "\n,,,\nname,x y,,\n\nA,1.5,,\n,,,\nB,-1234.5\n \n",
        "Towns\nname,x y\nA,1.5\nB,-1234.5\n",
        "Towns,,\n,,\nname,x y,z\nA,1.5,\nB,-1234.5,\n",
        "Towns, 2020\nname,x y\nA,1.5\nB,-1234.5\n",
        "Towns, by size\nname;x y\nA;1,5\nB;-1234,5\n",
        "Source:,census\nYear:,2020\nname,z,x y\nA,1,1.5\nB,2,-1234.5\n",
        ",name,x y\n,A,1.5\n,B,-1234.5\n",
        ",x y\nA,1.5\nB,-1234.5\n",
        "name,to,x y\nA,B;C,1.5\nB,A;C,-1.2345e3\n",
        "name,x y\nA,1.5\nB,-1234.5\nTotal,-1233\n",
        "x y\n1.5\n-1234.5\n",
        "x y\n1,5\n-1234,5\n",
        "The title\n\nx y\n1.5\n-1234.5\n",
        "The title, 2020\n\nx y\n1.5\n-1234.5\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        cr_expect_str_eq(outcome(files[i]), "1.5 -1234.5 ", "%s\ngives %s", files[i], outcome(files[i]));
}

// The text is scanned in blocks of 64 bytes, so each quote, separator and line end is put at every place in one.
Test(data_table, is_split_alike_wherever_its_cells_lie) {
    for (int size = 1; size < 140; size++) {
        const char *file =
            arena_printf(test_arena(), "name,x y\r\nA%0*d,1.5\r\n \"B,\r\n\"\"%0*d\" ,2\nC\t\"\1,3", size, 0, size, 0);
        cr_expect_str_eq(outcome(file), "1.5 2 3 ", "%s", file);
    }
}

Test(data_table, judges_a_mark_before_three_digits_by_the_other_cells) {
    cr_expect_str_eq(outcome("a;x y\n1;1,234\n2;0,5\n"), "1.234 0.5 ");
    cr_expect_str_eq(outcome("a;x y\n0,5;1,234\n"), "1.234 ");
    cr_expect_str_eq(outcome("a,x y\n1,1.234\n2,\n3,TRUE\n4,\"1,234,567\"\n"), "1.234 - 1 1234567 ");
    cr_expect_str_eq(outcome("a,x y\n1,0.5\n2,\"-3,400\"\n3,\"1,250.25\"\n4,1.234\n"), "0.5 -3400 1250.25 1.234 ");
    cr_expect_str_eq(outcome("a;x y\n1.250,25;3.400\n1;1,234\n"), "3400 1.234 ");
    EXPECT_CONTAINS(outcome("a,x y\n1,0.5\n2,\"3,400\"\n"), "ambiguous");
    EXPECT_CONTAINS(outcome("a,x y\n1,#DIV/0!\n"), "correct its formula");
    EXPECT_CONTAINS(outcome("a,x y\n1,0.02-\n"), "the minus first");
    EXPECT_CONTAINS(outcome("a,x y\n1,\"1,234\"\n"), "t.csv:2:4: error: `1,234` in column `x y` is ambiguous");
    EXPECT_CONTAINS(outcome("x y\n1,234\n5\n"), "ambiguous");
    EXPECT_CONTAINS(outcome("a;x y\n0,5;1.234\n"), "write 1234 for thousands, or 1.2340");
}

Test(data_table, does_not_take_a_row_of_text_for_the_header) {
    cr_expect_str_eq(outcome("name,x y,to\n\nA,,B\nB,2,A\n"), "- 2 ");
    cr_expect_str_eq(outcome("name,x y\r\r\nA,TRUE\r\r\nB,2\r\r\n"), "1 2 ");
    cr_expect_str_eq(outcome("\tname,x y\t\n\tA,1\t\n"), "1 ");
}

Test(data_table, leaves_out_the_total_of_one_row) {
    cr_expect_str_eq(outcome("name,x y\nA,4\nTotal,4\n"), "4 ");
}

Test(data_table, keeps_a_row_that_is_only_called_total) {
    cr_expect_str_eq(outcome("name,x y\nA,1\nB,2\nTotal,7\n"), "1 2 7 ");
}

Test(data_table, names_the_cause_of_each_refusal) {
    static const char *const cases[][2] = {
        {"a,x y\nA,n/a\nB,2\n", "t.csv:2:3: error: `n/a` in column `x y` is not a number"},
        {"a,x y\n1,20kg\n", "without a unit"},
        {"a,x y\n1,2024-01-31\n", "date"},
        {"a;x y\n1;31.01.2024\n", "date"},
        {"a,x y\n1,12.5%\n", "0.125"},
        {"a,x y\n1,nan\n", "not a number"},
        {"a,x y\n1,1 2\n", "not a number"},
        {"a;x y\n1;1,234,56\n", "not a number"},
        {"a,x y\n1,1,234\n2,5\n", "t.csv:2:5: error: this row has more cells"},
        {"a,x y\n1,2\n3;4\n", "t.csv:3:1: error: this row has one cell"},
        {"a,x y\n\"1,2\n3,4\n", "t.csv:2:1: error: this cell opens a quote"},
        {"a,,x y\n1,2,3\n", "no header"},
        {"a,A\n1,2\n", "two columns"},
        {"1,2\n3,4\n", "no header row"},
        {"\n \n", "empty"},
        {"a,x y\nB\xE9,1\n", "UTF-8"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) EXPECT_CONTAINS(outcome(cases[i][0]), cases[i][1]);
}

Test(data_table, finds_every_cell_of_ragged_rows_with_long_cells) {
    enum { COLUMNS = 40, ROWS = 60 };
    const char *cells[ROWS][COLUMNS] = {0};
    Text file = {.arena = test_arena()};
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t column = 0; column < (row ? 2 + hash_mix(row, 0) % (COLUMNS - 1) : COLUMNS); column++) {
            int padding = (int)(hash_mix(row, column) % 300);
            cells[row][column] = arena_printf(test_arena(), "r%zu\",%*sc%zu", row, padding, "", column);
            text_addf(&file, "%s\"r%zu\"\",%*sc%zu\"", column ? "," : "", row, padding, "", column);
        }
        text_add(&file, "\r\n");
    }
    DataTable *data_table = read_data_table(text_string(&file));
    cr_assert(data_table && data_table_rows(data_table) == ROWS - 1 && data_table_columns(data_table) == COLUMNS);
    for (size_t row = 1; row < ROWS; row++) {
        for (size_t column = 0; column < COLUMNS; column++) {
            DataCell cell = data_table_cell(data_table, row - 1, column);
            const char *wanted = cells[row][column] ? cells[row][column] : "";
            if (cell.size != strlen(wanted) || memcmp(cell.text, wanted, cell.size) != 0)
                cr_assert_fail("row %zu, column %zu", row, column);
        }
    }
}

Test(data_table, reads_any_text_or_says_why_not) {
    static const char LETTERS[] = "a1,,;\t\n\n\r\". -";
    for (uint64_t seed = 0; seed < 5000; seed++) {
        char text[24] = "";
        for (size_t i = 0; i < seed % sizeof text; i++) text[i] = LETTERS[hash_mix(seed, i) % strlen(LETTERS)];
        DataTable *data_table = read_data_table(text);
        double values[sizeof text];
        bool good = data_table;
        for (size_t column = 0; data_table && column < data_table_columns(data_table); column++)
            good &= data_table_numbers(data_table, column, values);
        if (good == (diagnostics.errors > 0)) cr_assert_fail("%s", text);
    }
}
