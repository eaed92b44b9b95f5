#include "body/poser.h"

#include "processor/frames.h"
#include "processor/joint_limits.h"
#include "solve/limit.h"
#include "solve/two_bone.h"

/* The spine's whole range in degrees: bending forward and back, twisting, and bending to a side. */
#define SPINE_FORWARD 70.0f
#define SPINE_BACK 30.0f
#define SPINE_TWIST 50.0f
#define SPINE_SIDE 30.0f
#define NECK_CONE (55 * SN_RADIANS)
#define NECK_TWIST (75 * SN_RADIANS)

#define STRAIGHT_ENOUGH 0.985f /* of a limb's length: past this it eases into straight */
#define SOFT_REACH 0.94f       /* the same for an arm that follows a goal, which may come and go fast */
/* Sines of a middle joint's bend, between which the pose's own hinge takes over from the anatomy's. */
#define SLIGHT_BEND 0.15f
#define CLEAR_BEND 0.45f
#define MOST_SHRUG 0.35f /* radians that a collar turns after a hand at full stretch */
#define KNEE_SPLAY 0.35f /* radians that a knee turns out in a deep squat, which makes room for the trunk */

WQuat WIDE(sn_poser_change)(const Poser *poser, const BodyJoint *joint) {
    return wq_mul(wm_rotation(tick_model(poser->tick, joint->id)), wq_splat(joint->unrest));
}

static WQuat allowed_rotation(const Poser *poser, int joint, WQuat turn) {
    Tick *tick = poser->tick;
    WQuat before = tick_rotation(tick, joint), after = turned_rotation(tick, joint, turn);
    return wq_select(poser->lanes, wlimit_apply(sn_rig_limit(tick->characters[0]->rig, joint), before, after),
                     before);
}

void WIDE(sn_poser_turn)(const Poser *poser, int joint, WQuat turn) {
    tick_write_rotation(poser->tick, joint, allowed_rotation(poser, joint, turn));
}

static void move_rigidly(const Poser *poser, int joint, WVec3 pivot, WQuat turn, WVec3 move) {
    Tick *tick = poser->tick;
    WVec3 position =
        wv3_add(wv3_add(pivot, move), wq_rotate(turn, wv3_sub(poser_position(poser, joint), pivot)));
    tick_write_translation(
        tick, joint,
        wv3_select(poser->lanes, translation_to(tick, joint, position), tick_translation(tick, joint)));
    WIDE(sn_poser_turn)(poser, joint, turn);
}

void WIDE(sn_poser_move_pelvis)(const Poser *poser, WVec3 pivot, WQuat turn, WVec3 move) {
    const Humanoid *body = poser->body;
    for (int i = -1; i < body->rider_count; i++)
        move_rigidly(poser, i < 0 ? body->pelvis.id : body->riders[i], pivot, turn, move);
}

WBox WIDE(sn_poser_spine_room)(const Poser *poser) {
    const Humanoid *body = poser->body;
    WQuat bend = wq_mul(wq_inverse(poser_change(poser, &body->pelvis)), poser_change(poser, &body->chest));
    WVec3 used = wq_unrotate(wq_splat(body->frame), wq_to_turn(bend));
    WVec3 low = wv3_sub(wv3_splat(v3_scale(v3(SPINE_BACK, SPINE_TWIST, SPINE_SIDE), -SN_RADIANS)), used);
    WVec3 high = wv3_sub(wv3_splat(v3_scale(v3(SPINE_FORWARD, SPINE_TWIST, SPINE_SIDE), SN_RADIANS)), used);
    Wide zero = wf_splat(0);
    return (WBox){{wf_min(low.x, zero), wf_min(low.y, zero), wf_min(low.z, zero)},
                  {wf_max(high.x, zero), wf_max(high.y, zero), wf_max(high.z, zero)}};
}

void WIDE(sn_poser_bend_spine)(const Poser *poser, WVec3 turn) {
    const Humanoid *body = poser->body;
    WQuat frame = wq_mul(poser_change(poser, &body->pelvis), wq_splat(body->frame));
    WBox room = WIDE(sn_poser_spine_room)(poser);
    turn = wq_rotate(frame, wbox_clamp(&room, wq_unrotate(frame, turn)));
    WQuat share = wq_from_turn(wv3_scale(turn, wf_splat(1.0f / (float)body->spine_count)));
    /* They all turn about one axis, so going from the top finds each parent's matrix still there. */
    for (int i = body->spine_count - 1; i >= 0; i--)
        WIDE(sn_poser_turn)(poser, body->spine[i], share);
}

