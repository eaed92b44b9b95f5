#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* At 0 every allocation has a block of its own, so that a test can fail each. */
#ifndef SN_ARENA_BLOCK_SIZE
#define SN_ARENA_BLOCK_SIZE 16384
#endif

#if defined(__has_feature) && !defined(__SANITIZE_ADDRESS__)
#if __has_feature(address_sanitizer)
#define SN_FENCED
#endif
#elif defined(__SANITIZE_ADDRESS__)
#define SN_FENCED
#endif

/* AddressSanitizer sees only whole blocks, unless it is told of a gap after each allocation. */
#ifdef SN_FENCED
#include <sanitizer/asan_interface.h>
enum { GAP = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)0)
enum { GAP = 0 };
#endif

enum { ALIGNMENT = 16, BLOCK_SIZE = SN_ARENA_BLOCK_SIZE, FIRST_CAPACITY = 4 };

typedef struct ArenaBlock {
    struct ArenaBlock *previous;
    size_t size;
} ArenaBlock;

static void *system_allocate(void *context, size_t size) {
    (void)context;
    return malloc(size);
}

static void system_release(void *context, void *memory) {
    (void)context;
    free(memory);
}

SinewAllocator sn_allocator(const SinewAllocator *given) {
    if (given && given->allocate && given->release)
        return *given;
    return (SinewAllocator){system_allocate, system_release, NULL};
}

static bool too_large(size_t count, size_t size) {
    return size != 0 && count > SIZE_MAX / 2 / size;
}

void *sn_allocate(const SinewAllocator *allocator, size_t count, size_t size) {
    if (too_large(count, size))
        return NULL;
    return allocator->allocate(allocator->context, count * size > 0 ? count * size : 1);
}

void sn_release(const SinewAllocator *allocator, void *memory) {
    if (memory)
        allocator->release(allocator->context, memory);
}

Arena sn_arena(const SinewAllocator *given) {
    return (Arena){.allocator = sn_allocator(given)};
}

static char *add_block(Arena *arena, size_t size) {
    ArenaBlock *block = sn_allocate(&arena->allocator, 1, sizeof *block + ALIGNMENT + size);
    if (!block)
        return NULL;
    *block = (ArenaBlock){arena->blocks, ALIGNMENT + size};
    arena->blocks = block;
    char *start = (char *)(block + 1);
    ASAN_POISON_MEMORY_REGION(start, block->size);
    return start + (sn_align((uintptr_t)start, ALIGNMENT) - (uintptr_t)start);
}

static void *hand_out(char *memory, size_t size) {
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memset(memory, 0, size);
}

void *sn_arena_allocate(Arena *arena, size_t count, size_t size) {
    if (too_large(count, size))
        return NULL;
    size_t bytes = sn_align(count * size > 0 ? count * size : 1, ALIGNMENT) + GAP;
    if (bytes > BLOCK_SIZE / 4) {
        char *own_block = add_block(arena, bytes);
        return own_block ? hand_out(own_block, GAP ? count * size : bytes) : NULL;
    }
    if (bytes > arena->left) {
        char *fresh = add_block(arena, BLOCK_SIZE);
        if (!fresh)
            return NULL;
        arena->next = fresh;
        arena->left = BLOCK_SIZE;
    }
    char *memory = arena->next;
    arena->next += bytes;
    arena->left -= bytes;
    return hand_out(memory, GAP ? count * size : bytes);
}

void *sn_arena_copy(Arena *arena, const void *items, size_t count, size_t size) {
    void *copy = sn_arena_allocate(arena, count, size);
    if (copy && count > 0)
        memcpy(copy, items, count * size);
    return copy;
}

char *sn_arena_text(Arena *arena, const char *text, size_t length) {
    char *copy = sn_arena_allocate(arena, length + 1, 1);
    if (copy && length > 0)
        memcpy(copy, text, length);
    return copy;
}

void *sn_arena_grow(Arena *arena, void *items, size_t count, size_t size) {
    /* Capacities are powers of two, so the count alone tells when the array is full. */
    bool full = count == 0 || (count >= FIRST_CAPACITY && (count & (count - 1)) == 0);
    if (!full)
        return items;
    void *larger = sn_arena_allocate(arena, count == 0 ? FIRST_CAPACITY : 2 * count, size);
    if (larger && count > 0)
        memcpy(larger, items, count * size);
    return larger;
}

void sn_arena_release(Arena arena) {
    for (ArenaBlock *block = arena.blocks; block;) {
        ArenaBlock *previous = block->previous;
        ASAN_UNPOISON_MEMORY_REGION(block + 1, block->size);
        sn_release(&arena.allocator, block);
        block = previous;
    }
}
