// Turns traces into functions. Each value is in a local, and the browser allocates the registers.
//
// Scalar code uses vectors too, with its number in both lanes. That is as fast, and only vectors have masks, and a
// minimum and a maximum that are one instruction of the processor.
#include <stdlib.h>

#include "runtime/native/wasm/unit.h"

// The parameters of VectorCode. They move on with the lanes.
enum { LANE, END_LANE, TEMPORARIES, GATHERED, VECTOR_PARAMETERS = 6, SCALAR_PARAMETERS = 1 };
// Two vectors at a time keep a chain of operations from waiting on itself, and leave the browser enough registers.
enum { INTERLEAVED = 2, VECTOR_BYTES = WASM_LANES * sizeof(double) };
// A function sets all its locals to 0 as it starts. So a stored value gives its own up, unless it is used this soon.
enum { SOON = 64 };

// Where a value is.
typedef struct {
    uint32_t local; // the first of one for each vector; or NONE, and then it is in `place`
    NativePlace place;
} WasmLocation;

typedef struct {
    CodeUnit *unit;
    const Trace *trace;
    const OpUses *uses;
    WasmBuffer code;
    bool scalar;

    uint32_t first;          // the first operation of those at hand
    WasmLocation *locations; // from that one on

    uint32_t first_local, next_local;
    uint32_t *free_locals;
    uint32_t free_count;

    // The straight line of code at hand
    uint32_t vectors;
    bool ends_with_one_lane;
} WasmEmitter;

static WasmLocation *location_of(const WasmEmitter *emitter, NativeValue value) {
    assert(value >= emitter->first);
    return &emitter->locations[value - emitter->first];
}

// ---- Locals

static uint32_t take_local(WasmEmitter *emitter) {
    if (emitter->free_count) return emitter->free_locals[--emitter->free_count];

    uint32_t local = emitter->next_local;
    emitter->next_local += emitter->scalar ? 1 : INTERLEAVED;
    return local;
}

// The carried values have the first locals, for good.
static void give_local_back(WasmEmitter *emitter, WasmLocation *location) {
    if (location->local == NONE || location->local < emitter->first_local + emitter->trace->carried) return;

    emitter->free_locals[emitter->free_count++] = location->local;
    location->local = NONE;
}

// ---- Memory

// Pushes what an access to one of the interleaved vectors adds its offset to, and returns that offset.
static uint32_t push_base(WasmEmitter *emitter, NativePlace place, uint32_t vector) {
    WasmBuffer *code = &emitter->code;
    uint32_t offset = (uint32_t)place.address + vector * VECTOR_BYTES;

    switch (place.kind) {
    case PLACE_UNIFORM: wasm_i32(code, 0); return (uint32_t)place.address;
    case PLACE_TEMPORARY: wasm_op_with(code, WASM_LOCAL_GET, TEMPORARIES); return offset;
    case PLACE_GATHERED: wasm_op_with(code, WASM_LOCAL_GET, GATHERED); return offset;
    case PLACE_SPILLED: UNREACHABLE();
    case PLACE_LANES: break;
    }

    wasm_op_with(code, WASM_LOCAL_GET, LANE);
    if (offset <= INT32_MAX) return offset;

    // A shifted column may start below 0, and an access does not wrap around as a sum does.
    wasm_i32(code, offset);
    wasm_op(code, WASM_I32_ADD);
    return 0;
}

static void push_place(WasmEmitter *emitter, NativePlace place, uint32_t vector) {
    uint32_t offset = push_base(emitter, place, vector);
    wasm_access(&emitter->code, place.kind == PLACE_UNIFORM ? WASM_V128_LOAD64_SPLAT : WASM_V128_LOAD, offset);
}

static void push_value(WasmEmitter *emitter, NativeValue value, uint32_t vector) {
    const WasmLocation *location = location_of(emitter, value);

    if (location->local == NONE) {
        push_place(emitter, location->place, vector);
    } else {
        wasm_op_with(&emitter->code, WASM_LOCAL_GET, location->local + vector);
    }
}

