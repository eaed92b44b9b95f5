/* The legs and soles of a foot_placement. */
#include "foot/leg_list.h"
#include "foot/physique.h"
#include "foot_ik/foot_ik.h"

#define FOOT_WEIGHT 0.8f /* skin with less of the foot belongs to the shin too */
#define RIM_HEIGHT 0.12f /* leg lengths above the sole */

/* The joint, of the foot or below it, that holds most of the skin nearest to a point. */
static int holder_of(const SinewSkeleton *skeleton, const AnatomyLeg *leg, Vec3 forward, Vec3 point) {
    bool on_toe = leg->toe >= 0 && v3_dot(v3_sub(point, sn_rest_position(skeleton, leg->toe)), forward) > 0;
    int holder = on_toe ? leg->toe : leg->foot;
    float least = HUGE_VALF;
    for (int i = 0; i < skeleton->vertex_count; i++) {
        const SinewSkinVertex *vertex = &skeleton->vertices[i];
        Vec3 gap = v3_sub(vertex->position, point);
        if (v3_dot(gap, gap) < least && sn_in_subtree(skeleton, leg->foot, vertex->joints[0])) {
            least = v3_dot(gap, gap);
            holder = vertex->joints[0];
        }
    }
    return holder;
}

static bool take_listed_sole(const Preparation *preparation, FootIkLeg *foot) {
    for (int i = 0; i < preparation->rig->sole_count; i++) {
        const SolePoint *point = &preparation->rig->soles[i];
        if (!sn_in_subtree(preparation->skeleton, foot->foot, point->joint))
            continue;
        if (foot->point_count == SN_MAX_SOLE_POINTS)
            return sn_prepare_fail(preparation, NULL,
                                   "a foot has more than %d sole points; keep those at its corners",
                                   SN_MAX_SOLE_POINTS);
        foot->points[foot->point_count++] = *point;
    }
    return true;
}

static void take_found_sole(const Preparation *preparation, const FootIkSetup *setup, FootIkLeg *foot,
                            const AnatomyLeg *anatomy, const Sole *sole, const CharacterSpace *space) {
    for (int i = 0; i < sole->count && i < SN_MAX_SOLE_POINTS; i++) {
        Vec3 point = v3_add_scaled(
            space->origin, q_rotate(space->axes, v3_add(sole->centre, sole->points[i])), space->length);
        foot->points[foot->point_count++] =
            (SolePoint){holder_of(preparation->skeleton, anatomy, setup->forward, point), point};
    }
}

static bool has_point(const FootIkLeg *foot, Vec3 point, float tolerance) {
    for (int i = 0; i < foot->point_count; i++) {
        if (v3_distance(foot->points[i].point, point) < tolerance)
            return true;
    }
    return false;
}

/* A clip tips a foot further than a walker does, and curls its toes, so the rim of its skin counts too. */
static void add_rim(const SinewSkeleton *skeleton, FootIkLeg *foot, const CharacterSpace *space) {
    static const Vec3 ways[] = {{0, 0, 1},        {0, -0.2f, -1},    {1, -1, 0},        {-1, -1, 0},
                                {1, -0.7f, 1},    {-1, -0.7f, 1},    {1, -0.7f, -1},    {-1, -0.7f, -1},
                                {0.4f, -1, 0.5f}, {-0.4f, -1, 0.5f}, {0.4f, -1, -0.5f}, {-0.4f, -1, -0.5f}};
    SolePoint rim[SN_COUNT(ways)] = {0};
    float furthest[SN_COUNT(ways)] = {0}, top = sn_to_character(space, foot->points[0].point).y + RIM_HEIGHT;
    int count = 0;
    for (int i = 0; i < skeleton->vertex_count; i++) {
        const SinewSkinVertex *vertex = &skeleton->vertices[i];
        if (!sn_in_subtree(skeleton, foot->foot, vertex->joints[0]) ||
            sn_subtree_weight(skeleton, vertex, foot->foot) < FOOT_WEIGHT)
            continue;
        Vec3 at = sn_to_character(space, vertex->position);
        for (int way = 0; way < SN_COUNT(ways) && at.y <= top; way++) {
            if (count > 0 && v3_dot(at, ways[way]) <= furthest[way])
                continue;
            furthest[way] = v3_dot(at, ways[way]);
            rim[way] = (SolePoint){vertex->joints[0], vertex->position};
        }
        count += at.y <= top;
    }
    for (int way = 0; way < SN_COUNT(ways) && count > 0 && foot->point_count < SN_MAX_SOLE_POINTS; way++) {
        if (!has_point(foot, rim[way].point, 0.015f * space->length))
            foot->points[foot->point_count++] = rim[way];
    }
}

