#include "bake/report/verdict.h"

#include "math/placement.h"

#include <stdio.h>

/* Leg lengths. */
#define NEAR_GROUND 0.05f /* a sole this near may be bearing weight */
#define GOOD_CROUCH 0.45  /* artists' runs have up to 0.23, and stairs add a riser */
#define MEANT_CROUCH 0.75 /* a landing absorbs, and a style may be a sneak */
#define GOOD_BODY_SINK 0.05
/* Seconds. */
#define LONGEST_FLIGHT 0.6 /* about twice that of a bounding run */
#define LANDING_TIME 0.5   /* for the legs to take a landing up */

/* Degrees. Artists' walks have up to 25 and their runs 36, and rough ground adds half as much again. */
#define GOOD_POP 38.0
#define POP_BY_SPEED 3.0 /* for each leg length a second over one */
#define POP_FPS 60.0     /* the frame rate of those two */

static bool is_past(Finding found) {
    return found.value > found.limit;
}

/* Limits differ from frame to frame, so one that is past its own comes before a larger that is not. */
static void keep_worst(Finding *worst, Finding found) {
    if (is_past(found) == is_past(*worst) ? found.value > worst->value : is_past(found))
        *worst = found;
}

static bool is_supported(const Record *record, const RecordFrame *frame) {
    bool near = false;
    for (int leg = 0; leg < record->leg_count; leg++)
        near |= frame->feet[leg].gap <= NEAR_GROUND;
    return near;
}

/* The longest time with no foot near the ground that is neither a jump, a fall nor a run's flight. */
static Finding find_hover(const Record *record) {
    Finding worst = {.limit = LONGEST_FLIGHT};
    for (int i = 0, start = 0; i < record->frame_count; i++) {
        const RecordFrame *frame = &record->frames[i];
        if (frame->airborne || !frame->walking || is_supported(record, frame))
            start = i + 1;
        else if (frame->time - record->frames[start].time > LONGEST_FLIGHT)
            keep_worst(&worst,
                       (Finding){frame->time - record->frames[start].time, LONGEST_FLIGHT, start, -1});
    }
    return worst;
}

/* A smooth swing changes its turn with the square of the time step, so a low frame rate is allowed more. */
static double pop_limit(const Record *record, int frame) {
    if (frame == 0)
        return GOOD_POP;
    const RecordFrame *at = &record->frames[frame];
    double step = at->time - at[-1].time, coarse = fmax(step * POP_FPS, 1);
    double speed = (double)(v3_distance(at->hips, at[-1].hips) / (record->leg_length * record->scale)) / step;
    return (GOOD_POP + POP_BY_SPEED * fmax(speed - 1, 0)) * coarse * coarse;
}

Verdict sn_judge_walk(const Record *record) {
    Verdict verdict = {sn_record_summary(record),
                       {[FAULT_SLIDE] = {.limit = SN_GOOD_SLIDE},
                        [FAULT_SINK] = {.limit = SN_GOOD_WORST_SINK},
                        [FAULT_HOVER] = find_hover(record),
                        [FAULT_CROUCH] = {.limit = GOOD_CROUCH},
                        [FAULT_POP] = {.limit = GOOD_POP},
                        [FAULT_BODY_SINK] = {.limit = GOOD_BODY_SINK}}};
    Finding *worst = verdict.findings;
    double landed = -INFINITY;
    for (int i = 0; i < record->frame_count; i++) {
        const RecordFrame *frame = &record->frames[i];
        if (!frame->walking)
            continue;
        landed = frame->airborne ? frame->time : landed;
        double deepest = frame->styled || frame->time - landed < LANDING_TIME ? MEANT_CROUCH : GOOD_CROUCH;
        keep_worst(&worst[FAULT_CROUCH], (Finding){(double)frame->crouch, deepest, i, -1});
        keep_worst(&worst[FAULT_BODY_SINK], (Finding){(double)frame->body_sink, GOOD_BODY_SINK, i, -1});
        for (int leg = 0; leg < record->leg_count; leg++) {
            keep_worst(&worst[FAULT_POP],
                       (Finding){(double)frame->feet[leg].pop, pop_limit(record, i), i, leg});
            keep_worst(&worst[FAULT_SLIDE], (Finding){(double)frame->feet[leg].slide, SN_GOOD_SLIDE, i, leg});
            keep_worst(&worst[FAULT_SINK],
                       (Finding){(double)frame->feet[leg].sink, SN_GOOD_WORST_SINK, i, leg});
        }
    }
    /* Slide and the usual sink are figures of the whole walk, placed at their worst frames. */
    if (worst[FAULT_SLIDE].value > 0)
        worst[FAULT_SLIDE].value = verdict.walk.slide;
    if (worst[FAULT_SINK].value > SN_GOOD_SINK && verdict.walk.sink > SN_GOOD_SINK)
        worst[FAULT_SINK].limit = SN_GOOD_SINK;
    return verdict;
}

bool sn_describe_fault(const Record *record, const Verdict *verdict, Fault fault,
                       char text[SN_WARNING_SIZE]) {
    static const struct {
        const char *deed, *unit;
    } words[FAULT_COUNT] = {
        [FAULT_SLIDE] = {"the feet slide", "of the way"},
        [FAULT_SINK] = {"a foot sinks", "leg lengths"},
        [FAULT_HOVER] = {"the body hovers for", "s with no foot on the ground"},
        [FAULT_CROUCH] = {"the body crouches by", "leg lengths"},
        [FAULT_POP] = {"a leg pops by", "degrees"},
        [FAULT_BODY_SINK] = {"the body is in the ground by", "leg lengths"},
    };
    const Finding *found = &verdict->findings[fault];
    if (!is_past(*found))
        return false;
    const RecordFrame *frame = &record->frames[found->frame];
    SinewPoint place = point_add(record->origin, frame->hips);
    snprintf(text, SN_WARNING_SIZE,
             "%s %.3g %s (limit %.3g), %s %.2f s, with the hips at %.3f,%.3f,%.3f%s%.64s", words[fault].deed,
             found->value, words[fault].unit, found->limit, fault == FAULT_HOVER ? "from" : "worst at",
             frame->time, place.x, place.y, place.z, found->leg < 0 ? "" : ", in leg ",
             found->leg < 0 ? "" : record->soles[found->leg].name);
    return true;
}
