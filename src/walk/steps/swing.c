/* The way that a foot goes through the air, from one foothold to the next. */
#include "locomotion/probe.h"
#include "walk/mix/mix.h"

/* Shares of a swing. */
#define BUMP_PEAK 0.36f
#define DETOUR_END 0.92f
#define SPARE_FROM 0.23f /* from each end: the middle, which may give way */
#define SPARE_FADE 0.18f
#define LONGEST_WAIT 0.13f
#define CHECKS 12 /* for clearance, in pairs from the middle outwards */
#define FIRST_CHECK 0.47f
#define CHECK_SPACING 0.055f
#define TRAVEL_PER_CHECK 0.06f /* of its length: how far the foot gets between two, at its fastest */
/* Leg lengths. */
#define PROFILE_SPACING 0.09f
#define FINE_SPACING 0.03f   /* where there is an edge */
#define LONG_STRIDE 1.3f     /* from here to twice this, a swing comes to follow the curve of the ground */
#define PROFILE_LEEWAY 0.15f /* more above and below, for each leg length past that */
#define PROFILE_INSET 0.03f  /* so that the ground under each foothold is no obstacle */
#define PROFILE_ABOVE 0.55f
#define PROFILE_BELOW 0.2f
#define WIDE_SOLE 0.2f /* the ground is probed under both sides of a wider one */
#define LONGEST_PROFILE 10.0f
#define NO_GROUND (-10.0f)
#define OBSTACLE_MARGIN 0.03f
#define CEILING_MARGIN (1.5f * OBSTACLE_MARGIN)
#define HIGHEST_BUMP 0.6f
#define STEEP_BUMP 0.04f /* with a higher one, the foot first rises on the spot */
#define SHORTEST_CHECKED_STEP 0.02f
#define FULL_LIFT_STEP 0.6f /* a shorter step is lower, down to SHORT_STEP_LIFT of the height */
#define FULL_ROLL_STEP 0.9f
#define KICKING_STRIDE 2.9f /* a form's kick is for this, and grows with its square up to that many times */
#define MOST_KICK 2.2f
#define SHORT_STEP_LIFT 0.7f
#define LIFT_SPEED 0.85f      /* leg lengths a second, at the least */
#define FASTEST_LIFT 3.0f     /* times the square of its seconds: a quick step is a low one */
#define CEILING_ROUNDING 0.6f /* of the bump, where it meets the ceiling */
/* Stairs lift the foot by their bumps, so its own lift falls by this for each unit of steepness, up to that.
 */
#define STAIR_LOWERING 0.8f
#define STAIR_STEEPNESS 0.4f

/* A foot is at half of the first height, in leg lengths, once it has gone the second. */
#define SKIM_HEIGHT 0.04f
#define SKIM_RUN 0.025f
#define LEAST_LIFT (0.5f * SKIM_HEIGHT) /* on the level */
#define ROUGH_LIFT 0.065f
#define ROUGH_STEEPNESS 0.15f
#define AUTHORED_MARGIN 0.9f /* of its lift, so that level ground is no obstacle */
#define PLAIN_BUMP 0.12f     /* a foot that must rise this much more takes the plain path, which can wait */
#define LOWERED_LIFT 0.3f    /* leg lengths of crouch that would take all of its own lift */
#define STAIR_LIFT 0.4f      /* the share of its own lift that it then keeps */

/* The ground under a swing: heights above its start, by distance along it. */
typedef struct Profile {
    int count;
    float start, spacing;
    float heights[SN_MAX_PROBES];
    float length, rise;  /* to the end */
    float back, front;   /* how far the sole reaches along it */
    float slopes[2];     /* of the sole, at the start and the end */
    Vec3 to, own_course; /* the end, and the way there as the foot sees it */
} Profile;

/* Steep at both ends, so that the foot does not drag. */
static float arch(const Swing *swing, float progress) {
    float squared = (2 * progress - 1) * (2 * progress - 1);
    return 1 - squared * f_lerp(1, squared, swing->steepness);
}

