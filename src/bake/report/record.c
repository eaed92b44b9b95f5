#include "bake/report/record.h"

#include "bake/report/carriage.h"
#include "bake/report/probe.h"
#include "base/error.h"
#include "math/placement.h"

/* In leg lengths: */
#define TOUCH 0.01f       /* a sole this near the ground is in contact */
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
    if (body.leg_count == 0)
        return true;
    record->soles = SN_NEW(record->arena, Sole, body.leg_count);
    if (!record->soles)
        return sn_fail_memory(error);
    record->leg_count = body.leg_count;
    for (int leg = 0; leg < body.leg_count; leg++) {
        SinewFoot foot = {.size = sizeof foot};
        if (!sinew_walker_foot(character, record->walker, leg, &foot, error))
            return false;
        Sole *sole = &record->soles[leg];
        *sole = (Sole){.name = foot.name, .hip = foot.hip, .foot = foot.joint};
        find_sole(sole, record->skeleton, foot.joint);
        record->leg_length +=
            v3_distance(sole->points[0].position, sn_rest_position(record->skeleton, foot.hip)) /
            (float)body.leg_count;
    }
    return sn_carriage_begin(record) || sn_fail_memory(error);
}

static FootSample measure_foot(const Record *record, Sole *sole, const SinewPlacement *root,
                               const Matrix *matrices) {
    float length = record->leg_length * root->scale, heights[SN_SOLE_POINTS], lowest = INFINITY,
          stillest = INFINITY;
    SinewPoint points[SN_SOLE_POINTS];
    sn_probe_skin(record, root, matrices, sole->points, sole->count, points, heights);
    FootSample sample = {0};
    for (int i = 0; i < sole->count; i++) {
        bool touching = heights[i] <= TOUCH * length;
        /* A foot may roll, so only its stillest touching point counts as sliding. */
        if (touching && sole->touched[i])
            stillest = f_min(stillest, v3_length(point_sub(points[i], sole->last[i])));
        if (heights[i] < lowest)
            sample.contact = point_sub(points[i], record->origin);
        lowest = f_min(lowest, heights[i]);
        sample.touching |= touching;
        sole->touched[i] = touching;
        sole->last[i] = points[i];
    }
    sample.slide = isfinite(stillest) ? stillest / length : 0;
    sample.sink = f_max(-lowest / length, 0);
    sample.gap = f_max(lowest / length, 0);
    return sample;
}

static bool is_styled(const SinewCharacter *character, int walker) {
    SinewStyle style = {.size = sizeof style};
    for (int i = 0; sinew_walker_style(character, walker, i, &style, NULL); i++) {
        if (style.weight > 0)
            return true;
    }
    return false;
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
    if (record->leg_count > 0) {
        SinewBody body = {.size = sizeof body};
        if (!sinew_walker_body(character, record->walker, &body, error))
            return false;
        frame.walking = sinew_character_outcome(character, record->walker).weight > 0;
        frame.airborne = body.airborne;
        frame.styled = is_styled(character, record->walker);
        sn_carriage_measure(record, &root, matrices, &body, &frame);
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
            bins[(int)(f_saturate(record->frames[i].feet[leg].sink / SN_SEARCH) * SINK_BINS + 0.5f)]++;
    int bin = SINK_BINS;
    for (int spare = record->frame_count * record->leg_count / 100; bin > 0 && bins[bin] <= spare; bin--)
        spare -= bins[bin];
    return (double)SN_SEARCH * bin / SINK_BINS;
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
