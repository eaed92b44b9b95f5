/* The way that a foot goes through the air, from one foothold to the next. */
#include "locomotion/probe.h"
#include "walk/walk.h"

/* Shares of a swing. */
#define BUMP_PEAK 0.36f
#define DETOUR_END 0.92f
#define LONGEST_WAIT 0.13f
#define CHECKS 12 /* for clearance, in pairs from the middle outwards */
#define FIRST_CHECK 0.47f
#define CHECK_SPACING 0.055f
#define TRAVEL_PER_CHECK 0.06f /* of its length: how far the foot gets between two, at its fastest */
/* Leg lengths. */
#define PROFILE_SPACING 0.09f
#define PROFILE_INSET 0.03f /* so that the ground under each foothold is no obstacle */
#define PROFILE_ABOVE 0.55f
#define PROFILE_BELOW 0.2f
#define LONGEST_PROFILE 10.0f
#define NO_GROUND (-10.0f)
#define OBSTACLE_MARGIN 0.03f
#define CEILING_MARGIN (1.5f * OBSTACLE_MARGIN)
#define HIGHEST_BUMP 0.6f
#define STEEP_BUMP 0.04f /* with a higher one, the foot first rises on the spot */
#define SHORTEST_CHECKED_STEP 0.02f
#define FULL_LIFT_STEP 0.6f /* a shorter step is lower, down to SHORT_STEP_LIFT of the height */
#define FULL_ROLL_STEP 0.9f
#define SHORT_STEP_LIFT 0.7f
#define LIFT_SPEED 0.7f       /* leg lengths a second, at the least */
#define CEILING_ROUNDING 0.6f /* of the bump, where it meets the ceiling */
/* Stairs lift the foot by their bumps, so its own lift falls by this for each unit of steepness, up to that.
 */
#define STAIR_LOWERING 0.8f
#define STAIR_STEEPNESS 0.4f

/* The ground under a swing: heights above its start, by distance along it. */
typedef struct Profile {
    int count;
    float start, spacing;
    float heights[SN_MAX_PROBES];
    float length, rise; /* to the end */
    float back, front;  /* how far the sole reaches along it */
    float slopes[2];    /* of the sole, at the start and the end */
} Profile;

/* The share of the way across. */
static float travel_share(const Swing *swing, float progress) {
    return f_smoothstep((progress - swing->wait_start) / (1 - swing->wait_start - swing->wait_end));
}

/* Steep at both ends, so that the foot does not drag. */
static float arch(const Swing *swing, float progress) {
    float squared = (2 * progress - 1) * (2 * progress - 1);
    return 1 - squared * f_lerp(1, squared, swing->steepness);
}

float sn_swing_bump(float progress) {
    return f_smoothstep(progress < BUMP_PEAK ? progress / BUMP_PEAK : (1 - progress) / (1 - BUMP_PEAK));
}

/* Above the straight line between the ends. */
float sn_swing_lift(const Footstep *step) {
    const Swing *swing = &step->swing;
    float progress = swing->progress;
    float more = swing->early * sn_swing_bump(progress) + swing->late * sn_swing_bump(1 - progress);
    if (more > 0) {
        float rise = v3_dot(v3_sub(step->foothold.point, swing->from.point), swing->up);
        float room = f_max(swing->ceiling - travel_share(swing, progress) * rise, 0);
        more = smooth_min(more, room, CEILING_ROUNDING * f_min(more, room) + 1e-6f);
    }
    return swing->height * arch(swing, progress) + more;
}

static float detour_share(const Swing *swing) {
    return 1 -
           f_smoothstep((swing->progress - swing->detour_progress) / (DETOUR_END - swing->detour_progress));
}

Vec3 sn_swing_point(const Footstep *step, float lift) {
    const Swing *swing = &step->swing;
    Vec3 level = v3_lerp(swing->from.point, step->foothold.point, travel_share(swing, swing->progress));
    /* A foot that is under its new path hurries up to it. */
    float under = f_min(v3_dot(swing->detour, swing->up), 0), left = detour_share(swing);
    float hurried = under * (left * left * left * left - left);
    return v3_add_scaled(v3_add_scaled(level, swing->up, lift + hurried), swing->detour, left);
}

Quat sn_swing_rotation(const Footstep *step) {
    const Swing *swing = &step->swing;
    Quat rotation =
        q_nlerp(swing->from.rotation, step->foothold.rotation, travel_share(swing, swing->progress));
    if (swing->detour_progress == 0)
        return rotation;
    return q_mul(q_from_turn(v3_scale(swing->detour_turn, detour_share(swing))), rotation);
}

