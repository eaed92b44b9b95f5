#include "mutate.h"
#include "scenes.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    SinewError error;
    fuzz_rig(data, size, &error);
    return 0;
}
