#ifndef GODOT_NODE_HASH_H
#define GODOT_NODE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* FNV-1a's steps. It is never zero, which can then stand for none. */
static inline uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        seed = (seed ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3u;
    return seed ? seed : 1;
}

#endif
