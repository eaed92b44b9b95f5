/* Points a weapon in a humanoid's hand at a target.
 *
 * Hands and weapon turn as one about the point between the shoulders. The spine takes its share of that turn,
 * the arms the rest, and the wrist the last degree. */
#include "body/poser.h"
#include "body/recoil.h"

typedef struct Setup {
    TargetRef target;
    float hand;
    int trigger;
    float thickness;
    Humanoid body;
} Setup;

#define SETTINGS(Real, Vector) \
    Vector axis, fore_grip;    \
    Real raise, off_hand, spine_share, max_yaw, max_pitch, recoil_distance, recoil_angle, recoil_time
#define STATE(Real)                                                                              \
    Real wait;   /* seconds for which the pose must still hold a weapon before it is believed */ \
    Real raised; /* 0 to 1, before easing */                                                     \
    Real age, kick, kick_rate, trigger

typedef struct Settings {
    SETTINGS(float, Vec3);
} Settings;

typedef struct WSettings {
    SETTINGS(Wide, WVec3);
} WSettings;

typedef struct State {
    Vec3 muzzle;  /* in the hand's own axes */
    Vec3 fingers; /* their way in the last incoming pose */
    STATE(float);
} State;

typedef struct WState {
    WVec3 muzzle, fingers;
    STATE(Wide);
} WState;

/* A pose holds a weapon while the wrist is this many arm lengths ahead of the shoulder, and the fingers point
 * within 50 degrees of ahead. A swinging arm does too, but for less than HOLD_TIME seconds. */
#define HOLD_AHEAD 0.04f
#define HOLD_COSINE 0.64f
#define HOLD_TIME 0.7f
#define RAISE_TIME 0.25f   /* seconds */
#define STEADY 1.5f        /* radians a second: a hand that turns faster as the aim begins is swinging */
#define PITCH_SHARE 0.65f  /* of spine_share: shoulders rise more readily than they swing across */
#define MOST_HIP_YAW 0.6f  /* radians */
#define MOST_MADE_UP 0.15f /* radians in each pass */
#define NEAREST 2.0f       /* arm lengths: a nearer target is aimed at as if it were here */
#define MOST_KICK 3.0f     /* shots' worth of recoil that rapid fire adds up to */

static const Setting rows[] = {
    {SETUP(Setup, target), .type = SETTING_TARGET, .required = true, .main = true,
     .meaning = "What it aims at."},
    {SETUP(Setup, hand), CHOICE(RIGHT_ARM, "left|right"), .meaning = "The hand that holds the weapon."},
    {LIVE(Settings, axis), VECTOR(0, 0, 0, NULL), .main = true,
     .meaning =
         "The muzzle, in the hand's own axes. When absent, it is what points ahead in the incoming pose, "
         "or along a raised hand."},
    {LIVE(Settings, raise), NUMBER(SINEW_WORD(0), 0, 1, NULL), .words = "auto", .main = true,
     .meaning =
         "Holds the arms out ahead, in place of the pose's own. \"auto\" does so unless the pose holds "
         "a weapon."},
    {LIVE(Settings, off_hand), NUMBER(SINEW_WORD(0), 0, 1, NULL), .words = "auto",
     .meaning = "How far the other hand follows the weapon. \"auto\" leaves one that the pose keeps off it."},
    {LIVE(Settings, fore_grip), VECTOR(0, 0, 0, "arm lengths"),
     .meaning =
         "From the wrist to the other one, as the weapon's left, up and forward; as the pose has it when "
         "absent."},
    {LIVE(Settings, spine_share), SHARE(0.8f),
     .meaning = "The trunk's part of a turn to the side; it takes less of one up or down."},
    {LIVE(Settings, max_yaw), NUMBER(100, 0, 135, "degrees"), .meaning = "How far it turns to either side."},
    {LIVE(Settings, max_pitch), NUMBER(80, 0, 85, "degrees"), .meaning = "How far it aims up or down."},
    {SETUP(Setup, trigger), .type = SETTING_PARAMETER, .initial_name = "fire",
     .meaning = "Each rise of this by 1 is a shot."},
    {LIVE(Settings, recoil_distance), NUMBER(0.08f, 0, 1, "arm lengths"),
     .meaning = "How far a shot drives the weapon back."},
    {LIVE(Settings, recoil_angle), NUMBER(8, 0, 60, "degrees"),
     .meaning = "How far a shot lifts the muzzle."},
    {LIVE(Settings, recoil_time), NUMBER(0.35f, 0.01f, 10, "s"),
     .meaning = "From a shot until the aim is true again."},
    THICKNESS_ROW(Setup, 0.06f),
};