/* Finds the heel, the toe and the floor, and then moves the points into their joints' spaces. */
static void finish_sole(const SinewSkeleton *skeleton, FootIkSetup *setup, FootIkLeg *foot) {
    for (int i = 0; i < foot->point_count; i++) {
        Vec3 point = foot->points[i].point;
        if (v3_dot(v3_sub(point, foot->points[foot->heel].point), setup->forward) < 0)
            foot->heel = i;
        if (v3_dot(v3_sub(point, foot->points[foot->toe].point), setup->forward) > 0)
            foot->toe = i;
        setup->floor = f_min(setup->floor, v3_dot(point, setup->up));
    }
    for (SolePoint *point = foot->points; point < foot->points + foot->point_count; point++) {
        Matrix inward = m_inverse(&skeleton->rest_model[point->joint]);
        point->point = m_point(&inward, point->point);
    }
}

static bool prepare_foot(Preparation *preparation, FootIkSetup *setup, FootIkLeg *foot,
                         const AnatomyLeg *anatomy, const Leg *leg, const CharacterSpace *space) {
    const SinewSkeleton *skeleton = preparation->skeleton;
    *foot =
        (FootIkLeg){leg->joints[0].joint, leg->count > 1 ? leg->joints[leg->knee].joint : -1, anatomy->foot,
                    .detached = anatomy->detached, .hinge = leg->joints[leg->knee].local_hinge};
    bool on_tip = leg->sprawled && leg->joints[leg->count - 1].joint == foot->foot;
    foot->reach = on_tip ? leg->length * space->length : 0;
    for (int i = 1; i < leg->count; i++) {
        if (leg->joints[i].joint != foot->foot || i == leg->knee || on_tip)
            foot->bends[foot->bend_count++] = leg->joints[i].joint;
    }
    foot->ankle = !on_tip && foot->foot != foot->knee && foot->foot != foot->hip;
    for (int i = 0; i < setup->carrier_count; i++)
        foot->carried |= sn_in_subtree(skeleton, setup->carriers[i], foot->foot);
    foot->last_bone = leg->joints[leg->count - 1].joint;
    Matrix to_bone = m_inverse(&skeleton->rest_model[foot->last_bone]);
    foot->socket = m_point(&to_bone, sn_rest_position(skeleton, foot->foot));
    Matrix inward = m_inverse(&skeleton->rest_model[foot->foot]);
    foot->side = m_vector(&inward, v3_cross(setup->up, setup->forward));
    if (!take_listed_sole(preparation, foot))
        return false;
    if (foot->point_count == 0) {
        take_found_sole(preparation, setup, foot, anatomy, &leg->sole, space);
        add_rim(skeleton, foot, space);
    }
    finish_sole(skeleton, setup, foot);
    for (int i = 0; i < foot->bend_count; i++) {
        if (!sn_prepare_writes(preparation, foot->bends[i]))
            return false;
    }
    return sn_prepare_writes(preparation, foot->hip) && sn_prepare_writes(preparation, foot->foot);
}

bool sn_foot_ik_prepare(Preparation *preparation, FootIkSetup *setup) {
    Anatomy anatomy;
    Physique physique;
    if (!sn_prepare_legs(preparation, &setup->legs, &anatomy) ||
        !sn_physique_prepare(&physique, &anatomy, preparation))
        return false;
    *setup = (FootIkSetup){setup->legs,
                           anatomy.leg_count,
                           anatomy.carrier_count,
                           SN_NEW(preparation->arena, FootIkLeg, anatomy.leg_count),
                           anatomy.carriers,
                           physique.plan == BODY_SPRAWLED,
                           anatomy.row_count > 1,
                           preparation->skeleton->up,
                           anatomy.forward,
                           physique.space.length,
                           HUGE_VALF};
    if (!setup->feet)
        return sn_fail_memory(preparation->error);
    for (int i = 0; i < setup->carrier_count; i++) {
        if (!sn_prepare_writes(preparation, setup->carriers[i]))
            return false;
    }
    for (int leg = 0; leg < setup->leg_count; leg++) {
        if (!prepare_foot(preparation, setup, &setup->feet[leg], &anatomy.legs[leg], &physique.legs[leg],
                          &physique.space))
            return false;
    }
    /* Clips are made on the model's own floor, which the rest pose may miss a little. */
    if (f_abs(setup->floor) < 0.2f * setup->length)
        setup->floor = 0;
    return true;
}
