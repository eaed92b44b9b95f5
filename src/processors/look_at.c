/* Turns a head, and the spine and eyes with it, towards a target.
 *
 * The gaze is a yaw and a pitch in the frame of the joint above the chain, so it adds no roll. */
#include "processor/draw.h"
#include "processor/frames.h"
#include "processor/names.h"
#include "solve/aim.h"

#define MOST_JOINTS 64

typedef struct Setup {
    int root, tip;
    TargetRef target;
    Vec3 axis; /* in the tip's own space */
    SettingList eyes;
    Vec3 *eye_axes;
    Vec3 forward, up; /* in the space of the root's parent */
    int count;
    int joints[MOST_JOINTS];
    float natural_shares[MOST_JOINTS];
} Setup;

typedef struct Settings {
    float share;
    float max_yaw, max_up, max_down, max_speed, behind, crossing_speed, eye_limit;
} Settings;

typedef struct WSettings {
    Wide share;
    Wide max_yaw, max_up, max_down, max_speed, behind, crossing_speed, eye_limit;
} WSettings;

/* Radians. It is also the state. */
typedef struct WGaze {
    Wide yaw, pitch;
    Wide bearing;  /* the target's yaw, before any limit */
    Wide crossing; /* 1 while it is on its way from one shoulder to the other */
} WGaze;

static const Setting rows[] = {
    {SETUP(Setup, tip), .type = SETTING_JOINT, .required = true,
     .meaning = "The joint that looks: a head, or a chest that aims."},
    {SETUP(Setup, root), .type = SETTING_JOINT,
     .meaning = "The first joint that shares the turn; the tip alone when absent."},
    {SETUP(Setup, target), .type = SETTING_TARGET, .required = true, .main = true,
     .meaning = "What it looks at."},
    {SETUP(Setup, axis), VECTOR(0, 0, 0, NULL),
     .meaning = "The gaze in the tip's own axes. When absent, it is what points forward at rest."},
    {SETUP(Setup, eyes), .type = SETTING_JOINT, .list = true,
     .meaning = "Joints below the tip that finish the look; those tagged as eyes when absent."},
    {LIVE(Settings, max_yaw), NUMBER(100, 0, 180, "degrees"), .main = true,
     .meaning = "How far it turns to either side."},
    {LIVE(Settings, max_up), NUMBER(75, 0, 90, "degrees"), .meaning = "How far it looks up."},
    {LIVE(Settings, max_down), NUMBER(75, 0, 90, "degrees"), .meaning = "How far it looks down."},
    {LIVE(Settings, max_speed), NUMBER(0, 0, 100000, "degrees/s"), .main = true,
     .meaning = "How fast the gaze may move; 0 is any speed."},
    {LIVE(Settings, behind), NUMBER(30, 0, 90, "degrees"),
     .meaning = "How far a target must pass behind before the head changes shoulder."},
    {LIVE(Settings, crossing_speed), NUMBER(360, 1, 100000, "degrees/s"),
     .meaning = "How fast the head changes shoulder."},
    {LIVE(Settings, eye_limit), NUMBER(25, 0, 180, "degrees"),
     .meaning = "How far the eyes turn in the head."},
    {PART(Settings, share), NUMBER(SINEW_WORD(0), 0, 1000, NULL), .words = "auto",
     .meaning = "A joint's part of the turn, against the others'. \"auto\" grows to 1 at the tip."},
};

static const SettingTable table = {"look_at",
                                   "Turns a spine, head and eyes towards a target.",
                                   TABLE_ROWS(rows),
                                   .setup_size = sizeof(Setup),
                                   .live_size = sizeof(Settings),
                                   .part_size = offsetof(Settings, max_yaw)};

static bool find_tagged_eyes(const Preparation *preparation, Setup *setup) {
    static const char *const tags[] = {"left_eye", "right_eye"};
    int *eyes = setup->eyes.items = SN_NEW(preparation->arena, int, SN_COUNT(tags));
    if (!eyes)
        return sn_fail_memory(preparation->error);
    for (int i = 0; i < SN_COUNT(tags); i++) {
        int eye = sn_find_joint(preparation->rig, tags[i], NULL);
        int head = eye < 0 ? -1 : sn_find_joint(preparation->rig, "head", NULL);
        if (head == setup->tip && eye != head && sn_in_subtree(preparation->skeleton, head, eye))
            eyes[setup->eyes.count++] = eye;
    }
    return true;
}