static void emit_store(WasmEmitter *emitter, NativeValue at) {
    const NativeOp *op = &emitter->trace->ops[at];

    for (uint32_t vector = 0; vector < emitter->vectors; vector++) {
        uint32_t offset = push_base(emitter, op->place, vector);
        push_value(emitter, op->operands[0], vector);

        if (emitter->ends_with_one_lane && vector + 1 == emitter->vectors) {
            wasm_access(&emitter->code, WASM_V128_STORE64_LANE, offset);
            wasm_byte(&emitter->code, 0);
        } else {
            wasm_access(&emitter->code, WASM_V128_STORE, offset);
        }
    }

    WasmLocation *location = location_of(emitter, op->operands[0]);
    if (op->stays && location->local != NONE && emitter->uses[at].next_use[0] - at > SOON) {
        give_local_back(emitter, location);
        location->place = op->place;
    }
}

// ---- Calls

static void call_indirectly(WasmEmitter *emitter, NativeCall call, WasmSignature signature) {
    enum { TABLE = 0 };
    wasm_i32(&emitter->code, (uint32_t)call.function);
    wasm_op_with(&emitter->code, WASM_CALL_INDIRECT, signature);
    wasm_byte(&emitter->code, TABLE);
}

static void emit_call(WasmEmitter *emitter, NativeCall call) {
    wasm_i32(&emitter->code, (uint32_t)(uintptr_t)call.site);
    wasm_i32(&emitter->code, (uint32_t)(uintptr_t)emitter->unit->options.worker);
    call_indirectly(emitter, call, SIGNATURE_CALL);
}

// A function of one argument is given it twice.
static void push_function(WasmEmitter *emitter, const NativeOp *op) {
    const NativeValue arguments[] = {op->operands[0], op->operands[op->count - 1]};
    for (size_t k = 0; k < COUNT_OF(arguments); k++) {
        push_value(emitter, arguments[k], 0);
        wasm_op_with(&emitter->code, WASM_F64X2_EXTRACT_LANE, 0);
    }

    call_indirectly(emitter, op->call, SIGNATURE_FUNCTION);
    wasm_op(&emitter->code, WASM_F64X2_SPLAT);
}

static void push_condition(WasmEmitter *emitter, NativeValue mask) {
    push_value(emitter, mask, 0);
    wasm_op_with(&emitter->code, WASM_I32X4_EXTRACT_LANE, 0);
}

// ---- Operations

static void push_result(WasmEmitter *emitter, WasmOpcode opcode, const NativeValue *operands, uint32_t count,
                        uint32_t vector) {
    for (uint32_t k = 0; k < count; k++) push_value(emitter, operands[k], vector);
    wasm_op(&emitter->code, opcode);
}

// Pushes one vector of an operation's result.
static void push_op(WasmEmitter *emitter, const NativeOp *op, uint32_t vector) {
    static const WasmOpcode tests[] = {[IS_EQUAL] = WASM_F64X2_EQ,
                                       [IS_NOT_EQUAL] = WASM_F64X2_NE,
                                       [IS_LESS] = WASM_F64X2_LT,
                                       [IS_AT_MOST] = WASM_F64X2_LE};
    static const WasmOpcode plain[] = {
        [NATIVE_ADD] = WASM_F64X2_ADD,          [NATIVE_SUBTRACT] = WASM_F64X2_SUB,
        [NATIVE_MULTIPLY] = WASM_F64X2_MUL,     [NATIVE_DIVIDE] = WASM_F64X2_DIV,
        [NATIVE_AND] = WASM_V128_AND,           [NATIVE_OR] = WASM_V128_OR,
        [NATIVE_XOR] = WASM_V128_XOR,           [NATIVE_FLOOR] = WASM_F64X2_FLOOR,
        [NATIVE_CEILING] = WASM_F64X2_CEIL,     [NATIVE_TRUNCATE] = WASM_F64X2_TRUNC,
        [NATIVE_SQUARE_ROOT] = WASM_F64X2_SQRT,
    };
    const NativeValue *in = op->operands;

    if (op->kind == NATIVE_COPY) {
        push_value(emitter, in[0], vector);
    } else if (op->kind == NATIVE_FUNCTION) {
        push_function(emitter, op);
    } else if (op->kind == NATIVE_COMPARE) {
        push_result(emitter, tests[op->test], in, 2, vector);
    } else if (op->kind == NATIVE_BLEND) {
        push_result(emitter, WASM_V128_BITSELECT, (NativeValue[]){in[1], in[2], in[0]}, 3, vector);
    } else if (op->kind == NATIVE_LESSER || op->kind == NATIVE_GREATER) {
        // These give their first operand unless the second is strictly better.
        WasmOpcode opcode = op->kind == NATIVE_LESSER ? WASM_F64X2_PMIN : WASM_F64X2_PMAX;
        push_result(emitter, opcode, (NativeValue[]){in[1], in[0]}, 2, vector);
    } else {
        assert(op->kind < COUNT_OF(plain) && plain[op->kind]);
        push_result(emitter, plain[op->kind], in, op->count, vector);
    }
}

