#include "style/analysis.h"

#define SURVEY_SAMPLES 96
/* Seconds. */
#define SHORTEST_CYCLE 0.15f
#define SHORTEST_IDLE 0.55f
#define COS_UPRIGHT (-0.1f) /* a swimmer or a crawler lies level, and a roll goes past that */
/* Leg lengths. */
#define LEAST_ROOT_TRAVEL 0.2f
#define LONGEST_SHUFFLE 0.15f /* a foot that moves no further, against the root, is standing */
#define UNSTEADY_ROOT 0.4f    /* the hips stray this far from an even pace */
#define STEADY_HIPS 0.08f
#define HIGHEST_FLOOR 0.2f   /* for feet that stand, from the model's own */
#define LOWEST_STANDING 0.3f /* of the hips' height at rest: any lower is sitting or lying */
#define FURTHEST_FEET 0.3f   /* from under the body */
#define LEAST_MOTION 1e-4f
/* Of the skeleton's size: an idle's joints move no faster in a second, and end no further from their start.
 */
#define FASTEST_IDLE 1.0f
#define LOOSEST_IDLE_SEAM 0.08f
#define WIDEST_TURN 0.35f /* radians in a loop */

/* A first look at a closed take. */
typedef struct Survey {
    float shuffle;         /* the furthest that a foot gets from where it began */
    float stray;           /* likewise the hips, seen from above */
    float height, top;     /* their mean, and their highest */
    float lowest, highest; /* of the soles */
    float tilt;            /* the least cosine of the pelvis's */
    Vec3 feet;             /* their mean */
} Survey;

static Survey survey_take(Take *take) {
    Survey survey = {.lowest = INFINITY, .highest = -INFINITY, .tilt = 1};
    Vec3 starts[SN_MAX_LEGS];
    for (int i = 0; i < SURVEY_SAMPLES; i++) {
        sn_take_sample(take, (float)i / SURVEY_SAMPLES);
        Vec3 hips = sn_take_hips(take);
        survey.stray = f_max(survey.stray, v3_length(v3_reject(hips, AXIS_UP)));
        survey.tilt = f_min(survey.tilt, q_rotate(sn_take_pelvis(take), AXIS_UP).y);
        survey.top = f_max(survey.top, hips.y);
        survey.height += hips.y / SURVEY_SAMPLES;
        for (int leg = 0; leg < take->rig->physique->leg_count; leg++) {
            LegSample sample;
            sn_take_leg(take, leg, &sample);
            survey.feet = v3_add_scaled(survey.feet, sample.centre,
                                        1 / (float)(SURVEY_SAMPLES * take->rig->physique->leg_count));
            starts[leg] = i == 0 ? sample.centre : starts[leg];
            survey.shuffle = f_max(survey.shuffle, v3_distance(sample.centre, starts[leg]));
            survey.lowest = f_min(survey.lowest, sample.points[sample.lowest].y);
            survey.highest = f_max(survey.highest, sample.points[sample.lowest].y);
        }
    }
    return survey;
}

/* The furthest that a joint of the body is from its place in `from`, which is then brought up to date. */
static float furthest_move(const Take *take, Vec3 *from) {
    const SinewSkeleton *skeleton = take->rig->skeleton;
    float furthest = 0;
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        if (!sn_is_carried(skeleton, &take->rig->carriers, joint))
            continue;
        Vec3 now = sn_take_point(take, joint, v3_zero());
        furthest = f_max(furthest, v3_distance(now, from[joint]));
        from[joint] = now;
    }
    return furthest;
}

/* An attack or a flinch can keep its feet still and end as it began, but it is quick. */
static bool check_idle(const Take *closed, const Survey *survey, Arena *scratch, SinewError *error) {
    Take take = *closed;
    Vec3 *places = SN_NEW(scratch, Vec3, take.rig->skeleton->joint_count);
    if (!places)
        return sn_fail_memory(error);
    take.closed = false;
    sn_take_sample(&take, 1);
    float size = furthest_move(&take, places), fastest = 0;
    sn_take_sample(&take, 0);
    float seam = furthest_move(&take, places);
    for (int i = 1; i <= SURVEY_SAMPLES; i++) {
        sn_take_sample(&take, (float)i / SURVEY_SAMPLES);
        fastest = f_max(fastest, furthest_move(&take, places) * SURVEY_SAMPLES / take.duration);
    }
    const Physique *physique = take.rig->physique;
    bool stands = survey->height > LOWEST_STANDING * physique->rest_height &&
                  v3_length(v3_reject(v3_sub(survey->feet, physique->mean_neutral), AXIS_UP)) < FURTHEST_FEET;
    const char *reason = fastest < LEAST_MOTION            ? "holds one pose"
                         : seam > LOOSEST_IDLE_SEAM * size ? "does not end as it begins"
                         : fastest > FASTEST_IDLE * size   ? "takes no steps, and is too quick for an idle"
                         : f_max(survey->highest, -survey->lowest) > HIGHEST_FLOOR
                             ? "does not keep its feet on the ground"
                         : take.duration < SHORTEST_IDLE ? "takes no steps, and is too short for an idle"
                         : !stands                       ? "does not stand on its legs"
                                                         : NULL;
    return !reason || sn_fail(error, SINEW_ERROR_INPUT, "%s", reason);
}