static bool prepare_eyes(Preparation *preparation, Setup *setup, Vec3 gaze) {
    if (!setup->eyes.given && !find_tagged_eyes(preparation, setup))
        return false;
    setup->eye_axes = SN_NEW(preparation->arena, Vec3, setup->eyes.count);
    if (!setup->eye_axes)
        return sn_fail_memory(preparation->error);
    for (int i = 0; i < setup->eyes.count; i++) {
        int eye = ((const int *)setup->eyes.items)[i];
        setup->eye_axes[i] = rest_direction_in(preparation->skeleton, eye, gaze);
        if (!sn_prepare_expect_below(preparation, "eyes", setup->tip, eye) ||
            !sn_prepare_writes(preparation, eye))
            return false;
    }
    return true;
}

static bool prepare_joints(Preparation *preparation, Setup *setup) {
    const SinewSkeleton *skeleton = preparation->skeleton;
    int count = list_run(skeleton, setup->root, setup->tip, setup->joints, MOST_JOINTS);
    if (count > MOST_JOINTS)
        return sn_prepare_fail(
            preparation, "root",
            "%d joints would share the look, and the limit is %d; choose a root nearer the tip", count,
            MOST_JOINTS);
    for (int i = 0; i < count; i++) {
        JointLabel label;
        int joint = setup->joints[i];
        /* A plain node between two joints is no part of the body. */
        if (i > 0 && skeleton->skinned[setup->tip] && !skeleton->skinned[joint])
            continue;
        setup->joints[setup->count++] = joint;
        if (!sn_prepare_writes(preparation, joint) ||
            !sn_prepare_part(preparation, sn_joint_label(skeleton, joint, &label), NULL))
            return false;
    }
    for (int i = 0; i < setup->count; i++)
        setup->natural_shares[i] = (float)((i + 1) * (i + 1)) / (float)(setup->count * setup->count);
    return true;
}

static bool prepare(Preparation *preparation) {
    Setup *setup = preparation->setup;
    const SinewSkeleton *skeleton = preparation->skeleton;
    setup->root = setup->root < 0 ? setup->tip : setup->root;
    if (setup->root != setup->tip && !sn_prepare_expect_below(preparation, "tip", setup->root, setup->tip))
        return false;
    Vec3 forward = preparation->rig->anatomy.forward;
    Vec3 gaze = v3_unit_or(m_vector(&skeleton->rest_model[setup->tip], setup->axis), forward);
    /* A gaze that rests upright has its own pitch measured towards the back. */
    Vec3 up = f_abs(v3_dot(gaze, skeleton->up)) < 0.99f ? skeleton->up : v3_negate(forward);
    setup->axis = rest_direction_in(skeleton, setup->tip, gaze);
    setup->forward = rest_direction_in(skeleton, skeleton->parents[setup->root], gaze);
    setup->up = rest_direction_in(skeleton, skeleton->parents[setup->root], v3_unit(v3_reject(up, gaze)));
    preparation->state_size = 4 * sizeof(float);
    preparation->scratch_size = MOST_JOINTS * (2 * sizeof(Quat) + sizeof(float)) * SN_WIDEST;
    return prepare_joints(preparation, setup) && prepare_eyes(preparation, setup, gaze);
}

/* What one tick works from. */
typedef struct Look {
    WSettings settings;
    WMatrix frame; /* the side, up and forward of a gaze of zero, in model space */
    WVec3 target;
    WGaze last;
    WQuat from_incoming; /* in the frame: undoes the gaze that came in */
    Wide delta_time;
} Look;

SN_INLINE WMatrix gaze_frame(const Setup *setup, const WMatrix *parent) {
    WVec3 forward = wv3_unit(wm_vector(parent, wv3_splat(setup->forward)));
    WVec3 side = wv3_unit(wv3_cross(wm_vector(parent, wv3_splat(setup->up)), forward));
    return (WMatrix){side, wv3_cross(forward, side), forward, wv3_zero()};
}

