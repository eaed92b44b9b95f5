/* Chooses among a walker's cycles by group, direction and speed. */
#include "walk/mix/mix.h"

/* Seconds. */
#define CHANGE_LAG 0.16f
#define MOVING_LAG 0.1f
#define HIP_TURN_LAG 0.15f
/* Radians. */
#define WIDEST_BLEND 2.0f /* cycles whose directions are further apart are switched between */
#define HYSTERESIS 0.15f
#define REVERSED_COST 0.5f  /* so that it goes sideways by turning a forward cycle */
#define PURE_DIRECTION 0.3f /* the share of the gap at each end in which one cycle plays alone */
#define PURE_SPEED 1.25f    /* likewise, the ratio to its own speed */
#define NARROWEST_BLEND 1.06f
/* Leg lengths a second. */
#define FORWARD_BIAS 0.005f /* gives a walker at rest a direction */
#define MOST_SPEED_LEAD 0.3f
#define DEFAULT_SPEED 1.0f /* with the next, for a walker that has only an idle */
#define DEFAULT_STRIDE 1.1f
/* As shares of a cycle's own stride: at the first it is all idle, and by the second it has none. */
#define SHORTEST_STRIDE 0.04f
#define FULL_STRIDE 0.72f
#define WALKING_DUTY 0.5f
#define STAIR_DUTY 0.55f    /* at the most, since a foot has further to go through the air */
#define WALKING_STANCE 1.1f /* of its own length: the most that a stance grows to keep that duty */
#define DESCENT_CALM 0.5f   /* the share that is lost by that grade */
#define STEEP_DESCENT 0.6f
#define LEAST_WEIGHT 0.002f
#define AIR_LAG 0.12f /* seconds; it is left twice this before it lands */

static float turn_between(float from, float to) {
    return sn_nearest_turn(to - from);
}

/* The share of each group. The first has what the others leave. */
static void weigh_groups(const Repertoire *repertoire, const SinewCharacter *character, float *shares) {
    float total = 0;
    for (int group = 1; group < repertoire->group_count; group++)
        total += shares[group] = f_saturate(sn_parameters(character)[repertoire->groups[group].parameter]);
    shares[0] = f_max(1 - total, 0);
    for (int group = 1; group < repertoire->group_count; group++)
        shares[group] /= f_max(total, 1);
}

static const StyleGroup *moving_group(const Repertoire *repertoire, int group) {
    return &repertoire->groups[repertoire->groups[group].ladder_count ? group : 0];
}

float sn_own_speed(const Walk *walk, const SinewCharacter *character) {
    const Repertoire *repertoire = &walk->walker->repertoire;
    float shares[SN_MAX_STYLES + 1], speed = 0;
    weigh_groups(repertoire, character, shares);
    for (int group = 0; group < repertoire->group_count; group++) {
        int first = moving_group(repertoire, group)->first_moving;
        speed += shares[group] * (first < 0 ? DEFAULT_SPEED : repertoire->cycles[first].facts.speed);
    }
    return speed;
}

static void climb_ladder(const Repertoire *repertoire, const Ladder *ladder, float speed, float share,
                         float *wanted) {
    int rung = 0;
    while (rung + 2 < ladder->count && speed > repertoire->cycles[ladder->cycles[rung + 1]].facts.speed)
        rung++;
    int slow = ladder->cycles[rung], fast = ladder->cycles[i_min(rung + 1, ladder->count - 1)];
    float low = repertoire->cycles[slow].facts.speed, high = repertoire->cycles[fast].facts.speed;
    float pure = f_clamp(f_sqrt(high / low) / NARROWEST_BLEND, 1, PURE_SPEED);
    float blend = f_smoothstep((speed - low * pure) / f_max(high / pure - low * pure, 1e-3f));
    wanted[slow] += share * (1 - blend);
    wanted[fast] += share * blend;
}

static bool is_reversed(const Repertoire *repertoire, const Ladder *ladder) {
    return repertoire->cycles[ladder->cycles[0]].made;
}

