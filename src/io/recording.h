/* An animation, taken down one pose at a time, and saving a model with it. */
#ifndef SN_IO_RECORDING_H
#define SN_IO_RECORDING_H

#include "anatomy/anatomy.h"
#include "io/model.h"

/* One path of one joint. It takes memory only from the frame in which it first changes. */
typedef struct RecordedChannel {
    float first[4];
    float *values;        /* NULL while it is constant, else a value for every frame */
    SinewChannel reduced; /* optional: fewer keys, which glTF gets in place of `values`; not its own memory */
} RecordedChannel;

typedef struct SinewRecording {
    SinewAllocator allocator;
    const SinewSkeleton *skeleton;
    int frame_count, capacity, expected_frames;
    size_t frame_bytes;
    float *times;
    RecordedChannel *channels; /* at 3 * joint + SinewChannelPath */
    char *name;                /* NULL means "sinew" */
    Transform *world_pose;     /* scratch for sinew_recording_add */
    /* Optional: 1 + the model's clip that looped under it from time 0, whose morph weights are saved with it.
     */
    int clip;
    float clip_length;
    TagList tags;                      /* optional: the rig's own, for a .vrma */
    const struct SinewRecording *next; /* optional: another animation to save with it */
} Recording;

/* A loop's last moment shows its last key, so that a clip baked for its own length does not end on its first.
 */
static inline float sn_looped_time(double length, double time) {
    return length <= 0 ? 0 : (float)(time > length * (1 + 1e-6) ? fmod(time, length) : time);
}

/* The skeleton is that of the model that will be saved, and must outlive the recording. `expected_frames` may
 * be 0; the right number saves copying. */
Recording *sn_recording_create(const SinewSkeleton *skeleton, int expected_frames,
                               const SinewAllocator *allocator, SinewError *error);
void sn_recording_destroy(Recording *recording);
/* Times rise from 0. The pose is local, with the character's travel in the joints that have no parent. */
bool sn_recording_add(Recording *recording, double time, const Transform *pose, SinewError *error);
void sn_recording_pose(const Recording *recording, int frame, Transform *pose);
const float *sn_recorded_value(const Recording *recording, int channel, int frame);
bool sn_recorded_at_rest(const Recording *recording, int channel);

/* sinew_model_save, without the checks of its arguments. */
bool sn_model_save(const SinewModel *model, const Recording *recording, const char *path, SinewError *error);
/* Refuses a name that promises a format which is not written, so that a caller can do so before its work. */
bool sn_check_output_name(const char *path, SinewError *error);
/* BVH and VRM Animation files do, and they have a key on every frame. */
bool sn_holds_one_animation(const char *path);
/* The bytes of such a .glb, in the arena. */
bool sn_model_to_glb(const SinewModel *model, const Recording *recording, Arena *arena, Bytes *glb,
                     SinewError *error);

#endif
