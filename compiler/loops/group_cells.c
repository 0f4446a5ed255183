// Splits each large group operator into a cell for each member, under a tree of partial results. Moving one of n
// members then costs log n and not n, and the rows that have the same group share it. A long sum is split too.
#include "compiler/analysis/element_reads.h"
#include "compiler/loops/cells.h"
#include "compiler/loops/id_table.h"
#include "runtime/program/grouping.h"
#include "runtime/program/outer_uses.h"

enum { FEW_OPERANDS = 2 * FEW_CELLS };

// Where a term stands.
typedef struct {
    CellNetwork *network;
    uint32_t table;
    Rows rows;
    bool in_set;
} GroupSite;

static const Term *split(void *context, const Term *term);

// ---- Group operators

// Whether links alone decide which rows the set could hold.
static bool has_fixed_candidates(const Term *set) {
    if (set->kind == T_LINKED) return term_is_positional(set->arguments[0]);
    if (set->kind == T_UNION && !has_fixed_candidates(set->arguments[1])) return false;
    return has_fixed_candidates(set->arguments[0]);
}

static Candidates candidates_at(const GroupSite *site, const Term *group, uint32_t row) {
    EvalContext context = eval_context_at(site->table, row);
    Candidates candidates;
    candidates_open(&candidates, &site->network->evaluator, group->arguments[GROUP_SET], &context, false);
    return candidates;
}

// A row that several sources of a union have counts for each.
static size_t count_candidates(const GroupSite *site, const Term *group, uint32_t row) {
    Candidates candidates = candidates_at(site, group, row);
    size_t count = 0;
    for (uint32_t source = 0; source < candidates.count; source++) count += candidates.sources[source].count;
    return count;
}

static bool is_large(const GroupSite *site, const Term *group) {
    for (uint32_t i = 0; i < site->rows.count; i++)
        if (count_candidates(site, group, rows_at(site->rows, i)) > FEW_CELLS) return true;
    return false;
}

static void add_cell(CellNetwork *network, LoopCell cell) {
    VEC_PUSH(network->arena, &network->evaluated, network->cells.count);
    VEC_PUSH(network->arena, &network->cells, cell);
}

static LoopCell member_cell(const GroupSite *site, const Term *group, uint32_t row, uint32_t member) {
    const Term *body = group->arguments[GROUP_BODY];
    if (group->arguments[GROUP_SET]->kind != T_LINKED || !is_positional_read(body))
        return (LoopCell){CELL_MEMBER, grouping_rule(group->op).reduction, site->table, row, member, .term = group};

    EvalContext owner = eval_context_at(site->table, row);
    EvalContext context = eval_context_within(&owner, group->id, member);
    return (LoopCell){.kind = CELL_COPY, .other = cell_read_by(site->network, body, &context)};
}

// Adds the cells of a group at one row, and returns the one that has its result.
static uint32_t add_tree(const GroupSite *site, const Term *group, uint32_t row) {
    CellNetwork *network = site->network;
    Op op = grouping_rule(group->op).reduction;
    uint32_t first = network->cells.count;

    Candidates candidates = candidates_at(site, group, row);
    for (uint32_t member = candidates_next(&candidates); member != NONE; member = candidates_next(&candidates))
        add_cell(network, member_cell(site, group, row, member));
    if (network->cells.count == first) add_cell(network, (LoopCell){CELL_PARTIAL, op, .other = first});

    // Each partial result takes the next few cells that have none yet, until one is left.
    while (network->cells.count - first > 1) {
        uint32_t count = network->cells.count - first;
        if (count > FEW_CELLS) count = FEW_CELLS;

        add_cell(network, (LoopCell){CELL_PARTIAL, op, .row = count, .other = first});
        first += count;
    }
    return first;
}