/* The turn that takes a joint towards a change, within its range from the joint above. */
static WQuat turn_in_range(const Poser *poser, const BodyJoint *above, const BodyJoint *joint,
                           const BallRange *range, WQuat change, Wide weight, Wide *twist) {
    WVec3 axis = wv3_splat(range->axis);
    WQuat base = poser_change(poser, above), now = poser_change(poser, joint);
    WVec3 swings[2];
    Wide twists[2];
    for (int i = 0; i < 2; i++) {
        WQuat own = wq_mul(wq_inverse(base), i ? change : now);
        twists[i] = wq_yaw(own, axis) - range->neutral;
        twists[i] -= 2 * SN_PI * wf_round(twists[i] * (0.5f / SN_PI));
        swings[i] = wq_to_turn(wq_mul(own, wq_inverse(wq_twist(own, axis))));
    }
    Wide size = wv3_length(swings[1]);
    Wide allowed = wf_fold_angle(size, wf_max(wv3_length(swings[0]), wf_splat(range->cone)));
    WVec3 swing = wv3_scale(swings[1], allowed / wf_max(size, wf_splat(SN_TINY)));
    /* Twist has no meaning where the swing is a half turn, so it fades out with the swing. */
    Wide trust = wf_smoothstep((SN_PI - size) * (2 / SN_PI));
    *twist = (wf_fold_angle(twists[1], wf_max(wf_abs(twists[0]), wf_splat(range->twist))) - twists[0]) *
             (weight * trust);
    WQuat own = wq_mul(wq_from_turn(wv3_lerp(swings[0], swing, weight)),
                       wq_about(axis, twists[0] + range->neutral + *twist));
    return wq_mul(wq_mul(base, own), wq_inverse(now));
}

void WIDE(sn_poser_turn_head)(const Poser *poser, WQuat change, Wide weight) {
    const Humanoid *body = poser->body;
    Wide twist;
    WQuat turn = turn_in_range(poser, &body->chest, &body->head,
                               &(BallRange){body->axes.y, NECK_CONE, NECK_TWIST}, change, weight, &twist);
    if (body->neck >= 0)
        turn = wq_nlerp(wq_identity(), turn, wf_splat(0.5f));
    WIDE(sn_poser_turn)(poser, body->head.id, turn);
    if (body->neck >= 0)
        WIDE(sn_poser_turn)(poser, body->neck, turn);
}

void WIDE(sn_poser_read_limb)(const Poser *poser, const BodyLimb *limb, WLimbPose *pose) {
    pose->root = poser_position(poser, limb->root.id);
    pose->middle = poser_position(poser, limb->middle.id);
    pose->end = poser_position(poser, limb->end.id);
    pose->change = poser_change(poser, &limb->end);
    WBones bones = wbones(wv3_sub(pose->middle, pose->root), wv3_sub(pose->end, pose->middle));
    WVec3 own = wv3_cross(bones.upper, bones.lower);
    WVec3 usual = wq_rotate(poser_change(poser, &limb->root), wv3_splat(limb->hinge));
    /* A fold of more than a right angle is clear, though its sine falls again. */
    Wide sine = wf_max(wv3_length(own), -wv3_dot(bones.upper, bones.lower));
    Wide clear = wf_smoothstep((sine - SLIGHT_BEND) * (1 / (CLEAR_BEND - SLIGHT_BEND)));
    pose->hinge = waim_across(wv3_lerp(usual, wv3_unit_or(own, usual), clear), bones.upper, usual);
    Wide a = pose->upper = bones.upper_length, b = pose->lower = bones.lower_length;
    Wide span = wv3_distance(pose->root, pose->end);
    pose->shortest = wf_min(wf_safe_sqrt(a * a + b * b + a * b * (2 * f_cos(limb->most_bend))), span);
    pose->longest = wf_max((a + b) * STRAIGHT_ENOUGH, span);
}

/* The turn of the lower bone about its hinge that puts the end at this distance from the root. */
static WQuat hinge_turn(const WLimbPose *pose, Wide distance) {
    WVec3 upper = wv3_sub(pose->middle, pose->root), lower = wv3_sub(pose->end, pose->middle);
    Wide a = pose->upper, b = pose->lower;
    distance = wbones_soften(wf_max(distance, pose->shortest), a + b,
                             1.0f - pose->longest / wf_max(a + b, wf_splat(SN_TINY)));
    Wide now = wv3_angle_about(upper, lower, pose->hinge);
    Wide lever = wf_max(2.0f * a * wv3_length(wv3_reject(lower, pose->hinge)), wf_splat(SN_TINY));
    Wide bend = wf_acos((distance * distance - a * a - b * b) / lever);
    /* A joint that is locked a little past straight passes through straight as it folds, without a jump. */
    Wide locked = wf_max(-now, wf_splat(0));
    Wide left = wf_saturate(4.0f / 3 - bend / wf_max(3.0f * locked, wf_splat(SN_TINY)));
    bend = wf_max(bend - 2.0f * locked * left, -locked);
    return wq_about(pose->hinge, bend - now);
}

