/* Fits an authored pose to the ground. src/foot_ik plans; this reads the pose and bends the legs. */
#include "foot/authored_leg.h"
#include "foot/foot_miss.h"
#include "foot/leg_list.h"
#include "foot_ik/foot_ik.h"
#include "processor/draw.h"
#include "processor/frames.h"

#define TOUCH_BAND 0.02f /* leg lengths */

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

static size_t most_rays(const Setup *setup) {
    return SN_FOOT_IK_PROBES * (size_t)setup->leg_count + SN_FOOT_IK_BODY_PROBES;
}

static bool prepare(Preparation *preparation) {
    Setup *setup = preparation->setup;
    if (!sn_foot_ik_prepare(preparation, setup))
        return false;
    size_t legs = (size_t)setup->leg_count;
    preparation->state_size = sizeof(FootIkState) + legs * sizeof(FootState);
    preparation->scratch_size =
        SN_WIDEST * (legs * sizeof(FootWork) + most_rays(setup) * (sizeof(SinewRay) + sizeof(SinewHit)));
    preparation->event_count = setup->leg_count;
    return true;
}

/* The mean of the points that are nearly lowest, which moves smoothly as a tip rolls. */
static WVec3 touching_point(const Setup *setup, const WVec3 *points, int count) {
    WVec3 up = wv3_splat(setup->up), sum = wv3_zero();
    Wide lowest = wv3_dot(points[0], up), total = wf_splat(0);
    for (int i = 1; i < count; i++)
        lowest = wf_min(lowest, wv3_dot(points[i], up));
    for (int i = 0; i < count; i++) {
        Wide weight = wf_saturate(1.0f - (wv3_dot(points[i], up) - lowest) / (TOUCH_BAND * setup->length));
        sum = wv3_add_scaled(sum, points[i], weight);
        total += weight;
    }
    return wv3_scale(sum, 1.0f / total);
}

static void read_foot(Tick *tick, int index, void *const *work) {
    const FootIkLeg *leg = &((const Setup *)tick->setup)->feet[index];
    size_t at = (size_t)index * sizeof(FootWork);
    const WMatrix *foot = tick_model(tick, leg->foot);
    WVec3 joints[] = {tick_model(tick, leg->hip)->origin,
                      tick_model(tick, leg->knee < 0 ? leg->hip : leg->knee)->origin, foot->origin,
                      foot->origin, wm_vector(foot, wv3_splat(leg->side))};
    if (leg->leg->detached)
        joints[2] = posed_end(tick, leg->leg);
    WVec3 points[SN_MAX_SOLE_POINTS];
    points[0] = joints[2];
    for (int i = 0; i < leg->sole.count; i++) {
        points[i] =
            wm_point(tick_model(tick, leg->sole.points[i].joint), wv3_splat(leg->sole.points[i].point));
        WIDE_SCATTER(work, at + offsetof(FootWork, points) + (size_t)i * sizeof(Vec3), &points[i]);
    }
    if (!leg->ankle)
        joints[2] = touching_point(tick->setup, points, leg->sole.count);
    wf_scatter_all(work, at + offsetof(FootWork, hip), 3 * SN_COUNT(joints), (const Wide *)joints);
}

typedef struct WPelvisMove {
    WQuat turn;
    WVec3 centre, rise;
} WPelvisMove;

static void move_carrier(Tick *tick, int joint, const WPelvisMove *move) {
    WVec3 arm = wv3_sub(tick_model(tick, joint)->origin, move->centre);
    WVec3 position = wv3_add(wv3_add(move->centre, move->rise), wq_rotate(move->turn, arm));
    tick_write_translation(tick, joint, translation_to(tick, joint, position));
    tick_write_rotation(tick, joint, turned_rotation(tick, joint, move->turn));
}

static size_t foot_offset(int leg, size_t member) {
    return offsetof(FootIkState, feet) + (size_t)leg * sizeof(FootState) + member;
}