static void emit_effect(WasmEmitter *emitter, NativeValue at) {
    const NativeOp *op = &emitter->trace->ops[at];
    WasmBuffer *code = &emitter->code;

    if (op->kind == NATIVE_STORE) {
        emit_store(emitter, at);
    } else if (op->kind == NATIVE_CALL) {
        emit_call(emitter, op->call);
    } else if (op->kind == NATIVE_CALL_IF) {
        push_condition(emitter, op->operands[0]);
        wasm_op_with(code, WASM_IF, WASM_NO_RESULT);
        emit_call(emitter, op->call);
        wasm_op(code, WASM_END);
    } else if (op->kind == NATIVE_CARRY) {
        push_value(emitter, op->operands[0], 0);
        wasm_op_with(code, WASM_LOCAL_SET, emitter->first_local + op->id);
    } else {
        assert(op->kind == NATIVE_REPEAT_IF);
        push_condition(emitter, op->operands[0]);
        wasm_op_with(code, WASM_BR_IF, 0);
    }
}

static void emit_op(WasmEmitter *emitter, NativeValue at) {
    const NativeOp *op = &emitter->trace->ops[at];
    const OpUses *uses = &emitter->uses[at];
    WasmLocation *result = location_of(emitter, at);

    *result = (WasmLocation){.local = op->kind == NATIVE_CARRIED ? emitter->first_local + op->id : NONE};
    if (native_is_leaf(op) && uses->first_use != NONE) result->place = place_of_leaf(&emitter->unit->pool, op);
    if (!op_is_emitted(op, uses)) return;

    if (native_has_effect(op)) {
        emit_effect(emitter, at);
    } else {
        result->local = take_local(emitter);
        for (uint32_t vector = 0; vector < emitter->vectors; vector++) {
            push_op(emitter, op, vector);
            wasm_op_with(&emitter->code, WASM_LOCAL_SET, result->local + vector);
        }
    }

    for (uint32_t k = 0; k < op->count; k++)
        if (uses->next_use[k] == NONE) give_local_back(emitter, location_of(emitter, op->operands[k]));
}

// The operations up to `end`, for this many lanes.
static void emit_block(WasmEmitter *emitter, uint32_t end, uint32_t lanes) {
    emitter->vectors = (lanes + WASM_LANES - 1) / WASM_LANES;
    emitter->ends_with_one_lane = lanes % WASM_LANES;
    for (NativeValue at = emitter->first; at < end; at++) emit_op(emitter, at);
}

// ---- Functions