// What the group uses of its equation's row. A draw is keyed by the whole of it.
static RowUse use_of_row(CellNetwork *network, const Term *group) {
    RowUse use = term_own_row_use(group);
    if (term_kinds_with_calls(&network->summaries, group) & KIND(T_DRAW)) use.whole = true;
    return use;
}

// Whether the group has one value wherever it stands.
static bool is_global(CellNetwork *network, const Term *group) {
    if (use_of_row(network, group).whole) return false;

    OuterUses uses = term_outer_uses(group);
    for (int i = 0; i < MAX_OUTER_ROWS; i++)
        if (uses.rows[i].whole || uses.rows[i].owner || uses.rows[i].axes) return false;
    return true;
}

// For each of the site's rows, the place among them of the first that has the same group.
static const uint32_t *find_sharers(const GroupSite *site, const Term *group) {
    CellNetwork *network = site->network;
    RowUse use = use_of_row(network, group);
    uint32_t *firsts = NEW_ARRAY(network->arena, uint32_t, site->rows.count);
    IdTable by_used_part = {0};

    for (uint32_t i = 0; i < site->rows.count; i++) {
        uint32_t row = rows_at(site->rows, i);
        firsts[i] = i;
        if (use.whole || site->rows.count == 1) continue;

        uint32_t part = row_used_part(&network->expanded.library.shapes.items[use.shape], use, row);
        firsts[i] = id_table_intern(network->arena, &by_used_part, part, i);
    }
    return firsts;
}

// Returns a read of the cells, of which each of the site's rows has one.
static const Term *read_cells(const GroupSite *site, const uint32_t *cell_of) {
    CellColumn column = {.numbers.rows = site->rows, .cell_of = cell_of};
    return cell_network_add_column(site->network, column, site->table);
}

// Returns a read of the plain reduction of the members' expressions.
static const Term *add_reduction(const GroupSite *site, const Term *group) {
    CellNetwork *network = site->network;
    const uint32_t *sharers = find_sharers(site, group);

    size_t members = 0;
    for (uint32_t i = 0; i < site->rows.count; i++)
        if (sharers[i] == i) members += count_candidates(site, group, rows_at(site->rows, i));
    if (!cells_have_room(network, members)) return group;

    uint32_t *cell_of = NEW_ARRAY(site->network->arena, uint32_t, site->rows.count);
    for (uint32_t i = 0; i < site->rows.count; i++)
        cell_of[i] = sharers[i] == i ? add_tree(site, group, rows_at(site->rows, i)) : cell_of[sharers[i]];
    return read_cells(site, cell_of);
}

static const Term *group_of(Arena *arena, const Term *like, GroupOp op, const Term *body) {
    return TERM(arena, (.kind = T_GROUP, .op = op, .id = like->id), like->arguments[GROUP_SET], body,
                term_number(arena, 0));
}

// The evaluator counts a relation's links without walking them.
static const Term *count_members(const GroupSite *site, const Term *group) {
    Arena *arena = site->network->arena;
    const Term *count = group_of(arena, group, GROUP_COUNT, term_number(arena, 1));
    return group->arguments[GROUP_SET]->kind == T_LINKED ? count : add_reduction(site, count);
}

// Spells the operator's rule with plain reductions.
static const Term *split_group(const GroupSite *site, const Term *group) {
    Arena *arena = site->network->arena;
    GroupingRule rule = grouping_rule(group->op);
    const Term *zero = term_number(arena, 0);
    if (group->op == GROUP_COUNT) return count_members(site, group);

    if (rule.is_logical) {
        const Term *share = term_binary(arena, group->arguments[GROUP_BODY], rule.test, zero);
        return term_binary(arena, add_reduction(site, group_of(arena, group, GROUP_SUM, share)), rule.test, zero);
    }

    // The reduction does not hold the value for no members, which may use more of the row.
    const Term *result = add_reduction(site, group_of(arena, group, group->op, group->arguments[GROUP_BODY]));
    if (!rule.needs_members) return result;

    const Term *count = count_members(site, group);
    if (rule.averages) result = term_binary(arena, result, OP_DIV, count);
    return term_if(arena, count, result, group->arguments[GROUP_EMPTY]);
}

