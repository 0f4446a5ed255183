// Puts a unit's functions in a module, and has the host load it.
#include "runtime/native/wasm/unit.h"

#include <stdlib.h>

#define HOST_IMPORT(name) __attribute__((import_module("code"), import_name(#name)))

// Instantiates the module, whose global `first` says where in the table its functions go. Returns that, or 0 if the
// host will not have it.
HOST_IMPORT(load) uint32_t host_load(const uint8_t *module, size_t size, uint32_t count);
// Gives their places in the table back.
HOST_IMPORT(unload) void host_unload(uint32_t first, uint32_t count);

// A browser compiles the module in its turn, and its interpreter is slower too.
const CodeCosts code_costs = {
    .unit = 300000,
    .scalar_instruction = 300,
    .vector_instruction = 600,
    .scalar_saving = 2,
    .lane_saving = 0.1,
};

bool code_is_available(uint32_t lanes) {
    return lanes == WASM_LANES;
}

uint32_t code_most_sums(uint32_t lanes) {
    (void)lanes;
    return 0;
}

bool code_has_windows(uint32_t lanes, size_t distance) {
    (void)lanes;
    (void)distance;
    return false;
}

CodeUnit *code_open(const CodeOptions *options) {
    CodeUnit *unit = calloc(1, sizeof *unit);
    if (!unit) return NULL;

    unit->options = *options;
    unit->pool.capacity = most_numbers(options->instructions);
    unit->pool.numbers = malloc(unit->pool.capacity * sizeof(double));
    if (unit->pool.numbers) return unit;

    free(unit);
    return NULL;
}

void code_close(CodeUnit *unit) {
    if (!unit) return;

    if (unit->first) host_unload(unit->first, unit->count);
    free(unit->pool.numbers);
    free(unit->signatures.bytes);
    free(unit->bodies.bytes);
    free(unit);
}

uint32_t unit_add_function(CodeUnit *unit, WasmSignature signature, uint32_t locals, const WasmBuffer *code) {
    enum { KINDS_OF_LOCAL = 1 };
    WasmBuffer body = {.out_of_memory = code->out_of_memory};
    wasm_unsigned(&body, KINDS_OF_LOCAL);
    wasm_unsigned(&body, locals);
    wasm_byte(&body, WASM_V128);
    wasm_bytes(&body, code->bytes, code->size);
    wasm_op(&body, WASM_END);

    wasm_sized(&unit->bodies, &body);
    free(body.bytes);
    wasm_unsigned(&unit->signatures, signature);
    return unit->count++;
}

// ---- Sections

static void write_types(const CodeUnit *unit, WasmBuffer *out) {
    (void)unit;

    // Each is a tag, and then the parameters and the results, after their counts.
    enum { FUNCTION = 0x60, I = WASM_I32, F = WASM_F64 };
    // clang-format off
    static const uint8_t types[] = {
        SIGNATURES,
        FUNCTION, 1, I, 0,
        FUNCTION, 6, I, I, I, I, I, I, 0,
        FUNCTION, 2, I, I, 0,
        FUNCTION, 2, F, F, 1, F,
    };
    // clang-format on
    wasm_bytes(out, types, sizeof types);
}

static void write_name(WasmBuffer *out, const char *name) {
    wasm_unsigned(out, strlen(name));
    wasm_bytes(out, name, strlen(name));
}

static void write_import(WasmBuffer *out, const char *name, const uint8_t *description, size_t size) {
    write_name(out, "engine");
    write_name(out, name);
    wasm_bytes(out, description, size);
}

static void write_imports(const CodeUnit *unit, WasmBuffer *out) {
    (void)unit;
    enum { TABLE = 1, MEMORY = 2, GLOBAL = 3, OF_FUNCTIONS = 0x70, AT_LEAST = 0, CONSTANT = 0, IMPORTS = 3 };
    static const uint8_t table[] = {TABLE, OF_FUNCTIONS, AT_LEAST, 0};
    static const uint8_t memory[] = {MEMORY, AT_LEAST, 0};
    static const uint8_t first[] = {GLOBAL, WASM_I32, CONSTANT};

    wasm_unsigned(out, IMPORTS);
    write_import(out, "table", table, sizeof table);
    write_import(out, "memory", memory, sizeof memory);
    write_import(out, "first", first, sizeof first);
}

static void write_functions(const CodeUnit *unit, WasmBuffer *out) {
    wasm_unsigned(out, unit->count);
    wasm_bytes(out, unit->signatures.bytes, unit->signatures.size);
}

// One active segment puts all the functions in the table.
static void write_elements(const CodeUnit *unit, WasmBuffer *out) {
    enum { SEGMENTS = 1, ACTIVE = 0 };
    wasm_unsigned(out, SEGMENTS);
    wasm_unsigned(out, ACTIVE);
    wasm_op_with(out, WASM_GLOBAL_GET, 0);
    wasm_op(out, WASM_END);

    wasm_unsigned(out, unit->count);
    for (uint32_t function = 0; function < unit->count; function++) wasm_unsigned(out, function);
}

static void write_bodies(const CodeUnit *unit, WasmBuffer *out) {
    wasm_unsigned(out, unit->count);
    wasm_bytes(out, unit->bodies.bytes, unit->bodies.size);
}

static WasmBuffer write_module(const CodeUnit *unit) {
    static const uint8_t header[] = {0, 'a', 's', 'm', 1, 0, 0, 0};
    static const struct {
        uint8_t id;
        void (*write)(const CodeUnit *unit, WasmBuffer *out);
    } sections[] = {
        {1, write_types}, {2, write_imports}, {3, write_functions}, {9, write_elements}, {10, write_bodies}};

    WasmBuffer module = {0};
    WasmBuffer section = {0};
    wasm_bytes(&module, header, sizeof header);

    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        sections[i].write(unit, &section);
        wasm_byte(&module, sections[i].id);
        wasm_sized(&module, &section);
    }

    free(section.bytes);
    return module;
}

bool code_finish(CodeUnit *unit) {
    bool incomplete = unit->out_of_memory || unit->signatures.out_of_memory || unit->bodies.out_of_memory;
    if (incomplete || unit->pool.overflowed) return false;

    WasmBuffer module = write_module(unit);
    if (!module.out_of_memory) unit->first = host_load(module.bytes, module.size, unit->count);
    free(module.bytes);
    return unit->first != 0;
}

// In WebAssembly, a function's address is its place in the table.
uintptr_t code_function(const CodeUnit *unit, uint32_t number) {
    return unit->first + number;
}

// The browser does its own spilling.
size_t code_spill_bytes(const CodeUnit *unit) {
    (void)unit;
    return 0;
}