/* Also gives the cosine of the pitch. */
static WGaze gaze_along(const WMatrix *frame, WVec3 way, Wide *level) {
    Wide x = wv3_dot(way, frame->x), y = wv3_dot(way, frame->y), z = wv3_dot(way, frame->z);
    *level = wf_sqrt(x * x + z * z);
    Wide yaw = wf_atan2(x, z);
    return (WGaze){yaw, wf_atan2(y, *level), yaw, wf_splat(0)};
}

static WQuat gaze_rotation(const WGaze *gaze) {
    Wide sin_yaw, cos_yaw, sin_pitch, cos_pitch;
    wf_sincos(gaze->yaw * 0.5f, &sin_yaw, &cos_yaw);
    wf_sincos(gaze->pitch * 0.5f, &sin_pitch, &cos_pitch);
    return (WQuat){-cos_yaw * sin_pitch, sin_yaw * cos_pitch, sin_yaw * sin_pitch, cos_yaw * cos_pitch};
}

static WGaze goal_from(const Look *look, WVec3 eye) {
    const WSettings *settings = &look->settings;
    Wide level;
    WGaze goal = gaze_along(&look->frame, wv3_unit_or(wv3_sub(look->target, eye), look->frame.z), &level);
    Wide size = wf_abs(goal.yaw), side = wf_sign(look->last.bearing);
    WideMask swaps = (side * goal.yaw < 0.0f) & (size > SN_PI / 2) & (wf_abs(look->last.bearing) > SN_PI / 2);
    WideMask holds = swaps & (size > SN_PI - settings->behind * SN_RADIANS);
    goal.bearing = wf_select(holds, side * SN_PI, goal.yaw);
    goal.crossing = wf_select(swaps & wf_not(holds), wf_splat(1), look->last.crossing);
    goal.yaw = wf_clamp(goal.bearing, settings->max_yaw * -SN_RADIANS, settings->max_yaw * SN_RADIANS);
    Wide pitch = wf_clamp(goal.pitch, settings->max_down * -SN_RADIANS, settings->max_up * SN_RADIANS);
    /* Yaw loses its meaning overhead and underfoot, so it fades out there instead of spinning. */
    WideMask steep = pitch != goal.pitch;
    if (wf_any(steep)) {
        Wide edge = wf_clamp(wf_cos(pitch), wf_splat(1e-3f), wf_splat(0.26f));
        goal.yaw = wf_select(steep, goal.yaw * wf_saturate(level / edge), goal.yaw);
    }
    goal.pitch = pitch;
    return goal;
}

/* Where the gaze gets to in this frame, for a tip at `eye`. */
static WGaze next_gaze(const Look *look, WVec3 eye) {
    WGaze gaze = goal_from(look, eye);
    Wide speed = wf_select(look->settings.max_speed > 0.0f, look->settings.max_speed, wf_splat(SN_HUGE));
    speed = wf_select(gaze.crossing > 0.0f, wf_min(speed, look->settings.crossing_speed), speed);
    Wide yaw = gaze.yaw - look->last.yaw, pitch = gaze.pitch - look->last.pitch;
    Wide way = wf_sqrt(yaw * yaw + pitch * pitch), most = speed * SN_RADIANS * look->delta_time;
    WideMask held_back = (speed < SN_HUGE) & (way > most);
    Wide share = most / wf_max(way, wf_splat(SN_TINY));
    gaze.yaw = wf_select(held_back, look->last.yaw + yaw * share, gaze.yaw);
    gaze.pitch = wf_select(held_back, look->last.pitch + pitch * share, gaze.pitch);
    gaze.crossing = wf_select(held_back, gaze.crossing, wf_splat(0));
    return gaze;
}

/* From the incoming gaze to this one, in model space. */
SN_INLINE WQuat turn_to(const Look *look, WQuat gaze) {
    WQuat turn = wq_mul(gaze, look->from_incoming);
    return wq_make(wm_vector(&look->frame, wq_vector(turn)), turn.w);
}

