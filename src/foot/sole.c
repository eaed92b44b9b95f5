#include "foot/sole.h"

/* Leg lengths: skin this near the lowest point is the flat of the sole, and skin up to FOOT_HEIGHT needs
 * room. */
#define FLAT_BAND 0.03f
#define FOOT_HEIGHT 0.12f
#define TIP_RADIUS 0.2f
#define SAME_POINT 0.004f
/* Of the foot's firmest hold. Loose skin needs room, but only firm skin is sure to keep the foot's height. */
#define LOOSE 0.55f
#define FIRM 0.88f

/* The vertices that a foot holds more firmly than the shin does. */
typedef struct FootSkin {
    const SinewSkeleton *skeleton;
    int foot;
    float least_weight;
} FootSkin;

static FootSkin foot_skin(const SinewSkeleton *skeleton, int foot, float firmness) {
    float most = 0;
    for (int i = 0; i < skeleton->vertex_count; i++)
        most = f_max(most, sn_subtree_weight(skeleton, &skeleton->vertices[i], foot));
    return (FootSkin){skeleton, foot, firmness * most};
}

/* The next such vertex after `index`, or -1. */
static int next_vertex(const FootSkin *skin, int index) {
    const SinewSkeleton *skeleton = skin->skeleton;
    while (++index < skeleton->vertex_count) {
        if (sn_subtree_weight(skeleton, &skeleton->vertices[index], skin->foot) > skin->least_weight)
            return index;
    }
    return -1;
}

#define EACH_VERTEX(index, skin) \
    for (int index = next_vertex(skin, -1); index >= 0; index = next_vertex(skin, index))

static Vec3 furthest_vertex(const FootSkin *skin, Vec3 direction, Vec3 near, float radius) {
    Vec3 furthest = near;
    float best = -INFINITY;
    EACH_VERTEX (index, skin) {
        Vec3 offset = v3_sub(skin->skeleton->vertices[index].position, near);
        if (v3_dot(offset, direction) > best && v3_length(offset) <= radius) {
            best = v3_dot(offset, direction);
            furthest = skin->skeleton->vertices[index].position;
        }
    }
    return furthest;
}

static Vec3 furthest_joint(const SinewSkeleton *skeleton, int top, Vec3 direction) {
    Vec3 furthest = sn_rest_position(skeleton, top);
    for (int i = 1; i < skeleton->subtree_size[top]; i++) {
        Vec3 position = sn_rest_position(skeleton, skeleton->order[skeleton->rank[top] + i]);
        furthest = v3_dot(v3_sub(position, furthest), direction) > 0 ? position : furthest;
    }
    return furthest;
}

/* The way that the end of a leg points. */
static Vec3 end_direction(const FootSkin *skin, const AnatomyLeg *leg) {
    const SinewSkeleton *skeleton = skin->skeleton;
    Vec3 foot = sn_rest_position(skeleton, leg->foot), furthest = foot;
    Vec3 shin = v3_sub(foot, sn_rest_position(skeleton, leg->bones.joints[leg->bones.count - 1]));
    EACH_VERTEX (index, skin) {
        Vec3 position = skeleton->vertices[index].position;
        furthest = v3_distance(position, foot) > v3_distance(furthest, foot) ? position : furthest;
    }
    if (skin->least_weight == 0 && skeleton->subtree_size[leg->foot] > 1)
        furthest = sn_rest_position(
            skeleton, skeleton->order[skeleton->rank[leg->foot] + skeleton->subtree_size[leg->foot] - 1]);
    bool long_foot = v3_distance(furthest, foot) > 0.35f * v3_length(shin);
    return v3_unit_or(long_foot ? v3_sub(furthest, foot) : shin, v3_negate(skeleton->up));
}

/* Without skin, the floor is the model's own if the foot's joints stand a little above it. */
static Vec3 bare_contact(const SinewSkeleton *skeleton, const AnatomyLeg *leg) {
    Vec3 lowest = furthest_joint(skeleton, leg->foot, v3_negate(skeleton->up));
    float height = v3_dot(lowest, skeleton->up);
    float length = v3_distance(sn_rest_position(skeleton, leg->bones.joints[0]), lowest);
    return height > 0 && height < 0.25f * length ? v3_reject(lowest, skeleton->up) : lowest;
}

Vec3 sn_leg_contact(const SinewSkeleton *skeleton, const AnatomyLeg *leg, bool on_end) {
    FootSkin skin = foot_skin(skeleton, leg->foot, FIRM);
    Vec3 direction = on_end ? end_direction(&skin, leg) : v3_negate(skeleton->up);
    if (skin.least_weight > 0)
        return furthest_vertex(&skin, direction, sn_rest_position(skeleton, leg->foot), INFINITY);
    return on_end ? furthest_joint(skeleton, leg->foot, direction) : bare_contact(skeleton, leg);
}

static void grow_box(Vec3 *low, Vec3 *high, Vec3 point) {
    *low = v3(f_min(low->x, point.x), f_min(low->y, point.y), f_min(low->z, point.z));
    *high = v3(f_max(high->x, point.x), f_max(high->y, point.y), f_max(high->z, point.z));
}