static const SettingTable table = {"weapon_aim", "Points a weapon in a humanoid's hand at a target.",
                                   TABLE_ROWS(rows), .setup_size = sizeof(Setup),
                                   .live_size = sizeof(Settings)};

static bool prepare(Preparation *preparation) {
    Setup *setup = preparation->setup;
    preparation->state_size = sizeof(State);
    return sn_humanoid_prepare(preparation, &setup->body, setup->thickness);
}

typedef struct Grip {
    WVec3 wrist;
    WQuat change;
} Grip;

/* What one tick works from, in model space. */
typedef struct Aim {
    Poser poser;
    const BodyLimb *arms[2]; /* the weapon's, then the other */
    WSettings settings;
    WState state;
    WVec3 side, up, ahead; /* of the body's frame */
    WVec3 muzzle;          /* as it lies at rest, so that the hand's change gives its direction */
    Wide raised, placed;   /* how far the weapon's hand, and the other, leave the pose's own hold */
    Wide follows;          /* the other hand's weight */
    Grip grips[2];         /* pointing ahead, from the point between the shoulders */
    WQuat square;          /* what the chest must turn by for that */
} Aim;

static void advance(Aim *aim) {
    Tick *tick = aim->poser.tick;
    const BodyLimb *arm = aim->arms[0];
    WState *state = &aim->state;
    WideMask fresh = tick_fresh(tick);
    Wide delta_time = tick_delta_time(tick), zero = wf_splat(0);
    WVec3 reach =
        wv3_sub(poser_position(&aim->poser, arm->end.id), poser_position(&aim->poser, arm->root.id));
    WVec3 fingers = wq_rotate(poser_change(&aim->poser, &arm->end), wv3_splat(arm->end_range.axis));
    WideMask holds = (wv3_dot(reach, aim->ahead) > HOLD_AHEAD * arm->length) &
                     (wv3_dot(fingers, aim->ahead) > HOLD_COSINE);
    holds &=
        fresh | (state->age > RAISE_TIME) | (wv3_distance(fingers, state->fingers) <= STEADY * delta_time);
    state->fingers = fingers;
    state->age = wf_select(fresh, zero, wf_min(state->age + delta_time, wf_splat(1)));
    state->wait =
        wf_select(holds, wf_select(fresh, zero, wf_max(state->wait - delta_time, zero)), wf_splat(HOLD_TIME));
    Wide wanted = wf_select(state->wait > 0.0f, wf_splat(1), zero), most = delta_time * (1 / RAISE_TIME);
    /* While the set has yet to show, there is nothing to ease. */
    state->raised = wf_select(fresh | (tick_weight(tick) < 0.1f), wanted,
                              wf_clamp(wanted, state->raised - most, state->raised + most));
    aim->raised = wf_select(aim->settings.raise > 1.0f, wf_smoothstep(state->raised), aim->settings.raise);

    size_t at = tick->characters[0]->rig->parameters_at +
                sizeof(float) * (size_t)((const Setup *)tick->setup)->trigger;
    Wide trigger = wf_gather((void *const *)tick->characters, at);
    Wide shots = wf_clamp(trigger - state->trigger, zero, wf_splat(MOST_KICK));
    state->trigger = trigger;
    state->kick = wf_select(fresh, zero, state->kick);
    state->kick_rate =
        wf_select(fresh, zero,
                  state->kick_rate + shots * (SN_RECOIL_SPAN / SN_RECOIL_PEAK) / aim->settings.recoil_time);
    WRecoil spring = wrecoil(aim->settings.recoil_time, delta_time);
    wrecoil_advance(&spring, &state->kick, &state->kick_rate);
}