static bool analyse_take(Analysis *analysis, bool captured, Arena *scratch, SinewError *error) {
    Take *take = &analysis->take;
    sn_take_close(take, captured);
    Survey survey = survey_take(take);
    Vec3 travel = q_rotate(q_about(AXIS_UP, -take->heading - 0.5f * take->turn), take->travel);
    travel = v3_scale(travel, take->duration / (take->duration - take->gap));
    bool travels = v3_length(travel) > LEAST_ROOT_TRAVEL;
    analysis->facts =
        (CycleFacts){take->start, take->duration, .height = survey.height, .floor = survey.lowest};
    if (!(survey.shuffle + survey.stray + f_abs(survey.height) < SN_HUGE))
        return sn_fail(error, SINEW_ERROR_INPUT, "throws the body out of all range");
    if (f_abs(take->turn) > WIDEST_TURN)
        return sn_fail(error, SINEW_ERROR_INPUT, "turns as it goes");
    if (survey.tilt < COS_UPRIGHT)
        return sn_fail(error, SINEW_ERROR_INPUT, "does not keep its body the right way up");
    if (survey.stray > UNSTEADY_ROOT)
        return sn_fail(error, SINEW_ERROR_INPUT, "does not keep an even pace");
    bool found = survey.shuffle > LONGEST_SHUFFLE
                     ? sn_find_stances(analysis, travels ? travel : v3_zero(), scratch, error)
                 : travels ? sn_fail(error, SINEW_ERROR_INPUT, "travels without a step")
                           : check_idle(take, &survey, scratch, error);
    analysis->facts.height -= analysis->facts.floor;
    return found;
}

static bool begin_analysis(Analysis *analysis, const CycleRig *rig, const SinewClip *clip, Arena *scratch) {
    analysis->stances =
        sn_arena_allocate(scratch, (size_t)rig->physique->leg_count, sizeof *analysis->stances);
    return analysis->stances && sn_take_begin(&analysis->take, rig, clip, scratch);
}

bool sn_analyse(Analysis *analysis, const CycleRig *rig, const SinewClip *clip, Arena *scratch,
                SinewError *error) {
    Take *take = &analysis->take;
    if (!begin_analysis(analysis, rig, clip, scratch))
        return sn_fail_memory(error);
    if (!(take->duration >= SHORTEST_CYCLE))
        return sn_fail(error, SINEW_ERROR_INPUT, take->duration > 0 ? "is too short" : "holds one pose");
    Take whole = *take;
    SinewError as_loop = {SINEW_OK}, as_capture;
    if (sn_take_loops(take) && analyse_take(analysis, false, scratch, &as_loop))
        return true;
    /* A capture is no loop, or one only because it starts and ends standing. */
    *take = whole;
    if (as_loop.status != SINEW_ERROR_MEMORY && sn_find_stride(take, scratch, &as_capture) &&
        analyse_take(analysis, true, scratch, &as_capture))
        return true;
    bool by_loop = as_loop.status == SINEW_ERROR_MEMORY ||
                   (as_loop.status != SINEW_OK && as_capture.status != SINEW_ERROR_MEMORY);
    const SinewError *cause = by_loop ? &as_loop : &as_capture;
    return sn_fail(error, cause->status, "%s", cause->message);
}

bool sn_analyse_flight(Analysis *analysis, const CycleRig *rig, const SinewClip *clip, Arena *scratch,
                       SinewError *error) {
    Take *take = &analysis->take;
    if (!begin_analysis(analysis, rig, clip, scratch))
        return sn_fail_memory(error);
    if (!(take->duration >= SHORTEST_CYCLE) || !sn_take_loops(take))
        return sn_fail(error, SINEW_ERROR_INPUT, "is no loop");
    sn_take_close(take, false);
    Survey survey = survey_take(take);
    analysis->facts = (CycleFacts){take->start, take->duration,
                                   .height = f_min(survey.height - survey.lowest, rig->physique->height)};
    analysis->facts.floor = survey.height - analysis->facts.height;
    return (survey.stray < UNSTEADY_ROOT && survey.top - survey.height < STEADY_HIPS &&
            survey.tilt > COS_UPRIGHT && survey.shuffle < SN_HUGE) ||
           sn_fail(error, SINEW_ERROR_INPUT,
                   "leaps or tumbles by itself, where a clip for the air must hold its place");
}

bool sn_reverse(Analysis *reversed, const Analysis *analysis, Arena *scratch) {
    int legs = analysis->take.rig->physique->leg_count, strides = analysis->facts.strides;
    *reversed = *analysis;
    reversed->take.reversed = true;
    reversed->facts.direction += analysis->facts.direction > 0 ? -SN_PI : SN_PI;
    reversed->stances = sn_arena_allocate(scratch, (size_t)legs, sizeof *reversed->stances);
    for (int leg = 0; reversed->stances && leg < legs; leg++) {
        for (int stride = 0; stride < strides; stride++) {
            Stance stance = analysis->stances[leg][strides - 1 - stride];
            reversed->stances[leg][stride] = (Stance){-stance.lift, -stance.land, -stance.shift};
        }
    }
    return reversed->stances != NULL;
}

LegTiming sn_mean_timing(const Analysis *analysis, int leg) {
    LegTiming timing = {0};
    float rows = (float)(analysis->facts.strides * SN_STRIDE_ROWS);
    for (int stride = 0; stride < analysis->facts.strides; stride++) {
        Stance stance = analysis->stances[leg][stride];
        timing.middle +=
            (0.5f * (float)(stance.land + stance.lift) - (float)(stride * SN_STRIDE_ROWS)) / rows;
        timing.duty += (float)(stance.lift - stance.land) / rows;
    }
    return timing;
}