// ---- Long sums

static bool is_long_sum(const Term *term) {
    return term->kind == T_CHAIN && term->count > FEW_OPERANDS && (term->ops[1] == OP_ADD || term->ops[1] == OP_SUB);
}

// Gives a few operands of a sum, from `first` on, cells of their own. Returns the read of what they add.
static const Term *add_subtotal(const GroupSite *site, const Term *sum, uint32_t first) {
    Arena *arena = site->network->arena;
    const Term *subtotal = term_number(arena, 0);
    for (uint32_t i = first; i < first + FEW_CELLS && i < sum->count; i++) {
        Op op = i == 0 ? OP_ADD : sum->ops[i];
        subtotal = term_binary(arena, subtotal, op, sum->arguments[i]);
    }

    uint32_t *cell_of = NEW_ARRAY(site->network->arena, uint32_t, site->rows.count);
    for (uint32_t i = 0; i < site->rows.count; i++) {
        uint32_t row = rows_at(site->rows, i);
        cell_of[i] = site->network->cells.count;
        add_cell(site->network, (LoopCell){.kind = CELL_HIDDEN, .table = site->table, .row = row, .term = subtotal});
    }
    return read_cells(site, cell_of);
}

static const Term *split_sum(const GroupSite *site, const Term *sum) {
    Arena *arena = site->network->arena;

    while (is_long_sum(sum)) {
        uint32_t count = (sum->count + FEW_CELLS - 1) / FEW_CELLS;
        if (!cells_have_room(site->network, (size_t)count * site->rows.count)) break;

        const Term **subtotals = NEW_ARRAY(arena, const Term *, count);
        for (uint32_t i = 0; i < count; i++) subtotals[i] = add_subtotal(site, sum, i * FEW_CELLS);

        const uint8_t *ops = memset(NEW_ARRAY(arena, uint8_t, count), OP_ADD, count);
        sum = term_make(arena, &(Term){.kind = T_CHAIN, .ops = ops}, count, subtotals);
    }
    return sum;
}

// ---- Terms

static const Term *split_arguments(GroupSite *site, const Term *term) {
    if (term->kind != T_GROUP && term->kind != T_SELECT) return term_map(site->network->arena, term, split, site);

    const Term *arguments[GROUP_EMPTY + 1];
    assert(term->count <= COUNT_OF(arguments));
    for (uint32_t i = 0; i < term->count; i++) {
        GroupSite inner = *site;
        if (term_enters_set(term, i)) inner.in_set = true;
        arguments[i] = split(&inner, term->arguments[i]);
    }
    return term_make(site->network->arena, term, term->count, arguments);
}

static const Term *split(void *context, const Term *term) {
    GroupSite site = *(const GroupSite *)context;
    if (!(term->kind_set & (KIND(T_GROUP) | KIND(T_CHAIN)))) return term;

    term = split_arguments(&site, term);
    if (is_long_sum(term) && !site.in_set) return split_sum(&site, term);
    if (term->kind != T_GROUP || term_is_vector(term) || !has_fixed_candidates(term->arguments[GROUP_SET])) return term;

    const Term *reduction = group_of(site.network->arena, term, term->op, term->arguments[GROUP_BODY]);
    if (is_global(site.network, reduction)) {
        site.table = GLOBAL_TABLE;
        site.rows = (Rows){.count = 1};
    } else if (site.in_set) {
        return term;
    }
    return is_large(&site, term) ? split_group(&site, term) : term;
}

const Term *split_groups(CellNetwork *network, const Term *term, uint32_t table, Rows rows) {
    assert(rows.count > 0);
    return split(&(GroupSite){.network = network, .table = table, .rows = rows}, term);
}
