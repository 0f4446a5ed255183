#include "tests/fuzz/support/pipeline.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    return fuzz_model("model.hm", bytes, size);
}
