/* Spreads the twist at one end of a bone over helper joints along it, so that the skin does not pinch. */
#include "processor/draw.h"
#include "processor/frames.h"
#include "solve/aim.h"

#define MOST_JOINTS 32

typedef enum End { END_TIP, END_ROOT } End;

typedef struct Setup {
    int root, tip;
    float from;
    SettingList joints;
    Vec3 axis; /* along the bone at rest, in model space */
    int count;
    int helpers[MOST_JOINTS];  /* parents first */
    float places[MOST_JOINTS]; /* along the bone, 0 to 1 */
} Setup;

typedef struct Settings {
    float share;
} Settings;

static const Setting rows[] = {
    {SETUP(Setup, root), .type = SETTING_JOINT, .required = true,
     .meaning = "The start of the bone, such as an elbow."},
    {SETUP(Setup, tip), .type = SETTING_JOINT, .required = true, .meaning = "Its end, such as a wrist."},
    {SETUP(Setup, from), CHOICE(END_TIP, "tip|root"),
     .meaning = "The end that twists: the tip of a forearm, or the root of an upper arm."},
    {SETUP(Setup, joints), .type = SETTING_JOINT, .list = true,
     .meaning = "The twist joints; when absent, those that lie along the bone."},
    {PART(Settings, share), SHARE(SINEW_WORD(0)), .words = "auto",
     .meaning = "How much of the twist a joint shows. \"auto\" is its place along the bone."},
};

static const SettingTable table = {"twist",
                                   "Spreads the twist of a wrist or a shoulder along its bone.",
                                   TABLE_ROWS(rows),
                                   .setup_size = sizeof(Setup),
                                   .live_size = sizeof(Settings),
                                   .part_size = sizeof(Settings)};

static bool is_helper(const Setup *setup, const SinewSkeleton *skeleton, int joint, Vec3 offset,
                      float length) {
    for (int i = 0; i < setup->joints.count; i++) {
        if (((const int *)setup->joints.items)[i] == joint)
            return true;
    }
    float along = v3_dot(offset, setup->axis) / length;
    return !setup->joints.given && !sn_in_subtree(skeleton, setup->tip, joint) && along > -0.05f &&
           along < 1.05f && (skeleton->skinned[joint] || !skeleton->skinned[setup->tip]) &&
           v3_length(v3_reject(offset, setup->axis)) < 0.1f * length;
}

static bool check_listed(const Preparation *preparation, const Setup *setup) {
    for (int i = 0; i < setup->joints.count; i++) {
        JointLabel label;
        int joint = ((const int *)setup->joints.items)[i];
        if (!sn_prepare_expect_below(preparation, "joints", setup->root, joint))
            return false;
        if (sn_in_subtree(preparation->skeleton, setup->tip, joint))
            return sn_prepare_fail(preparation, "joints",
                                   "\"%s\" is the tip or below it; list only joints along the bone",
                                   sn_joint_label(preparation->skeleton, joint, &label));
    }
    return true;
}

static bool prepare(Preparation *preparation) {
    Setup *setup = preparation->setup;
    const SinewSkeleton *skeleton = preparation->skeleton;
    if (!sn_prepare_expect_below(preparation, "tip", setup->root, setup->tip) ||
        !check_listed(preparation, setup))
        return false;
    Vec3 start = sn_rest_position(skeleton, setup->root),
         bone = v3_sub(sn_rest_position(skeleton, setup->tip), start);
    float length = v3_length(bone);
    if (!(length > 0))
        return sn_prepare_fail(
            preparation, "tip",
            "the root and the tip are in one place, so the bone has no axis; choose a tip further on");
    setup->axis = v3_unit(bone);
    for (int below = 1; below < skeleton->subtree_size[setup->root]; below++) {
        JointLabel label;
        int joint = skeleton->order[skeleton->rank[setup->root] + below];
        Vec3 offset = v3_sub(sn_rest_position(skeleton, joint), start);
        if (!is_helper(setup, skeleton, joint, offset, length))
            continue;
        if (setup->count == MOST_JOINTS)
            return sn_prepare_fail(preparation, "joints",
                                   "a bone can have %d twist joints at most; list fewer", MOST_JOINTS);
        setup->places[setup->count] = f_saturate(v3_dot(offset, setup->axis) / length);
        setup->helpers[setup->count++] = joint;
        if (!sn_prepare_writes(preparation, joint) ||
            !sn_prepare_part(preparation, sn_joint_label(skeleton, joint, &label), NULL))
            return false;
    }
    return sn_prepare_reads(preparation, setup->from == END_TIP ? setup->tip : setup->root) &&
           (setup->count > 0 ||
            sn_prepare_warn(preparation,
                            "no joint lies along the bone, so it does nothing; list them in \"joints\""));
}