/* Gives each joint above the tip its share of a turn, and returns what they make together. */
static WQuat turn_spine(Tick *tick, WQuat turn, WQuat *solved, Wide *shares) {
    const Setup *setup = tick->setup;
    Wide total = wf_splat(SN_TINY);
    for (int i = 0; i < setup->count; i++) {
        Wide share = wf_gather(tick->settings, sn_part_offset(tick->processor, i));
        shares[i] = wf_select(share < SINEW_WORD(0), share, wf_splat(setup->natural_shares[i]));
        total += shares[i];
    }
    Wide half_angle = wf_atan2(wv3_length(wq_vector(turn)), turn.w) / total, done = wf_splat(0), sine, cosine;
    WVec3 axis = wv3_unit(wq_vector(turn));
    /* They all turn about one axis, so none changes how the next one sees it. */
    for (int i = 0; i < setup->count - 1; i++) {
        wf_sincos(half_angle * shares[i], &sine, &cosine);
        solved[i] = turned_rotation(tick, setup->joints[i], wq_make(wv3_scale(axis, sine), cosine));
        done += shares[i];
    }
    for (int i = 0; i < setup->count - 1; i++)
        tick_write_rotation(tick, setup->joints[i], solved[i]);
    wf_sincos(half_angle * done, &sine, &cosine);
    return wq_make(wv3_scale(axis, sine), cosine);
}

/* The local rotation that points a joint's axis exactly along a direction in model space. */
static WQuat pointed_rotation(Tick *tick, int joint, Vec3 axis, WVec3 way) {
    WMatrix inward = wm_inverse(tick_parent_model(tick, joint));
    WTransform local = tick_local(tick, joint);
    WVec3 from = wq_rotate(local.rotation, wv3_mul(local.scale, wv3_splat(axis)));
    return wq_unit(wq_mul(waim(from, wm_vector(&inward, way), wv3_zero()), local.rotation));
}

SN_INLINE WVec3 facing(Tick *tick, int joint, Vec3 axis) {
    return wv3_unit(wm_vector(tick_model(tick, joint), wv3_splat(axis)));
}

static void turn_tip(Tick *tick, const Look *look, WQuat spine) {
    const Setup *setup = tick->setup;
    WVec3 eye = wm_point(tick_parent_model(tick, setup->tip), tick_translation(tick, setup->tip));
    WGaze gaze = next_gaze(look, eye);
    WIDE_SCATTER(tick->states, 0, &gaze);
    WQuat rotation = gaze_rotation(&gaze);
    WQuat solved = turned_rotation(tick, setup->tip, wq_mul(turn_to(look, rotation), wq_inverse(spine)));
    tick_write_rotation(tick, setup->tip, solved);
    /* Uneven scale above the tip bends directions, and leaves it a little off. */
    WVec3 way = wm_vector(&look->frame, wq_rotate(rotation, wv3_splat(v3(0, 0, 1))));
    WVec3 error = wv3_sub(facing(tick, setup->tip, setup->axis), way);
    WideMask off = wv3_dot(error, error) > 1e-9f;
    if (wf_any(off))
        tick_write_rotation(tick, setup->tip,
                            wq_select(off, pointed_rotation(tick, setup->tip, setup->axis, way), solved));
}

static void turn_eyes(Tick *tick, const Look *look) {
    const Setup *setup = tick->setup;
    WVec3 ahead = facing(tick, setup->tip, setup->axis);
    for (int i = 0; i < setup->eyes.count; i++) {
        int eye = ((const int *)setup->eyes.items)[i];
        WVec3 way = wv3_unit_or(wv3_sub(look->target, tick_model(tick, eye)->origin), ahead);
        Wide angle = wv3_angle(ahead, way);
        /* They come back to the middle as a target goes behind the head, where its side would flip. */
        angle = wf_min(wf_min(angle, SN_PI - angle), look->settings.eye_limit * SN_RADIANS);
        way = wq_rotate(wq_about(wv3_unit(wv3_cross(ahead, way)), angle), ahead);
        tick_blend_rotation(tick, eye, pointed_rotation(tick, eye, setup->eye_axes[i], way),
                            tick_weight(tick));
    }
}

