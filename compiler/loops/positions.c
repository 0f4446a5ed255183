// Works out once what an element's place alone decides: which cell an index names, and numbers such as `Age < 20`. An
// equation is evaluated for each of its inputs at each time, and would spend most of that on its indices.
#include "compiler/analysis/element_reads.h"
#include "compiler/loops/cells.h"

// The rows that have an equation.
typedef struct {
    CellNetwork *network;
    uint32_t table;
    Rows rows;
} EquationRows;

uint32_t cell_read_by(CellNetwork *network, const Term *read, const EvalContext *context) {
    Evaluator *evaluator = &network->evaluator;
    eval_reset(evaluator);

    uint32_t row = eval_instance(evaluator, read->arguments[0], context, true);
    return evaluator->fault.kind ? FAULTY_CELL : cell_at(network, read->id, row);
}

static const Term *read_new_column(const EquationRows *equation, CellColumn column) {
    column.numbers = (ValueNumbers){.rows = equation->rows};
    return cell_network_add_column(equation->network, column, equation->table);
}

static const Term *tabulate_read(const EquationRows *equation, const Term *read) {
    uint32_t *cell_of = NEW_ARRAY(equation->network->arena, uint32_t, equation->rows.count);

    for (uint32_t i = 0; i < equation->rows.count; i++) {
        EvalContext context = eval_context_at(equation->table, rows_at(equation->rows, i));
        cell_of[i] = cell_read_by(equation->network, read, &context);
    }
    return read_new_column(equation, (CellColumn){.cell_of = cell_of});
}

// A term that fails in some row stays as it is.
static const Term *tabulate_number(const EquationRows *equation, const Term *term) {
    Evaluator *evaluator = &equation->network->evaluator;
    double *constants = NEW_ARRAY(equation->network->arena, double, equation->rows.count);

    for (uint32_t i = 0; i < equation->rows.count; i++) {
        EvalContext context = eval_context_at(equation->table, rows_at(equation->rows, i));
        constants[i] = eval_afresh(evaluator, term, &context);
        if (evaluator->fault.kind) return term;
    }
    return read_new_column(equation, (CellColumn){.constants = constants});
}

static const Term *tabulate(void *context, const Term *term) {
    const EquationRows *equation = context;
    if (!term_uses_shapes(term)) return term;
    if (is_positional_read(term)) return tabulate_read(equation, term);
    if (term_is_positional(term)) return tabulate_number(equation, term);

    // Within a set the rows are others, and work on vectors is shared among rows by the indices that it has.
    uint64_t scalar_kinds = KIND(T_CHAIN) | KIND(T_APPLY) | KIND(T_IF) | KIND(T_REQUIRE) | KIND(T_LOOKUP);
    if (!(KIND(term->kind) & scalar_kinds)) return term;
    return term_map(equation->network->arena, term, tabulate, context);
}

const Term *tabulate_positions(CellNetwork *network, const Term *term, uint32_t table, Rows rows) {
    return tabulate(&(EquationRows){network, table, rows}, term);
}
