/* Once the ground has answered: the height and tilt of each foot, and then of the pelvis. */
#include "foot_ik/frame.h"

/* Leg lengths. */
#define STEP_HEIGHT 0.02f    /* a smaller change in the ground is followed at once */
#define DEEPEST_CROUCH 0.15f /* to keep a locked foot in reach */
/* Seconds. */
#define STEP_LAG 0.05f
#define NORMAL_LAG 0.05f
#define SLOPE_LAG 0.12f
#define HIGHEST_FOOT 0.55f /* of a leg's full length, under its hip */
#define STRAIGHTEST 0.985f /* of a leg's full length, unless the pose has it straighter */

static float plane_height(const FootIk *ik, const GroundPlane *plane, Vec3 over) {
    return height(ik, over) +
           v3_dot(v3_sub(plane->point, over), plane->normal) / f_max(height(ik, plane->normal), 0.1f);
}

/* A face that is too steep to stand on counts as level ground at the height of the hit. */
static bool read_hit(const FootIk *ik, const SinewRay *ray, const SinewHit *hit, GroundPlane *plane) {
    const SinewPlacement *root = &ik->character->root;
    const FootIkSetup *setup = ik->setup;
    if (!hit) {
        *plane = (GroundPlane){
            v3_add_scaled(level(ik, placement_to_local(root, ray->origin)), setup->up, setup->floor),
            setup->up};
        return true;
    }
    if (!sn_is_hit(hit))
        return false;
    Vec3 normal = v3_unit(q_unrotate(root->rotation, hit->normal));
    bool stands = height(ik, normal) >= f_cos(ik->settings->max_slope * SN_RADIANS);
    *plane = (GroundPlane){
        placement_to_local(root, point_add(ray->origin, v3_scale(ray->direction, hit->distance))),
        stands ? normal : setup->up};
    return true;
}

static Vec3 foot_centre(const IkFoot *foot) {
    return v3_add(foot->work->end, foot->state->offset);
}

/* Whether a change in the ground's height is a stair, as against a bump. */
static bool is_stair(const FootIk *ik, float rise) {
    return rise > 3 * STEP_HEIGHT * ik->setup->length;
}

/* The height of the ground at the foot. Between its probes it is a straight line, which is smooth from one
 * triangle to the next where their planes are not; across a step it is the higher tread. */
static float ground_under(const FootIk *ik, const IkFoot *foot) {
    const GroundPlane *planes = foot->work->planes;
    Vec3 centre = foot_centre(foot), span = level(ik, v3_sub(planes[1].point, planes[0].point));
    float heel = plane_height(ik, &planes[0], centre), toe = plane_height(ik, &planes[1], centre);
    if (is_stair(ik, f_abs(heel - toe)) || v3_length(span) < STEP_HEIGHT * ik->setup->length)
        return f_max(heel, toe);
    float along = f_clamp(v3_dot(v3_sub(centre, planes[0].point), span) / v3_dot(span, span), -1, 2);
    return f_lerp(height(ik, planes[0].point), height(ik, planes[1].point), along);
}

/* Sets the foot's planes, and its level: the height above the floor of the ground that it heads for. */
static void read_probes(const FootIk *ik, const IkFoot *foot, const SinewRay *rays, const SinewHit *hits) {
    FootWork *work = foot->work;
    FootState *state = foot->state;
    bool heel = read_hit(ik, &rays[0], hits, &work->planes[0]),
         toe = read_hit(ik, &rays[1], hits ? hits + 1 : NULL, &work->planes[1]);
    state->found = heel || toe;
    work->level = 0;
    if (!state->found)
        return;
    if (heel != toe)
        work->planes[heel] = work->planes[toe];
    float heights[] = {plane_height(ik, &work->planes[0], foot_centre(foot)),
                       plane_height(ik, &work->planes[1], foot_centre(foot))};
    int higher = heel && toe ? heights[1] > heights[0] : toe;
    work->level = ground_under(ik, foot) - ik->setup->floor;
    uint32_t surface = hits ? hits[higher].surface : SINEW_STATIC_SURFACE;
    if (surface != state->surface)
        state->surface =
            sn_place_surface(ik->ground, surface, &state->placement) ? surface : SINEW_STATIC_SURFACE;
    GroundPlane ahead;
    if (!looks_ahead(foot) || !read_hit(ik, &rays[2], hits ? hits + 2 : NULL, &ahead))
        return;
    float step = height(ik, ahead.point) - plane_height(ik, &work->planes[higher], ahead.point),
          length = ik->setup->length;
    if (is_stair(ik, step) && step < ik->settings->max_step * length)
        work->level += step;
}

