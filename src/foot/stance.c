#include "foot/stance.h"

/* Of a sprawled creature that rests lying down: the least gap under its belly, and the least height of its
 * hips. */
#define BELLY_GAP 0.16f
#define LEAST_HIP_HEIGHT 0.25f
#define UPRIGHT_EXCURSION 0.85f

static Vec3 hip_of(const SinewSkeleton *skeleton, const AnatomyLeg *leg) {
    return sn_rest_position(skeleton, leg->bones.joints[0]);
}

/* Its feet stand further out from its hips than they do below them. */
static bool is_sprawled(const SinewSkeleton *skeleton, const Anatomy *anatomy) {
    float out = 0, down = 0;
    for (const AnatomyLeg *leg = anatomy->legs; leg < anatomy->legs + anatomy->leg_count; leg++) {
        Vec3 line = v3_sub(sn_leg_contact(skeleton, leg, leg->pointed), hip_of(skeleton, leg));
        out += v3_length(v3_reject(line, skeleton->up));
        down -= v3_dot(line, skeleton->up);
    }
    return anatomy->leg_count > 2 && out > 0.85f * down;
}

static StanceSpace find_space(const SinewSkeleton *skeleton, const Anatomy *anatomy, bool sprawled) {
    StanceSpace space = {.axes = sn_facing(skeleton->up, anatomy->forward)};
    float share = 1.0f / (float)anatomy->leg_count, floor = 0;
    for (const AnatomyLeg *leg = anatomy->legs; leg < anatomy->legs + anatomy->leg_count; leg++) {
        Vec3 contact = sn_leg_contact(skeleton, leg, sprawled && leg->pointed);
        space.origin = v3_add_scaled(space.origin, hip_of(skeleton, leg), share);
        space.length += v3_distance(hip_of(skeleton, leg), contact) * share;
        floor += v3_dot(contact, skeleton->up) * share;
    }
    space.origin = v3_add_scaled(v3_reject(space.origin, skeleton->up), skeleton->up, floor);
    return space;
}

/* Legs, tails and whatever else swings look after themselves. */
static bool is_trunk(const SinewSkeleton *skeleton, const Anatomy *anatomy, int joint) {
    for (const AnatomyLeg *leg = anatomy->legs; leg < anatomy->legs + anatomy->leg_count; leg++) {
        if (sn_in_subtree(skeleton, leg->bones.joints[0], joint) || sn_in_subtree(skeleton, leg->foot, joint))
            return false;
    }
    for (int i = 0; i < anatomy->appendage_count; i++) {
        const Appendage *appendage = &anatomy->appendages[i];
        if (sn_in_subtree(skeleton, appendage->chain.joints[0], joint))
            return false;
    }
    for (int i = 0; i < anatomy->carrier_count; i++) {
        if (sn_in_subtree(skeleton, anatomy->carriers[i], joint))
            return true;
    }
    return false;
}

/* The trunk's skin, or the hips of one that has none. Returns how many there are. */
static int trunk_points(const Stance *stance, const SinewSkeleton *skeleton, const Anatomy *anatomy,
                        bool *trunk, Vec3 *points) {
    for (int joint = 0; joint < skeleton->joint_count; joint++)
        trunk[joint] = is_trunk(skeleton, anatomy, joint);
    int count = 0;
    for (const SinewSkinVertex *vertex = skeleton->vertices;
         vertex < skeleton->vertices + skeleton->vertex_count; vertex++) {
        if (trunk[vertex->joints[0]])
            points[count++] = sn_to_stance(&stance->space, vertex->position);
    }
    for (int leg = 0; leg < stance->leg_count; leg++)
        points[count++] = stance->legs[leg].hip;
    return count;
}

/* The lowest point of each slice from back to front. The end slices favour what sticks out. */
static void slice_hull(Stance *stance, const Vec3 *points, int count) {
    float back = 0, front = 0;
    for (int i = 0; i < count; i++) {
        back = f_min(back, points[i].z);
        front = f_max(front, points[i].z);
    }
    stance->half_length = f_max(front, -back);
    int slices = i_min(3 + (int)((front - back) / 0.3f), SN_MAX_HULL_POINTS);
    for (int slice = 0; slice < slices; slice++) {
        float middle = f_lerp(back, front, (float)slice / (float)(slices - 1));
        float lean = slice == 0 ? 1.5f : slice == slices - 1 ? -1.5f : 0, best = INFINITY;
        for (int i = 0; i < count; i++) {
            float score = points[i].y + lean * points[i].z;
            if (f_abs(points[i].z - middle) * (float)(slices - 1) <= 0.5f * (front - back) && score < best) {
                best = score;
                stance->hull[stance->hull_count] = v3_add_scaled(points[i], AXIS_UP, -stance->rest_height);
            }
        }
        stance->hull_count += best < INFINITY;
    }
}

static bool find_hull(Stance *stance, const SinewSkeleton *skeleton, const Anatomy *anatomy,
                      const SinewAllocator *allocator) {
    Arena arena = sn_arena(allocator);
    bool *trunk = SN_NEW(&arena, bool, skeleton->joint_count);
    Vec3 *points = SN_NEW(&arena, Vec3, (size_t)skeleton->vertex_count + (size_t)stance->leg_count);
    if (trunk && points)
        slice_hull(stance, points, trunk_points(stance, skeleton, anatomy, trunk, points));
    sn_arena_release(arena);
    return trunk && points;
}