float sn_swing_bump(float progress) {
    return f_smoothstep(progress < BUMP_PEAK ? progress / BUMP_PEAK : (1 - progress) / (1 - BUMP_PEAK));
}

float sn_long_stride(float length) {
    return f_smoothstep(length / LONG_STRIDE - 1);
}

/* A swing before anything is in its way. */
typedef struct Path {
    float travel; /* the share of the way across */
    float sag;    /* of the ground, above the straight line between the ends */
    float lift;   /* above that */
} Path;

/* The cycles' own path, as far as the swing follows it. */
static Path authored_path(const Walk *walk, int leg, const Swing *swing, float progress, Path plain) {
    LegTime time = {progress, walk->mix->legs[leg].foot.stride + (walk->mix->legs[leg].foot.time >= 1)};
    FootRow row = sn_mix_foot(walk, leg, time, NULL);
    float setting = walk->legs[leg].step_height;
    float scale = sn_is_word(setting) ? 1
                                      : setting * walk->mix->moving.value /
                                            f_max(walk->mix->legs[leg].timing.lift, SKIM_HEIGHT);
    /* A crouch leaves less room to lift a foot in. */
    const GaitForm *form = &walk->state->gait.form;
    float more = f_max(form->lift - form->crouch, 0) * arch(swing, progress);
    scale *= f_max(1 + (f_min(form->lift, 0) - form->crouch) / LOWERED_LIFT, STAIR_LIFT);
    return (Path){f_lerp(plain.travel, row.travel, swing->authored), 0,
                  (row.lift * scale + more) * f_lerp(STAIR_LIFT, 1, swing->authored)};
}

/* It lifts before it travels, and never skims the ground, since a foot that touches would slide. */
SN_INLINE Path path_at(const Walk *walk, int leg, const Swing *swing, Vec3 to, float progress) {
    float moving = f_saturate((progress - swing->wait_start) / (1 - swing->wait_start - swing->wait_end));
    Path plain = {f_smoothstep(moving - swing->linger * moving * (1 - moving)), 0,
                  swing->height * arch(swing, progress)};
    Path path = walk->mix ? authored_path(walk, leg, swing, progress, plain) : plain;
    float from_ends = f_min(f_abs(path.travel), f_abs(1 - path.travel)) * v3_distance(to, swing->from.point);
    float least = f_max(
        plain.lift, f_min(SKIM_HEIGHT, or_auto(walk->legs[leg].step_height, walk->mix ? 1 : swing->height)) *
                        from_ends / (from_ends + SKIM_RUN));
    path.lift = walk->mix ? -smooth_min(-path.lift, -least, f_min(least, SKIM_HEIGHT) + 1e-6f) : least;
    path.lift += swing->kick * sn_swing_bump(progress);
    path.sag = swing->sag * 4 * path.travel * (1 - path.travel);
    return path;
}

static float detour_share(const Swing *swing, float progress) {
    return 1 - f_smoothstep((progress - swing->detour_progress) / (DETOUR_END - swing->detour_progress));
}

