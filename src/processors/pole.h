/* The pole settings that two_bone and chain share. */
#ifndef SN_PROCESSORS_POLE_H
#define SN_PROCESSORS_POLE_H

#include "processor/draw.h"
#include "processor/tick.h"
#include "solve/pole.h"

#define POLE_ANGLE_BEND SINEW_WORD(0)
#define POLE_ANGLE_REST SINEW_WORD(1)

/* The set-up struct needs `pole` and `pole_rest`, and the live one `pole_angle`. */
#define POLE_ROWS(Setup, Settings)                                                                          \
    {SETUP(Setup, pole), .type = SETTING_TARGET, .main = true,                                              \
     .meaning = "What the bend turns towards. Without it the bend keeps its plane."},                       \
        {LIVE(Settings, pole_angle), NUMBER(POLE_ANGLE_BEND, -3600, 3600, "degrees"), .words = "bend|rest", \
         .main = true,                                                                                      \
         .meaning = "Blender's pole angle. \"bend\" points the bend at the pole; \"rest\" leaves the rest " \
                    "pose unmoved."},                                                                       \
    {                                                                                                       \
        SETUP(Setup, pole_rest), VECTOR(0, 0, 0, "model units"),                                            \
            .meaning = "Where the pole is at rest, for \"rest\". When absent: a joint's rest position, or " \
                       "where a target is first seen."                                                      \
    }

/* The chain at rest, in the space of its root's parent. */
typedef struct PoleRest {
    Matrix inward; /* from model space */
    Transform root;
    Vec3 tip;
    Vec3 facing; /* zero when it has to wait for the pole */
} PoleRest;

/* Starts a processor's state. It is a property of the scene, so it outlasts a fade. */
typedef struct PoleState {
    Vec3 facing;
} PoleState;

static inline WVec3 pole_resting_facing(const PoleRest *rest, WVec3 pole) {
    WMatrix inward = wm_splat(&rest->inward);
    WTransform root = {wv3_splat(rest->root.translation), wq_splat(rest->root.rotation),
                       wv3_splat(rest->root.scale)};
    return wpole_resting_facing(&root, wv3_splat(rest->tip), wm_point(&inward, pole));
}

static inline bool pole_is_given(TargetRef pole) {
    return pole.target >= 0 || pole.joint >= 0;
}

static inline bool pole_prepare(const Preparation *preparation, PoleRest *rest, int root, int tip,
                                TargetRef pole, Vec3 position, float angle) {
    const SinewSkeleton *skeleton = preparation->skeleton;
    Matrix parent = sn_rest_parent(skeleton, root), inward = m_inverse(&parent);
    *rest = (PoleRest){inward, skeleton->rest[root], m_point(&inward, sn_rest_position(skeleton, tip))};
    if (!pole_is_given(pole))
        return angle == POLE_ANGLE_BEND ||
               sn_prepare_warn(preparation, "pole_angle does nothing without a \"pole\"");
    const Value *given = sn_value_get(preparation->source, "pole_rest");
    if (!given || given->kind == VALUE_NULL) {
        if (pole.joint < 0)
            return true;
        position = sn_rest_position(skeleton, pole.joint);
    }
    rest->facing = wv3_lane(pole_resting_facing(rest, wv3_splat(position)), 0);
    return angle != POLE_ANGLE_REST || v3_dot(rest->facing, rest->facing) > 0 ||
           sn_prepare_fail(preparation, "pole_angle",
                           "at rest the pole is on the line from the root to the tip, so no "
                           "angle keeps the rest pose; move the pole to one side");
}

static inline WVec3 pole_remember_facing(Tick *tick, const PoleRest *rest, WVec3 pole, WideMask lanes) {
    if (v3_dot(rest->facing, rest->facing) > 0)
        return wv3_splat(rest->facing);
    WVec3 facing;
    WIDE_GATHER(tick->states, 0, &facing);
    lanes &= wv3_dot(facing, facing) == 0.0f;
    if (wf_any(lanes)) {
        facing = wv3_select(lanes, pole_resting_facing(rest, pole), facing);
        WIDE_SCATTER(tick->states, 0, &facing);
    }
    return facing;
}

/* `inward` leads from model space to that of the root's parent. */
SN_INLINE WPole tick_pole(Tick *tick, TargetRef ref, const PoleRest *rest, Wide angle,
                          const WMatrix *inward) {
    if (!pole_is_given(ref))
        return (WPole){0};
    WTarget target = tick_target(tick, ref);
    WPole pole = {target.present, wm_point(inward, target.position), wv3_zero()};
    WideMask numbered = angle < POLE_ANGLE_BEND, resting = target.present & (angle == POLE_ANGLE_REST);
    if (wf_any(numbered))
        pole.facing = wv3_select(numbered, wpole_facing(wf_select(numbered, angle, wf_splat(0)) * SN_RADIANS),
                                 pole.facing);
    if (wf_any(resting))
        pole.facing =
            wv3_select(resting, pole_remember_facing(tick, rest, target.position, resting), pole.facing);
    return pole;
}

/* Brings a point in the space that `inward` leads to near enough that its square is finite. False where there
 * is no such space, as under a joint that is scaled to nothing. */
SN_INLINE WideMask target_is_usable(const WMatrix *inward, WVec3 *point) {
    Wide size = wf_abs(point->x) + wf_abs(point->y) + wf_abs(point->z);
    WideMask usable = (size < HUGE_VALF) & (wv3_dot(inward->x, inward->x) > 0.0f);
    *point = wv3_select(usable, wv3_scale(*point, wf_min(1e12f / size, wf_splat(1))), wv3_zero());
    return usable;
}

/* A cross at a target, and a line to it from the joint that it draws. */
static inline void draw_pull(const Drawing *drawing, int joint, TargetRef target, float size,
                             SinewLineKind kind) {
    Vec3 position;
    if (!sn_drawing_target(drawing, target, &position))
        return;
    sn_draw_cross(drawing, position, size, kind);
    sn_draw_line(drawing, drawing->model[joint].origin, position, kind);
}

/* A target that the solve itself moves can never be caught. */
static inline bool warn_of_chasing(const Preparation *preparation, int root, TargetRef target) {
    JointLabel label;
    if (target.joint < 0 || target.joint == root || !sn_in_subtree(preparation->skeleton, root, target.joint))
        return true;
    return sn_prepare_warn(preparation,
                           "its target \"%s\" is below its root, so it is read before the solve moves it",
                           sn_joint_label(preparation->skeleton, target.joint, &label));
}

#endif