/* The level of the ground that the body stands on: that of the foot which is nearest to where it stood. */
static float standing_level(const FootIk *ik, const FootWork *feet) {
    float best = 0, least = HUGE_VALF;
    for (int leg = 0; leg < ik->setup->leg_count; leg++) {
        float gap = f_abs(feet[leg].level - ik->state->rise);
        if (ik->state->feet[leg].found && gap < least) {
            least = gap;
            best = feet[leg].level;
        }
    }
    return best;
}

/* A foot over a drop, or against a wall, stays as the pose has it. */
static void give_up_on_far_ground(const FootIk *ik, const IkFoot *foot, float standing, Vec3 centre) {
    const FootIkSetup *setup = ik->setup;
    float most = ik->settings->max_step * setup->length;
    if (setup->level_bodied)
        most += v3_length(level(ik, v3_sub(foot->work->hip, centre)));
    foot->state->found = foot->state->found && f_abs(foot->work->level - standing) <= most;
    if (foot->state->found)
        return;
    foot->work->level = standing;
    foot->work->planes[0] = foot->work->planes[1] =
        (GroundPlane){v3_scale(setup->up, setup->floor + standing), setup->up};
}

/* How far the foot must rise for its sole to be clear of its planes. The edge of a step may lie anywhere
 * under it, so there all of it must clear the higher tread. */
static float needed_rise(const FootIk *ik, const IkFoot *foot) {
    const GroundPlane *planes = foot->work->planes;
    Vec3 centre = foot_centre(foot);
    float most = -HUGE_VALF,
          tick = plane_height(ik, &planes[1], centre) - plane_height(ik, &planes[0], centre);
    bool stepped = is_stair(ik, f_abs(tick));
    for (int i = 0; i < foot->leg->sole.count; i++) {
        Vec3 point = placed_point(foot, i);
        Vec3 to_heel = level(ik, v3_sub(point, planes[0].point)),
             to_toe = level(ik, v3_sub(point, planes[1].point));
        bool toe = stepped ? tick > 0 : v3_dot(to_toe, to_toe) < v3_dot(to_heel, to_heel);
        most = f_max(most, plane_height(ik, &planes[toe], point) - height(ik, point));
    }
    return most;
}

/* Slopes are followed with no lag, and steps smoothly. `support` is the height of the level ground that would
 * hold the foot as its planes do. Returns how far the foot is above that. */
static float smooth_steps(const FootIk *ik, const IkFoot *foot, float support, Vec3 normal, bool airborne) {
    FootState *state = foot->state;
    FootWork *work = foot->work;
    const FootIkSetup *setup = ik->setup;
    Vec3 centre = foot_centre(foot);
    float ahead = setup->floor + work->level, tick = STEP_HEIGHT * setup->length;
    float wanted = ahead > ground_under(ik, foot) + tick ? f_max(ahead, support) : support;
    float jump = wanted - plane_height(ik, &state->ground, centre);
    if (f_abs(jump) > tick && !airborne && !ik->fresh)
        state->lag = f_clamp(state->lag - jump, -setup->length, setup->length);
    state->lag = f_max(state->lag * (1 - closing(ik, STEP_LAG)), support - wanted);
    state->ground = (GroundPlane){v3_add_scaled(level(ik, centre), setup->up, wanted), normal};
    work->level = wanted + state->lag - setup->floor;
    return wanted + state->lag - support;
}

/* The pivot is the lowest point, so a locked foot still rolls from heel to toe. */
static void take_lock(const FootIk *ik, const IkFoot *foot) {
    FootState *state = foot->state;
    int lowest = lowest_point(ik, foot);
    if (!state->down || !state->found || state->slipped || foot->settings->lock == 0 ||
        (state->locked && lowest == state->pivot))
        return;
    if (!state->locked)
        state->heading = q_rotate(q_about(ik->setup->up, state->yaw), foot->work->side);
    state->locked = true;
    state->pivot = lowest;
    state->anchor = placed_point(foot, lowest);
}

