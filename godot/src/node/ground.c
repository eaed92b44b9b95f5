#include "node/ground.h"

#include <math.h>
#include <stdatomic.h>

enum { SURFACE_SLOTS = 1 << 16, MOST_OWN_BODIES_MET = 64 };
#define LONGEST_RAY 1e5f
#define SKIN 0.01f /* of a sphere's radius: how far outside a contact the ray that checks it starts */

static const SinewHit miss = {.distance = -1};

/* Every collider is a surface that may move, since games move static bodies too. A surface is a digest of its
 * collider's id, and so is the same for every character and in every snapshot. */
static _Atomic ObjectId colliders[SURFACE_SLOTS];
static Var position_key, normal_key, collider_key, empty_result;
static bool physics_has_thread;

static uint32_t surface_of(ObjectId id) {
    return (uint32_t)(id % SURFACE_SLOTS) | (uint32_t)(id >> 24 ^ id >> 16) << 16 | 1u << 31;
}

static uint32_t remember(ObjectId id) {
    if (!id)
        return SINEW_STATIC_SURFACE;
    atomic_store_explicit(&colliders[id % SURFACE_SLOTS], id, memory_order_relaxed);
    return surface_of(id);
}

Object ground_collider(uint32_t surface) {
    ObjectId id = atomic_load_explicit(&colliders[surface % SURFACE_SLOTS], memory_order_relaxed);
    return surface_of(id) == surface ? object_of(id) : NULL;
}

void ground_start(void) {
    keep(&position_key, v_text("position"));
    keep(&normal_key, v_text("normal"));
    keep(&collider_key, v_text("collider_id"));
    keep(&empty_result, v_new(TYPE(DICTIONARY)));
    physics_has_thread = as_bool(
        CALL(singleton("ProjectSettings"), "get_setting", v_text("physics/3d/run_on_separate_thread")));
}

void ground_end(void) {
    keep(&position_key, NIL);
    keep(&normal_key, NIL);
    keep(&collider_key, NIL);
    keep(&empty_result, NIL);
}

void probe_release(Probe *probe) {
    keep(&probe->ray_query, NIL);
    keep(&probe->sphere_query, NIL);
    keep(&probe->excluded, NIL);
}

void probe_reset(Probe *probe, Object node, Object owner, uint32_t mask) {
    probe_release(probe);
    /* A rigid body that carries the model is its own too. */
    Object parent = parent_of(owner);
    if (is_a(v_object(parent), "RigidBody3D"))
        owner = parent;
    *probe = (Probe){node, id_of(owner), .mask = mask, .grounded = probe->grounded && mask == probe->mask};
}

static Var make_query(const Probe *probe, const char *class) {
    Var query = instantiate(class);
    put(query, "collision_mask", v_int(probe->mask));
    put(query, "exclude", probe->excluded);
    return query;
}

bool probe_open(Probe *probe) {
    probe->space = NULL;
    if (physics_has_thread && !invoke_bool(gd.is_in_physics_frame, gd.engine))
        return false;
    if (is_nil(probe->ray_query)) {
        keep(&probe->excluded, v_new(TYPE(ARRAY)));
        keep(&probe->ray_query, make_query(probe, "PhysicsRayQueryParameters3D"));
    }
    probe->space = as_object(ask(ask(v_object(probe->node), "get_world_3d"), "get_direct_space_state"));
    return true;
}

static Var member(void *dictionary, const Var *key) {
    return *(const Var *)gd.dictionary_operator_index(dictionary, key);
}

/* The character's own bodies are learnt as they are met, so those that are added later are left out too. */
static bool leave_out_if_own(Probe *probe, ObjectId id, Var result) {
    if (id == probe->stranger)
        return false;
    Var collider = v_object(object_of(id));
    if (id != probe->owner && !(is_node_3d(object_of(id)) && as_bool(CALL(v_object(object_of(probe->owner)),
                                                                          "is_ancestor_of", collider)))) {
        probe->stranger = id;
        return false;
    }
    append(probe->excluded, get(result, "rid"));
    put(probe->ray_query, "exclude", probe->excluded);
    keep(&probe->sphere_query, NIL);
    return true;
}

