/* Reads the rows of the cycles in use. The body keeps the clock's time, and each leg its own, stretched so
 * that every cycle lifts and lands when the planned foot does. */
#include "walk/mix/mix.h"

/* Two neighbouring rows of one cycle, and the weight of each. */
typedef struct Rows {
    int rows[2];
    float weights[2];
} Rows;

static Rows rows_at(const Cycle *cycle, float row, float weight) {
    float whole = f_floor(row);
    int count = cycle->row_count, first = ((int)whole % count + count) % count;
    return (Rows){{first, (first + 1) % count}, {weight * (1 - (row - whole)), weight * (row - whole)}};
}

static float body_row(const Walk *walk, const Cycle *cycle, float seconds) {
    const StepClock *clock = &walk->state->clock;
    if (cycle->facts.strides == 0) {
        double loops = (walk->mix->seconds + (double)seconds) / (double)cycle->facts.duration;
        return (float)(loops - floor(loops)) * (float)cycle->row_count;
    }
    float ahead = clock->parked ? 0 : seconds * sn_clock_rate(&walk->state->gait);
    return ((float)clock->stride + clock->shown + ahead + cycle->origin) * SN_STRIDE_ROWS;
}

static float leg_row(const Walk *walk, const Cycle *cycle, int leg, LegTime time) {
    int strides = cycle->facts.strides;
    if (strides == 0)
        return body_row(walk, cycle, 0);
    const Stance *stances = cycle->legs[leg].stances;
    Stance stance = stances[time.stride % strides];
    if (time.time >= 1)
        return f_lerp((float)stance.land, (float)stance.lift, time.time - 1);
    Stance last = stances[(time.stride + strides - 1) % strides];
    float lap = time.stride % strides == 0 ? (float)cycle->row_count : 0;
    return (time.time < 0 ? f_lerp((float)last.lift, (float)last.land, -time.time)
                          : f_lerp((float)last.lift, (float)stance.land + lap, time.time)) -
           lap;
}

static Quat add_rotation(Quat sum, Quat rotation, float weight) {
    return q_add(sum, q_scale(rotation, q_dot(sum, rotation) < 0 ? -weight : weight));
}

FootRow sn_mix_foot(const Walk *walk, int leg, LegTime time, Vec3 *sole) {
    const Repertoire *repertoire = &walk->walker->repertoire;
    int points = sole ? repertoire->rig.contacts[leg].count : 0;
    FootRow sum = {0};
    for (int i = 0; i < points; i++)
        sole[i] = v3_zero();
    for (int index = 0; index < repertoire->cycle_count; index++) {
        const Cycle *cycle = &repertoire->cycles[index];
        float weight = cycle_weights(walk)[index].weight;
        if (weight == 0)
            continue;
        float row = leg_row(walk, cycle, leg, time);
        Rows at = rows_at(cycle, row, weight);
        for (int side = 0; side < 2; side++) {
            const FootRow *foot = &cycle->legs[leg].rows[at.rows[side]];
            float share = at.weights[side];
            sum.rotation = add_rotation(sum.rotation, foot->rotation, share);
            sum.offset = v3_add_scaled(sum.offset, foot->offset, share);
            sum.to_end = v3_add_scaled(sum.to_end, foot->to_end, share);
            sum.travel += share * (cycle->facts.strides ? foot->travel : f_smoothstep(time.time));
            sum.lift += share * foot->lift;
            sum.length += share * foot->length;
            for (int i = 0; i < points; i++)
                sole[i] = v3_add_scaled(sole[i], cycle->legs[leg].soles[at.rows[side] * points + i], share);
        }
    }
    sum.rotation = q_unit(sum.rotation);
    return sum;
}

Vec3 sn_mix_hip(const Walk *walk, int leg, float seconds) {
    const Repertoire *repertoire = &walk->walker->repertoire;
    Vec3 sum = v3_zero();
    for (int index = 0; index < repertoire->cycle_count; index++) {
        const Cycle *cycle = &repertoire->cycles[index];
        float weight = cycle_weights(walk)[index].weight;
        if (weight == 0)
            continue;
        Rows at = rows_at(cycle, body_row(walk, cycle, seconds), weight);
        for (int side = 0; side < 2; side++)
            sum = v3_add_scaled(sum, cycle->legs[leg].hips[at.rows[side]], at.weights[side]);
    }
    return sum;
}

/* Leaves each joint with its incoming pose times the weight of its layer, for the cycles to be added to. */
static void keep_layers(const Walk *walk, Transform *pose) {
    const Repertoire *repertoire = &walk->walker->repertoire;
    for (const CycleJoint *joint = repertoire->joints; joint < repertoire->joints + repertoire->joint_count;
         joint++) {
        Transform *local = &pose[joint->joint];
        float kept = joint->layer < 0 ? 0 : walk->mix->layers[joint->layer].value;
        local->rotation = q_scale(local->rotation, kept);
        if (joint->move >= 0) {
            local->translation = v3_scale(local->translation, kept);
            local->scale = v3_scale(local->scale, kept);
        } else if (joint->layer < 0) {
            local->translation = repertoire->rig.skeleton->rest[joint->joint].translation;
            local->scale = repertoire->rig.skeleton->rest[joint->joint].scale;
        }
    }
}

static void add_cycle(const Walk *walk, const Cycle *cycle, float weight, Transform *pose) {
    const Repertoire *repertoire = &walk->walker->repertoire;
    Rows times[1 + SN_MAX_LEGS];
    times[0] = rows_at(cycle, body_row(walk, cycle, 0), weight);
    for (int leg = 0; leg < walk->physique->leg_count; leg++)
        times[1 + leg] = rows_at(cycle, leg_row(walk, cycle, leg, sn_leg_time_in(walk, leg, 0)), weight);
    for (int i = 0; i < repertoire->joint_count; i++) {
        const CycleJoint *joint = &repertoire->joints[i];
        const Rows *at = &times[1 + joint->leg];
        Transform *local = &pose[joint->joint];
        for (int side = 0; side < 2; side++) {
            float share =
                at->weights[side] * (joint->layer < 0 ? 1 : 1 - walk->mix->layers[joint->layer].value);
            local->rotation = add_rotation(
                local->rotation, cycle->rotations[at->rows[side] * repertoire->joint_count + i], share);
            if (joint->move < 0)
                continue;
            const Vec3 *move = &cycle->moves[2 * (at->rows[side] * repertoire->move_count + joint->move)];
            local->translation = v3_add_scaled(local->translation, move[0], share);
            local->scale = v3_add_scaled(local->scale, move[1], share);
        }
    }
}

void sn_mix_pose(const Walk *walk, Transform *pose) {
    const Repertoire *repertoire = &walk->walker->repertoire;
    keep_layers(walk, pose);
    for (int index = 0; index < repertoire->cycle_count; index++) {
        if (cycle_weights(walk)[index].weight > 0)
            add_cycle(walk, &repertoire->cycles[index], cycle_weights(walk)[index].weight, pose);
    }
    for (int i = 0; i < repertoire->joint_count; i++)
        pose[repertoire->joints[i].joint].rotation = q_unit(pose[repertoire->joints[i].joint].rotation);
}