static void add_point(Sole *sole, Vec3 point) {
    point = v3_sub(point, sole->centre);
    for (int i = 0; i < sole->count; i++) {
        if (v3_distance(sole->points[i], point) < SAME_POINT)
            return;
    }
    sole->points[sole->count++] = point;
}

/* The box of the skin that lies at most `height` above the contact and `radius` from it. */
static void skin_box(const FootSkin *skin, const CharacterSpace *space, Vec3 contact, float height,
                     float radius, Vec3 *low, Vec3 *high) {
    *low = *high = contact;
    EACH_VERTEX (index, skin) {
        Vec3 point = sn_to_character(space, skin->skeleton->vertices[index].position);
        if (point.y <= contact.y + height && v3_distance(point, contact) <= radius)
            grow_box(low, high, point);
    }
}

static void find_flat_points(Sole *sole, const FootSkin *skin, const CharacterSpace *space, Vec3 contact) {
    /* Down as the foot sees it while it rocks from heel to toe, and tips sideways. */
    static const Vec3 downs[SN_SOLE_POINTS] = {{0, -1, 0},        {0, -1, 0.1f},     {0, -1, 0.3f},
                                               {0, -1, 0.8f},     {0, -1, 2.5f},     {0, -1, -0.1f},
                                               {0, -1, -0.35f},   {0, -1, -1},       {0.2f, -1, 0.1f},
                                               {-0.2f, -1, 0.1f}, {0.2f, -1, -0.1f}, {-0.2f, -1, -0.1f}};
    for (int i = 0; i < SN_COUNT(downs); i++) {
        Vec3 point =
            sn_to_character(space, furthest_vertex(skin, q_rotate(space->axes, downs[i]), contact, INFINITY));
        add_point(sole, v3(point.x, f_max(point.y, sole->centre.y), point.z));
    }
}

static void find_tip_points(Sole *sole, const FootSkin *skin, const CharacterSpace *space, Vec3 contact,
                            Vec3 axis) {
    add_point(sole, sole->centre);
    Vec3 under = v3_unit_or(v3_reject(v3_negate(skin->skeleton->up), axis), v3_perpendicular(axis));
    Vec3 across = v3_cross(axis, under);
    /* Across the leg, under it and along it: a leg leans mostly within its own plane. */
    static const Vec3 downs[SN_SOLE_POINTS - 1] = {
        {0, 0.3f, 1},  {0, 0.8f, 1}, {0, 2, 1},     {0, -0.3f, 1},    {0, -1, 1},       {0.5f, 0, 1},
        {-0.5f, 0, 1}, {0.6f, 1, 1}, {-0.6f, 1, 1}, {0.5f, -0.5f, 1}, {-0.5f, -0.5f, 1}};
    for (int i = 0; i < SN_COUNT(downs); i++) {
        Vec3 down = v3_add_scaled(v3_add_scaled(axis, under, downs[i].y), across, downs[i].x);
        add_point(sole,
                  sn_to_character(space, furthest_vertex(skin, down, contact, TIP_RADIUS * space->length)));
    }
}

/* A heel under the ankle, and a toe under the furthest joint. */
static Sole bare_sole(const SinewSkeleton *skeleton, const AnatomyLeg *leg, const CharacterSpace *space,
                      Vec3 contact) {
    Vec3 heel = sn_rest_point(space, skeleton, leg->foot);
    Vec3 toe =
        sn_to_character(space, furthest_joint(skeleton, leg->foot, q_rotate(space->axes, AXIS_FORWARD)));
    heel.y = toe.y = contact.y;
    Sole sole = {.centre = v3_lerp(heel, toe, 0.5f)};
    add_point(&sole, heel);
    add_point(&sole, toe);
    for (int i = 0; i < sole.count; i++)
        grow_box(&sole.low, &sole.high, sole.points[i]);
    return sole;
}

Sole sn_find_sole(const SinewSkeleton *skeleton, const AnatomyLeg *leg, const CharacterSpace *space,
                  bool on_end) {
    FootSkin skin = foot_skin(skeleton, leg->foot, on_end ? FIRM : LOOSE);
    Vec3 model_contact = sn_leg_contact(skeleton, leg, on_end),
         contact = sn_to_character(space, model_contact);
    Sole sole = {.centre = contact};
    if (skin.least_weight == 0)
        return leg->pointed || on_end ? (Sole){.centre = contact, .count = 1}
                                      : bare_sole(skeleton, leg, space, contact);
    if (on_end) {
        find_tip_points(&sole, &skin, space, model_contact, end_direction(&skin, leg));
    } else {
        skin_box(&skin, space, contact, FLAT_BAND, INFINITY, &sole.low, &sole.high);
        sole.centre = v3_lerp(sole.low, sole.high, 0.5f);
        sole.centre.y = contact.y;
        find_flat_points(&sole, &skin, space, model_contact);
    }
    skin_box(&skin, space, contact, FOOT_HEIGHT, on_end ? FOOT_HEIGHT : INFINITY, &sole.low, &sole.high);
    sole.low = v3_sub(sole.low, sole.centre);
    sole.high = v3_sub(sole.high, sole.centre);
    return sole;
}
