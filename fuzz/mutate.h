/* Random bytes mostly break the syntax. Half the mutations instead put an extreme in the place of a number,
 * which gets as far as the solvers. Each target includes this once. */
#ifndef FUZZ_MUTATE_H
#define FUZZ_MUTATE_H

#include "base/memory.h"
#include "math/random.h"

#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);

static inline bool fuzz_is_among(uint8_t byte, const char *set) {
    return byte && strchr(set, byte);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    static const char *const extremes[] = {"0",   "1",    "-1",   "2",    "0.5",  "90",    "180",  "1000",
                                           "1e9", "-1e9", "9e14", "1e20", "3e38", "1e-30", "1e-9", "0.001"};
    Random random = {seed};
    size_t start = size > 0 && random_bits(&random) % 2 ? 1 + random_bits(&random) % size : size;
    while (start < size &&
           !(fuzz_is_among(data[start - 1], " \t\n:,[") && fuzz_is_among(data[start], "-0123456789")))
        start++;
    const char *extreme = extremes[random_bits(&random) % SN_COUNT(extremes)];
    size_t end = start, length = strlen(extreme);
    while (end < size && fuzz_is_among(data[end], "+-.0123456789e"))
        end++;
    if (end == start || size - (end - start) + length > capacity)
        return LLVMFuzzerMutate(data, size, capacity);
    memmove(data + start + length, data + end, size - end);
    for (size_t i = 0; i < length; i++)
        data[start + i] = (uint8_t)extreme[i];
    return size - (end - start) + length;
}

#endif
