#include "spring/collider.h"

#include "processor/read.h"

#include <string.h>

typedef struct Written {
    const char *name;
    float type, inside;
    int joint;
    Vec3 offset, tail, normal, size;
    Quat rotation;
    float radius, tail_radius;
} Written;

static const Setting rows[] = {
    {SETUP(Written, type), CHOICE(SHAPE_SPHERE, "sphere|capsule|box|plane"), .required = true,
     .meaning = "Its shape: sphere, capsule, box or plane."},
    {SETUP(Written, name), .type = SETTING_TEXT,
     .meaning = "What a spring lists it by. Colliders that share a name are listed together."},
    {SETUP(Written, joint), .type = SETTING_JOINT,
     .meaning = "The joint that carries it; the model itself when absent."},
    {SETUP(Written, offset), VECTOR(0, 0, 0, "model units"), .main = true,
     .meaning = "Its middle, or a capsule's first end, along the joint's axes."},
    {SETUP(Written, radius), NUMBER(0, 0, SN_HUGE, "model units"), .main = true,
     .meaning = "Of a sphere or a capsule; it rounds a box and thickens a plane."},
    {SETUP(Written, tail), VECTOR(0, 0, 0, "model units"), .meaning = "A capsule's other end."},
    {SETUP(Written, tail_radius), NUMBER(SINEW_WORD(0), 0, SN_HUGE, "model units"), .words = "same",
     .meaning = "A capsule's radius at its tail."},
    {SETUP(Written, normal), VECTOR(0, 1, 0, NULL), .meaning = "The free side of a plane."},
    {SETUP(Written, size), VECTOR(0, 0, 0, "model units"), .meaning = "The lengths of a box's edges."},
    {SETUP(Written, rotation), ROTATION, .meaning = "Turns a box about its middle."},
    {SETUP(Written, inside), SWITCH(false), .meaning = "Keeps springs within the shape."},
};

const SettingTable sn_collider_table = {"collider", "A shape that springs keep out of.", TABLE_ROWS(rows),
                                        .setup_size = sizeof(Written)};

static bool check_keys_suit_shape(const Value *source, Shape shape, SinewError *error) {
    static const struct {
        const char *key, *shape_name;
        Shape shape;
    } own[] = {{"tail", "capsule", SHAPE_CAPSULE},
               {"tail_radius", "capsule", SHAPE_CAPSULE},
               {"normal", "plane", SHAPE_PLANE},
               {"size", "box", SHAPE_BOX},
               {"rotation", "box", SHAPE_BOX}};
    for (int i = 0; i < SN_COUNT(own); i++) {
        const Value *value = sn_value_get(source, own[i].key);
        if (value && value->kind != VALUE_NULL && shape != own[i].shape)
            return sn_value_fail(value, error,
                                 "only a %s has \"%s\"; remove it, or change the collider's type",
                                 own[i].shape_name, own[i].key);
    }
    return true;
}

static bool check_extent(const Written *written, const Value *source, SinewError *error) {
    Vec3 size = written->size;
    if (written->type == SHAPE_BOX && !(size.x > 0 && size.y > 0 && size.z > 0))
        return sn_value_fail(source, error, "a box needs a \"size\" of three lengths above zero");
    if (written->type == SHAPE_PLANE && v3_dot(written->normal, written->normal) < 1e-12f)
        return sn_value_fail(source, error, "a plane's \"normal\" is all zeros; a floor's is [0, 1, 0]");
    return true;
}

/* Along the joint's axes, in model units. */
static Matrix place_shape(const Written *written) {
    Matrix place = {.origin = written->offset};
    if (written->type == SHAPE_CAPSULE) {
        place.x = v3_sub(written->tail, written->offset);
    } else if (written->type == SHAPE_BOX) {
        place =
            m_from_transform(&(Transform){written->offset, written->rotation, v3_scale(written->size, 0.5f)});
    } else if (written->type == SHAPE_PLANE) {
        place.z = v3_scale(v3_unit(written->normal), written->inside ? -1.0f : 1.0f);
        place.x = v3_perpendicular(place.z);
        place.y = v3_cross(place.z, place.x);
    }
    return place;
}

static float inverse_or_one(float length) {
    return length > 1e-15f ? 1 / length : 1;
}

static Collider compile(const Written *written, const SinewSkeleton *skeleton) {
    Matrix rest = written->joint < 0 ? m_identity() : skeleton->rest_model[written->joint];
    Matrix unscale = m_identity(), place = place_shape(written);
    unscale.x.x = inverse_or_one(v3_length(rest.x));
    unscale.y.y = inverse_or_one(v3_length(rest.y));
    unscale.z.z = inverse_or_one(v3_length(rest.z));
    float per_size = inverse_or_one(sn_frame_size(&rest));
    float tail_radius = sn_is_word(written->tail_radius) ? written->radius : written->tail_radius;
    return (Collider){
        written->name,         (Shape)written->type,    written->inside && written->type != SHAPE_PLANE,
        written->joint,        m_mul(&unscale, &place), written->radius * per_size,
        tail_radius * per_size};
}

bool sn_read_collider(SinewRig *rig, const Value *source, Collider *collider, SinewError *error) {
    Written written;
    if (!sn_check_keys(source, &sn_collider_table, NULL, error) ||
        !sn_read_settings(&(Reader){rig, NULL, error}, &sn_collider_table, source, &written, NULL) ||
        !check_keys_suit_shape(source, (Shape)written.type, error) || !check_extent(&written, source, error))
        return false;
    *collider = compile(&written, rig->skeleton);
    return true;
}

bool sn_read_colliders(SinewRig *rig, const Value *list, SinewError *error) {
    rig->colliders = SN_NEW(&rig->arena, Collider, list ? list->count : 0);
    if (!rig->colliders)
        return sn_fail_memory(error);
    SN_EACH (source, list) {
        if (!sn_read_collider(rig, source, &rig->colliders[rig->collider_count], error))
            return false;
        rig->collider_count++;
    }
    return true;
}