SwingPose sn_swing_pose_at(const Walk *walk, int leg, const Footstep *step, float progress) {
    const Swing *swing = &step->swing;
    Path path = path_at(walk, leg, swing, step->foothold.point, progress);
    float more = swing->early * sn_swing_bump(progress) + swing->late * sn_swing_bump(1 - progress);
    if (more > 0) {
        float rise = v3_dot(v3_sub(step->foothold.point, swing->from.point), swing->up);
        float room = f_max(swing->ceiling - path.travel * rise - path.sag, 0);
        path.lift += smooth_min(more, room, CEILING_ROUNDING * f_min(more, room) + 1e-6f);
    }
    /* A foot that is under its new path hurries up to it. */
    float under = f_min(v3_dot(swing->detour, swing->up), 0), left = detour_share(swing, progress);
    float hurried = under * (left * left * left * left - left);
    Vec3 level = v3_lerp(swing->from.point, step->foothold.point, path.travel);
    SwingPose pose = {
        v3_add_scaled(v3_add_scaled(level, swing->up, path.lift + hurried + path.sag), swing->detour, left)};
    pose.footbase = v3_add_scaled(pose.point, swing->up, -path.lift);
    pose.spare = f_min(swing->spare, path.lift) *
                 f_smoothstep((f_min(progress, 1 - progress) - SPARE_FROM) / SPARE_FADE + 0.5f);
    pose.rotation = q_nlerp(swing->from.rotation, step->foothold.rotation, f_saturate(path.travel));
    if (swing->detour_progress != 0)
        pose.rotation = q_mul(q_from_turn(v3_scale(swing->detour_turn, left)), pose.rotation);
    return pose;
}

SwingPose sn_swing_pose(const Walk *walk, int leg, const Footstep *step) {
    return sn_swing_pose_at(walk, leg, step, step->swing.progress);
}

/* Raises the profile to the ground under the point of the sole that is `aside` from its middle. */
static void probe_line(const Walk *walk, int leg, const Swing *swing, Vec3 aside, Profile *profile) {
    Vec3 chord = v3_sub(profile->to, swing->from.point), from = v3_add(swing->from.point, aside);
    float leeway = PROFILE_LEEWAY * f_max(profile->length - LONG_STRIDE, 0);
    Probe probes[SN_MAX_PROBES];
    RayHit hits[SN_MAX_PROBES];
    for (int i = 0; i < profile->count; i++) {
        float share = (profile->start + profile->spacing * (float)i) / f_max(profile->length, 1e-3f);
        probes[i] = probe_down(v3_add_scaled(from, chord, share), swing->up, PROFILE_ABOVE + leeway,
                               PROFILE_BELOW + leeway);
        probes[i].length = f_min(probes[i].length, walk->legs[leg].corner_probe);
    }
    sn_probe_all(&walk->mover, probes, hits, profile->count);
    for (int i = 0; i < profile->count; i++) {
        if (hits[i].found)
            profile->heights[i] = f_max(profile->heights[i], v3_dot(v3_sub(hits[i].point, from), swing->up));
    }
}

static void probe_profile(const Walk *walk, int leg, const Foothold *to, const Swing *swing, float spacing,
                          Profile *profile) {
    const Sole *sole = &walk->physique->legs[leg].sole;
    Vec3 chord = v3_sub(to->point, swing->from.point), level = v3_reject(chord, swing->up),
         course = v3_unit(level);
    Vec3 own = q_unrotate(to->rotation, course);
    profile->to = to->point;
    profile->own_course = own;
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
    profile->count = i_min(2 + (int)(f_min(span, LONGEST_PROFILE) / spacing), SN_MAX_PROBES);
    profile->spacing = span / (float)(profile->count - 1);
    Vec3 side = v3_cross(swing->up, course);
    for (int i = 0; i < profile->count; i++)
        profile->heights[i] = NO_GROUND;
    float width = f_abs(own.z) * (sole->high.x - sole->low.x) + f_abs(own.x) * (sole->high.z - sole->low.z);
    if (width < WIDE_SOLE) {
        probe_line(walk, leg, swing, v3_zero(), profile);
        return;
    }
    side = v3_scale(v3_unit(v3_reject(side, v3_unit_or(v3_add(swing->from.normal, to->normal), swing->up))),
                    0.5f * width);
    probe_line(walk, leg, swing, side, profile);
    probe_line(walk, leg, swing, v3_negate(side), profile);
}

