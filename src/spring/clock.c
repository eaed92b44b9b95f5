#include "spring/clock.h"

#include "math/placement.h"

/* A frame that ends this close to a step, in steps, ends on it: sums of frame times are never exact. */
#define ON_THE_STEP 1e-3f
#define LONGEST_SPAN 1e6f
#define LONGEST_CURVE 8.0f
#define MOST_TRAVEL 16.0f

static Track *tracks_of(const Member *member) {
    return (Track *)((char *)member + member_track_at(0));
}

static FrameState *frames_of(const Member *member) {
    return (FrameState *)(member->state + 1);
}

static void cut_frame(const SpringSetup *setup, Member *member) {
    float phase = member->state->phase, total = phase + member->span;
    float steps = f_floor(total + ON_THE_STEP), skipped = f_max(steps - setup->max_steps, 0);
    member->phase = steps > 0 && total - steps < ON_THE_STEP ? 0 : total - steps;
    member->step_count = (int)(steps - skipped);
    member->first = skipped + 1 - phase;
    member->start = skipped > 0 ? (skipped - phase) / member->span : 0;
    member->pass_count = member->step_count + (member->phase > 0 || steps == 0);
}

static bool teleported(const SpringSetup *setup, const Member *member, const Matrix *carry) {
    const SpringSettings *settings = member->settings;
    float steps = f_max(member->span, 1);
    float furthest = sn_is_word(settings->teleport_distance) ? 3 * setup->size : settings->teleport_distance;
    if (!(v3_length(carry->origin) <= furthest * steps))
        return true;
    float cosine = f_abs(q_dot(member->state->root.rotation, member->character->root.rotation));
    return cosine < 1 && 2 * SN_DEGREES * f_acos(cosine) > settings->teleport_angle * steps;
}

static void restart(const SpringSetup *setup, Member *member) {
    *member->state = (SpringState){.root = member->character->root};
    for (int frame = 0; frame < setup->frames.count; frame++)
        frames_of(member)[frame] = (FrameState){tracks_of(member)[frame].now};
    member->span = member->phase = member->start = 0;
    member->step_count = (int)f_round(setup->warm_up * setup->rate);
    member->pass_count = member->step_count + 1;
}

static Vec3 track_velocity(const Member *member, const Track *track) {
    return v3_scale(v3_sub(track->now.origin, track->before.origin), member->span > 0 ? 1 / member->span : 0);
}

/* A straight path between two updates would cut the corners of a curve, and the swing would then depend on
 * the frame rate. An acceleration that comes from nowhere is a true corner, though, and bends nothing. */
static void lay_track(const Member *member, const FrameState *kept, Track *track) {
    float span = member->span;
    track->before = m_mul(&member->carry, &kept->matrix);
    track->bow = v3_zero();
    track->acceleration = 0;
    if (span == 0 || span > LONGEST_CURVE || member->state->span == 0)
        return;
    Vec3 change = v3_sub(track_velocity(member, track), m_vector(&member->carry, kept->velocity));
    Vec3 acceleration = v3_scale(change, 2 / (span + member->state->span));
    float size = v3_length(acceleration);
    track->acceleration = size < SN_HUGE ? size : 0;
    if (member->pass_count > 1 && track->acceleration > 0)
        track->bow = v3_scale(acceleration, -0.5f * span * span * f_min(3 * kept->acceleration / size, 1));
}

void sn_spring_begin_frame(const SpringSetup *setup, Member *member, float delta_time, bool fresh) {
    member->restarts = fresh || member->settings->reset;
    member->still = delta_time == 0 && !member->restarts;
    member->span = member->settings->paused ? 0 : f_min(delta_time * setup->rate, LONGEST_SPAN);
    if (member->restarts) {
        restart(setup, member);
    } else if (member->span > 0) {
        cut_frame(setup, member);
    } else {
        member->phase = member->state->phase;
        member->start = 1;
        member->step_count = 0;
        member->pass_count = 1;
    }
    member->carry = placement_between(&member->state->root, &member->character->root);
    if (teleported(setup, member, &member->carry))
        member->carry = m_identity();
    for (int frame = 0; frame < setup->frames.count; frame++)
        lay_track(member, &frames_of(member)[frame], &tracks_of(member)[frame]);
}

static uint32_t rotate_left(uint32_t bits, int by) {
    return bits << by | bits >> (32 - by);
}