static void begin_look(Look *look, Tick *tick) {
    const Setup *setup = tick->setup;
    WIDE_GATHER(tick->settings, 0, &look->settings);
    WIDE_GATHER(tick->states, 0, &look->last);
    look->frame = gaze_frame(setup, tick_parent_model(tick, setup->root));
    look->delta_time = tick_delta_time(tick);
    Wide level;
    WGaze incoming = gaze_along(&look->frame, facing(tick, setup->tip, setup->axis), &level),
          *last = &look->last;
    look->from_incoming = wq_inverse(gaze_rotation(&incoming));
    WideMask fresh = tick_fresh(tick);
    *last = (WGaze){wf_select(fresh, incoming.yaw, last->yaw), wf_select(fresh, incoming.pitch, last->pitch),
                    wf_select(fresh, incoming.bearing, last->bearing),
                    wf_select(fresh, incoming.crossing, last->crossing)};
}

static void solve(Tick *tick, WVec3 target) {
    const Setup *setup = tick->setup;
    WQuat *incoming = tick->scratch, *solved = incoming + setup->count, spine = wq_identity();
    Wide weight = tick_weight(tick);
    bool partial = wf_any(weight < 1.0f);
    for (int i = 0; i < setup->count && partial; i++)
        incoming[i] = tick_rotation(tick, setup->joints[i]);
    Look look;
    look.target = target;
    begin_look(&look, tick);
    if (setup->count > 1) {
        WGaze gaze = next_gaze(&look, tick_model(tick, setup->tip)->origin);
        spine =
            turn_spine(tick, turn_to(&look, gaze_rotation(&gaze)), solved, (Wide *)(solved + setup->count));
    }
    turn_tip(tick, &look, spine);
    for (int i = 0; i < setup->count && partial; i++)
        tick_write_rotation(tick, setup->joints[i],
                            wq_blend(incoming[i], tick_rotation(tick, setup->joints[i]), weight));
    if (setup->eyes.count > 0)
        turn_eyes(tick, &look);
}

static void tick_look_at(Tick *tick) {
    const Setup *setup = tick->setup;
    WVec3 target = tick_target(tick, setup->target).position;
    if (!tick->measuring)
        solve(tick, target);
    WVec3 way = wv3_sub(target, tick_model(tick, setup->tip)->origin);
    WVec3 gaze = facing(tick, setup->tip, setup->axis);
    tick_report_miss(tick, wv3_distance(way, wv3_scale(gaze, wv3_length(way))));
    tick_report_turn_miss(tick, wv3_angle(gaze, way));
}

static void draw(const Drawing *drawing) {
    const Setup *setup = drawing->setup;
    const Settings *settings = drawing->settings;
    const SinewRig *rig = drawing->character->rig;
    int parent = rig->skeleton->parents[setup->root];
    WMatrix above = parent < 0 ? wm_identity() : wm_splat(&drawing->model[parent]),
            wide = gaze_frame(setup, &above);
    Matrix frame = wm_lane(&wide, 0);
    Vec3 eye = drawing->model[setup->tip].origin, ahead = v3_scale(frame.z, 0.15f * rig->size), target;
    for (int i = 1; i < setup->count; i++)
        sn_draw_line(drawing, drawing->model[setup->joints[i - 1]].origin,
                     drawing->model[setup->joints[i]].origin, SINEW_LINE_BONE);
    Vec3 gaze = v3_unit(m_vector(&drawing->model[setup->tip], setup->axis));
    sn_draw_line(drawing, eye, v3_add_scaled(eye, gaze, 0.2f * rig->size), SINEW_LINE_BONE);
    float yaw = settings->max_yaw * SN_RADIANS, up = settings->max_up * SN_RADIANS,
          down = settings->max_down * SN_RADIANS;
    sn_draw_arc(drawing, eye, frame.y, q_rotate(q_about(frame.y, -yaw), ahead), 2 * yaw, SINEW_LINE_LIMIT);
    sn_draw_arc(drawing, eye, frame.x, q_rotate(q_about(frame.x, -up), ahead), up + down, SINEW_LINE_LIMIT);
    if (sn_drawing_target(drawing, setup->target, &target)) {
        sn_draw_line(drawing, eye, target, SINEW_LINE_GOAL);
        sn_draw_cross(drawing, target, 0.02f * rig->size, SINEW_LINE_GOAL);
    }
}

DEFINE_PROCESSOR(look_at, tick_look_at, .settings = &table, .stage = SINEW_STAGE_IK, .measures = true,
                 .prepare = prepare, .draw = draw);
