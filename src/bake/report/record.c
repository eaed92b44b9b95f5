#include "bake/report/record.h"

#include "base/error.h"
#include "math/placement.h"

/* In leg lengths: */
#define TOUCH 0.01f       /* a sole this near the ground is in contact */
#define SEARCH 0.3f       /* deeper than this is not told apart from being in the air */
#define SOLE_HEIGHT 0.12f /* how far up a foot its sole may curve */

#define BARE_ANKLE 0.2f    /* the highest that a foot's last joint stands */
#define SHORTEST_STEP 0.04 /* seconds in the air */
#define SINK_BINS 3000

bool sn_record_begin(Record *record, const SinewSkeleton *skeleton, const SinewRig *rig, int walker,
                     const SinewGround *ground, bool outcomes, Arena *arena, SinewError *error) {
    *record = (Record){.arena = arena,
                       .skeleton = skeleton,
                       .rig = rig,
                       .ground = ground,
                       .walker = walker,
                       .processor_count = outcomes ? sinew_rig_count(rig, SINEW_PROCESSOR) : 0};
    if (walker < 0)
        return true;
    record->from_rest = SN_NEW(arena, Matrix, skeleton->joint_count);
    if (!record->from_rest)
        return sn_fail_memory(error);
    for (int joint = 0; joint < skeleton->joint_count; joint++)
        record->from_rest[joint] = m_inverse(&skeleton->rest_model[joint]);
    return true;
}

static float grip(const SinewSkeleton *skeleton, int foot, const SinewSkinVertex *vertex) {
    float sum = 0;
    for (int i = 0; i < 4; i++)
        sum += vertex->weights[i] > 0 && sn_in_subtree(skeleton, foot, vertex->joints[i]) ? vertex->weights[i]
                                                                                          : 0;
    return sum;
}

/* The lowest of the vertices that follow the foot most closely, or without a skin the foot's lowest joint. */
static SinewSkinVertex lowest_point(const SinewSkeleton *skeleton, int foot, float *least_grip) {
    *least_grip = 0;
    for (int i = 0; i < skeleton->vertex_count; i++)
        *least_grip = f_max(*least_grip, 0.9f * grip(skeleton, foot, &skeleton->vertices[i]));
    const SinewSkinVertex *lowest = NULL;
    for (int i = 0; *least_grip > 0 && i < skeleton->vertex_count; i++) {
        const SinewSkinVertex *vertex = &skeleton->vertices[i];
        if (grip(skeleton, foot, vertex) >= *least_grip &&
            (!lowest || vertex->position.y < lowest->position.y))
            lowest = vertex;
    }
    if (lowest)
        return *lowest;
    int joint = foot;
    for (int i = 0; i < skeleton->subtree_size[foot]; i++) {
        int below = skeleton->order[skeleton->rank[foot] + i];
        joint = sn_rest_position(skeleton, below).y < sn_rest_position(skeleton, joint).y ? below : joint;
    }
    return (SinewSkinVertex){sn_rest_position(skeleton, joint), {(uint16_t)joint}, {1}};
}

/* Whatever way a foot tilts, what touches is its furthest point in some downward direction. */
static void find_sole(Sole *sole, const SinewSkeleton *skeleton, int foot) {
    float least_grip;
    SinewSkinVertex lowest = lowest_point(skeleton, foot, &least_grip);
    /* With no skin, a foot whose joints end a little above the model's floor stands on that floor. */
    if (least_grip == 0 && lowest.position.y > 0 &&
        lowest.position.y < BARE_ANKLE * sn_rest_position(skeleton, sole->hip).y)
        lowest.position.y = 0;
    float top =
        lowest.position.y + SOLE_HEIGHT * v3_distance(lowest.position, sn_rest_position(skeleton, sole->hip));
    Vec3 directions[SN_SOLE_POINTS];
    SinewSkinVertex furthest[SN_SOLE_POINTS];
    for (int k = 0; k < SN_SOLE_POINTS; k++) {
        float share = (float)k / SN_SOLE_POINTS, tilt = share * share * 0.5f * SN_PI,
              turn = 2.39996f * (float)k;
        directions[k] = v3(f_sin(tilt) * f_cos(turn), -f_cos(tilt), f_sin(tilt) * f_sin(turn));
        furthest[k] = lowest;
    }
    for (int i = 0; least_grip > 0 && i < skeleton->vertex_count; i++) {
        const SinewSkinVertex *vertex = &skeleton->vertices[i];
        if (vertex->position.y > top || grip(skeleton, foot, vertex) < least_grip)
            continue;
        for (int k = 0; k < SN_SOLE_POINTS; k++) {
            if (v3_dot(v3_sub(vertex->position, furthest[k].position), directions[k]) > 0)
                furthest[k] = *vertex;
        }
    }
    for (int k = 0; k < SN_SOLE_POINTS; k++) {
        int same = 0;
        while (same < sole->count && v3_distance(sole->points[same].position, furthest[k].position) > 0)
            same++;
        if (same == sole->count)
            sole->points[sole->count++] = furthest[k];
    }
}

