/* BVH has no rest rotations and no scales. So each joint is written with the model's own axes in the rest
 * pose, and gains position channels if turning alone would not put it where it was. */
#include "io/atomic.h"
#include "io/bvh/bvh.h"

#include <inttypes.h>
#include <string.h>

#define HALF_TURN 3.14159265358979323846
enum { DEEPEST_INDENT = 32 };

typedef struct Written {
    BvhJoint joint;
    bool kept;
    Vec3 zero;        /* what its position channels are measured from */
    Quat unturn;      /* the inverse of its rest rotation in model space */
    Quat rotation;    /* this frame's, from rest, in model space */
    Transform local;  /* this frame's, as BVH has it */
    uint8_t axes[3];  /* of its rotation channels, in order */
    double angles[3]; /* the last frame's, in radians */
} Written;

typedef struct Writer {
    const Recording *recording;
    const SinewSkeleton *skeleton;
    FILE *stream;
    Written *joints;
    Transform *pose;
    Matrix *matrices;
    bool extra_root; /* most readers take only one */
} Writer;

/* printf's decimal point would follow the host's locale. */
static void put_number(FILE *stream, const char *before, double number, int places) {
    int64_t unit = 1;
    for (int i = 0; i < places; i++)
        unit *= 10;
    double size = fabs(number) < 9e14 ? fabs(number) : 9e14;
    int64_t whole = (int64_t)size, part = (int64_t)((size - (double)whole) * (double)unit + 0.5);
    fprintf(stream, "%s%s%" PRId64 ".%0*" PRId64, before, number < 0 && whole + part > 0 ? "-" : "",
            whole + part / unit, places, part % unit);
}

static void pose_frame(Writer *writer, int frame) {
    const SinewSkeleton *skeleton = writer->skeleton;
    sn_recording_pose(writer->recording, frame, writer->pose);
    sinew_pose_matrices(skeleton, writer->pose, writer->matrices);
    for (int rank = 0; rank < skeleton->joint_count; rank++) {
        int index = skeleton->order[rank], parent = skeleton->parents[index];
        Written *own = &writer->joints[index];
        own->rotation = q_mul(m_rotation(&writer->matrices[index]), own->unturn);
        Quat above = parent < 0 ? q_identity() : writer->joints[parent].rotation;
        Matrix space = parent < 0 ? m_identity() : writer->matrices[parent];
        own->local.rotation = q_mul(q_inverse(above), own->rotation);
        own->local.translation = q_unrotate(above, m_vector(&space, writer->pose[index].translation));
    }
}

static int count_channels(const BvhJoint *joint, int kind) {
    int count = 0;
    for (int i = 0; i < joint->channel_count; i++)
        count += joint->channels[i] / 3 == kind / 3;
    return count;
}

/* Completes a kind of channel to one for each axis, in the order that it had. Positions go first. */
static void complete(BvhJoint *joint, int kind) {
    static const uint8_t usual[2][3] = {{0, 1, 2}, {5, 3, 4}};
    for (int i = 0; i < 3; i++) {
        uint8_t channel = usual[kind / 3][i];
        if (memchr(joint->channels, channel, joint->channel_count))
            continue;
        size_t place = kind == BVH_POSITION ? (size_t)count_channels(joint, kind) : joint->channel_count;
        memmove(joint->channels + place + 1, joint->channels + place, joint->channel_count++ - place);
        joint->channels[place] = channel;
    }
}

static void start_joint(Writer *writer, const BvhLayout *layout, int index) {
    const SinewSkeleton *skeleton = writer->skeleton;
    Written *own = &writer->joints[index];
    BvhJoint *joint = &own->joint;
    Matrix above = sn_rest_parent(skeleton, index);
    /* The reader may have changed a capture's rest pose, which its channels replace. */
    const BvhJoint *given = layout && index < layout->count ? &layout->joints[index] : NULL;
    own->unturn = given ? q_identity() : q_inverse(m_rotation(&skeleton->rest_model[index]));
    joint->offset = given ? given->offset : m_vector(&above, skeleton->rest[index].translation);
    for (int i = 0; given && i < given->channel_count; i++) {
        if (given->channels[i] < BVH_SCALE &&
            !memchr(joint->channels, given->channels[i], joint->channel_count))
            joint->channels[joint->channel_count++] = given->channels[i];
    }
    own->zero = given && layout->relative && skeleton->parents[index] >= 0 ? joint->offset : v3_zero();
    joint->end_site = given && given->end_site && skeleton->subtree_size[index] == 1;
    if (!given || count_channels(joint, BVH_ROTATION) > 0 ||
        (!joint->end_site && !sn_recorded_at_rest(writer->recording, 3 * index + SINEW_ROTATION)))
        complete(joint, BVH_ROTATION);
    if (!given && skeleton->parents[index] < 0)
        complete(joint, BVH_POSITION);
    for (int i = 0, found = 0; i < joint->channel_count; i++) {
        if (joint->channels[i] >= BVH_ROTATION)
            own->axes[found++] = joint->channels[i] - BVH_ROTATION;
    }
}