static void probe_profile(const Walk *walk, int leg, const Foothold *to, const Swing *swing,
                          Profile *profile) {
    const Sole *sole = &walk->physique->legs[leg].sole;
    Vec3 chord = v3_sub(to->point, swing->from.point), level = v3_reject(chord, swing->up),
         course = v3_unit(level);
    Vec3 own = q_unrotate(to->rotation, course);
    profile->length = v3_length(level);
    profile->rise = v3_dot(chord, swing->up);
    profile->back =
        f_min(own.x * sole->low.x, own.x * sole->high.x) + f_min(own.z * sole->low.z, own.z * sole->high.z);
    profile->front =
        f_max(own.x * sole->low.x, own.x * sole->high.x) + f_max(own.z * sole->low.z, own.z * sole->high.z);
    profile->slopes[0] = slope_along(swing->from.normal, swing->up, course);
    profile->slopes[1] = slope_along(to->normal, swing->up, course);
    profile->start = 0.5f * profile->back + PROFILE_INSET;
    float span = f_max(profile->length + 0.5f * profile->front - PROFILE_INSET - profile->start, 0);
    profile->count = i_min(2 + (int)(f_min(span, LONGEST_PROFILE) / PROFILE_SPACING), SN_MAX_PROBES);
    profile->spacing = span / (float)(profile->count - 1);
    Probe probes[SN_MAX_PROBES];
    RayHit hits[SN_MAX_PROBES];
    for (int i = 0; i < profile->count; i++) {
        float share = (profile->start + profile->spacing * (float)i) / f_max(profile->length, 1e-3f);
        probes[i] = probe_down(v3_add_scaled(swing->from.point, chord, share), swing->up, PROFILE_ABOVE,
                               PROFILE_BELOW);
        probes[i].length = f_min(probes[i].length, walk->legs[leg].corner_probe);
    }
    sn_probe_all(&walk->mover, probes, hits, profile->count);
    for (int i = 0; i < profile->count; i++)
        profile->heights[i] =
            hits[i].found ? v3_dot(v3_sub(hits[i].point, swing->from.point), swing->up) : NO_GROUND;
}

/* How far the foot is under the ground at a point of its swing. An edge may lie anywhere between samples, and
 * the foot moves on between checks. */
static float depth_at(const Swing *swing, const Profile *profile, float progress) {
    float share = travel_share(swing, progress), along = share * profile->length, needed = NO_GROUND;
    float doubt = profile->spacing + TRAVEL_PER_CHECK * profile->length * f_sqrt(4 * share * (1 - share));
    float slope = f_lerp(profile->slopes[0], profile->slopes[1], share);
    for (int i = 0; i < profile->count; i++) {
        float offset = profile->start + profile->spacing * (float)i - along;
        if (offset > profile->back - doubt && offset < profile->front + doubt)
            needed = f_max(needed, profile->heights[i] - slope * offset);
    }
    float margin = f_min(OBSTACLE_MARGIN, 0.5f * swing->height) * arch(swing, progress);
    return needed + margin - share * profile->rise - swing->height * arch(swing, progress) -
           swing->early * sn_swing_bump(progress) - swing->late * sn_swing_bump(1 - progress);
}

/* Works from the middle outwards, where the bumps have the most hold. */
static void clear_profile(const Profile *profile, Swing *swing) {
    swing->early = swing->late = 0;
    for (int check = 0; check < CHECKS; check++) {
        int outward = check / 2;
        float from_end = FIRST_CHECK - CHECK_SPACING * (float)outward,
              progress = check % 2 ? 1 - from_end : from_end;
        float depth = depth_at(swing, profile, progress), *more = check % 2 ? &swing->late : &swing->early;
        if (depth > 0)
            *more = f_min(*more + depth / sn_swing_bump(from_end), HIGHEST_BUMP);
    }
}

static void clear_ground(const Walk *walk, int leg, const Foothold *to, Swing *swing) {
    Profile profile;
    probe_profile(walk, leg, to, swing, &profile);
    swing->wait_start = swing->wait_end = 0;
    swing->ceiling = f_max(profile.rise, 0);
    for (int i = 0; i < profile.count; i++)
        swing->ceiling = f_max(swing->ceiling, profile.heights[i]);
    float slope = f_max(f_abs(profile.slopes[0]), f_abs(profile.slopes[1]));
    swing->ceiling += CEILING_MARGIN + slope * f_max(profile.front, -profile.back);
    clear_profile(&profile, swing);
    if (swing->early < STEEP_BUMP && swing->late < STEEP_BUMP)
        return;
    swing->wait_start = f_min(swing->early, LONGEST_WAIT);
    swing->wait_end = f_min(swing->late, LONGEST_WAIT);
    clear_profile(&profile, swing);
}

void sn_shape_swing(const Walk *walk, int leg, const Foothold *to, Swing *swing) {
    const StyleSwing *style = &walk->style->swing;
    const Gait *gait = &walk->state->gait;
    Vec3 chord = v3_sub(to->point, swing->from.point);
    float length = v3_length(chord), ahead = q_unrotate(swing->from.rotation, chord).z;
    float height = or_auto(walk->legs[leg].step_height, style->lift + style->running_lift * sn_running(gait));
    swing->revision = (swing->revision + 1) & INT16_MAX;
    swing->up = v3_unit_or(v3_lerp(to->up, swing->from.up, walk->settings->corner_probe_point), to->up);
    swing->height =
        height * f_lerp(SHORT_STEP_LIFT, 1,
                        f_saturate((style->lifts_sideways ? length : f_abs(ahead)) / FULL_LIFT_STEP));
    swing->height *= 1 - STAIR_LOWERING * f_min(gait->steepness, STAIR_STEEPNESS);
    swing->steepness = f_saturate(LIFT_SPEED * swing->duration / (4 * swing->height + 1e-6f) - 1);
    swing->forwardness = f_saturate(ahead / FULL_ROLL_STEP);
    if (walk->legs[leg].corner_probe > 0 && length > SHORTEST_CHECKED_STEP)
        clear_ground(walk, leg, to, swing);
}
