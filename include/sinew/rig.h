/* A rig says what a character can do: sets of processors, and their settings.
 *
 * A builder holds a rig file in memory. Compiling it for a skeleton gives an immutable SinewRig, which
 * characters and threads share. */
#ifndef SINEW_RIG_H
#define SINEW_RIG_H

#include "pose.h"

#define SINEW_MAX_PROCESSORS 1024

typedef struct SinewBuilder SinewBuilder;
typedef struct SinewRig SinewRig;

/* Rigs compiled from it, and their characters, use the same allocator. */
SINEW_API SinewBuilder *sinew_builder_create(const SinewAllocator *allocator, SinewError *error);
SINEW_API void sinew_builder_destroy(SinewBuilder *builder);

/* Adds the text of a rig or library file to what the builder holds: sets and colliders go after those that
 * are there, and tags, limits and soles replace those of the same name. `source` names the text in errors. */
SINEW_API bool sinew_builder_read(SinewBuilder *builder, const void *text, size_t size, const char *source,
                                  SinewError *error);
/* Adds a VRM 0.x or 1.0 avatar's own rig: its humanoid map as tags, its colliders, and a set "VRM" with its
 * node constraints and springs. `json` is the glTF file's JSON text, and joint N of the skeleton is its node
 * N. A file that has none of these adds nothing. */
SINEW_API bool sinew_builder_read_vrm(SinewBuilder *builder, const SinewSkeleton *skeleton, const void *json,
                                      size_t size, const char *source, SinewError *error);
/* Adds what suits a skeleton, written out so that it can be edited: the tags that the builder lacks; if it
 * has legs, a set "Walk" with a walker that lists them; and unless the builder has springs, a set "Springs"
 * for its tails, antennae, ears, hair and cloth, less those that the builder's clips move. */
SINEW_API bool sinew_builder_propose(SinewBuilder *builder, const SinewSkeleton *skeleton, SinewError *error);
/* Adds a processor to a set, making the set if it is new. A NULL `name` stands for the type. */
SINEW_API bool sinew_builder_add(SinewBuilder *builder, const char *set, const char *type, const char *name,
                                 SinewError *error);
/* `key` is set[.processor[.part]].setting, or an ending of that which is unique. `value` is as a rig file
 * has it, except that a name needs no quotes and a vector no brackets. */
SINEW_API bool sinew_builder_set(SinewBuilder *builder, const char *key, const char *value,
                                 SinewError *error);
/* Names a clip, so that a walker's "styles" can use it; "#0" is the first that was added. It must outlive the
 * builder's last use. A rig keeps what it needs, and not the clip. */
SINEW_API bool sinew_builder_add_clip(SinewBuilder *builder, const char *name, const SinewClip *clip,
                                      SinewError *error);
/* Stores the soles that the skeleton's skin shows, so that foot_placement has them in a host that gives no
 * skin. */
SINEW_API bool sinew_builder_store_soles(SinewBuilder *builder, const SinewSkeleton *skeleton,
                                         SinewError *error);
/* Writes a rig file as snprintf would: returns its whole length, and stores what fits, with a terminator. */
SINEW_API size_t sinew_builder_write(const SinewBuilder *builder, char *buffer, size_t capacity);

/* The skeleton must outlive the rig; the builder need not. */
SINEW_API SinewRig *sinew_rig_create(const SinewBuilder *builder, const SinewSkeleton *skeleton,
                                     SinewError *error);
SINEW_API void sinew_rig_destroy(SinewRig *rig);
/* What is odd about the rig but obeyed. NULL past the last. */
SINEW_API const char *sinew_rig_warning(const SinewRig *rig, int index);

/* The way that the model faces, unit and level in model space: the skeleton's own, or else the one found. */
SINEW_API SinewVec3 sinew_rig_forward(const SinewRig *rig);
/* The rotation of a root that stays upright and faces the model along `direction`, in world space. */
SINEW_API SinewQuat sinew_rig_heading(const SinewRig *rig, SinewVec3 direction);

typedef enum SinewVerdict { SINEW_SOUND, SINEW_DOUBTFUL, SINEW_BROKEN } SinewVerdict;
/* `subject` is a processor's key, or for a fault elsewhere a set's name, "tags", "limits" and so on. */
typedef void SinewReport(void *context, const char *subject, SinewVerdict verdict, const char *message);
/* Checks as sinew_rig_create does, but goes on past a fault and reports once on every processor. False, with
 * the first fault, when anything is broken. `report` may be NULL. */
SINEW_API bool sinew_builder_verify(const SinewBuilder *builder, const SinewSkeleton *skeleton,
                                    SinewReport *report, void *context, SinewError *error);

/* The things that a rig names. Each kind has ids from 0, which hold for that rig alone. */
typedef enum SinewKind {
    SINEW_JOINT, /* found by "#12", a tag or a name */
    SINEW_SET,
    SINEW_PROCESSOR, /* set.processor; found by an ending that is unique */
    SINEW_SETTING,   /* set[.processor[.part]].setting; likewise */
    SINEW_TARGET,
    SINEW_PARAMETER
} SinewKind;

SINEW_API int sinew_rig_count(const SinewRig *rig, SinewKind kind);
/* NULL for an id that does not exist. */
SINEW_API const char *sinew_rig_name(const SinewRig *rig, SinewKind kind, int id);
/* Searches by text, so look ids up once and keep them. */
SINEW_API int sinew_rig_find(const SinewRig *rig, SinewKind kind, const char *name, SinewError *error);

/* Describes every setting as JSON, for editors: name, type, unit, range, default and meaning, by table.
 * Writes as sinew_builder_write does. */
SINEW_API size_t sinew_settings_describe(char *buffer, size_t capacity);

#endif
