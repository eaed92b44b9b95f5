/* Allocation through the host's hooks. */
#ifndef SN_BASE_MEMORY_H
#define SN_BASE_MEMORY_H

#include <sinew/base.h>

#define SN_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* The given hooks, or malloc and free for NULL. */
SinewAllocator sn_allocator(const SinewAllocator *given);
/* `count` items, not zeroed. NULL when it fails or the size overflows. */
void *sn_allocate(const SinewAllocator *allocator, size_t count, size_t size);
void sn_release(const SinewAllocator *allocator, void *memory);

/* Memory that is released all at once. An object keeps its own arena inside itself. */
typedef struct Arena {
    SinewAllocator allocator;
    struct ArenaBlock *blocks;
    char *next;
    size_t left;
} Arena;

Arena sn_arena(const SinewAllocator *given);
/* `count` zeroed items, aligned to 16 bytes. NULL only when it fails, even for none. */
void *sn_arena_allocate(Arena *arena, size_t count, size_t size);
void *sn_arena_copy(Arena *arena, const void *items, size_t count, size_t size);
/* A copy of `length` bytes with a terminator. */
char *sn_arena_text(Arena *arena, const char *text, size_t length);
/* An array of `count` items with room for one more: `items` itself, or a larger copy. The array must have
 * grown from NULL through this function alone. */
void *sn_arena_grow(Arena *arena, void *items, size_t count, size_t size);
/* Takes the arena by value, since it may be stored in the memory that it releases. */
void sn_arena_release(Arena arena);

#define SN_NEW(arena, type, count) ((type *)sn_arena_allocate(arena, (size_t)(count), sizeof(type)))

static inline size_t sn_align(size_t size, size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

#endif
