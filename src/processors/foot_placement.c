/* Fits an authored pose to the ground. src/foot_ik plans; this reads the pose and bends the legs. */
#include "foot/leg_list.h"
#include "foot_ik/foot_ik.h"
#include "processor/draw.h"
#include "processors/frames.h"
#include "solve/two_bone.h"

#define FOLD_ITERATIONS 6
#define LARGEST_FOLD_STEP 0.4f /* radians */

typedef FootIkSetup Setup;
typedef FootIkSettings Settings;

static const Setting rows[] = {
    {SETUP(Setup, legs), SN_LEGS_SETTING},
    {PART(FootSettings, contact), SHARE(SINEW_WORD(0)), .words = "auto",
     .meaning = "The foot is down from 0.5 up. \"auto\" tells from its height and speed."},
    {PART(FootSettings, lock), SWITCH(true), .main = true,
     .meaning = "Pins a foot that is down to its surface."},
    {PART(FootSettings, align), SHARE(1), .main = true, .meaning = "How far the foot tips to the slope."},
    {PART(FootSettings, contact_height), NUMBER(0.035f, 0, 10, "leg lengths"),
     .meaning = "A sole that the pose holds lower than this may be down."},
    {LIVE(Settings, contact_speed), NUMBER(0.4f, 0, 1000, "leg lengths/s"),
     .meaning = "A foot that moves faster than both this and the body is not down."},
    {LIVE(Settings, pelvis), SHARE(1), .main = true, .meaning = "How far the body follows the ground."},
    {LIVE(Settings, pelvis_speed), NUMBER(1, 0.01f, 1000, "leg lengths/s"),
     .meaning = "How fast the body may rise and sink; more at a run."},
    {LIVE(Settings, pitch), SHARE(SINEW_WORD(0)), .words = "auto",
     .meaning = "How far the body tips to a slope ahead. \"auto\" is 0 on two legs, else 1."},
    {LIVE(Settings, roll), SHARE(SINEW_WORD(0)), .words = "auto",
     .meaning = "How far it tips to a slope across. \"auto\" is 0 on two legs, 0.3 on four, else 1."},
    {LIVE(Settings, probe), NUMBER(1, 0.01f, 100, "leg lengths"),
     .meaning = "How far above and below its floor it looks for ground, and moves the body."},
    {LIVE(Settings, max_step), NUMBER(0.55f, 0, 100, "leg lengths"),
     .meaning = "Ground further than this from the other feet's is a drop or a wall, and is ignored."},
    {LIVE(Settings, max_slope), NUMBER(55, 0, 84, "degrees"),
     .meaning = "The steepest face that a foot tips to."},
    {LIVE(Settings, clearance), NUMBER(0.025f, 0, 10, "leg lengths"),
     .meaning = "The least height of a swinging foot."},
    {LIVE(Settings, lock_distance), NUMBER(0.4f, 0, 10, "leg lengths"),
     .meaning = "A locked foot that is left this far from its pose steps back to it."},
    {LIVE(Settings, lock_angle), NUMBER(60, 0, 170, "degrees"),
     .meaning = "So does one that is twisted this far."},
    {LIVE(Settings, release_time), NUMBER(0.25f, 0, 10, "s"),
     .meaning = "How long a released foot takes to get back to its pose."},
};

static const SettingTable table = {"foot_placement",
                                   "Fits the feet and the body of an authored pose to the ground.",
                                   TABLE_ROWS(rows),
                                   .setup_size = sizeof(Setup),
                                   .live_size = sizeof(Settings),
                                   .part_size = sizeof(FootSettings)};

static bool prepare(Preparation *preparation) {
    Setup *setup = preparation->setup;
    if (!sn_foot_ik_prepare(preparation, setup))
        return false;
    size_t legs = (size_t)setup->leg_count;
    preparation->state_size = sizeof(FootIkState) + legs * sizeof(FootState);
    preparation->scratch_size =
        SN_WIDEST * legs * (sizeof(FootWork) + SN_FOOT_IK_PROBES * (sizeof(SinewRay) + sizeof(SinewHit)));
    preparation->event_count = setup->leg_count;
    return true;
}