static bool find_soles(Record *record, const SinewCharacter *character, SinewError *error) {
    SinewBody body = {.size = sizeof body};
    if (!sinew_walker_body(character, record->walker, &body, error))
        return false;
    record->soles = SN_NEW(record->arena, Sole, body.leg_count);
    if (!record->soles)
        return sn_fail_memory(error);
    record->leg_count = body.leg_count;
    for (int leg = 0; leg < body.leg_count; leg++) {
        SinewFoot foot = {.size = sizeof foot};
        if (!sinew_walker_foot(character, record->walker, leg, &foot, error))
            return false;
        Sole *sole = &record->soles[leg];
        *sole = (Sole){.name = foot.name, .hip = foot.hip};
        find_sole(sole, record->skeleton, foot.joint);
        record->leg_length +=
            v3_distance(sole->points[0].position, sn_rest_position(record->skeleton, foot.hip)) /
            (float)body.leg_count;
    }
    return true;
}

static Vec3 pose_vertex(const Record *record, const Matrix *matrices, const SinewSkinVertex *vertex) {
    Vec3 sum = v3_zero();
    for (int i = 0; i < 4 && vertex->weights[i] > 0; i++) {
        int joint = vertex->joints[i];
        Vec3 local = m_point(&record->from_rest[joint], vertex->position);
        sum = v3_add_scaled(sum, m_point(&matrices[joint], local), vertex->weights[i]);
    }
    return sum;
}

/* How far each sphere's centre is outside the ground: its radius when nothing is that near. */
static void find_heights(const Record *record, const SinewPlacement *root, const SinewSphere *spheres,
                         int count, float *heights) {
    SinewNearest found[SN_SOLE_POINTS];
    if (record->ground)
        record->ground->nearest(record->ground->context, spheres, found, count);
    for (int i = 0; i < count; i++) {
        if (!record->ground)
            heights[i] = placement_to_local(root, spheres[i].centre).y * root->scale;
        else if (found[i].hit.distance < 0)
            heights[i] = spheres[i].radius;
        else
            heights[i] = found[i].hit.distance * -f_sign(v3_dot(found[i].offset, found[i].hit.normal));
    }
}

static FootSample measure_foot(const Record *record, Sole *sole, const SinewPlacement *root,
                               const Matrix *matrices) {
    float length = record->leg_length * root->scale, heights[SN_SOLE_POINTS], lowest = INFINITY,
          stillest = INFINITY;
    SinewSphere spheres[SN_SOLE_POINTS] = {0};
    for (int i = 0; i < sole->count; i++)
        spheres[i] = (SinewSphere){placement_to_world(root, pose_vertex(record, matrices, &sole->points[i])),
                                   SEARCH * length, 0};
    find_heights(record, root, spheres, sole->count, heights);
    FootSample sample = {0};
    for (int i = 0; i < sole->count; i++) {
        bool touching = heights[i] <= TOUCH * length;
        /* A foot may roll, so only its stillest touching point counts as sliding. */
        if (touching && sole->touched[i])
            stillest = f_min(stillest, v3_length(point_sub(spheres[i].centre, sole->last[i])));
        if (heights[i] < lowest)
            sample.contact = point_sub(spheres[i].centre, record->origin);
        lowest = f_min(lowest, heights[i]);
        sample.touching |= touching;
        sole->touched[i] = touching;
        sole->last[i] = spheres[i].centre;
    }
    sample.slide = isfinite(stillest) ? stillest / length : 0;
    sample.sink = f_max(-lowest / length, 0);
    return sample;
}

