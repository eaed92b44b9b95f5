#include "cycles/kinds.h"

#include "walk/mix/mix.h"

#define WALK_PACE 1.0f     /* leg lengths a second */
#define RUNNING_DUTY 0.4f  /* a style whose feet are down for less is a run */
#define RUN_PACE 3.8f      /* leg lengths a second */
#define PAST_CHANGE 1.15f  /* times the speed at which a gait has taken over */
#define RUN_RATIO 2.0f     /* to its walk: the most that a style which is no run is hurried */
#define TURN_PACE 0.6f     /* leg lengths a second, of the hardest-worked leg */
#define FASTEST_TURN 65.0f /* degrees a second */
#define COS_SAME_DIRECTION 0.85f

typedef struct Kind {
    const char *name;
    float left, forward; /* its way */
    float share;         /* of the walk's speed */
    float spin;          /* 1 turns left */
} Kind;

static const Kind kinds[] = {{"idle"},
                             {"walk", 0, 1, 1},
                             {"run", 0, 1, 1},
                             {"back", 0, -1, 0.7f},
                             {"left", 1, 0, 0.5f},
                             {"right", -1, 0, 0.5f},
                             {"turn_left", .spin = 1},
                             {"turn_right", .spin = -1}};

const char *sinew_cycle_name(int kind) {
    return kind >= 0 && kind < SN_COUNT(kinds) ? kinds[kind].name : NULL;
}

/* The first, unless a parameter has switched to another. */
static const StyleGroup *group_in_use(const Treadmill *mill) {
    const Repertoire *repertoire = &mill->walk.walker->repertoire;
    const StyleGroup *group = repertoire->groups;
    for (int i = 1; i < repertoire->group_count; i++) {
        if (repertoire->groups[i].ladder_count &&
            sn_parameters(mill->character)[repertoire->groups[i].parameter] > 0.5f)
            group = &repertoire->groups[i];
    }
    return group;
}

/* The slowest or the fastest style that goes this way, or NULL. */
static const Cycle *style_for(const Treadmill *mill, Vec3 way, bool fastest) {
    const StyleGroup *group = group_in_use(mill);
    for (int i = 0; mill->walk.mix && i < group->ladder_count; i++) {
        const Ladder *ladder = &group->ladders[i];
        const Cycle *cycle =
            &mill->walk.walker->repertoire.cycles[ladder->cycles[fastest ? ladder->count - 1 : 0]];
        if (!cycle->made &&
            v3_dot(way, turned(AXIS_FORWARD, AXIS_UP, ladder->direction)) > COS_SAME_DIRECTION)
            return cycle;
    }
    return NULL;
}

/* These three are in leg lengths a second. */
static float walking_pace(const Treadmill *mill, const SinewCycleDef *def) {
    const Walk *walk = &mill->walk;
    if (!sn_is_word(mill->settings->mover.speed))
        return mill->settings->mover.speed / (def->character->root.scale * walk->physique->space.length);
    const Cycle *slowest = style_for(mill, AXIS_FORWARD, false);
    return slowest && slowest->legs[0].timing.duty < RUNNING_DUTY ? f_min(WALK_PACE, walk->mover.auto_speed)
                                                                  : walk->mover.auto_speed;
}

/* Well into the fastest of the built-in gaits. */
static float running_pace(const StyleTiming *timing) {
    float pace = RUN_PACE;
    for (const GaitChange *change = timing->changes; change < timing->changes + timing->change_count;
         change++)
        pace = f_max(pace, PAST_CHANGE * (change->speed + change->range));
    return pace;
}

static float usual_pace(const Treadmill *mill, const SinewCycleDef *def, Vec3 way) {
    float walking = walking_pace(mill, def);
    const Cycle *style = style_for(mill, way, def->kind == SINEW_CYCLE_RUN);
    if (def->kind == SINEW_CYCLE_WALK)
        return walking;
    if (def->kind != SINEW_CYCLE_RUN)
        return style ? style->facts.speed : kinds[def->kind].share * walking;
    if (style && style->facts.speed > walking)
        return style->facts.speed;
    return f_max(walking,
                 style ? f_min(RUN_RATIO * walking, RUN_PACE) : running_pace(&mill->walk.style->timing));
}

void sn_choose_motion(Treadmill *mill, SinewCycleDef *def) {
    const Physique *physique = mill->walk.physique;
    const Kind *kind = &kinds[def->kind];
    Vec3 way = v3(kind->left * physique->left, 0, kind->forward);
    mill->way = q_rotate(physique->space.axes, way);
    mill->spin = kind->spin * physique->left * SN_RADIANS;
    float usual = kind->spin != 0 ? f_min(SN_DEGREES * TURN_PACE / physique->turn_arm, FASTEST_TURN)
                                  : usual_pace(mill, def, way) * physique->space.length;
    mill->speed = def->speed > 0 ? def->speed : usual * mill->settings->time_scale;
    if (def->kind == SINEW_CYCLE_WALK && !sn_is_word(mill->settings->mover.speed))
        def->speed = mill->speed;
}