static void read_foot(Step *step, int index, void *const *work) {
    const FootIkLeg *leg = &((const Setup *)step->setup)->feet[index];
    size_t at = (size_t)index * sizeof(FootWork);
    const WMatrix *foot = step_model(step, leg->foot);
    WVec3 joints[] = {step_model(step, leg->hip)->origin,
                      step_model(step, leg->knee < 0 ? leg->hip : leg->knee)->origin, foot->origin,
                      foot->origin, wm_vector(foot, wv3_splat(leg->side))};
    if (leg->detached)
        joints[2] = wm_point(step_model(step, leg->last_bone), wv3_splat(leg->socket));
    for (int i = 0; i < leg->point_count; i++) {
        WVec3 point = wm_point(step_model(step, leg->points[i].joint), wv3_splat(leg->points[i].point));
        WIDE_SCATTER(work, at + offsetof(FootWork, points) + (size_t)i * sizeof(Vec3), &point);
        if (i == 0 && !leg->ankle)
            joints[2] = point;
    }
    wf_scatter_all(work, at + offsetof(FootWork, hip), 3 * SN_COUNT(joints), (const Wide *)joints);
}

typedef struct WPelvisMove {
    WQuat turn;
    WVec3 centre, rise;
} WPelvisMove;

static void move_carrier(Step *step, int joint, const WPelvisMove *move) {
    WVec3 arm = wv3_sub(step_model(step, joint)->origin, move->centre);
    WVec3 position = wv3_add(wv3_add(move->centre, move->rise), wq_rotate(move->turn, arm));
    step_write_translation(step, joint, translation_to(step, joint, position));
    step_write_rotation(step, joint, turned_rotation(step, joint, move->turn));
}

/* A leg in model space, while it folds. */
typedef struct Fold {
    WVec3 bones[SN_MAX_LEG_BONES + 1];
    WQuat turns[SN_MAX_LEG_BONES + 1]; /* that each has had */
    WVec3 hinge;                       /* of the knee */
} Fold;

static WVec3 fold_span(const Fold *fold, int count) {
    WVec3 span = fold->bones[0];
    for (int i = 1; i <= count; i++)
        span = wv3_add(span, fold->bones[i]);
    return span;
}

static void fold_knee(Fold *fold, Wide distance) {
    WBones bones = wbones(fold->bones[0], fold->bones[1]);
    WHinge hinge = wbones_hinge(&bones, fold->hinge, true, 0);
    fold->turns[1] = wq_unit(wbones_bend(&bones, &hinge, distance).turn);
    fold->bones[1] = wq_rotate(fold->turns[1], fold->bones[1]);
}

/* One step of Newton's method on the leg's length. Each joint turns by how bent it is already, so one that
 * the clip takes through straight does not flip. */
static void fold_joints(Fold *fold, const FootIkLeg *leg, Wide distance, float unit) {
    WVec3 axes[SN_MAX_LEG_BONES], span = fold_span(fold, leg->bend_count), above = wv3_zero();
    Wide total = wf_splat(1e-6f), largest = wf_splat(SN_TINY);
    for (int i = 0; i < leg->bend_count; i++) {
        above = wv3_add(above, fold->bones[i]);
        WVec3 axis = wv3_cross(wv3_unit(fold->bones[i]), wv3_unit(fold->bones[i + 1]));
        if (leg->bends[i] == leg->knee)
            axis = wv3_add_scaled(axis, fold->hinge, wf_splat(0.1f));
        Wide hold = wf_max(wv3_dot(axis, wv3_cross(above, span)) * unit, wf_splat(0));
        axes[i] = wv3_scale(axis, hold);
        total += hold * hold;
        largest = wf_max(largest, wv3_length(axes[i]));
    }
    Wide most = LARGEST_FOLD_STEP / largest;
    Wide amount = wf_clamp((wv3_dot(span, span) - distance * distance) * unit / (2.0f * total), -most, most);
    WQuat turn = wq_identity();
    for (int i = 0; i < leg->bend_count; i++) {
        turn = wq_mul(turn, wq_unit(wq_make(wv3_scale(axes[i], amount * 0.5f), wf_splat(1))));
        fold->bones[i + 1] = wq_rotate(turn, fold->bones[i + 1]);
        fold->turns[i + 1] = wq_mul(turn, fold->turns[i + 1]);
    }
}

