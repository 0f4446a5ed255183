#include "compiler/passes/recurrence.h"

#include "compiler/analysis/element_reads.h"

typedef struct {
    IrModule *module;
    Evaluator evaluator;
    WavefrontSearch *search;
} RecurrenceReads;

static uint32_t count_rows(void *context, uint32_t array) {
    const IrModule *module = ((const RecurrenceReads *)context)->module;
    return module->spaces.items[ir_array(module, array)->space].rows;
}

// Whether the array, or the pack that it is a view of, is in the loop.
static bool is_in_loop(void *context, uint32_t id) {
    const RecurrenceReads *reads = context;
    uint32_t pack = ir_array(reads->module, id)->pack;
    return wavefront_covers(reads->search, id) || (pack != NONE && wavefront_covers(reads->search, pack));
}

// `row` is NONE for every row.
static void add_read(void *context, uint32_t id, uint32_t row) {
    RecurrenceReads *reads = context;

    if (!wavefront_covers(reads->search, id)) {
        const IrArray *view = ir_array(reads->module, id);
        wavefront_add_read(reads->search, (NodeElement){view->pack, view->pack_row});
    } else if (row != NONE) {
        wavefront_add_read(reads->search, (NodeElement){id, row});
    } else {
        for (row = 0; row < count_rows(reads, id); row++) wavefront_add_read(reads->search, (NodeElement){id, row});
    }
}

// Adds what an instruction reads of array `id` at this row.
static void add_instruction_reads(RecurrenceReads *reads, const IrInstruction *instruction, uint32_t row) {
    if (!is_in_loop(reads, instruction->id)) return;
    if (instruction->opcode == IR_GATHER) {
        add_read(reads, instruction->id, NONE);
        return;
    }

    Rows rows = ir_rows_read(reads->module, instruction->access, row);
    for (uint32_t i = 0; i < rows.count; i++) add_read(reads, instruction->id, rows_at(rows, i));
}

static void list_reads(void *context, NodeElement reader, WavefrontSearch *search) {
    RecurrenceReads *reads = context;
    IrModule *module = reads->module;
    const IrArray *array = ir_array(module, reader.node);
    const IrEquation *equation = ir_equation_at(array, reader.row);
    if (!equation) return;

    reads->search = search;
    VEC_EACH (instruction, &equation->body) {
        if (instruction->opcode == IR_EVALUATE) {
            ElementReadVisitor visitor = {&module->summaries, &reads->evaluator, reads, is_in_loop, add_read};
            EvalContext place = eval_context_at(array->space, reader.row);
            visit_element_reads(&visitor, module->terms.items[instruction->id].term, &place);
        }

        if (ir_reads_array(instruction)) add_instruction_reads(reads, instruction, reader.row);
        if (instruction->opcode == IR_DOT) {
            IrInstruction commuted = ir_commuted_dot(instruction);
            add_instruction_reads(reads, &commuted, reader.row);
        }
    }
}

Wavefronts order_recurrence(IrModule *module, Arena *arena, const IrLoop *loop, uint32_t *offsets) {
    Ids members = {0};
    VEC_EACH (member, &loop->members) VEC_PUSH(arena, &members, member->array);

    RecurrenceReads reads = {module, ir_link_evaluator(module), NULL};
    ElementGraph graph = {&reads, count_rows, list_reads, NULL};
    graph.offsets = offsets;
    return find_wavefronts(arena, &graph, (NodeSlice){members.items, members.count});
}