static void place_foot(const FootIk *ik, const IkFoot *foot, bool airborne) {
    FootState *state = foot->state;
    FootWork *work = foot->work;
    const FootIkSetup *setup = ik->setup;
    Vec3 normal = v3_unit(v3_add(work->planes[0].normal, work->planes[1].normal));
    state->normal = v3_unit_or(v3_lerp(state->normal, normal, closing(ik, NORMAL_LAG)), setup->up);
    settle_foot(ik, foot);
    take_lock(ik, foot);
    float rise = needed_rise(ik, foot);
    float above = smooth_steps(ik, foot, setup->floor + work->lift + rise, normal, airborne);
    float clearance = ik->settings->clearance * setup->length * state->swing;
    float lift = state->found ? f_max(work->lift * (1 - state->plant), clearance) : work->lift;
    work->goal = v3_add_scaled(foot_centre(foot), setup->up, rise + above + lift);
    work->spare_lift = f_max(lift - clearance, 0);
    float whole = v3_distance(work->hip, work->knee) + v3_distance(work->knee, work->end);
    work->distance = f_max(v3_distance(work->hip, work->end), f_max(STRAIGHTEST * whole, foot->leg->reach));
}

/* The steepness, along an axis, of the line that best fits the feet's levels. */
static float fitted_slope(const FootIk *ik, const FootWork *feet, Vec3 centre, Vec3 axis) {
    float spread = 0, climb = 0, length = ik->setup->length;
    for (int leg = 0; leg < ik->setup->leg_count; leg++) {
        float along = v3_dot(v3_sub(feet[leg].end, centre), axis);
        spread += along * along;
        climb += along * feet[leg].level;
    }
    return f_clamp(climb / (spread + 0.01f * length * length), -1, 1);
}

static Quat tilt_pelvis(const FootIk *ik, const FootWork *feet) {
    const FootIkSetup *setup = ik->setup;
    const FootIkSettings *settings = ik->settings;
    float pitch = !sn_is_word(settings->pitch) ? settings->pitch : setup->level_bodied ? 1 : 0;
    float roll = !sn_is_word(settings->roll) ? settings->roll
                 : setup->leg_count > 4      ? 1
                 : setup->level_bodied       ? 0.3f
                                             : 0;
    Vec3 centre = v3_zero(), side = v3_cross(setup->up, setup->forward);
    for (int leg = 0; leg < setup->leg_count; leg++)
        centre = v3_add_scaled(centre, feet[leg].end, 1 / (float)setup->leg_count);
    Vec3 slope = v3_add(v3_scale(setup->forward, pitch * fitted_slope(ik, feet, centre, setup->forward)),
                        v3_scale(side, roll * fitted_slope(ik, feet, centre, side)));
    ik->state->slope = v3_lerp(ik->state->slope, slope, closing(ik, SLOPE_LAG));
    return q_arc(setup->up, v3_unit(v3_sub(setup->up, ik->state->slope)));
}

static Vec3 tilted_hip(const FootWork *work, const PelvisMove *pelvis) {
    return v3_add(pelvis->centre, q_rotate(pelvis->turn, v3_sub(work->hip, pelvis->centre)));
}

/* The rise of the pelvis that leaves a leg as the pose has it. */
static float posed_rise(const FootIk *ik, const FootWork *work, const PelvisMove *pelvis) {
    return work->level - height(ik, v3_sub(tilted_hip(work, pelvis), work->hip));
}

/* The highest that the pelvis can be, up to `as_posed`, with this leg no straighter than it should be. */
static float allowed_rise(const FootIk *ik, const IkFoot *foot, const PelvisMove *pelvis, float as_posed) {
    const FootWork *work = foot->work;
    Vec3 hip = tilted_hip(work, pelvis);
    Vec3 span = v3_sub(work->goal, hip), across = level(ik, span);
    float reaching = height(ik, span) + f_safe_sqrt(work->distance * work->distance - v3_dot(across, across));
    return f_clamp(reaching, as_posed - DEEPEST_CROUCH * ik->setup->length, as_posed);
}

