/* The same creature as other tools would have saved it. */
#ifndef TESTS_ANATOMY_VARIANTS_H
#define TESTS_ANATOMY_VARIANTS_H

#include "support/check.h"

#include "anatomy/anatomy.h"

typedef struct Variant {
    const char *name;
    float scale, yaw; /* degrees */
    bool z_up, mirrored;
} Variant;

/* All of them are also shuffled, moved, and without names. */
static const Variant variants[] = {
    {"unnamed", 1, 0},
    {"tiny", 0.01f, 0},
    {"huge", 100, 180},
    {"sideways", 1, 90},
    {"turned", 1, 37},
    {"turned back", 3, 228},
    {"Z up", 1, 0, true},
    {"mirrored", 1, 0, false, true},
    {"everything", 0.01f, 305, true, true},
};

static inline Transform variant_transform(const Variant *variant) {
    Quat turn = q_about(v3(0, 1, 0), variant->yaw * SN_RADIANS);
    float scale = variant->scale;
    return (Transform){v3_scale(v3(3, -2, 1), scale),
                       variant->z_up ? q_mul(q_about(v3(1, 0, 0), SN_PI / 2), turn) : turn,
                       v3(variant->mirrored ? -scale : scale, scale, scale)};
}

/* Joint j becomes joint places[j], under a new root. `places` has room for one more. */
static inline SinewSkeleton *make_variant(const SinewSkeleton *from, const Variant *variant, int *places) {
    int count = from->joint_count + 1;
    uint32_t seed = (uint32_t)variant->yaw + 1;
    for (int i = 0; i < count; i++) {
        seed = seed * 1664525u + 1013904223u;
        int other = (int)((seed >> 8) % (uint32_t)(i + 1));
        places[i] = i;
        places[i] = places[other];
        places[other] = i;
    }
    Arena arena = sn_arena(NULL);
    int *parents = SN_NEW(&arena, int, count), root = places[count - 1];
    Transform *rest = SN_NEW(&arena, Transform, count);
    bool *skinned = SN_NEW(&arena, bool, count);
    SinewSkinVertex *vertices = SN_NEW(&arena, SinewSkinVertex, from->vertex_count);
    parents[root] = -1;
    rest[root] = variant_transform(variant);
    for (int i = 0; i < count - 1; i++) {
        parents[places[i]] = from->parents[i] < 0 ? root : places[from->parents[i]];
        rest[places[i]] = from->rest[i];
        skinned[places[i]] = from->skinned[i];
    }
    Matrix matrix = m_from_transform(&rest[root]);
    for (int v = 0; v < from->vertex_count; v++) {
        vertices[v] = from->vertices[v];
        vertices[v].position = m_point(&matrix, vertices[v].position);
        for (int k = 0; k < 4; k++)
            vertices[v].joints[k] = (uint16_t)places[vertices[v].joints[k]];
    }
    SinewError error;
    Vec3 up = variant->z_up ? v3(0, 0, 1) : v3(0, 1, 0);
    SinewSkeletonDef def = {sizeof def,         count,    parents, rest, NULL, skinned,
                            from->vertex_count, vertices, up};
    SinewSkeleton *skeleton = sinew_skeleton_create(&def, &error);
    assert_done(skeleton, &error);
    sn_arena_release(arena);
    return skeleton;
}

static inline Anatomy find_anatomy(const SinewSkeleton *skeleton, Arena *arena) {
    Anatomy anatomy;
    SinewError error;
    assert_done(sn_anatomy_find(&anatomy, skeleton, NULL, 0, arena, &error), &error);
    return anatomy;
}

static inline int tagged(const TagList *list, const char *name) {
    for (int i = 0; i < list->count; i++)
        if (strcmp(list->tags[i].name, name) == 0)
            return list->tags[i].joint;
    return -1;
}

/* The leg of `found` with the same joints and kind of foot, or NULL. */
static inline const AnatomyLeg *same_leg(const Anatomy *found, const AnatomyLeg *leg, const int *places) {
    for (int i = 0; i < found->leg_count; i++) {
        const AnatomyLeg *other = &found->legs[i];
        bool same = other->foot == (places ? places[leg->foot] : leg->foot) &&
                    other->bones.count == leg->bones.count && other->pointed == leg->pointed &&
                    other->detached == leg->detached && (other->toe < 0) == (leg->toe < 0);
        for (int k = 0; same && k < leg->bones.count; k++)
            same = other->bones.joints[k] == (places ? places[leg->bones.joints[k]] : leg->bones.joints[k]);
        if (same)
            return other;
    }
    return NULL;
}

/* Says which variants get other legs, or another facing if that is checked, and gives their number. */
static inline int count_differing_variants(const char *name, const SinewSkeleton *skeleton,
                                           bool check_facing) {
    Arena arena = sn_arena(NULL);
    Anatomy plain = find_anatomy(skeleton, &arena);
    int *places = SN_NEW(&arena, int, skeleton->joint_count + 1), faults = 0;
    for (int v = 0; v < SN_COUNT(variants); v++) {
        SinewSkeleton *changed = make_variant(skeleton, &variants[v], places);
        Anatomy found = find_anatomy(changed, &arena);
        Transform transform = variant_transform(&variants[v]);
        Matrix matrix = m_from_transform(&transform);
        bool same = found.leg_count == plain.leg_count;
        for (int i = 0; i < plain.leg_count; i++)
            same &= same_leg(&found, &plain.legs[i], places) != NULL;
        bool faces =
            !check_facing || v3_dot(found.forward, v3_unit(m_vector(&matrix, plain.forward))) > 0.95f;
        if (!same || !faces)
            print_error("%s, %s: %s\n", name, variants[v].name, same ? "another facing" : "other legs"),
                faults++;
        sinew_skeleton_destroy(changed);
    }
    sn_arena_release(arena);
    return faults;
}

/* Listing the hips and feet that were found must give the same legs. */
static inline int count_differing_listed(const char *name, const SinewSkeleton *skeleton) {
    Arena arena = sn_arena(NULL);
    Anatomy plain = find_anatomy(skeleton, &arena), found;
    ListedLeg listed[SN_MAX_LEGS];
    for (int i = 0; i < plain.leg_count; i++)
        listed[i] = (ListedLeg){NULL, plain.legs[i].bones.joints[0], plain.legs[i].foot};
    SinewError error;
    assert_done(sn_anatomy_find(&found, skeleton, listed, plain.leg_count, &arena, &error), &error);
    int faults = 0;
    for (int i = 0; i < plain.leg_count; i++)
        if (same_leg(&found, &plain.legs[i], NULL) != &found.legs[i] ||
            strcmp(found.legs[i].name, plain.legs[i].name) != 0)
            print_error("%s: the listed leg %s differs\n", name, plain.legs[i].name), faults++;
    sn_arena_release(arena);
    return faults;
}

#endif