/* A rest pose may not show which way a knee bends. While a clip holds it straight, it goes as it last did. */
static void learn_hinge(Step *step, const FootIkLeg *leg, Fold *fold) {
    size_t index = (size_t)(leg - ((const Setup *)step->setup)->feet);
    size_t at = offsetof(FootIkState, feet) + index * sizeof(FootState) + offsetof(FootState, bend);
    int knee = 0;
    while (leg->bends[knee] != leg->knee)
        knee++;
    Wide bend = wv3_dot(wv3_cross(wv3_unit(fold->bones[knee]), wv3_unit(fold->bones[knee + 1])), fold->hinge);
    bend = wf_select(wf_abs(bend) > SN_OVERSTRETCH_SINE, bend, wf_gather(step->states, at));
    wf_scatter(step->states, at, bend);
    fold->hinge = wv3_scale(fold->hinge, wf_sign(bend));
}

/* Brings the leg's end to `distance` from its hip. Returns the turn of the last bone. */
static WQuat fold_leg(Step *step, const FootIkLeg *leg, WVec3 *span, Wide distance) {
    if (leg->bend_count == 0)
        return wq_identity();
    float length = ((const Setup *)step->setup)->length;
    const WMatrix *above = step_parent_model(step, leg->knee);
    Fold fold = {0};
    fold.hinge = wv3_scale(wv3_unit(wm_vector(above, wv3_splat(leg->hinge))), wf_sign(wm_determinant(above)));
    WVec3 from = step_model(step, leg->hip)->origin, end = wv3_add(from, *span);
    for (int i = 0; i <= leg->bend_count; i++) {
        WVec3 to = i < leg->bend_count ? step_model(step, leg->bends[i])->origin : end;
        fold.bones[i] = wv3_sub(to, from);
        fold.turns[i] = wq_identity();
        from = to;
    }
    learn_hinge(step, leg, &fold);
    if (leg->bend_count == 1)
        fold_knee(&fold, distance);
    for (int i = 0; i < FOLD_ITERATIONS && leg->bend_count > 1; i++)
        fold_joints(&fold, leg, distance, 1 / (length * length));
    /* From the bottom up, so that each joint's parent is still as it was. */
    for (int i = leg->bend_count; i > 0; i--) {
        WQuat turn = wq_mul(wq_inverse(fold.turns[i - 1]), fold.turns[i]);
        step_write_rotation(step, leg->bends[i - 1], turned_rotation(step, leg->bends[i - 1], turn));
    }
    *span = fold_span(&fold, leg->bend_count);
    return fold.turns[leg->bend_count];
}

/* Returns the miss. */
static Wide bend_leg(Step *step, int index, void *const *work, WQuat tilt) {
    const FootIkLeg *leg = &((const Setup *)step->setup)->feet[index];
    struct {
        WVec3 hip, knee, end, foot;
    } posed;
    struct {
        WQuat turn;
        WVec3 goal;
        Wide distance;
    } plan;
    WIDE_GATHER(work, (size_t)index * sizeof(FootWork) + offsetof(FootWork, hip), &posed);
    WIDE_GATHER(work, (size_t)index * sizeof(FootWork) + offsetof(FootWork, turn), &plan);
    WVec3 hip = step_model(step, leg->hip)->origin, way = wv3_sub(plan.goal, hip);
    WVec3 span = wq_rotate(tilt, wv3_sub(posed.end, posed.hip));
    WQuat fold = fold_leg(step, leg, &span, wf_min(wv3_length(way), plan.distance));
    WQuat swing = waim(span, way, wv3_zero());
    step_write_rotation(step, leg->hip, turned_rotation(step, leg->hip, swing));
    WVec3 end = wv3_add(hip, wq_rotate(swing, span));
    WQuat inherited = leg->carried ? tilt : wq_identity();
    if (leg->detached)
        step_write_translation(
            step, leg->foot,
            translation_to(step, leg->foot,
                           wv3_add(end, wq_rotate(plan.turn, wv3_sub(posed.foot, posed.end)))));
    else
        inherited = wq_mul(wq_mul(swing, fold), inherited);
    if (leg->ankle)
        step_write_rotation(step, leg->foot,
                            turned_rotation(step, leg->foot, wq_mul(plan.turn, wq_inverse(inherited))));
    return wv3_distance(end, plan.goal);
}