/* Returns the miss. */
static Wide bend_leg(Tick *tick, int index, void *const *work, WQuat tilt) {
    const FootIkLeg *leg = &((const Setup *)tick->setup)->feet[index];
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
    size_t side_at = foot_offset(index, offsetof(FootState, bend));
    Wide side = wf_gather(tick->states, side_at);
    AuthoredLeg job = {
        leg->bend_count,
        wv3_add(tick_model(tick, leg->hip)->origin, wq_rotate(tilt, wv3_sub(posed.end, posed.hip))),
        plan.goal,
        plan.distance,
        wf_splat(0),
        leg->ankle ? wq_mul(plan.turn, wq_inverse(tilt)) : wq_identity(),
        &side};
    WQuat turn;
    WVec3 end = WIDE(sn_bend_authored_leg)(tick, leg->leg, &job, &turn);
    wf_scatter(tick->states, side_at, side);
    WQuat inherited = leg->carried ? tilt : wq_identity();
    if (leg->leg->detached)
        tick_write_translation(
            tick, leg->foot,
            translation_to(tick, leg->foot,
                           wv3_add(end, wq_rotate(plan.turn, wv3_sub(posed.foot, posed.end)))));
    else
        inherited = wq_mul(turn, inherited);
    if (leg->ankle)
        tick_write_rotation(tick, leg->foot,
                            turned_rotation(tick, leg->foot, wq_mul(plan.turn, wq_inverse(inherited))));
    note_foot_miss(tick, foot_offset(index, offsetof(FootState, wanted)), leg->foot, wv3_sub(end, plan.goal));
    return wv3_distance(end, plan.goal);
}

static void measure_feet(Tick *tick) {
    const Setup *setup = tick->setup;
    Wide miss = wf_splat(0);
    for (int leg = 0; leg < setup->leg_count; leg++)
        miss = wf_max(miss, measure_foot_miss(tick, foot_offset(leg, offsetof(FootState, wanted)),
                                              setup->feet[leg].foot));
    tick_report_miss(tick, miss);
}

static void place_feet(Tick *tick) {
    const Setup *setup = tick->setup;
    SinewRay *rays = tick->scratch;
    SinewHit *hits = (SinewHit *)(rays + SN_WIDTH * most_rays(setup));
    FootWork *all = (FootWork *)(hits + SN_WIDTH * most_rays(setup));
    PelvisMove pelvises[SN_WIDTH];
    void *work[SN_WIDTH], *moves[SN_WIDTH];
    for (int lane = 0; lane < SN_WIDTH; lane++) {
        work[lane] = all + (size_t)(lane < tick->count ? lane : 0) * (size_t)setup->leg_count;
        moves[lane] = &pelvises[lane < tick->count ? lane : 0];
    }
    for (int leg = 0; leg < setup->leg_count; leg++)
        read_foot(tick, leg, work);
    int count = 0;
    for (int lane = 0; lane < tick->count && lane < SN_WIDTH; lane++)
        count += sn_foot_ik_probe(tick, lane, work[lane], rays + count);
    if (tick->ground)
        tick->ground->cast(tick->ground->context, rays, hits, count);
    for (int lane = 0, used = 0; lane < tick->count && lane < SN_WIDTH; lane++)
        used += sn_foot_ik_plan(tick, lane, work[lane], rays + used, tick->ground ? hits + used : NULL,
                                moves[lane]);
    WPelvisMove move;
    WIDE_GATHER(moves, 0, &move);
    for (int i = 0; i < setup->carrier_count; i++)
        move_carrier(tick, setup->carriers[i], &move);
    Wide miss = wf_splat(0);
    for (int leg = 0; leg < setup->leg_count; leg++)
        miss = wf_max(miss, bend_leg(tick, leg, work, move.turn));
    tick_report_miss(tick, miss);
}

static void tick_foot_placement(Tick *tick) {
    (tick->measuring ? measure_feet : place_feet)(tick);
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
        for (const SolePoint *point = leg->sole.points; point < leg->sole.points + leg->sole.count; point++)
            sn_draw_cross(drawing, m_point(&drawing->model[point->joint], point->point),
                          0.01f * setup->length, SINEW_LINE_GOAL);
        if (foot->found)
            sn_draw_line(drawing, end, foot->ground.point, SINEW_LINE_PROBE);
        if (foot->locked)
            sn_draw_circle(drawing, foot->ground.point, foot->ground.normal, 0.1f * setup->length,
                           SINEW_LINE_FOOTHOLD);
    }
}

DEFINE_PROCESSOR(foot_placement, tick_foot_placement, .settings = &table, .stage = SINEW_STAGE_BODY,
                 .measures = true, .prepare = prepare, .carry = sn_foot_ik_carry, .draw = draw);