/* The change of a hand whose fingers and palm face these ways, given as inward, up and ahead. */
static WQuat hand_change(const Aim *aim, const BodyLimb *arm, Vec3 palm, Vec3 fingers) {
    Quat frame = aim->poser.body->frame;
    palm = q_rotate(frame, v3_unit(v3(-arm->out * palm.x, palm.y, palm.z)));
    fingers = v3_unit(v3_reject(q_rotate(frame, v3(-arm->out * fingers.x, fingers.y, fingers.z)), palm));
    return wq_splat(
        q_mul(q_from_axes(v3_cross(palm, fingers), palm, fingers), q_inverse(arm->hand.rest_frame)));
}

static void blend_grip(Grip *grip, WVec3 wrist, WQuat change, Wide weight) {
    *grip = (Grip){wv3_lerp(grip->wrist, wrist, weight), wq_nlerp(grip->change, change, weight)};
}

/* The pose's own hold, turned until the muzzle points ahead. */
static void read_hold(Aim *aim, WVec3 pivot) {
    const Poser *poser = &aim->poser;
    const BodyLimb *arm = aim->arms[0];
    WQuat hand = poser_change(poser, &arm->end);
    WMatrix rest = wm_splat(&poser->tick->skeleton->rest_model[arm->end.id]);
    WVec3 usual = wv3_lerp(wq_unrotate(hand, aim->ahead), wv3_splat(arm->end_range.axis), aim->raised);
    aim->muzzle = wv3_unit_or(wm_vector(&rest, aim->settings.axis), wv3_unit_or(usual, aim->ahead));
    aim->square = waim(wq_rotate(hand, aim->muzzle), aim->ahead, aim->up);
    for (int i = 0; i < 2; i++) {
        const BodyJoint *end = &aim->arms[i]->end;
        aim->grips[i] = (Grip){wq_rotate(aim->square, wv3_sub(poser_position(poser, end->id), pivot)),
                               wq_mul(aim->square, poser_change(poser, end))};
    }
    /* The other hand is on the weapon if it is near the line of the barrel, and not behind the handle. */
    WVec3 gap = wv3_scale(wv3_sub(aim->grips[1].wrist, aim->grips[0].wrist), wf_splat(1 / arm->length));
    aim->follows = wf_smoothstep(4.75f - 5.0f * wv3_length(wv3_reject(gap, aim->ahead))) *
                   wf_smoothstep(2.0f + 5.0f * wv3_dot(gap, aim->ahead));
}

/* Blends in a two-handed hold at the height of the shoulders, and the host's fore grip. */
static void raise_hold(Aim *aim, WVec3 pivot) {
    const Humanoid *body = aim->poser.body;
    const BodyLimb *arm = aim->arms[0], *other = aim->arms[1];
    const WSettings *settings = &aim->settings;
    WQuat frame = wq_splat(body->frame), chest = poser_change(&aim->poser, &body->chest);
    WMatrix axes = wm_splat(&body->axes);
    WVec3 fore = wm_vector(&axes, wv3_scale(settings->fore_grip, wf_splat(arm->length)));
    WideMask given = wv3_dot(fore, fore) > 0.0f;
    /* As far out as leaves both elbows a little bent. */
    Wide half_width = wv3_distance(poser_position(&aim->poser, arm->root.id), pivot),
         length = wf_splat(arm->length);
    Wide out = wf_safe_sqrt(0.8f * length * length - half_width * half_width);
    out = wf_max(out - wf_max(wv3_dot(fore, aim->ahead), wf_splat(0)), 0.35f * length);
    WQuat hand = hand_change(aim, arm, v3(1, 0, 0), v3(0, 0, 1));
    hand = wq_mul(waim(wq_rotate(hand, aim->muzzle), aim->ahead, aim->up), hand);
    blend_grip(&aim->grips[0], wq_rotate(frame, wv3(length * (0.07f * arm->out), -0.02f * length, out)), hand,
               aim->raised);
    WVec3 cupped = wq_rotate(frame, wv3_splat(v3_scale(v3(0.15f * other->out, -0.04f, 0.01f), arm->length)));
    aim->placed = wf_select(given, wf_splat(1), aim->raised);
    blend_grip(&aim->grips[1], wv3_add(aim->grips[0].wrist, wv3_select(given, fore, cupped)),
               wq_select(given, hand_change(aim, other, v3(0.5f, 1, 0), v3(0.7f, 0, 1)),
                         hand_change(aim, other, v3(1, 0.25f, -0.2f), v3(0.2f, -0.15f, 1))),
               aim->placed);
    aim->follows = wf_select(settings->off_hand > 1.0f, wf_lerp(aim->follows, wf_splat(1), aim->placed),
                             settings->off_hand);
    aim->square = wq_nlerp(aim->square, wq_inverse(wq_twist(chest, aim->up)), aim->raised);
}