SinewHit probe_cast(Probe *probe, SinewVec3 origin, SinewVec3 direction, float length) {
    if (!probe->space)
        return miss;
    Object query = as_object(probe->ray_query);
    SinewVec3 end = along(origin, direction, fminf(length, LONGEST_RAY));
    if (!(distance_between(origin, end) > 0))
        return miss;
    invoke(gd.set_from, query, &origin, NULL, NULL);
    invoke(gd.set_to, query, &end, NULL, NULL);
    size_t mark = pool_mark();
    SinewHit hit = miss;
    for (int tries = 0; tries < MOST_OWN_BODIES_MET; tries++) {
        /* The call replaces the Dictionary inside the Variant, so the pool takes that only afterwards. */
        Var result = NIL;
        keep(&result, empty_result);
        void *entries = gd.variant_get_ptr_internal_getter(TYPE(DICTIONARY))(&result);
        invoke(gd.intersect_ray, probe->space, &query, NULL, entries);
        pooled(result);
        if (!as_bool(result))
            break;
        ObjectId id = (ObjectId)as_int(member(entries, &collider_key));
        if (leave_out_if_own(probe, id, result))
            continue;
        SinewVec3 position = as_vec3(member(entries, &position_key));
        hit = (SinewHit){distance_between(position, origin), as_vec3(member(entries, &normal_key)),
                         remember(id)};
        break;
    }
    pool_release(mark);
    return hit;
}

static void cast(void *context, const SinewRay *rays, SinewHit *hits, int count) {
    Probe **probes = context;
    for (int i = 0; i < count; i++)
        hits[i] =
            probe_cast(probes[rays[i].filter], to_vec3(rays[i].origin), rays[i].direction, rays[i].length);
}

/* The deepest contact of a sphere is the point nearest to its centre. */
static Var deepest_contact(Probe *probe, const SinewSphere *sphere) {
    if (is_nil(probe->sphere_query)) {
        keep(&probe->sphere_query, make_query(probe, "PhysicsShapeQueryParameters3D"));
        put(probe->sphere_query, "shape", instantiate("SphereShape3D"));
    }
    Xform place = XFORM_IDENTITY;
    place.origin = to_vec3(sphere->centre);
    put(get(probe->sphere_query, "shape"), "radius", v_float(sphere->radius));
    put(probe->sphere_query, "transform", v_xform(place));
    return CALL(v_object(probe->space), "get_rest_info", probe->sphere_query);
}

static SinewNearest find_nearest(Probe *probe, const SinewSphere *sphere) {
    Var contact = NIL;
    for (int tries = 0; tries < MOST_OWN_BODIES_MET && probe->space && sphere->radius > 0; tries++) {
        contact = deepest_contact(probe, sphere);
        if (!as_bool(contact) ||
            !leave_out_if_own(probe, (ObjectId)as_int(get(contact, "collider_id")), contact))
            break;
    }
    /* A contact's normal points at the sphere, even from behind a face. A ray tells which side is outside. */
    float skin = SKIN * sphere->radius;
    for (int side = 1; side >= -1 && as_bool(contact); side -= 2) {
        SinewVec3 out = scaled(as_vec3(get(contact, "normal")), (float)side);
        SinewVec3 start = along(as_vec3(get(contact, "point")), out, skin);
        SinewHit hit = probe_cast(probe, start, scaled(out, -1), 2 * skin);
        if (hit.distance < 0)
            continue;
        SinewVec3 offset = along(along(start, out, -hit.distance), to_vec3(sphere->centre), -1);
        return (SinewNearest){{length_of(offset), hit.normal, hit.surface}, offset};
    }
    return (SinewNearest){miss};
}

static void nearest(void *context, const SinewSphere *spheres, SinewNearest *found, int count) {
    Probe **probes = context;
    size_t mark = pool_mark();
    for (int i = 0; i < count; i++)
        found[i] = find_nearest(probes[spheres[i].filter], &spheres[i]);
    pool_release(mark);
}

static bool place(void *context, uint32_t surface, SinewPlacement *placement) {
    (void)context;
    Object collider = ground_collider(surface);
    if (!collider)
        return false;
    Xform global = XFORM_IDENTITY;
    /* A body that a script made in the physics server may belong to anything. */
    if (is_node_3d(collider)) {
        if (!invoke_bool(gd.is_inside_tree, collider))
            return false;
        invoke(gd.get_global_transform_interpolated, collider, NULL, NULL, &global);
    }
    *placement = placement_of_xform(&global);
    placement->scale = 1;
    return true;
}

SinewGround ground_of(Probe **probes) {
    return (SinewGround){sizeof(SinewGround), probes, cast, nearest, place};
}