/* How a joint has turned since rest, in model space. */
static WQuat turn_of(Tick *tick, int joint) {
    if (joint < 0)
        return wq_identity();
    return wq_mul(wm_rotation(tick_model(tick, joint)),
                  wq_splat(q_inverse(m_rotation(&tick->skeleton->rest_model[joint]))));
}

/* Radians about the bone, from `above` to `below`. */
static Wide twist_between(Tick *tick, int above, int below) {
    const Setup *setup = tick->setup;
    WQuat turn = wq_mul(wq_inverse(turn_of(tick, above)), turn_of(tick, below));
    return 2.0f *
           wf_atan2(wv3_dot(wq_vector(turn), wv3_splat(setup->axis)) * wf_sign(turn.w), wf_abs(turn.w));
}

/* Turns a joint about the bone, and leaves the joints below it where they are. */
static void roll_joint(Tick *tick, int joint, WVec3 axis, Wide angle) {
    const SinewSkeleton *skeleton = tick->skeleton;
    WMatrix before = *tick_model(tick, joint);
    tick_write_rotation(tick, joint, turned_rotation(tick, joint, wq_about(axis, angle)));
    const Setup *setup = tick->setup;
    for (int child = sn_first_child(skeleton, joint); child >= 0; child = sn_next_sibling(skeleton, child)) {
        if (!sn_in_subtree(skeleton, child, setup->tip))
            continue;
        WVec3 position = wm_point(&before, tick_translation(tick, child));
        tick_write_rotation(tick, child, turned_rotation(tick, child, wq_about(axis, -angle)));
        tick_write_translation(tick, child, translation_to(tick, child, position));
    }
}

static void tick_twist(Tick *tick) {
    const Setup *setup = tick->setup;
    bool from_tip = setup->from == END_TIP;
    Wide twist = from_tip ? twist_between(tick, setup->root, setup->tip)
                          : twist_between(tick, tick->skeleton->parents[setup->root], setup->root);
    WVec3 axis = wq_rotate(turn_of(tick, setup->root), wv3_splat(setup->axis));
    for (int i = 0; i < setup->count; i++) {
        Wide share = wf_gather(tick->settings, sn_part_offset(tick->processor, i));
        share = wf_select(share < SINEW_WORD(0), share, wf_splat(setup->places[i]));
        Wide wanted = twist * (from_tip ? share : share - 1.0f);
        roll_joint(tick, setup->helpers[i], axis,
                   (wanted - twist_between(tick, setup->root, setup->helpers[i])) * tick_weight(tick));
    }
}

static void draw(const Drawing *drawing) {
    const Setup *setup = drawing->setup;
    Vec3 root = drawing->model[setup->root].origin, tip = drawing->model[setup->tip].origin;
    Vec3 axis = v3_unit_or(v3_sub(tip, root), setup->axis);
    sn_draw_line(drawing, root, tip, SINEW_LINE_BONE);
    for (int i = 0; i < setup->count; i++)
        sn_draw_circle(drawing, drawing->model[setup->helpers[i]].origin, axis, 0.1f * v3_distance(root, tip),
                       SINEW_LINE_BONE);
}

DEFINE_PROCESSOR(twist, tick_twist, .settings = &table, .stage = SINEW_STAGE_IK, .prepare = prepare,
                 .draw = draw);
