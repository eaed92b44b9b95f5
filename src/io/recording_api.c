/* The public calls over a recording: they check a host's arguments, and add the root's travel. */
#include "io/gltf/fields.h"
#include "io/recording.h"
#include "math/float_mode.h"
#include "math/placement.h"
#include "text/encoding.h"

#include <string.h>

static bool check_def(const SinewRecordingDef *def, SinewError *error) {
    if (!def->skeleton)
        return sn_fail(error, SINEW_ERROR_INPUT, "the recording has no skeleton");
    if (def->name && !def->name[0])
        return sn_fail(error, SINEW_ERROR_INPUT, "the animation's name is empty; give one, or NULL");
    return def->expected_frames >= 0 ||
           sn_fail(error, SINEW_ERROR_INPUT, "expected_frames is %d; it cannot be negative",
                   def->expected_frames);
}

static bool finish(Recording *recording, const char *name, SinewError *error) {
    recording->world_pose =
        sn_allocate(&recording->allocator, (size_t)recording->skeleton->joint_count, sizeof(Transform));
    if (!recording->world_pose)
        return sn_fail_memory(error);
    if (!name)
        return true;
    int line;
    recording->name = sn_decode_text(&recording->allocator, name, strlen(name), &line, error);
    return recording->name || sn_error_prefix(error, "the animation's name");
}

SinewRecording *sinew_recording_create(const SinewRecordingDef *given, SinewError *error) {
    SinewRecordingDef def = {0};
    if (!sn_read_sized(&def, sizeof def, given, SN_SIZE_THROUGH(SinewRecordingDef, allocator),
                       "SinewRecordingDef", error) ||
        !check_def(&def, error))
        return NULL;
    Recording *recording = sn_recording_create(def.skeleton, def.expected_frames, def.allocator, error);
    if (recording && finish(recording, def.name, error))
        return recording;
    sn_recording_destroy(recording);
    return NULL;
}

void sinew_recording_destroy(SinewRecording *recording) {
    sn_recording_destroy(recording);
}

bool sinew_recording_add(SinewRecording *recording, double time, const SinewTransform *pose,
                         const SinewPlacement *root, SinewError *error) {
    int frame = recording->frame_count;
    if (!pose)
        return sn_fail(error, SINEW_ERROR_INPUT, "the pose of frame %d is NULL", frame);
    if (!isfinite(time) || time < 0)
        return sn_fail(error, SINEW_ERROR_INPUT, "the time of frame %d must be finite and not negative",
                       frame);
    if (root && !placement_valid(root))
        return sn_fail(
            error, SINEW_ERROR_INPUT,
            "the root of frame %d must be finite, with a rotation that is not zero and a scale above zero",
            frame);
    if (root) {
        memcpy(recording->world_pose, pose, (size_t)recording->skeleton->joint_count * sizeof *pose);
        sinew_pose_to_world(recording->skeleton, root, recording->world_pose);
    }
    FloatMode host = sn_float_mode_enter();
    bool added = sn_recording_add(recording, time, root ? recording->world_pose : pose, error);
    sn_float_mode_leave(host);
    return added;
}

/* BVH has one frame time. The last step may be a short one, and the times are rounded to floats. */
static bool check_even(const Recording *recording, const char *path, SinewError *error) {
    const float *times = recording->times;
    int steps = recording->frame_count - 2;
    for (int frame = 1; frame < steps; frame++) {
        double step = ((double)times[steps] - times[0]) / steps;
        if (fabs(times[frame] - (times[0] + frame * step)) > step / 2 + 2e-7 * times[steps])
            return sn_fail(
                error, SINEW_ERROR_INPUT,
                "%s: BVH needs evenly spaced frames, and frame %d is not; use a fixed time step, or .glb",
                path, frame);
    }
    return true;
}

bool sinew_model_save(const SinewModel *model, const SinewRecording *recording, const char *path,
                      SinewError *error) {
    if (!model || !path)
        return sn_fail(error, SINEW_ERROR_INPUT, "the %s is NULL",
                       model ? "path to save to" : "model to save");
    if (recording && recording->frame_count == 0)
        return sn_fail(error, SINEW_ERROR_INPUT, "%s: the recording has no frames", path);
    if (recording && recording->skeleton->joint_count > sn_json_count(model->root, "nodes"))
        return sn_fail(error, SINEW_ERROR_INPUT, "%s: the recording's skeleton was not created from %s", path,
                       model->name);
    if (recording && sn_has_ending(path, ".bvh") && !check_even(recording, path, error))
        return false;
    return sn_model_save(model, recording, path, error);
}