static void choose_ladders(const Walk *walk, const StyleGroup *group, float speed, float share,
                           float *wanted) {
    const Repertoire *repertoire = &walk->walker->repertoire;
    float direction = walk->mix->direction, least = INFINITY;
    int nearest = 0, count = group->ladder_count;
    for (int i = 0; i < count; i++) {
        const Ladder *ladder = &group->ladders[i];
        float cost = f_abs(turn_between(ladder->direction, direction)) +
                     (is_reversed(repertoire, ladder) ? REVERSED_COST : 0);
        for (int rung = 0; rung < ladder->count; rung++)
            cost -= HYSTERESIS * cycle_weights(walk)[ladder->cycles[rung]].share.value;
        nearest = cost < least ? i : nearest;
        least = f_min(least, cost);
    }
    const Ladder *first = &group->ladders[nearest];
    float off = turn_between(first->direction, direction);
    const Ladder *second = &group->ladders[(nearest + (off > 0 ? 1 : count - 1)) % count];
    float gap = turn_between(first->direction, second->direction), blend = 0;
    if (gap * off > 0 && f_abs(gap) < WIDEST_BLEND)
        blend = f_smoothstep((off / gap - PURE_DIRECTION) / (1 - 2 * PURE_DIRECTION));
    climb_ladder(repertoire, first, speed, share * (1 - blend), wanted);
    climb_ladder(repertoire, second, speed, share * blend, wanted);
}

/* The shares of the moving cycles sum to 1, and so do those of the idles. */
static void ease_shares(const Walk *walk, const SinewCharacter *character, Mix *mix) {
    const Repertoire *repertoire = &walk->walker->repertoire;
    const Base *base = walk->base;
    float shares[SN_MAX_STYLES + 1], wanted[SN_MAX_CYCLES] = {0}, speed = v3_length(base->velocity);
    speed += f_clamp(base->wanted_speed - speed, 0, MOST_SPEED_LEAD);
    weigh_groups(repertoire, character, shares);
    for (int group = 0; group < repertoire->group_count; group++) {
        int idle = repertoire->groups[group].idle;
        wanted[idle >= 0 ? idle : repertoire->groups[0].idle] += shares[group];
        if (shares[group] > 0 && moving_group(repertoire, group)->ladder_count > 0)
            choose_ladders(walk, moving_group(repertoire, group), speed, shares[group], wanted);
    }
    Easing by = walk_easing(walk, CHANGE_LAG);
    for (int i = 0; i < repertoire->cycle_count; i++) {
        Eased *share = &cycle_weights_of(walk, mix)[i].share;
        bool unseen = repertoire->cycles[i].facts.strides && mix->moving.value < LEAST_WEIGHT;
        if (ease(share, wanted[i], unseen ? (Easing){0} : by) < 0.1f * LEAST_WEIGHT && wanted[i] == 0)
            *share = (Eased){0};
    }
}

/* A phase is blended the short way round from where it is, so that one gait turns smoothly into another. */
static void blend_strides(const Walk *walk, Mix *mix) {
    const Repertoire *repertoire = &walk->walker->repertoire;
    float total = 0, speed = 0, frequency = 0, turn = 0, shifts[SN_MAX_LEGS] = {0};
    Vec3 course = v3_zero();
    for (int i = 0; i < repertoire->cycle_count; i++) {
        const Cycle *cycle = &repertoire->cycles[i];
        float share = cycle_weights(walk)[i].share.value;
        if (share <= 0 || !cycle->facts.strides)
            continue;
        total += share;
        speed += share * cycle->facts.speed;
        frequency += share * sn_stride_frequency(&cycle->facts);
        turn += share * turn_between(cycle->facts.direction, mix->direction);
        course = v3_add_scaled(course, turned(AXIS_FORWARD, AXIS_UP, cycle->facts.direction), share);
        for (int leg = 0; leg < walk->physique->leg_count; leg++)
            shifts[leg] +=
                share * sn_wrap_near(cycle->legs[leg].timing.middle - mix->legs[leg].timing.middle);
    }
    for (int leg = 0; leg < walk->physique->leg_count; leg++) {
        LegTiming *timing = &mix->legs[leg].timing;
        timing->middle =
            total > 0
                ? sn_wrap(timing->middle + shifts[leg] / total)
                : sn_pattern_phase(walk, &walk->style->timing.patterns[walk->style->timing.slowest], leg);
    }
    mix->speed = total > 0 ? speed / total : DEFAULT_SPEED;
    mix->stride = total > 0 ? speed / frequency : DEFAULT_STRIDE;
    float most = walk->style->sway.most_hip_turn;
    ease(&mix->hip_turn, f_clamp(turn, -most, most) * f_saturate(walk->base->wanted_speed / MOST_SPEED_LEAD),
         walk_easing(walk, HIP_TURN_LAG));
    mix->course = turned(v3_unit_or(course, AXIS_FORWARD), AXIS_UP, mix->hip_turn.value);
    mix->can_move = total > 0;
}