static void step_foot_placement(Step *step) {
    const Setup *setup = step->setup;
    size_t feet = SN_WIDTH * (size_t)setup->leg_count;
    SinewRay *rays = step->scratch;
    SinewHit *hits = (SinewHit *)(rays + SN_FOOT_IK_PROBES * feet);
    FootWork *all = (FootWork *)(hits + SN_FOOT_IK_PROBES * feet);
    PelvisMove pelvises[SN_WIDTH];
    void *work[SN_WIDTH], *moves[SN_WIDTH];
    for (int lane = 0; lane < SN_WIDTH; lane++) {
        work[lane] = all + (size_t)(lane < step->count ? lane : 0) * (size_t)setup->leg_count;
        moves[lane] = &pelvises[lane < step->count ? lane : 0];
    }
    for (int leg = 0; leg < setup->leg_count; leg++)
        read_foot(step, leg, work);
    int count = 0;
    for (int lane = 0; lane < step->count && lane < SN_WIDTH; lane++)
        count += sn_foot_ik_probe(step, lane, work[lane], rays + count);
    if (step->ground)
        step->ground->cast(step->ground->context, rays, hits, count);
    for (int lane = 0, used = 0; lane < step->count && lane < SN_WIDTH; lane++)
        used += sn_foot_ik_plan(step, lane, work[lane], rays + used, step->ground ? hits + used : NULL,
                                moves[lane]);
    WPelvisMove move;
    WIDE_GATHER(moves, 0, &move);
    for (int i = 0; i < setup->carrier_count; i++)
        move_carrier(step, setup->carriers[i], &move);
    Wide miss = wf_splat(0);
    for (int leg = 0; leg < setup->leg_count; leg++)
        miss = wf_max(miss, bend_leg(step, leg, work, move.turn));
    step_report_miss(step, miss);
}

static void draw(const Drawing *drawing) {
    const Setup *setup = drawing->setup;
    const FootIkState *state = drawing->state;
    for (int index = 0; index < setup->leg_count; index++) {
        const FootIkLeg *leg = &setup->feet[index];
        const FootState *foot = &state->feet[index];
        Vec3 knee = drawing->model[leg->knee < 0 ? leg->hip : leg->knee].origin,
             end = drawing->model[leg->foot].origin;
        sn_draw_line(drawing, drawing->model[leg->hip].origin, knee, SINEW_LINE_BONE);
        sn_draw_line(drawing, knee, end, SINEW_LINE_BONE);
        for (const SolePoint *point = leg->points; point < leg->points + leg->point_count; point++)
            sn_draw_cross(drawing, m_point(&drawing->model[point->joint], point->point),
                          0.01f * setup->length, SINEW_LINE_GOAL);
        if (foot->found)
            sn_draw_line(drawing, end, foot->ground.point, SINEW_LINE_PROBE);
        if (foot->locked)
            sn_draw_circle(drawing, foot->ground.point, foot->ground.normal, 0.1f * setup->length,
                           SINEW_LINE_FOOTHOLD);
    }
}

DEFINE_PROCESSOR(foot_placement, step_foot_placement, .settings = &table, .stage = SINEW_STAGE_BODY,
                 .prepare = prepare, .carry = sn_foot_ik_carry, .draw = draw);