/* xoshiro128++ (Blackman and Vigna), from -1 to 1. */
static float draw(uint32_t words[4]) {
    uint32_t result = rotate_left(words[0] + words[3], 7) + words[0], shifted = words[1] << 9;
    words[2] ^= words[0];
    words[3] ^= words[1];
    words[1] ^= words[2];
    words[0] ^= words[3];
    words[2] ^= shifted;
    words[3] = rotate_left(words[3], 11);
    return (float)(result / 2147483648.0 - 1);
}

/* Moves the turbulence on by a step, from numbers that depend on the seed and the step's count alone. */
static void stir(SpringState *state, const SpringSettings *settings) {
    uint32_t words[4], key = (uint32_t)settings->turbulence_seed ^ state->step_count * 0x9E3779B9U;
    for (int i = 0; i < 4; i++)
        words[i] = key = 1664525U * key + 1013904223U;
    float *drift[] = {&state->drift.x, &state->drift.y, &state->drift.z},
          most = settings->turbulence_change_max;
    for (int i = 0; i < 3; i++)
        *drift[i] = f_clamp(*drift[i] + draw(words) * settings->turbulence_change, -most, most);
    state->gust = v3_unit(v3_add(state->gust, state->drift));
}

static void set_forces(const SpringSetup *setup, Member *member) {
    const SpringSettings *settings = member->settings;
    Pass *pass = &member->pass;
    SpringState ahead = *member->state;
    ahead.step_count++;
    if (settings->turbulence > 0)
        stir(&ahead, settings);
    if (pass->keeps_step && !pass->restarts)
        *member->state = ahead;
    Vec3 force =
        v3_add_scaled(v3_scale(settings->force, settings->force_scale), ahead.gust, settings->turbulence);
    pass->force = q_rotate(pass->from_world, force);
    pass->wind = q_rotate(pass->from_world, v3_scale(settings->wind, 1 / setup->rate));
}

static void set_ground(const SpringSetup *setup, Member *member) {
    const SinewPlacement *root = &member->character->root;
    Pass *pass = &member->pass;
    pass->ground_normal = setup->up;
    if (setup->ground != GROUND_HEIGHT)
        return;
    double height =
        root->position.x * setup->up.x + root->position.y * setup->up.y + root->position.z * setup->up.z;
    pass->ground_normal = q_rotate(pass->from_world, setup->up);
    pass->ground_level = (float)(member->settings->ground_height - height) / root->scale;
}

/* The share of the frame at which a pass ends. */
static float end_of(const Member *member, int index) {
    if (index < 0)
        return member->start;
    if (index >= member->pass_count - 1 || member->restarts)
        return 1;
    return f_min((member->first + (float)index) / member->span, 1);
}

void sn_spring_begin_pass(const SpringSetup *setup, Member *member, int index) {
    Pass *pass = &member->pass;
    if (index >= member->pass_count) {
        *pass = (Pass){.carry = m_identity(), .from_world = q_identity(), .from = 1, .to = 1};
        return;
    }
    bool restarts = member->restarts && index == 0, whole = member->restarts || index < member->step_count;
    *pass = (Pass){.carry = index == 0 ? member->carry : m_identity(),
                   .from_world = q_inverse(member->character->root.rotation),
                   .from = end_of(member, index - 1),
                   .to = end_of(member, index),
                   .skips = index == 0 && member->start > 0,
                   .fraction = restarts ? 0
                               : whole  ? 1
                                        : member->phase,
                   .runs = 1,
                   .restarts = restarts,
                   .keeps_step = whole,
                   .keeps_carry = !member->still,
                   .weight = index == member->pass_count - 1 ? member->weight : 0,
                   .link_stretch = member->settings->link_stretch};
    pass->travel = member->span > 0 ? f_min(pass->fraction / member->span, MOST_TRAVEL) : 0;
    set_forces(setup, member);
    set_ground(setup, member);
    if (setup->links == LINKS_NONE)
        return;
    const BoneState *bones = (const BoneState *)((const char *)member->state + spring_bones_at(setup));
    Vec3 *ahead = (Vec3 *)((char *)member + member_ahead_at(setup));
    for (int bone = 0; bone < setup->bone_count; bone++)
        ahead[bone] = v3_add_scaled(bones[bone].tip, bones[bone].motion, pass->fraction);
}

void sn_spring_end_frame(const SpringSetup *setup, const Member *member) {
    if (member->still)
        return;
    member->state->root = member->character->root;
    member->state->phase = member->phase;
    member->state->span = member->span;
    for (int frame = 0; frame < setup->frames.count; frame++) {
        const Track *track = &tracks_of(member)[frame];
        frames_of(member)[frame] =
            (FrameState){track->now, track_velocity(member, track), track->acceleration};
    }
}
