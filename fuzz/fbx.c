#include "exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    SinewError error;
    fuzz_exercise(data, size, "fuzz.fbx", NULL, &error);
    return 0;
}