typedef struct Bearing {
    Wide yaw, pitch; /* radians; a positive pitch is down */
} Bearing;

static Bearing bearing_of(const Aim *aim, WVec3 way) {
    Wide x = wv3_dot(way, aim->side), z = wv3_dot(way, aim->ahead),
         most = aim->settings.max_pitch * SN_RADIANS;
    Wide pitch = wf_atan2(-wv3_dot(way, aim->up), wf_sqrt(x * x + z * z));
    /* Yaw loses its meaning overhead and underfoot, so it fades out there instead of spinning. */
    Wide level = wf_saturate((SN_PI / 2 - wf_abs(pitch)) / (SN_PI / 2 - most));
    return (Bearing){wf_fold_angle(wf_atan2(x, z), aim->settings.max_yaw * SN_RADIANS) * level,
                     wf_clamp(pitch, -most, most)};
}

static WQuat turn_to(const Aim *aim, Bearing bearing, Wide share) {
    return wq_mul(wq_about(aim->up, bearing.yaw * share), wq_about(aim->side, bearing.pitch * share));
}

/* The bearing that puts the target on the line of the barrel, which passes `wrist` and not the pivot. */
static Bearing sight(const Aim *aim, WVec3 wrist, WVec3 way) {
    Bearing bearing = bearing_of(aim, way);
    for (int pass = 0; pass < 2; pass++)
        bearing = bearing_of(
            aim, wv3_sub(way, wq_rotate(turn_to(aim, bearing, wf_splat(1)), wv3_reject(wrist, aim->ahead))));
    return bearing;
}

/* From pointing ahead to pointing along `way`, within the limits and with the recoil. */
static WQuat weapon_turn(const Aim *aim, WVec3 way, Wide kick) {
    Bearing bearing = bearing_of(aim, way);
    bearing.pitch -= kick * aim->settings.recoil_angle * SN_RADIANS;
    return turn_to(aim, bearing, wf_splat(1));
}

/* The hips turn by what the spine's range leaves. */
static void turn_trunk(const Aim *aim, WVec3 turn) {
    Poser poser = aim->poser;
    WBox room = WIDE(sn_poser_spine_room)(&poser);
    Wide yaw = wv3_dot(turn, aim->up);
    Wide left = wf_clamp(yaw - wf_clamp(yaw, room.low.y, room.high.y), wf_splat(-MOST_HIP_YAW),
                         wf_splat(MOST_HIP_YAW));
    WQuat hips = wq_about(aim->up, left);
    poser.lanes = (left != 0.0f) & (wf_splat((float)poser.body->limb_count) > (float)LEFT_LEG);
    if (wf_any(poser.lanes))
        WIDE(sn_poser_sway)(&poser, hips, wv3_zero(), (WVec3[]){wv3_zero(), wv3_zero()});
    WIDE(sn_poser_bend_spine)
    (&aim->poser, wv3_select(poser.lanes, wq_to_turn(wq_mul(wq_from_turn(turn), wq_inverse(hips))), turn));
}

/* The move that brings a wrist within its arm's easy reach. */
static WVec3 excess_of(const Aim *aim, const BodyLimb *arm, WVec3 wrist) {
    WLimbPose pose;
    WIDE(sn_poser_read_limb)(&aim->poser, arm, &pose);
    WVec3 way = wv3_sub(wrist, pose.root);
    return wv3_sub(wv3_limit(way, pose.longest), way);
}

