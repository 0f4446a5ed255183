// This target has the WebAssembly back end in place of x86-64's. Its modules are written, and then refused, so the
// interpreter runs.
#include "tests/fuzz/support/pipeline.h"

uint32_t host_load(const uint8_t *module, size_t size, uint32_t count) {
    (void)module;
    (void)size;
    (void)count;
    return 0;
}

void host_unload(uint32_t first, uint32_t count) {
    (void)first;
    (void)count;
    UNREACHABLE();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    return fuzz_model("model.xmile", bytes, size);
}
