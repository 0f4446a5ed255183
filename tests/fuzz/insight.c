#include "tests/fuzz/support/pipeline.h"

// The reader tells the diagram's XML from ModelJSON by the text.
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    return fuzz_model("model.InsightMaker", bytes, size);
}
