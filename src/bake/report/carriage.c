#include "bake/report/carriage.h"

#include "bake/report/probe.h"
#include "math/placement.h"

#define TRUNK_POINTS 14   /* its furthest skin towards the faces and the corners of a cube */
#define LONGEST_MOVE 1.0f /* leg lengths in a frame: further is a cut, which passes through nothing */
#define EVEN_STEP 0.01    /* two time steps within this share of each other can be compared */

struct Carriage {
    float standing; /* the height of the hips over the soles at rest, in leg lengths */
    int trunk_count;
    SinewSkinVertex trunk[TRUNK_POINTS];
    Quat *rotations, *turns; /* of each leg bone in the world: in the last frame, and into it */
};

/* The trunk is what joins the legs. A tail, a wing or a cape may brush the ground. */
static bool is_trunk(const Record *record, int joint) {
    int above = 0;
    for (const Sole *sole = record->soles; sole < record->soles + record->leg_count; sole++) {
        if (sn_in_subtree(record->skeleton, sole->hip, joint))
            return false;
        above += sn_in_subtree(record->skeleton, joint, sole->hip);
    }
    return above > 0;
}

static void find_trunk(const Record *record, Carriage *carriage) {
    static const Vec3 ways[TRUNK_POINTS] = {{1, 0, 0},  {-1, 0, 0},  {0, 1, 0},   {0, -1, 0},  {0, 0, 1},
                                            {0, 0, -1}, {1, 1, 1},   {1, 1, -1},  {1, -1, 1},  {1, -1, -1},
                                            {-1, 1, 1}, {-1, 1, -1}, {-1, -1, 1}, {-1, -1, -1}};
    const SinewSkeleton *skeleton = record->skeleton;
    for (int i = 0; i < skeleton->vertex_count; i++) {
        const SinewSkinVertex *vertex = &skeleton->vertices[i];
        if (!is_trunk(record, vertex->joints[0]))
            continue;
        for (int way = 0; way < TRUNK_POINTS; way++) {
            if (carriage->trunk_count == 0 ||
                v3_dot(v3_sub(vertex->position, carriage->trunk[way].position), ways[way]) > 0)
                carriage->trunk[way] = *vertex;
        }
        carriage->trunk_count = TRUNK_POINTS;
    }
}

bool sn_carriage_begin(Record *record) {
    Carriage *carriage = record->carriage = SN_NEW(record->arena, Carriage, 1);
    if (!carriage)
        return false;
    for (const Sole *sole = record->soles; sole < record->soles + record->leg_count; sole++)
        carriage->standing += (sn_rest_position(record->skeleton, sole->hip).y - sole->points[0].position.y) /
                              (record->leg_length * (float)record->leg_count);
    find_trunk(record, carriage);
    carriage->rotations = SN_NEW(record->arena, Quat, record->skeleton->joint_count);
    carriage->turns = SN_NEW(record->arena, Quat, record->skeleton->joint_count);
    return carriage->rotations && carriage->turns;
}

/* How far along `way` the ground is, or INFINITY when it is further. */
static float cast(const Record *record, SinewPoint from, Vec3 way) {
    SinewRay ray = {from, v3_unit_or(way, v3(0, -1, 0)), v3_length(way), 0};
    SinewHit hit;
    record->ground->cast(record->ground->context, &ray, &hit, 1);
    return hit.distance < 0 ? INFINITY : hit.distance;
}

/* Along the body's own down, so that it holds on a wall, and a wall beside the hips does not count. */
static float measure_crouch(const Record *record, const SinewPlacement *root, SinewPoint hips,
                            Quat rotation) {
    float length = record->leg_length * root->scale;
    float height = record->ground ? cast(record, hips, q_rotate(rotation, v3(0, -length, 0)))
                                  : placement_to_local(root, hips).y * root->scale;
    return f_max(record->carriage->standing - height / length, 0);
}

static float measure_body_sink(const Record *record, const SinewPlacement *root, const Matrix *matrices,
                               Vec3 hips) {
    const Carriage *carriage = record->carriage;
    float length = record->leg_length * root->scale, heights[TRUNK_POINTS], depth = 0;
    SinewPoint points[TRUNK_POINTS];
    sn_probe_skin(record, root, matrices, carriage->trunk, carriage->trunk_count, points, heights);
    for (int i = 0; i < carriage->trunk_count; i++)
        depth = f_max(depth, -heights[i] / length);
    if (!record->ground || record->frame_count == 0)
        return depth;
    /* Hips that go in through a face count as deep, even with no skin. */
    Vec3 before = record->frames[record->frame_count - 1].hips, move = v3_sub(hips, before);
    bool through = v3_length(move) > 0 && v3_length(move) < LONGEST_MOVE * length &&
                   isfinite(cast(record, point_add(record->origin, before), move));
    return through ? f_max(depth, SN_SEARCH) : depth;
}

/* In degrees. */
static float follow_bone(Carriage *carriage, int joint, const SinewPlacement *root, const Matrix *matrices) {
    Quat rotation = q_mul(root->rotation, m_rotation(&matrices[joint]));
    Quat turn = q_mul(rotation, q_inverse(carriage->rotations[joint]));
    Quat change = q_mul(turn, q_inverse(carriage->turns[joint]));
    carriage->rotations[joint] = rotation;
    carriage->turns[joint] = turn;
    return 2 * f_atan2(v3_length(q_vector(change)), f_abs(change.w)) * SN_DEGREES;
}

/* The bones from the hip to the foot; all of the leg's, when its foot is not one of them. */
static float measure_pop(const Record *record, const Sole *sole, const SinewPlacement *root,
                         const Matrix *matrices) {
    const SinewSkeleton *skeleton = record->skeleton;
    bool detached = !sn_in_subtree(skeleton, sole->hip, sole->foot);
    float pop = follow_bone(record->carriage, sole->foot, root, matrices);
    for (int i = 0; i < skeleton->subtree_size[sole->hip]; i++) {
        int joint = skeleton->order[skeleton->rank[sole->hip] + i];
        if (joint != sole->foot && (detached || sn_in_subtree(skeleton, joint, sole->foot)))
            pop = f_max(pop, follow_bone(record->carriage, joint, root, matrices));
    }
    return pop;
}

/* The last step of a shot may be a short one. */
static bool steps_evenly(const Record *record, double time) {
    if (record->frame_count < 2)
        return false;
    const RecordFrame *last = &record->frames[record->frame_count - 1];
    double step = time - last->time;
    return fabs(last->time - last[-1].time - step) <= EVEN_STEP * step;
}

void sn_carriage_measure(Record *record, const SinewPlacement *root, const Matrix *matrices,
                         const SinewBody *body, RecordFrame *frame) {
    frame->crouch = measure_crouch(record, root, point_add(record->origin, frame->hips), body->rotation);
    frame->body_sink = measure_body_sink(record, root, matrices, frame->hips);
    for (int leg = 0; leg < record->leg_count; leg++) {
        float pop = measure_pop(record, &record->soles[leg], root, matrices);
        frame->feet[leg].pop = steps_evenly(record, frame->time) ? pop : 0;
    }
}