/* With a skin, trees of nodes that have none of its joints are left out: meshes, lights and cameras. */
static void choose_joints(Writer *writer) {
    const SinewSkeleton *skeleton = writer->skeleton;
    bool skinned = memchr(skeleton->skinned, true, (size_t)skeleton->joint_count) != NULL;
    int roots = 0;
    for (int rank = 0; rank < skeleton->joint_count;) {
        int end = rank + skeleton->subtree_size[skeleton->order[rank]];
        bool kept = !skinned;
        for (int i = rank; i < end; i++)
            kept |= skeleton->skinned[skeleton->order[i]];
        for (roots += kept; rank < end; rank++)
            writer->joints[skeleton->order[rank]].kept = kept;
    }
    writer->extra_root = roots > 1;
}

static void add_positions(Writer *writer) {
    for (int frame = 0; frame < writer->recording->frame_count; frame++) {
        pose_frame(writer, frame);
        for (int index = 0; index < writer->skeleton->joint_count; index++) {
            Written *own = &writer->joints[index];
            float stray = v3_distance(own->local.translation, own->joint.offset);
            if (!own->joint.end_site && stray > 1e-5f * v3_length(own->joint.offset) + 1e-7f)
                complete(&own->joint, BVH_POSITION);
        }
    }
}

static void start_line(FILE *stream, int depth, const char *text) {
    fputc('\n', stream);
    for (int i = 0; i < i_min(depth, DEEPEST_INDENT); i++)
        fputc('\t', stream);
    fputs(text, stream);
}

static void open_joint(FILE *stream, int depth, const BvhJoint *joint, const char *name) {
    start_line(stream, depth, joint->end_site ? "End Site" : depth == 0 ? "ROOT " : "JOINT ");
    for (; !joint->end_site && *name; name++)
        fputc((unsigned char)*name < ' ' || *name == '{' || *name == '}' ? '_' : *name, stream);
    start_line(stream, depth, "{");
    start_line(stream, depth + 1, "OFFSET");
    put_number(stream, " ", joint->offset.x, 6);
    put_number(stream, " ", joint->offset.y, 6);
    put_number(stream, " ", joint->offset.z, 6);
    if (joint->end_site)
        return;
    start_line(stream, depth + 1, "CHANNELS ");
    fprintf(stream, "%d", joint->channel_count);
    for (int i = 0; i < joint->channel_count; i++)
        fprintf(stream, " %s", sn_bvh_channel_names[joint->channels[i]]);
}

static void put_hierarchy(const Writer *writer) {
    const SinewSkeleton *skeleton = writer->skeleton;
    FILE *stream = writer->stream;
    int depth = 0;
    fputs("HIERARCHY", stream);
    if (writer->extra_root)
        open_joint(stream, depth++, &(BvhJoint){.channel_count = 6, .channels = {0, 1, 2, 5, 3, 4}},
                   "sinew_root");
    for (int rank = 0; rank < skeleton->joint_count; rank++) {
        int index = skeleton->order[rank];
        const Written *own = &writer->joints[index];
        if (!own->kept)
            continue;
        char number[24];
        snprintf(number, sizeof number, "node_%d", index);
        open_joint(stream, depth++, &own->joint, skeleton->names[index][0] ? skeleton->names[index] : number);
        if (skeleton->subtree_size[index] == 1 && !own->joint.end_site) {
            open_joint(stream, depth, &(BvhJoint){.end_site = true}, "");
            start_line(stream, depth, "}");
        }
        for (; index >= 0 && skeleton->rank[index] + skeleton->subtree_size[index] == rank + 1;
             index = skeleton->parents[index])
            start_line(stream, --depth, "}");
    }
    if (writer->extra_root)
        start_line(stream, 0, "}");
}

