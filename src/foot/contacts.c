#include "foot/contacts.h"

#define FOOT_WEIGHT 0.8f /* skin with less of the foot belongs to the shin too */
/* Leg lengths. */
#define RIM_HEIGHT 0.12f /* above the sole */
#define SAME_POINT 0.015f

/* The joint, of the foot or below it, that holds most of the skin nearest to a point. */
static int holder_of(const SinewSkeleton *skeleton, const Leg *leg, Vec3 forward, Vec3 point) {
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

static bool take_listed(Contacts *contacts, const Leg *leg, const Preparation *preparation) {
    for (int i = 0; i < preparation->rig->sole_count; i++) {
        const SolePoint *point = &preparation->rig->soles[i];
        if (!sn_in_subtree(preparation->skeleton, leg->foot, point->joint))
            continue;
        if (contacts->count == SN_MAX_SOLE_POINTS)
            return sn_prepare_fail(preparation, NULL,
                                   "a foot has more than %d sole points; keep those at its corners",
                                   SN_MAX_SOLE_POINTS);
        contacts->points[contacts->count++] = *point;
    }
    return true;
}

static void take_sole(Contacts *contacts, const SinewSkeleton *skeleton, const Leg *leg,
                      const CharacterSpace *space) {
    for (int i = 0; i < leg->sole.count; i++) {
        Vec3 point = sn_from_character(space, v3_add(leg->sole.centre, leg->sole.points[i]));
        contacts->points[contacts->count++] =
            (SolePoint){holder_of(skeleton, leg, q_rotate(space->axes, AXIS_FORWARD), point), point};
    }
}

static bool has_point(const Contacts *contacts, Vec3 point, float tolerance) {
    for (int i = 0; i < contacts->count; i++) {
        if (v3_distance(contacts->points[i].point, point) < tolerance)
            return true;
    }
    return false;
}

/* A clip tips a foot far, and curls its toes, so the rim of its skin counts too. */
static void add_rim(Contacts *contacts, const SinewSkeleton *skeleton, int foot,
                    const CharacterSpace *space) {
    static const Vec3 ways[] = {{0, 0, 1},        {0, -0.2f, -1},    {1, -1, 0},        {-1, -1, 0},
                                {1, -0.7f, 1},    {-1, -0.7f, 1},    {1, -0.7f, -1},    {-1, -0.7f, -1},
                                {0.4f, -1, 0.5f}, {-0.4f, -1, 0.5f}, {0.4f, -1, -0.5f}, {-0.4f, -1, -0.5f}};
    SolePoint rim[SN_COUNT(ways)] = {0};
    float furthest[SN_COUNT(ways)] = {0},
          top = sn_to_character(space, contacts->points[0].point).y + RIM_HEIGHT;
    int count = 0;
    for (int i = 0; i < skeleton->vertex_count; i++) {
        const SinewSkinVertex *vertex = &skeleton->vertices[i];
        if (!sn_in_subtree(skeleton, foot, vertex->joints[0]) ||
            sn_subtree_weight(skeleton, vertex, foot) < FOOT_WEIGHT)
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
    for (int way = 0; way < SN_COUNT(ways) && count > 0 && contacts->count < SN_MAX_SOLE_POINTS; way++) {
        if (!has_point(contacts, rim[way].point, SAME_POINT * space->length))
            contacts->points[contacts->count++] = rim[way];
    }
}

/* Finds the heel, the toe and the floor, and then moves the points into their joints' spaces. */
static void finish(Contacts *contacts, const SinewSkeleton *skeleton, Vec3 forward) {
    for (int i = 0; i < contacts->count; i++) {
        Vec3 point = contacts->points[i].point;
        if (v3_dot(v3_sub(point, contacts->points[contacts->heel].point), forward) < 0)
            contacts->heel = i;
        if (v3_dot(v3_sub(point, contacts->points[contacts->toe].point), forward) > 0)
            contacts->toe = i;
        contacts->floor = f_min(contacts->floor, v3_dot(point, skeleton->up));
    }
    for (SolePoint *point = contacts->points; point < contacts->points + contacts->count; point++) {
        Matrix inward = m_inverse(&skeleton->rest_model[point->joint]);
        point->point = m_point(&inward, point->point);
    }
}

bool sn_find_contacts(Contacts *contacts, const Leg *leg, const CharacterSpace *space,
                      const Preparation *preparation) {
    *contacts = (Contacts){.floor = HUGE_VALF};
    if (!take_listed(contacts, leg, preparation))
        return false;
    if (contacts->count == 0) {
        take_sole(contacts, preparation->skeleton, leg, space);
        add_rim(contacts, preparation->skeleton, leg->foot, space);
    }
    finish(contacts, preparation->skeleton, q_rotate(space->axes, AXIS_FORWARD));
    return true;
}

SkinnedContact sn_skin_contact(const SolePoint *contact, const SinewSkeleton *skeleton, int foot,
                               float leg_length) {
    Vec3 point = m_point(&skeleton->rest_model[contact->joint], contact->point);
    const SinewSkinVertex *nearest = NULL;
    float least = SAME_POINT * leg_length, total = 0;
    for (int i = 0; i < skeleton->vertex_count; i++) {
        if (skeleton->vertices[i].joints[0] != contact->joint)
            continue;
        float distance = v3_distance(skeleton->vertices[i].position, point);
        if (distance < least) {
            nearest = &skeleton->vertices[i];
            least = distance;
        }
    }
    SkinnedContact skinned = {{*contact}, {1}};
    for (int i = 0; i < 4 && nearest; i++)
        total += nearest->weights[i];
    for (int i = 0; i < 4 && nearest && total > 0; i++) {
        int joint = nearest->weights[i] > 0 && sn_in_subtree(skeleton, foot, nearest->joints[i])
                        ? nearest->joints[i]
                        : contact->joint;
        Matrix inward = m_inverse(&skeleton->rest_model[joint]);
        skinned.shares[i] = (SolePoint){joint, m_point(&inward, point)};
        skinned.weights[i] = nearest->weights[i] / total;
    }
    return skinned;
}
