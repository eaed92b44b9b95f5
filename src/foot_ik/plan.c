/* Once the ground has answered: the height and tilt of each foot. */
#include "foot_ik/frame.h"

/* Leg lengths. */
#define STEP_HEIGHT 0.02f /* a smaller change in the ground is followed at once */
/* Seconds. */
#define STEP_LAG 0.05f
#define NORMAL_LAG 0.05f

#define LIFT_SHARE 0.5f    /* of the pose's own lift, which counts towards a step ahead: it may be falling */
#define STRAIGHTEST 0.985f /* of a leg's full length, unless the pose has it straighter */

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

/* A foot that comes down against a riser stops there, and stays on the lower tread as it rolls. */
static void stop_at_riser(const FootIk *ik, const IkFoot *foot) {
    FootState *state = foot->state;
    GroundPlane *planes = foot->work->planes;
    if (!state->locked && !(foot->work->landed && foot->settings->lock != 0))
        return;
    Vec3 centre = foot_centre(foot);
    float heel = plane_height(ik, &planes[0], centre), toe = plane_height(ik, &planes[1], centre);
    float high = f_max(heel, toe), low = f_min(heel, toe), tread = plane_height(ik, &state->ground, centre);
    if (!is_stair(ik, high - low))
        return;
    GroundPlane *upper = &planes[toe > heel], *lower = &planes[toe < heel];
    Vec3 inward = v3_unit_or(level(ik, v3_sub(upper->point, lower->point)), v3_zero());
    /* A long foot may have its own tread between its probes. */
    if (is_stair(ik, high - tread) && is_stair(ik, tread - low))
        upper->point = v3_add_scaled(upper->point, ik->setup->up, tread - high);
    else if (tread + state->lag.value < 0.5f * (high + low))
        *upper = *lower;
    else
        return;
    Vec3 back = v3_scale(inward, -f_max(v3_dot(v3_sub(centre, state->ground.point), inward), 0));
    state->offset = v3_add(state->offset, back);
    state->anchor = v3_add(state->anchor, back);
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
    stop_at_riser(ik, foot);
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

static void read_lead(const FootIk *ik, Ramp *ramp, Vec3 travel, const SinewRay *rays, const SinewHit *hits,
                      int *used) {
    GroundPlane plane;
    bool found = read_hit(ik, rays + *used, hits ? hits + *used : NULL, &plane);
    sn_read_lead(ik, ramp, found ? &plane : NULL, travel);
    ++*used;
}

static void read_foothold(const FootIk *ik, const IkFoot *foot, const SinewRay *rays, const SinewHit *hits,
                          int *used) {
    GroundPlane planes[SN_FOOTHOLD_PROBES];
    bool found = true;
    for (int i = 0; i < SN_FOOTHOLD_PROBES; i++, ++*used)
        found = found && read_hit(ik, rays + *used, hits ? hits + *used : NULL, &planes[i]);
    if (found)
        sn_nudge_foothold(ik, foot, planes);
}

/* A foot over a drop, or against a wall, stays as the pose has it. Treads that the ramp has led to are
 * neither. */
static void give_up_on_far_ground(const FootIk *ik, const IkFoot *foot, float standing, Vec3 centre) {
    const FootIkSetup *setup = ik->setup;
    float most = ik->settings->max_step * setup->length;
    if (setup->level_bodied)
        most += v3_length(level(ik, v3_sub(foot->work->hip, centre)));
    const Ramp *ramp = &foot->state->ramp;
    if (foot->state->found) {
        float ground = ground_under(ik, foot) - setup->floor;
        Vec3 way = v3_sub(foot_centre(foot), v3_add(foot->work->hip, foot->leg->stance));
        foot->state->found = f_abs(ground - standing) <= most ||
                             (ramp->leads && f_abs(ground - sn_ramp_level(ik, ramp, way)) <= most);
    }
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
          step = plane_height(ik, &planes[1], centre) - plane_height(ik, &planes[0], centre);
    bool stepped = is_stair(ik, f_abs(step));
    for (int i = 0; i < foot->leg->sole.count; i++) {
        Vec3 point = placed_point(foot, i);
        Vec3 to_heel = level(ik, v3_sub(point, planes[0].point)),
             to_toe = level(ik, v3_sub(point, planes[1].point));
        bool toe = stepped ? step > 0 : v3_dot(to_toe, to_toe) < v3_dot(to_heel, to_heel);
        most = f_max(most, plane_height(ik, &planes[toe], point) - height(ik, point));
    }
    return most;
}

/* Slopes are followed with no lag, and steps smoothly. `support` is the height of the level ground that would
 * hold the foot as its planes do. The foot may be under that by its `lift`. Returns how far it is above. */
static float smooth_steps(const FootIk *ik, const IkFoot *foot, float support, float lift, Vec3 normal,
                          bool airborne) {
    FootState *state = foot->state;
    FootWork *work = foot->work;
    const FootIkSetup *setup = ik->setup;
    Vec3 centre = foot_centre(foot);
    float ahead = setup->floor + work->level, step = STEP_HEIGHT * setup->length;
    float wanted =
        ahead > ground_under(ik, foot) + step ? f_max(ahead - LIFT_SHARE * lift, support) : support;
    float jump = wanted - plane_height(ik, &state->ground, centre);
    if (f_abs(jump) > step && !airborne && !ik->fresh)
        state->lag.value = f_clamp(state->lag.value - jump, -setup->length, setup->length);
    float least = support - wanted - lift;
    float depth = least - ease(&state->lag, 0, easing(STEP_LAG, ik->delta_time));
    /* A foot that runs into a riser takes the shorter way out: it waits there while it rises. */
    Vec3 move = level(ik, v3_sub(centre, state->ground.point));
    if (!state->locked && state->swing > 0 && depth > f_max(v3_length(move), step)) {
        state->offset = v3_sub(state->offset, move);
        centre = foot_centre(foot);
    } else if (depth > 0) {
        state->lag = (Eased){least, f_max(state->lag.rate, 0)};
    }
    state->ground = (GroundPlane){v3_add_scaled(level(ik, centre), setup->up, wanted), normal};
    work->level = wanted + state->lag.value - setup->floor;
    return wanted + state->lag.value - support;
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
    float clearance = ik->settings->clearance * setup->length * state->swing;
    float lift = state->found ? f_max(work->lift * (1 - state->plant), clearance) : work->lift;
    float above = smooth_steps(ik, foot, setup->floor + work->lift + rise, f_max(lift - clearance, 0), normal,
                               airborne);
    work->goal = v3_add_scaled(foot_centre(foot), setup->up, rise + above + lift);
    work->spare_lift = f_max(lift - clearance + f_min(above, 0), 0);
    float whole = v3_distance(work->hip, work->knee) + v3_distance(work->knee, work->end);
    work->distance = f_max(v3_distance(work->hip, work->end), f_max(STRAIGHTEST * whole, foot->leg->reach));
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
    pelvis->centre = mean_hip(&ik, feet);
    for (int leg = 0; leg < count; leg++) {
        IkFoot foot = foot_of(&ik, feet, leg);
        read_probes(&ik, &foot, rays + used, hits ? hits + used : NULL);
        used += 2 + looks_ahead(&foot);
        if (foot.work->seeks)
            read_foothold(&ik, &foot, rays, hits, &used);
        if (ik.state->striding > 0)
            read_lead(&ik, &foot.state->ramp, foot.work->travel, rays, hits, &used);
        else
            foot.state->ramp.leads = false;
        airborne &= !foot.state->found;
    }
    if (probes_belly(&ik))
        read_lead(&ik, &ik.state->belly, mean_travel(&ik, feet), rays, hits, &used);
    else
        ik.state->belly.leads = false;
    float standing = standing_level(&ik, feet), weight = tick->weights[lane];
    for (int leg = 0; leg < count; leg++) {
        IkFoot foot = foot_of(&ik, feet, leg);
        give_up_on_far_ground(&ik, &foot, standing, pelvis->centre);
        place_foot(&ik, &foot, airborne);
        sn_follow_ramp(&ik, &foot.state->ramp, foot.work->level, airborne);
        sn_shift_stride(&ik, &foot, v3_sub(station(&ik, feet, leg), pelvis->centre));
        if (foot.work->landed && foot.state->found)
            post_footfall(&ik, &foot, tick->processor->id, leg);
    }
    sn_move_pelvis(&ik, feet, airborne, pelvis);
    pelvis->rise = v3_scale(pelvis->rise, weight * ik.settings->pelvis);
    pelvis->turn = q_nlerp(q_identity(), pelvis->turn, weight * ik.settings->pelvis);
    for (int leg = 0; leg < count; leg++) {
        feet[leg].goal = v3_lerp(feet[leg].end, feet[leg].goal, weight);
        feet[leg].turn = q_nlerp(q_identity(), feet[leg].turn, weight);
    }
    return used;
}