/* The least height of the footbase that takes part of a sole, from `back` to `front`, over the ground. */
static float needed_height(const Profile *profile, float share, float back, float front) {
    float along = share * profile->length,
          slope = f_lerp(profile->slopes[0], profile->slopes[1], f_saturate(share)), needed = NO_GROUND;
    for (int i = 0; i < profile->count; i++) {
        float offset = profile->start + profile->spacing * (float)i - along;
        if (offset > back && offset < front)
            needed = f_max(needed, profile->heights[i] - slope * offset);
    }
    return needed;
}

/* The same for a sole that the cycles tip and bend. */
static float needed_by_cycles(const Walk *walk, int leg, const Profile *profile, float progress, float share,
                              float doubt) {
    const CycleFoot *own = &walk->mix->legs[leg].foot;
    Vec3 sole[SN_MAX_SOLE_POINTS];
    FootRow row = sn_mix_foot(walk, leg, (LegTime){progress, own->stride + (own->time >= 1)}, sole);
    float needed = NO_GROUND;
    for (int i = 0; i < walk->walker->repertoire.rig.contacts[leg].count; i++) {
        Vec3 point = v3_add(row.offset, q_rotate(row.rotation, sole[i]));
        float along = v3_dot(point, profile->own_course);
        needed =
            f_max(needed, needed_height(profile, share, along - doubt, along + doubt) - f_max(point.y, 0));
    }
    return needed;
}

/* How far the foot is under the ground at a point of its swing. An edge may lie anywhere between samples, and
 * the foot moves on between checks. */
static float depth_at(const Walk *walk, int leg, const Swing *swing, const Profile *profile, float progress) {
    Path path = path_at(walk, leg, swing, profile->to, progress);
    float doubt = profile->spacing +
                  TRAVEL_PER_CHECK * profile->length * f_safe_sqrt(4 * path.travel * (1 - path.travel));
    float needed = walk->mix
                       ? needed_by_cycles(walk, leg, profile, progress, path.travel, doubt)
                       : needed_height(profile, path.travel, profile->back - doubt, profile->front + doubt);
    float margin =
        f_min(OBSTACLE_MARGIN * arch(swing, progress), (walk->mix ? AUTHORED_MARGIN : 0.5f) * path.lift);
    return needed + margin - path.travel * profile->rise - path.sag - path.lift -
           swing->early * sn_swing_bump(progress) - swing->late * sn_swing_bump(1 - progress);
}

/* Works from the middle outwards, where the bumps have the most hold. */
static void clear_profile(const Walk *walk, int leg, const Profile *profile, Swing *swing) {
    swing->early = swing->late = 0;
    swing->spare = INFINITY;
    for (int check = 0; check < CHECKS; check++) {
        int outward = check / 2;
        float from_end = FIRST_CHECK - CHECK_SPACING * (float)outward,
              progress = check % 2 ? 1 - from_end : from_end;
        float depth = depth_at(walk, leg, swing, profile, progress),
              *more = check % 2 ? &swing->late : &swing->early;
        if (from_end > SPARE_FROM)
            swing->spare = f_clamp(-depth - OBSTACLE_MARGIN, 0, swing->spare);
        if (depth > 0)
            *more = f_min(*more + depth / sn_swing_bump(from_end), HIGHEST_BUMP);
    }
}

static bool has_edge(const Profile *profile) {
    for (int i = 1; i < profile->count; i++) {
        if (f_abs(profile->heights[i] - profile->heights[i - 1]) > profile->spacing)
            return true;
    }
    return false;
}

/* The parabola nearest to the ground, by least squares. */
static float fit_sag(const Profile *profile) {
    float sum = 0, weight = SN_TINY;
    for (int i = 0; i < profile->count; i++) {
        float share =
            f_saturate((profile->start + profile->spacing * (float)i) / f_max(profile->length, 1e-3f));
        float basis = 4 * share * (1 - share);
        sum += profile->heights[i] > NO_GROUND ? basis * (profile->heights[i] - share * profile->rise) : 0;
        weight += basis * basis;
    }
    return sum / weight;
}