// False when memory runs out. Either way the emitter must be closed.
static bool open_emitter(WasmEmitter *emitter, uint32_t end) {
    size_t count = end - emitter->first + 1;
    emitter->locations = malloc(count * sizeof *emitter->locations);
    emitter->free_locals = malloc(count * sizeof *emitter->free_locals);
    emitter->first_local = emitter->scalar ? SCALAR_PARAMETERS : VECTOR_PARAMETERS;
    emitter->next_local = emitter->first_local + emitter->trace->carried;

    if (!emitter->locations || !emitter->free_locals) emitter->unit->out_of_memory = true;
    return !emitter->unit->out_of_memory;
}

// Returns the function's number.
static uint32_t close_emitter(WasmEmitter *emitter) {
    WasmSignature signature = emitter->scalar ? SIGNATURE_SCALAR : SIGNATURE_VECTOR;
    uint32_t locals = emitter->next_local - emitter->first_local;
    uint32_t function = unit_add_function(emitter->unit, signature, locals, &emitter->code);

    free(emitter->code.bytes);
    free(emitter->locations);
    free(emitter->free_locals);
    return function;
}

uint32_t code_add_scalar(CodeUnit *unit, const Trace *trace, const OpUses *uses) {
    WasmEmitter emitter = {.unit = unit, .trace = trace, .uses = uses, .scalar = true};
    if (!open_emitter(&emitter, trace->count)) return close_emitter(&emitter);

    for (uint32_t i = 0; i < trace->carried; i++) {
        push_place(&emitter, trace->ops[i].place, 0);
        wasm_op_with(&emitter.code, WASM_LOCAL_SET, emitter.first_local + i);
    }

    // A loop goes round only where a branch says so.
    wasm_op_with(&emitter.code, WASM_LOOP, WASM_NO_RESULT);
    emit_block(&emitter, trace->count, 1);
    wasm_op(&emitter.code, WASM_END);
    return close_emitter(&emitter);
}

static void push_sum(WasmBuffer *code, uint32_t local, uint32_t bytes) {
    wasm_op_with(code, WASM_LOCAL_GET, local);
    wasm_i32(code, bytes);
    wasm_op(code, WASM_I32_ADD);
}

// Pushes whether at least this many lanes are left.
static void push_has_lanes(WasmBuffer *code, uint32_t lanes) {
    push_sum(code, LANE, lanes * sizeof(double));
    wasm_op_with(code, WASM_LOCAL_GET, END_LANE);
    wasm_op(code, WASM_I32_LE_U);
}

static void emit_loop(WasmEmitter *emitter, uint32_t end, uint32_t stride) {
    static const uint32_t advancing[] = {LANE, TEMPORARIES, GATHERED};
    WasmBuffer *code = &emitter->code;

    push_has_lanes(code, stride);
    wasm_op_with(code, WASM_IF, WASM_NO_RESULT);
    wasm_op_with(code, WASM_LOOP, WASM_NO_RESULT);
    emit_block(emitter, end, stride);

    for (size_t i = 0; i < COUNT_OF(advancing); i++) {
        push_sum(code, advancing[i], stride * sizeof(double));
        wasm_op_with(code, WASM_LOCAL_SET, advancing[i]);
    }
    push_has_lanes(code, stride);
    wasm_op_with(code, WASM_BR_IF, 0);
    wasm_op(code, WASM_END);
    wasm_op(code, WASM_END);
}

uint32_t code_add_vector(CodeUnit *unit, const Trace *trace, const OpUses *uses, VectorSegment segment) {
    enum { STRIDE = INTERLEAVED * WASM_LANES };
    WasmEmitter emitter = {.unit = unit, .trace = trace, .uses = uses, .first = segment.first};
    if (!open_emitter(&emitter, segment.end)) return close_emitter(&emitter);

    if (segment.lanes >= STRIDE) emit_loop(&emitter, segment.end, STRIDE);

    uint32_t rest = segment.lanes % STRIDE;
    if (rest) {
        push_has_lanes(&emitter.code, rest);
        wasm_op_with(&emitter.code, WASM_IF, WASM_NO_RESULT);
        emit_block(&emitter, segment.end, rest);
        wasm_op(&emitter.code, WASM_END);
    }
    return close_emitter(&emitter);
}