static void place_hands(Aim *aim, WVec3 target, WQuat turn, Wide kick, Wide weight) {
    Poser poser = aim->poser;
    const BodyLimb *arm = aim->arms[0], *other = aim->arms[1];
    const Grip *grips = aim->grips;
    WVec3 held =
        wv3_add_scaled(grips[0].wrist, aim->ahead, kick * aim->settings.recoil_distance * -arm->length);
    WVec3 wrist = wv3_add(poser_between(&poser, LEFT_ARM), wq_rotate(turn, held));
    WVec3 gap = wv3_sub(grips[1].wrist, grips[0].wrist);
    /* The weapon comes nearer rather than leave either hand. */
    wrist = wv3_add_scaled(wrist, excess_of(aim, other, wv3_add(wrist, wq_rotate(turn, gap))), aim->follows);
    wrist = wv3_add(wrist, excess_of(aim, arm, wrist));
    WQuat change = wq_mul(weapon_turn(aim, wv3_sub(target, wrist), kick), grips[0].change);
    WIDE(sn_poser_place_hand)
    (&poser, arm, WIDE(sn_poser_wrist_path)(&poser, arm, wrist, weight), change, weight * aim->raised,
     weight);
    /* What the wrist's range leaves is made up at the shoulder, once the fade is all but over. */
    for (int pass = 0; pass < 3; pass++) {
        WQuat wanted = weapon_turn(aim, wv3_sub(target, poser_position(&poser, arm->end.id)), kick);
        WVec3 error =
            wv3_cross(wq_rotate(poser_change(&poser, &arm->end), aim->muzzle), wq_rotate(wanted, aim->ahead));
        error = wv3_limit(error, MOST_MADE_UP * wf_saturate(10.0f * weight - 9.0f));
        WIDE(sn_poser_turn)(&poser, arm->root.id, wq_from_turn(error));
    }
    WIDE(sn_hand_close)(poser.tick, &arm->hand, tick_weight(poser.tick) * aim->raised);

    Wide follows = aim->follows * weight;
    poser.lanes = follows > 0.0f;
    if (!wf_any(poser.lanes))
        return;
    /* From where the weapon has really gone. A hand that the pose has on it stays on it through a fade. */
    WQuat weapon = wq_mul(poser_change(&poser, &arm->end), wq_inverse(grips[0].change));
    wrist = wv3_add(poser_position(&poser, arm->end.id), wq_rotate(weapon, gap));
    Wide hold = wf_lerp(aim->follows, follows, aim->placed);
    WIDE(sn_poser_place_hand)
    (&poser, other, WIDE(sn_poser_wrist_path)(&poser, other, wrist, hold), wq_mul(weapon, grips[1].change),
     follows * aim->placed, hold);
    WIDE(sn_hand_close)(poser.tick, &other->hand, tick_weight(poser.tick) * aim->follows * aim->placed);
}

/* A hold of the pose's own fades by its goals, which keeps both hands on the weapon. Raised arms may come
 * from anywhere, even behind the back, and fade joint by joint. */
static void fade_arms(Aim *aim, WVec3 target, WQuat turn, Wide kick) {
    enum { JOINTS = 4 };
    Tick *tick = aim->poser.tick;
    Wide weight = tick_weight(tick),
         solved = wf_select(weight < 1.0f, wf_lerp(weight, wf_splat(1), aim->raised), weight);
    int joints[2][JOINTS];
    WQuat before[2][JOINTS];
    for (int i = 0; i < 2; i++) {
        const BodyLimb *arm = aim->arms[i];
        memcpy(joints[i], (int[]){arm->collar, arm->root.id, arm->middle.id, arm->end.id}, sizeof joints[i]);
        for (int j = arm->collar < 0; j < JOINTS; j++)
            before[i][j] = tick_rotation(tick, joints[i][j]);
    }
    place_hands(aim, target, turn, kick, solved);
    WideMask fading = weight < solved;
    for (int i = 0; i < 2 && wf_any(fading); i++) {
        for (int j = aim->arms[i]->collar < 0; j < JOINTS; j++) {
            WQuat now = tick_rotation(tick, joints[i][j]);
            WQuat rotation = wq_select(fading, wq_slerp(before[i][j], now, weight / solved), now);
            if (j == JOINTS - 1)
                WIDE(sn_hand_carry_palm)(tick, &aim->arms[i]->hand, rotation, fading);
            tick_write_rotation(tick, joints[i][j], rotation);
        }
    }
}