/* The turn that brings an upper bone, which would point along `way`, back into its cone. */
static WQuat cone_turn(const Poser *poser, const BodyLimb *limb, WVec3 was, WVec3 way, Wide bound) {
    const Humanoid *body = poser->body;
    const BodyJoint *base = limb < body->limbs + LEFT_LEG ? &body->chest : &body->pelvis;
    WVec3 centre = wq_rotate(poser_change(poser, base), wv3_splat(limb->root_range.axis));
    Wide angle = wv3_angle(way, centre),
         most = wf_max(wv3_angle(was, centre), wf_splat(limb->root_range.cone));
    return wq_about(wv3_unit(wv3_cross(way, centre)), (angle - wf_fold_angle(angle, most)) * bound);
}

void WIDE(sn_poser_reach)(const Poser *poser, const BodyLimb *limb, const WReach *reach) {
    WLimbPose pose;
    WIDE(sn_poser_read_limb)(poser, limb, &pose);
    WVec3 upper = wv3_sub(pose.middle, pose.root), way = wv3_sub(reach->position, pose.root);
    pose.longest = wf_lerp(pose.longest, (pose.upper + pose.lower) * SOFT_REACH, reach->soften);
    WQuat bend = hinge_turn(&pose, wv3_length(way));
    WVec3 chord = wv3_add(upper, wq_rotate(bend, wv3_sub(pose.end, pose.middle))), aim = wv3_unit(way);
    WQuat turn = waim(chord, way, pose.hinge);
    Wide swivel = wv3_angle_about(wq_rotate(turn, pose.hinge), reach->hinge, aim);
    turn = wq_unit(wq_mul(wq_about(aim, swivel * reach->swivel), turn));
    turn = wq_mul(cone_turn(poser, limb, upper, wq_rotate(turn, upper), reach->bound), turn);
    if (limb->detached) {
        WVec3 end = wv3_add(pose.root, wq_rotate(turn, chord));
        move_rigidly(poser, limb->end.id, pose.end, wq_mul(turn, bend), wv3_sub(end, pose.end));
    }
    WIDE(sn_poser_turn)(poser, limb->middle.id, bend);
    WIDE(sn_poser_turn)(poser, limb->root.id, turn);
}

static void set_end(const Poser *poser, const BodyLimb *limb, WQuat change) {
    WQuat turn = wq_mul(change, wq_inverse(poser_change(poser, &limb->end)));
    WQuat rotation = allowed_rotation(poser, limb->end.id, turn);
    WIDE(sn_hand_carry_palm)(poser->tick, &limb->hand, rotation, poser->lanes);
    tick_write_rotation(poser->tick, limb->end.id, rotation);
}

void WIDE(sn_poser_turn_end)(const Poser *poser, const BodyLimb *limb, WQuat change, Wide weight) {
    Wide twist;
    WQuat turn = turn_in_range(poser, &limb->middle, &limb->end, &limb->end_range, change, weight, &twist);
    change = wq_mul(turn, poser_change(poser, &limb->end));
    if (limb < poser->body->limbs + LEFT_LEG) {
        WVec3 forearm = wv3_sub(poser_position(poser, limb->end.id), poser_position(poser, limb->middle.id));
        WIDE(sn_poser_turn)(poser, limb->middle.id, wq_about(wv3_unit(forearm), 0.5f * twist));
    }
    set_end(poser, limb, change);
}

void WIDE(sn_poser_limit_ankle)(const Poser *poser, const BodyLimb *leg, Wide weight) {
    WQuat change = poser_change(poser, &leg->end);
    set_end(poser, leg, poser_change(poser, &leg->middle));
    WIDE(sn_poser_turn_end)(poser, leg, change, wf_splat(1));
    set_end(poser, leg, wq_nlerp(change, poser_change(poser, &leg->end), weight));
}

static void shrug(const Poser *poser, const BodyLimb *arm, WVec3 wrist, Wide weight) {
    WVec3 shoulder = poser_position(poser, arm->root.id), way = wv3_sub(wrist, shoulder);
    WVec3 collar = wv3_unit(wv3_sub(shoulder, poser_position(poser, arm->collar)));
    Wide stretch = wf_smoothstep(wv3_length(way) * (2.5f / arm->length) - 1.75f); /* from 0.7 to 1.1 arms */
    WIDE(sn_poser_turn)
    (poser, arm->collar,
     wq_from_turn(wv3_scale(wv3_cross(collar, wv3_unit(way)), stretch * weight * MOST_SHRUG)));
}

