#include "glue.h"

#include <string.h>

#define LINE_FLOATS 7

typedef struct Lines {
    float *next;
    int count, capacity;
} Lines;

static void store_line(void *context, const SinewPoint *from, const SinewPoint *to, SinewLineKind kind) {
    Lines *lines = context;
    if (lines->count++ >= lines->capacity)
        return;
    const float line[LINE_FLOATS] = {(float)from->x, (float)from->y, (float)from->z, (float)to->x,
                                     (float)to->y,   (float)to->z,   (float)kind};
    memcpy(lines->next, line, sizeof line);
    lines->next += LINE_FLOATS;
}

int web_draw(const SinewCharacter *character, const SinewMatrix *matrices, float *lines, int capacity) {
    Lines stored = {.capacity = capacity};
    stored.next = lines;
    sinew_character_draw(character, matrices, -1, store_line, &stored);
    return stored.count;
}

bool web_verify(const SinewBuilder *builder, const SinewSkeleton *skeleton, SinewError *error) {
    return sinew_builder_verify(builder, skeleton, host_report, NULL, error);
}

void web_host_ground(SinewGround *ground, void *id, bool has_nearest, bool has_place) {
    *ground = (SinewGround){sizeof *ground, id, host_cast, has_nearest ? host_nearest : NULL,
                            has_place ? host_place : NULL};
}

void web_cast(const SinewGround *ground, const SinewRay *ray, SinewHit *hit) {
    ground->cast(ground->context, ray, hit, 1);
}