static void solve(Aim *aim, WVec3 target) {
    const Poser *poser = &aim->poser;
    Tick *tick = poser->tick;
    const Humanoid *body = poser->body;
    WIDE_GATHER(tick->settings, 0, &aim->settings);
    aim->up = wv3_splat(body->axes.y);
    aim->ahead = wv3_splat(body->axes.z);
    aim->side = wv3_cross(aim->up, aim->ahead);
    advance(aim);
    WVec3 pivot = poser_between(poser, LEFT_ARM), way = wv3_sub(target, pivot);
    read_hold(aim, pivot);
    raise_hold(aim, pivot);
    float length = aim->arms[0]->length;
    way = wv3_scale(wv3_unit_or(way, aim->ahead),
                    wf_clamp(wv3_length(way), wf_splat(NEAREST * length), wf_splat(1e6f * length)));

    Bearing bearing = sight(aim, aim->grips[0].wrist, way), lean = bearing;
    Wide weight = tick_weight(tick), kick = wf_min(aim->state.kick, wf_splat(MOST_KICK));
    lean.pitch = PITCH_SHARE * (lean.pitch - 0.5f * kick * aim->settings.recoil_angle * SN_RADIANS);
    WQuat turn = turn_to(aim, bearing, wf_splat(1)), gaze = wq_mul(turn, poser_change(poser, &body->head));
    WQuat chest = wq_mul(turn_to(aim, lean, aim->settings.spine_share), aim->square);
    turn_trunk(aim, wv3_scale(wq_to_turn(chest), weight));
    WIDE(sn_poser_turn_head)(poser, gaze, weight);
    fade_arms(aim, wv3_add(pivot, way), turn, kick);

    Matrix inward = m_inverse(&tick->skeleton->rest_model[aim->arms[0]->end.id]);
    WMatrix own = wm_splat(&inward);
    aim->state.muzzle = wv3_unit(wm_vector(&own, aim->muzzle));
    WIDE_SCATTER(tick->states, 0, &aim->state);
}

static void tick_weapon_aim(Tick *tick) {
    const Setup *setup = tick->setup;
    const BodyLimb *arms = setup->body.limbs;
    Aim aim;
    aim.poser = (Poser){tick, &setup->body, tick_weight(tick) > 0.0f};
    aim.arms[0] = &arms[(int)setup->hand];
    aim.arms[1] = &arms[1 - (int)setup->hand];
    WIDE_GATHER(tick->states, 0, &aim.state);
    WVec3 target = tick_target(tick, setup->target).position;
    if (!tick->measuring)
        solve(&aim, target);
    const WMatrix *hand = tick_model(tick, aim.arms[0]->end.id);
    WVec3 way = wv3_sub(target, hand->origin), muzzle = wv3_unit(wm_vector(hand, aim.state.muzzle));
    tick_report_miss(tick, wv3_distance(way, wv3_scale(muzzle, wv3_length(way))));
    tick_report_turn_miss(tick, wv3_angle(muzzle, way));
}

static void draw(const Drawing *drawing) {
    const Setup *setup = drawing->setup;
    const Matrix *hand = &drawing->model[setup->body.limbs[(int)setup->hand].end.id];
    Vec3 muzzle = v3_unit(m_vector(hand, ((const State *)drawing->state)->muzzle)), target;
    sn_humanoid_draw(drawing, &setup->body);
    if (!sn_drawing_target(drawing, setup->target, &target))
        return;
    sn_draw_line(drawing, hand->origin,
                 v3_add_scaled(hand->origin, muzzle, v3_distance(hand->origin, target)), SINEW_LINE_GOAL);
    sn_draw_cross(drawing, target, 0.05f * setup->body.trunk_length, SINEW_LINE_GOAL);
}

DEFINE_PROCESSOR(weapon_aim, tick_weapon_aim, .settings = &table, .stage = SINEW_STAGE_IK, .measures = true,
                 .prepare = prepare, .draw = draw);