static void move_pelvis(const FootIk *ik, FootWork *feet, bool airborne, PelvisMove *pelvis) {
    const FootIkSetup *setup = ik->setup;
    FootIkState *state = ik->state;
    float goal = HUGE_VALF, mean = 0;
    Vec3 travel = v3_zero();
    pelvis->turn = tilt_pelvis(ik, feet);
    for (int leg = 0; leg < setup->leg_count && setup->sprawled; leg++)
        mean += posed_rise(ik, &feet[leg], pelvis) / (float)setup->leg_count;
    for (int leg = 0; leg < setup->leg_count; leg++) {
        IkFoot foot = foot_of(ik, feet, leg);
        /* A sprawled body is too near the ground to follow its lowest foot down. */
        float as_posed = setup->sprawled ? mean : posed_rise(ik, &feet[leg], pelvis);
        goal = f_min(goal, allowed_rise(ik, &foot, pelvis, as_posed));
        travel = v3_add_scaled(travel, feet[leg].travel, 1 / (float)setup->leg_count);
    }
    /* The speed is over the ground, so a root that snaps up a stair does not take the body with it. */
    float most = ik->settings->pelvis_speed *
                 f_max(setup->length * ik->delta_time, 0.75f * v3_length(level(ik, travel)));
    float farthest = ik->settings->probe * setup->length;
    state->rise = ik->fresh ? goal : towards(state->rise - (airborne ? 0 : height(ik, travel)), goal, most);
    state->rise = f_clamp(state->rise, -farthest, farthest);
    pelvis->rise = v3_scale(setup->up, state->rise);
}

/* A high step onto higher ground would bring the foot up to its hip, so it gives up some of its lift. */
static void keep_below_hip(const FootIk *ik, FootWork *work, const PelvisMove *pelvis) {
    float least = f_min(height(ik, v3_sub(work->hip, work->end)), HIGHEST_FOOT * work->distance);
    float depth = height(ik, v3_sub(v3_add(tilted_hip(work, pelvis), pelvis->rise), work->goal));
    work->goal = v3_add_scaled(work->goal, ik->setup->up, -f_clamp(least - depth, 0, work->spare_lift));
}

static void post_footfall(const FootIk *ik, const IkFoot *foot, int source, int leg) {
    const SinewPlacement *root = &ik->character->root;
    SinewEvent *event = sn_post_event(ik->character, SINEW_EVENT_FOOTFALL, source);
    event->leg = leg;
    event->point = placement_to_world(root, foot->state->ground.point);
    event->normal = q_rotate(root->rotation, foot->state->ground.normal);
    event->surface = foot->state->surface;
}

int sn_foot_ik_plan(const Tick *tick, int lane, FootWork *feet, const SinewRay *rays, const SinewHit *hits,
                    PelvisMove *pelvis) {
    FootIk ik = foot_ik_of(tick, lane);
    int count = ik.setup->leg_count, used = 0;
    bool airborne = true;
    pelvis->centre = v3_zero();
    for (int leg = 0; leg < count; leg++) {
        IkFoot foot = foot_of(&ik, feet, leg);
        read_probes(&ik, &foot, rays + used, hits ? hits + used : NULL);
        used += 2 + looks_ahead(&foot);
        airborne &= !foot.state->found;
        pelvis->centre = v3_add_scaled(pelvis->centre, feet[leg].hip, 1 / (float)count);
    }
    float standing = standing_level(&ik, feet), weight = tick->weights[lane];
    for (int leg = 0; leg < count; leg++) {
        IkFoot foot = foot_of(&ik, feet, leg);
        give_up_on_far_ground(&ik, &foot, standing, pelvis->centre);
        place_foot(&ik, &foot, airborne);
        if (foot.work->landed && foot.state->found)
            post_footfall(&ik, &foot, tick->processor->id, leg);
    }
    move_pelvis(&ik, feet, airborne, pelvis);
    for (int leg = 0; leg < count && !ik.setup->sprawled && ik.settings->pelvis == 1; leg++)
        keep_below_hip(&ik, &feet[leg], pelvis);
    pelvis->rise = v3_scale(pelvis->rise, weight * ik.settings->pelvis);
    pelvis->turn = q_nlerp(q_identity(), pelvis->turn, weight * ik.settings->pelvis);
    for (int leg = 0; leg < count; leg++) {
        feet[leg].goal = v3_lerp(feet[leg].end, feet[leg].goal, weight);
        feet[leg].turn = q_nlerp(q_identity(), feet[leg].turn, weight);
    }
    return used;
}