static float standing_height(const Stance *stance) {
    /* A biped's narrower stance leaves its legs some slack, and their reach holds it down if not. */
    if (!stance->sprawled)
        return stance->rest_height + (stance->biped ? 0.01f : 0);
    float height = f_max(stance->rest_height, LEAST_HIP_HEIGHT), longest = 0;
    for (int i = 0; i < stance->hull_count; i++)
        height = f_max(height, BELLY_GAP - stance->hull[i].y);
    for (int leg = 0; leg < stance->leg_count; leg++)
        longest = f_max(longest, stance->legs[leg].length);
    return f_max(f_min(height, 0.55f * longest), stance->rest_height);
}

/* Rest poses stand wide and stretched out. A walking foot is nearer to the line under its hip. */
static Vec3 upright_home(const Stance *stance, const Leg *leg) {
    Vec3 home = leg->sole.centre;
    home.z += 0.6f * (leg->hip.z - leg->end.z);
    float inner = home.x > 0 ? -leg->sole.low.x : leg->sole.high.x;
    float narrowest =
        f_max(inner + 0.03f, (stance->biped ? 0.7f : 0.85f) * f_min(f_abs(leg->hip.x), f_abs(home.x)));
    home.x = f_sign(home.x) *
             f_min(f_abs(home.x), stance->biped ? narrowest : f_max(narrowest, 0.85f * f_abs(home.x)));
    return v3(home.x, 0, home.z);
}

/* How far the foot can go forward or back from `out`, its level offset from the hip, within `range` of it. */
static float room_to_swing(Vec3 out, float range) {
    return f_safe_sqrt(range * range - out.x * out.x) - f_abs(out.z);
}

/* Draws the foot in towards the hip until it has room for a step. */
static Vec3 sprawled_home(const Stance *stance, const Leg *leg, float *room) {
    Vec3 foot_from_end = v3_sub(leg->sole.centre, leg->end);
    float drop = leg->hip.y + stance->height - stance->rest_height + foot_from_end.y;
    float range = f_safe_sqrt(0.86f * leg->length * leg->length - drop * drop);
    Vec3 out = v3_limit(v3_reject(v3_sub(leg->end, leg->hip), AXIS_UP), 0.78f * range);
    for (int tries = 0; tries < 12 && room_to_swing(out, range) < 0.27f; tries++)
        out = v3_scale(out, 0.96f);
    *room = room_to_swing(out, range);
    return v3_reject(v3_add(v3_add(leg->hip, out), foot_from_end), AXIS_UP);
}

static void find_homes(Stance *stance) {
    stance->excursion = UPRIGHT_EXCURSION;
    stance->fold = INFINITY;
    for (int index = 0; index < stance->leg_count; index++) {
        const Leg *leg = &stance->legs[index];
        float room = 0.53f * leg->length;
        stance->homes[index] =
            stance->sprawled ? sprawled_home(stance, leg, &room) : upright_home(stance, leg);
        stance->excursion = f_min(stance->excursion, f_max(2 * room, 0.3f));
        stance->fold = f_min(stance->fold, sn_leg_fold(leg));
        stance->radius = f_max(stance->radius, v3_length(stance->homes[index]));
        stance->mean_home =
            v3_add_scaled(stance->mean_home, stance->homes[index], 1.0f / (float)stance->leg_count);
    }
    for (const Vec3 *home = stance->homes; home < stance->homes + stance->leg_count; home++)
        stance->spread += home->z * (home->z - stance->mean_home.z);
    stance->turn_arm = (stance->sprawled ? 0.7f : 1.3f) * f_max(stance->radius, 0.3f);
    /* A turn carries the ends of a long body sideways. */
    for (int index = 0; index < stance->leg_count && !stance->sprawled; index++)
        stance->turn_arm = f_max(stance->turn_arm, SN_SIDESTEP_COST * f_abs(stance->homes[index].z));
}

bool sn_stance_prepare(Stance *stance, const Anatomy *anatomy, const Preparation *preparation) {
    const SinewSkeleton *skeleton = preparation->skeleton;
    *stance = (Stance){.leg_count = anatomy->leg_count, .row_count = anatomy->row_count};
    stance->biped = anatomy->leg_count <= 2;
    stance->sprawled = is_sprawled(skeleton, anatomy);
    stance->space = find_space(skeleton, anatomy, stance->sprawled);
    stance->legs = SN_NEW(preparation->arena, Leg, anatomy->leg_count);
    stance->homes = SN_NEW(preparation->arena, Vec3, anatomy->leg_count);
    if (!stance->legs || !stance->homes)
        return sn_fail_memory(preparation->error);
    for (int index = 0; index < anatomy->leg_count; index++) {
        const AnatomyLeg *leg = &anatomy->legs[index];
        bool knee_forward = stance->biped || 2 * leg->row + 1 >= anatomy->row_count;
        if (!(stance->space.length > 0) || !sn_leg_prepare(&stance->legs[index], skeleton, leg,
                                                           &stance->space, stance->sprawled, knee_forward))
            return sn_prepare_fail(preparation, "legs", "leg \"%s\" has no length", leg->name);
        stance->rest_height +=
            sn_to_stance(&stance->space, hip_of(skeleton, leg)).y / (float)anatomy->leg_count;
    }
    if (!find_hull(stance, skeleton, anatomy, &preparation->arena->allocator))
        return sn_fail_memory(preparation->error);
    stance->height = standing_height(stance);
    find_homes(stance);
    return true;
}
