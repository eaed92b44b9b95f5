/* What every other header needs: the version, errors, memory hooks and geometry.
 *
 * Habits of the whole API:
 * - A call that can fail returns NULL, false or -1 and fills its last argument, which may be NULL.
 * - A struct that starts with `size` may gain members at its end. Set `size` to its sizeof. Members left
 *   at zero take their defaults, unless the struct has a `_default` function: then start from that.
 * - Arrays and strings given to a `_create` function are copied. Every `_destroy` accepts NULL.
 * - Time is in seconds and angles are in degrees. No unit of length, up axis or handedness is assumed. */
#ifndef SINEW_BASE_H
#define SINEW_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SINEW_VERSION "0.1.0"

#if defined(_WIN32) && defined(SINEW_BUILD_SHARED)
#define SINEW_EXPORT __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SINEW_EXPORT __attribute__((visibility("default")))
#else
#define SINEW_EXPORT
#endif

#ifdef __cplusplus
#define SINEW_API extern "C" SINEW_EXPORT
#else
#define SINEW_API SINEW_EXPORT
#endif

/* The version of the library that is linked, to compare with SINEW_VERSION. */
SINEW_API const char *sinew_version(void);

typedef enum SinewStatus {
    SINEW_OK,
    SINEW_ERROR_INPUT,  /* an argument, a text or a file's content is wrong */
    SINEW_ERROR_MEMORY, /* an allocation failed, or a buffer is too small */
    SINEW_ERROR_LIMIT,  /* the input is beyond a stated limit */
    SINEW_ERROR_FILE    /* a file could not be read or written */
} SinewStatus;

typedef struct SinewError {
    SinewStatus status;
    char message[508]; /* UTF-8: the place, the cause and, where there is one, the cure */
} SinewError;

/* Memory hooks, copied by the object that they are given to. NULL in their place means malloc and free. */
typedef struct SinewAllocator {
    void *(*allocate)(void *context, size_t size); /* aligned as malloc's; NULL when it fails */
    void (*release)(void *context, void *memory);
    void *context;
} SinewAllocator;

typedef struct SinewVec3 {
    float x, y, z;
} SinewVec3;

/* A position in the world, in doubles so that distance from the origin costs no accuracy. */
typedef struct SinewPoint {
    double x, y, z;
} SinewPoint;

typedef struct SinewQuat {
    float x, y, z, w;
} SinewQuat;

/* A joint in its parent's space: scaled, then rotated, then translated. */
typedef struct SinewTransform {
    SinewVec3 translation;
    SinewQuat rotation;
    SinewVec3 scale;
} SinewTransform;

/* An affine transform: where it sends the three axes, and the origin. */
typedef struct SinewMatrix {
    SinewVec3 x, y, z, origin;
} SinewMatrix;

/* Something rigid in the world: a character's root, or a moving surface. */
typedef struct SinewPlacement {
    SinewPoint position;
    SinewQuat rotation;
    float scale; /* above zero */
} SinewPlacement;

#endif
