/* What JavaScript needs beside the public API: callbacks, and structs that C passes by value. */
#ifndef WEB_NATIVE_GLUE_H
#define WEB_NATIVE_GLUE_H

#include <sinew/sinew.h>

/* Stores seven floats a line: both ends, then the kind. Returns how many lines there are, stored or not. */
int web_draw(const SinewCharacter *character, const SinewMatrix *matrices, float *lines, int capacity);
bool web_verify(const SinewBuilder *builder, const SinewSkeleton *skeleton, SinewError *error);
/* Fills in a ground that calls JavaScript, with `id` as its context. */
void web_host_ground(SinewGround *ground, void *id, bool has_nearest, bool has_place);
void web_cast(const SinewGround *ground, const SinewRay *ray, SinewHit *hit);

#ifdef __wasm__
#define FROM_HOST(name) __attribute__((import_module("host"), import_name(name)))
#else
#define FROM_HOST(name)
#endif

FROM_HOST("report")
void host_report(void *context, const char *subject, SinewVerdict verdict, const char *message);
FROM_HOST("cast") void host_cast(void *context, const SinewRay *rays, SinewHit *hits, int count);
FROM_HOST("nearest")
void host_nearest(void *context, const SinewSphere *spheres, SinewNearest *found, int count);
FROM_HOST("place") bool host_place(void *context, uint32_t surface, SinewPlacement *placement);

#endif
