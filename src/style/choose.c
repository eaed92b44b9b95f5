/* Sorts a model's cycles into the plain way of moving, and the others that a host can switch to. The motion
 * decides, and names break ties. */
#include "style/repertoire.h"

#include <string.h>

#define POSTURE_SAMPLES 8
#define SAME_DIRECTION 0.4f /* radians */
#define SAME_SPEED 1.2f     /* as a ratio */
#define ONE_SPEED 1.08f     /* a run with another cadence needs only to be this much faster */
#define CROUCHED 0.85f      /* of the height at rest */
#define FASTEST_WALK 2.2f   /* leg lengths a second */
/* How much a name counts, in leg lengths of difference in posture. */
#define UNNAMED_COST 0.3f
#define WORD_COST 0.02f /* for each of its letters past the plain word */

static bool starts_with(const char *text, const char *word) {
    while (*word && (*text | ' ') == *word) {
        text++;
        word++;
    }
    return *word == 0;
}

bool sn_names_flight(const char *name) {
    for (; *name; name++) {
        if (starts_with(name, "jump") || starts_with(name, "fall"))
            return true;
    }
    return false;
}

/* Less for a name that says how it goes, and little else. */
static float name_cost(const Candidate *candidate) {
    static const char *const gaits[] = {"walk",   "run",    "jog",    "sprint", "trot",
                                        "canter", "gallop", "strafe", NULL};
    static const char *const idles[] = {"idle", "stand", NULL};
    const char *name = candidate->name;
    for (const char *const *word = candidate->analysis.facts.strides ? gaits : idles; *word; word++) {
        for (const char *at = name; *at; at++) {
            if (starts_with(at, *word))
                return WORD_COST * f_min((float)(strlen(name) - strlen(*word)), SN_MAX_STYLES);
        }
    }
    return UNNAMED_COST + WORD_COST * SN_MAX_STYLES;
}

/* How far its mean pose is from upright and even: a plain cycle keeps the rest pose's trunk and head, and
 * holds nothing out ahead or to one side. */
static float posture_cost(Candidate *candidate) {
    Take *take = &candidate->analysis.take;
    const CycleRig *rig = take->rig;
    Vec3 shift = v3_zero();
    int count = 0;
    for (int i = 0; i < POSTURE_SAMPLES; i++) {
        sn_take_sample(take, (float)i / POSTURE_SAMPLES);
        for (int joint = 0; joint < rig->skeleton->joint_count; joint++) {
            if (!sn_is_carried(rig->skeleton, &rig->carriers, joint))
                continue;
            shift = v3_add(shift, v3_sub(sn_take_point(take, joint, v3_zero()),
                                         sn_rest_point(&rig->physique->space, rig->skeleton, joint)));
            count++;
        }
    }
    return v3_length(v3_reject(shift, AXIS_UP)) / (float)i_max(count, 1) +
           f_abs(candidate->analysis.facts.height - rig->physique->rest_height);
}

static bool is_crouched(const Candidate *candidate) {
    const CycleFacts *facts = &candidate->analysis.facts;
    return facts->speed < FASTEST_WALK &&
           facts->height < CROUCHED * candidate->analysis.take.rig->physique->rest_height;
}

static bool goes_same_way(const CycleFacts *a, const CycleFacts *b) {
    return a->strides && b->strides && f_abs(sn_nearest_turn(a->direction - b->direction)) < SAME_DIRECTION;
}

/* Whether `later`, which is less plain, has no place beside `kept`. What is slower than a plain walk is a
 * sneak or a push, and no part of getting up to speed. */
static bool is_displaced(const CycleFacts *later, const CycleFacts *kept) {
    if (!later->strides || !kept->strides)
        return later->strides == kept->strides;
    float faster = later->speed / kept->speed,
          quicker = sn_stride_frequency(later) / sn_stride_frequency(kept);
    bool another_gait = faster > 1 ? quicker > SAME_SPEED : quicker * SAME_SPEED < 1;
    float same = another_gait ? ONE_SPEED : SAME_SPEED;
    return goes_same_way(later, kept) && faster < same && (faster * same > 1 || kept->speed < FASTEST_WALK);
}

static void move_first(Candidate *candidates, int index) {
    Candidate moved = candidates[index];
    memmove(candidates + 1, candidates, (size_t)index * sizeof *candidates);
    candidates[0] = moved;
}

bool sn_choose_styles(Candidate *candidates, int count, Arena *scratch) {
    float *costs = SN_NEW(scratch, float, count);
    if (!costs)
        return false;
    bool any_upright = false;
    for (int i = 0; i < count; i++) {
        float cost = name_cost(&candidates[i]) + posture_cost(&candidates[i]);
        any_upright |= candidates[i].analysis.facts.strides && !is_crouched(&candidates[i]);
        int place = i;
        for (; place > 0 && costs[place - 1] > cost; place--)
            costs[place] = costs[place - 1];
        costs[place] = cost;
        move_first(candidates + place, i - place);
    }
    int walk = -1;
    for (int i = 0; i < count; i++) {
        const CycleFacts *facts = &candidates[i].analysis.facts;
        const char *group = any_upright && is_crouched(&candidates[i]) ? "crouch" : NULL;
        candidates[i].group = group;
        for (int kept = 0; kept < i; kept++) {
            if (candidates[kept].group == group && is_displaced(facts, &candidates[kept].analysis.facts))
                candidates[i].group = candidates[i].name;
        }
        if (!candidates[i].group && goes_same_way(facts, &(CycleFacts){.strides = 1}) &&
            (walk < 0 || facts->speed < candidates[walk].analysis.facts.speed))
            walk = i;
    }
    move_first(candidates, i_max(walk, 0));
    return true;
}