/* Of all the angles that give this rotation, those nearest to the last frame's, so that curves do not jump.
 */
static void find_angles(Written *own) {
    Matrix m = m_rigid(own->local.rotation, v3_zero());
    const double r[3][3] = {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
    int i = own->axes[0], j = own->axes[1], k = own->axes[2];
    double sign = j == (i + 1) % 3 ? 1 : -1, level = hypot(r[j][k], r[k][k]);
    double a = level > 1e-6 ? atan2(-sign * r[j][k], r[k][k]) : own->angles[0],
           b = atan2(sign * r[i][k], level);
    /* The third angle comes from what the first leaves, so the two agree even in gimbal lock. */
    double c = atan2(sign * cos(a) * r[j][i] + sin(a) * r[k][i], cos(a) * r[j][j] + sign * sin(a) * r[k][j]);
    double ways[2][3] = {{a, b, c}, {a + HALF_TURN, HALF_TURN - b, c + HALF_TURN}}, costs[2] = {0};
    for (int way = 0; way < 2; way++) {
        for (int axis = 0; axis < 3; axis++) {
            double change = remainder(ways[way][axis] - own->angles[axis], 2 * HALF_TURN);
            ways[way][axis] = own->angles[axis] + change;
            costs[way] += fabs(change);
        }
    }
    memcpy(own->angles, ways[costs[1] < costs[0]], sizeof own->angles);
}

static void put_frame(Writer *writer) {
    const char *before = "\n";
    for (int i = 0; writer->extra_root && i < 6; i++, before = " ")
        put_number(writer->stream, before, 0, 1);
    for (int rank = 0; rank < writer->skeleton->joint_count; rank++) {
        Written *own = &writer->joints[writer->skeleton->order[rank]];
        Vec3 moved = v3_sub(own->local.translation, own->zero);
        const float position[] = {moved.x, moved.y, moved.z};
        for (int i = 0, turns = 0; own->kept && i < own->joint.channel_count; i++, before = " ") {
            int kind = own->joint.channels[i];
            if (kind >= BVH_ROTATION && turns == 0)
                find_angles(own);
            put_number(writer->stream, before,
                       kind < BVH_ROTATION ? position[kind] : own->angles[turns++] * (180 / HALF_TURN), 6);
        }
    }
}

static void put_file(Writer *writer, const BvhLayout *layout) {
    const float *times = writer->recording->times;
    int frames = writer->recording->frame_count;
    for (int index = 0; index < writer->skeleton->joint_count; index++)
        start_joint(writer, layout, index);
    choose_joints(writer);
    add_positions(writer);
    put_hierarchy(writer);
    /* The last step may be a short one, to end on time. */
    int steps = frames > 2 ? frames - 2 : frames - 1;
    fprintf(writer->stream, "\nMOTION\nFrames: %d", frames);
    put_number(writer->stream,
               "\nFrame Time: ", steps > 0 ? ((double)times[steps] - times[0]) / steps : 1.0 / 60, 8);
    for (int frame = 0; frame < frames; frame++) {
        pose_frame(writer, frame);
        put_frame(writer);
    }
    fputc('\n', writer->stream);
}

bool sn_bvh_write(const SinewModel *model, const Recording *recording, FILE *stream, SinewError *error) {
    if (!recording || recording->frame_count == 0)
        return sn_fail(error, SINEW_ERROR_INPUT, "BVH holds only an animation, and there is none; use .glb");
    Arena arena = sn_arena(model->options.allocator);
    int count = recording->skeleton->joint_count;
    Writer writer = {recording,
                     recording->skeleton,
                     stream,
                     SN_NEW(&arena, Written, count),
                     SN_NEW(&arena, Transform, count),
                     SN_NEW(&arena, Matrix, count)};
    bool done = writer.joints && writer.pose && writer.matrices;
    if (done)
        put_file(&writer, model->bvh);
    sn_arena_release(arena);
    return done || sn_fail_memory(error);
}

bool sn_bvh_save(const SinewModel *model, const Recording *recording, const char *path, SinewError *error) {
    AtomicFile file;
    if (!sn_atomic_open(&file, path, error))
        return false;
    if (sn_bvh_write(model, recording, file.stream, error))
        return sn_atomic_commit(&file, error);
    sn_atomic_abandon(&file);
    return sn_error_prefix(error, "%s", path);
}