WVec3 WIDE(sn_poser_wrist_path)(const Poser *poser, const BodyLimb *arm, WVec3 goal, Wide share) {
    WVec3 shoulder = poser_position(poser, arm->root.id);
    WVec3 from = wv3_sub(poser_position(poser, arm->end.id), shoulder), to = wv3_sub(goal, shoulder);
    WVec3 way = wv3_lerp(from, to, share);
    Wide length = wf_max(wv3_length(way), wf_splat(SN_TINY));
    /* Opposite ends have no way round, and pass by the shoulder instead of jumping. */
    Wide scale = wf_min(wf_lerp(wv3_length(from), wv3_length(to), share) / length, wf_splat(2));
    return wv3_add_scaled(shoulder, way, scale);
}

void WIDE(sn_poser_place_hand)(const Poser *poser, const BodyLimb *arm, WVec3 position, WQuat change,
                               Wide swivel, Wide turning) {
    if (arm->collar >= 0)
        shrug(poser, arm, position, swivel);
    /* The elbow points down and out from an arm held ahead. Carried from there by the shortest turn, it goes
     * back as the arm hangs and forward as it rises, and can flip only behind the other shoulder. */
    WQuat frame = wq_mul(poser_change(poser, &poser->body->chest), wq_splat(poser->body->frame));
    Vec3 ahead = v3(0.48f * arm->out, -0.36f, 0.8f);
    Vec3 down = v3_unit(v3_reject(v3(0.6f * arm->out, -1, -0.3f), ahead));
    WVec3 aim = wv3_unit(wv3_sub(position, poser_position(poser, arm->root.id)));
    WVec3 side = wq_rotate(frame, waim_carry(wv3_splat(down), wv3_splat(ahead), wq_unrotate(frame, aim)));
    /* It also gets behind the hand, which spares the wrist. */
    side = wv3_add_scaled(side, wq_rotate(change, wv3_splat(arm->end_range.axis)), turning * -0.6f);
    WIDE(sn_poser_reach)(poser, arm, &(WReach){position, wv3_cross(side, aim), swivel, wf_splat(1), swivel});
    WIDE(sn_poser_turn_end)(poser, arm, change, turning);
}

void WIDE(sn_poser_place_foot)(const Poser *poser, const BodyLimb *leg, const WLimbPose *before,
                               WVec3 position, WQuat change, Wide bound) {
    WVec3 up = wv3_splat(poser->body->axes.y);
    Wide folded =
        wv3_distance(before->root, before->end) - wv3_distance(poser_position(poser, leg->root.id), position);
    Wide splay = wf_smoothstep(folded * (2 / leg->length)) * (KNEE_SPLAY * leg->out);
    /* The knee keeps over the toes. */
    Wide yaw = wf_fold_angle(wq_yaw(wq_mul(change, wq_inverse(before->change)), up), wf_splat(SN_PI / 2));
    WIDE(sn_poser_reach)
    (poser, leg,
     &(WReach){position, wq_rotate(wq_about(up, yaw + splay), before->hinge), wf_splat(1), bound,
               wf_splat(0)});
    set_end(poser, leg, change);
}

void WIDE(sn_poser_sway)(const Poser *poser, WQuat turn, WVec3 move, const WVec3 strides[2]) {
    const BodyLimb *limbs = &poser->body->limbs[LEFT_LEG];
    if (poser->body->limb_count == LEFT_LEG)
        return;
    WVec3 pivot = poser_between(poser, LEFT_LEG), chords[2];
    WLimbPose legs[2];
    for (int i = 0; i < 2; i++) {
        WIDE(sn_poser_read_limb)(poser, &limbs[i], &legs[i]);
        WVec3 hip = wv3_add(pivot, wq_rotate(turn, wv3_sub(legs[i].root, pivot)));
        chords[i] = wv3_sub(wv3_add(legs[i].end, strides[i]), hip);
    }
    for (int pass = 0; pass < 6; pass++) {
        WVec3 chord = wv3_sub(chords[pass % 2], move);
        move = wv3_add(move, wv3_sub(chord, wv3_limit(chord, legs[pass % 2].longest)));
    }
    WIDE(sn_poser_move_pelvis)(poser, pivot, turn, move);
    for (int i = 0; i < 2; i++) {
        WVec3 ankle = wv3_add(legs[i].end, strides[i]);
        WIDE(sn_poser_place_foot)(poser, &limbs[i], &legs[i], ankle, legs[i].change, wf_splat(0));
    }
}