static void clear_ground(const Walk *walk, int leg, const Foothold *to, Swing *swing) {
    Profile profile;
    probe_profile(walk, leg, to, swing, PROFILE_SPACING, &profile);
    if (has_edge(&profile) && profile.count < SN_MAX_PROBES / 2)
        probe_profile(walk, leg, to, swing, FINE_SPACING, &profile);
    float long_stride = sn_long_stride(profile.length);
    swing->sag = long_stride * fit_sag(&profile);
    swing->wait_start = swing->wait_end = 0;
    swing->ceiling = f_max(profile.rise, 0);
    for (int i = 0; i < profile.count; i++)
        swing->ceiling = f_max(swing->ceiling, profile.heights[i]);
    float slope = f_max(f_abs(profile.slopes[0]), f_abs(profile.slopes[1]));
    swing->ceiling += CEILING_MARGIN + slope * f_max(profile.front, -profile.back);
    clear_profile(walk, leg, &profile, swing);
    if (swing->early < STEEP_BUMP && swing->late < STEEP_BUMP)
        return;
    swing->wait_start = f_min(swing->early, LONGEST_WAIT);
    swing->wait_end = f_min(swing->late, LONGEST_WAIT);
    swing->authored *=
        1 - (1 - long_stride) * f_smoothstep((f_max(swing->early, swing->late) - STEEP_BUMP) / PLAIN_BUMP);
    clear_profile(walk, leg, &profile, swing);
}

void sn_shape_swing(const Walk *walk, int leg, const Foothold *to, Swing *swing) {
    const StyleSwing *style = &walk->style->swing;
    const Gait *gait = &walk->state->gait;
    Vec3 chord = v3_sub(to->point, swing->from.point);
    float length = v3_length(chord), ahead = q_unrotate(swing->from.rotation, chord).z;
    /* Only a full step on the level can pass as low as a person's does. */
    swing->forwardness = f_saturate(ahead / FULL_ROLL_STEP);
    float easy = f_smoothstep(ahead / FULL_LIFT_STEP - 1) * f_saturate(1 - gait->steepness / ROUGH_STEEPNESS);
    float height =
        or_auto(walk->legs[leg].step_height, f_max(gait->form.lift, f_lerp(ROUGH_LIFT, LEAST_LIFT, easy)));
    if (sn_is_word(walk->legs[leg].step_height))
        height = f_min(height, f_max(FASTEST_LIFT * swing->duration * swing->duration, SKIM_HEIGHT));
    swing->revision = (swing->revision + 1) & INT16_MAX;
    swing->up = v3_unit_or(v3_lerp(to->up, swing->from.up, walk->settings->corner_probe_point), to->up);
    swing->height =
        height * f_lerp(SHORT_STEP_LIFT, 1,
                        f_saturate((style->lifts_sideways ? length : f_abs(ahead)) / FULL_LIFT_STEP));
    swing->height *= 1 - STAIR_LOWERING * f_min(gait->steepness, STAIR_STEEPNESS);
    if (walk->mix)
        swing->height = f_lerp(swing->height, LEAST_LIFT, f_saturate(walk->mix->moving.value));
    swing->authored = swing->from.grounded && to->grounded ? 1 : 0;
    swing->sag = swing->spare = 0;
    swing->steepness = f_saturate(LIFT_SPEED * swing->duration / (4 * swing->height + 1e-6f) - 1);
    float kicking = f_max(ahead, 0) / KICKING_STRIDE;
    swing->linger = (gait->form.linger - (walk->physique->legs[leg].row == 0 ? gait->form.reach_out : 0)) *
                    swing->forwardness * levelness(walk);
    swing->kick = sn_is_word(walk->legs[leg].step_height)
                      ? gait->form.kick * f_min(kicking * kicking, MOST_KICK) * levelness(walk)
                      : 0;
    if (walk->legs[leg].corner_probe > 0 && length > SHORTEST_CHECKED_STEP)
        clear_ground(walk, leg, to, swing);
}
