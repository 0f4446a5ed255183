// What the files of the WebAssembly back end share. A unit becomes a module of its own, which imports the memory and
// the table of functions of the module that made it.
#ifndef HECTOR_WASM_UNIT_H
#define HECTOR_WASM_UNIT_H

#include "runtime/native/code.h"
#include "runtime/native/numbers.h"
#include "runtime/native/wasm/encoding.h"

enum { WASM_LANES = 2 };

// The types of function, in the order of the module's section. code.h and trace.h give them in C.
typedef enum { SIGNATURE_SCALAR, SIGNATURE_VECTOR, SIGNATURE_CALL, SIGNATURE_FUNCTION, SIGNATURES } WasmSignature;

struct WasmUnit {
    CodeOptions options;
    NumberPool pool;
    bool out_of_memory;

    uint32_t count;        // of functions
    WasmBuffer signatures; // of each
    WasmBuffer bodies;
    uint32_t first; // of the functions in the table, once they are there; else 0
};

// Adds a function with this many vector locals after its parameters. Returns its number.
uint32_t unit_add_function(CodeUnit *unit, WasmSignature signature, uint32_t locals, const WasmBuffer *code);

#endif