bool sn_record_frame(Record *record, const SinewCharacter *character, const Matrix *matrices, double time,
                     SinewError *error) {
    SinewPlacement root = sinew_character_root(character);
    record->scale = root.scale;
    if (record->frame_count == 0) {
        record->origin = root.position;
        if (record->walker >= 0 && !find_soles(record, character, error))
            return false;
    }
    RecordFrame frame = {.time = time,
                         .feet = SN_NEW(record->arena, FootSample, record->leg_count),
                         .outcomes = SN_NEW(record->arena, SinewOutcome, record->processor_count)};
    record->frames = sn_arena_grow(record->arena, record->frames, (size_t)record->frame_count, sizeof frame);
    if (!frame.feet || !frame.outcomes || !record->frames)
        return sn_fail_memory(error);
    for (int leg = 0; leg < record->leg_count; leg++) {
        SinewFoot foot = {.size = sizeof foot};
        if (!sinew_walker_foot(character, record->walker, leg, &foot, error))
            return false;
        frame.feet[leg] = measure_foot(record, &record->soles[leg], &root, matrices);
        frame.feet[leg].reach = foot.reach;
        Vec3 hip = point_sub(placement_to_world(&root, matrices[foot.hip].origin), record->origin);
        frame.hips = v3_add_scaled(frame.hips, hip, 1 / (float)record->leg_count);
    }
    for (int processor = 0; processor < record->processor_count; processor++)
        frame.outcomes[processor] = sinew_character_outcome(character, processor);
    record->frames[record->frame_count++] = frame;
    return true;
}

/* Sampled six times a second, so that the hips' bobbing adds little. */
static double measure_travel(const Record *record) {
    const RecordFrame *from = record->frames;
    double travel = 0;
    for (int i = 1; i < record->frame_count; i++) {
        const RecordFrame *to = &record->frames[i];
        if (to->time - from->time >= 0.166 || i == record->frame_count - 1) {
            travel += (double)v3_distance(from->hips, to->hips);
            from = to;
        }
    }
    return travel / (double)(record->leg_length * record->scale);
}

static int count_steps(const Record *record, int leg) {
    int steps = 0;
    double left = -1;
    for (int i = 0; i < record->frame_count; i++) {
        if (!record->frames[i].feet[leg].touching)
            continue;
        steps += left >= 0 && !record->frames[i - 1].feet[leg].touching &&
                 record->frames[i - 1].time - left >= SHORTEST_STEP;
        left = record->frames[i].time;
    }
    return steps;
}

static double usual_sink(const Record *record) {
    int bins[SINK_BINS + 1] = {0};
    for (int i = 0; i < record->frame_count; i++)
        for (int leg = 0; leg < record->leg_count; leg++)
            bins[(int)(f_saturate(record->frames[i].feet[leg].sink / SEARCH) * SINK_BINS + 0.5f)]++;
    int bin = SINK_BINS;
    for (int spare = record->frame_count * record->leg_count / 100; bin > 0 && bins[bin] <= spare; bin--)
        spare -= bins[bin];
    return (double)SEARCH * bin / SINK_BINS;
}

WalkSummary sn_record_summary(const Record *record) {
    if (record->leg_count == 0)
        return (WalkSummary){0};
    WalkSummary summary = {.travel = measure_travel(record), .sink = usual_sink(record)};
    for (int leg = 0; leg < record->leg_count; leg++) {
        double slide = 0;
        for (int i = 0; i < record->frame_count; i++) {
            const FootSample *foot = &record->frames[i].feet[leg];
            slide += (double)foot->slide;
            summary.worst_sink = f_max((float)summary.worst_sink, foot->sink);
        }
        slide /= summary.travel > 1 ? summary.travel : 1;
        summary.slide = slide > summary.slide ? slide : summary.slide;
        summary.steps += count_steps(record, leg);
    }
    return summary;
}