void sn_mix_cycles(const Walk *walk, const SinewCharacter *character, Mix *mix) {
    const Base *base = walk->base;
    mix->seconds += walk->mover.delta_time;
    mix->direction = f_atan2(v3_dot(base->velocity, base_side(base)),
                             v3_dot(base->velocity, base->forward) + FORWARD_BIAS);
    ease_shares(walk, character, mix);
    blend_strides(walk, mix);
}

/* A longer stride is made in the air, since the leg has no more reach. A walk does not begin to fly, though.
 */
static float fit_duty(const LegTiming *timing, float stride) {
    float fitting = timing->stance / f_max(stride, LEAST_WEIGHT);
    return f_min(timing->duty, f_clamp(WALKING_DUTY, fitting, WALKING_STANCE * fitting));
}

static void blend_legs(const Walk *walk, Mix *mix) {
    const Repertoire *repertoire = &walk->walker->repertoire;
    float grade = walk->state->gait.grade, level = 1 / f_sqrt(1 + grade * grade);
    for (int leg = 0; leg < walk->physique->leg_count; leg++) {
        LegTiming blend = {mix->legs[leg].timing.middle};
        for (int i = 0; i < repertoire->cycle_count; i++) {
            const LegTiming *own = &repertoire->cycles[i].legs[leg].timing;
            float weight = cycle_weights(walk)[i].weight;
            blend.duty += weight * own->duty;
            blend.stance += weight * own->stance;
            blend.lift += weight * own->lift;
            blend.neutral = v3_add_scaled(blend.neutral, own->neutral, weight);
        }
        blend.duty = f_min(blend.duty, f_lerp(blend.duty, STAIR_DUTY, sn_on_stairs(&walk->state->gait)));
        blend.duty = or_auto(walk->settings->duty, fit_duty(&blend, mix->stride_made.value));
        /* A body that pitches with a slope is shorter, seen from above. */
        blend.neutral.z *= level;
        mix->legs[leg].timing = blend;
    }
}

void sn_weigh_cycles(const Walk *walk, Mix *mix) {
    const Repertoire *repertoire = &walk->walker->repertoire;
    CycleWeight *weights = cycle_weights_of(walk, mix);
    const Gait *gait = &walk->state->gait;
    float speed = v3_length(walk->base->velocity),
          along = f_abs(v3_dot(walk->base->velocity, base_vector(walk->base, mix->course)));
    float stride = (along + gait->lead * along / f_max(speed, MOST_SPEED_LEAD)) / gait->frequency;
    ease(&mix->stride_made, (speed + gait->lead) / gait->frequency, walk_easing(walk, MOVING_LAG));
    float wanted = f_smoothstep((stride / mix->stride - SHORTEST_STRIDE) / (FULL_STRIDE - SHORTEST_STRIDE));
    /* Going down, the trailing leg is folded already, and has no room to push off. */
    wanted *= 1 - DESCENT_CALM * f_smoothstep(-gait->grade / STEEP_DESCENT);
    float moving = f_saturate(ease(&mix->moving, mix->can_move && !walk->state->clock.parked ? wanted : 0,
                                   walk_easing(walk, MOVING_LAG)));
    const Flight *flight = &walk->state->mover.flight;
    float total = 0,
          air = f_saturate(ease(&mix->air,
                                repertoire->air >= 0 && flight->active && flight->time_to_land > 2 * AIR_LAG,
                                walk_easing(walk, AIR_LAG)));
    for (int i = 0; i < repertoire->cycle_count; i++) {
        float weight = i == repertoire->air ? air
                                            : (1 - air) * weights[i].share.value *
                                                  (repertoire->cycles[i].facts.strides ? moving : 1 - moving);
        total += weights[i].weight = f_max(weight - LEAST_WEIGHT, 0);
    }
    mix->height = 0;
    for (int i = 0; i < repertoire->cycle_count; i++) {
        weights[i].weight = total > 0 ? weights[i].weight / total : (float)(i == repertoire->groups[0].idle);
        mix->height += weights[i].weight * repertoire->cycles[i].facts.height;
    }
    blend_legs(walk, mix);
}
