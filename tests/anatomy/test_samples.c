/* Real models: their legs, facing and tags. */
#include "variants.h"

#include <jansson.h>
#include <sinew/io.h>
#include <stdio.h>

typedef struct Sample {
    const char *file;
    int legs;
    Vec3 forward;
    bool listed; /* in cases/legs.json */
    bool person;
} Sample;

#define PLUS_Z \
    { 0, 0, 1 }
#define MINUS_Z \
    { 0, 0, -1 }
static const Sample samples[] = {
    {"creatures/m2m_spider.glb", 8, PLUS_Z, true},
    {"creatures/quaternius_spider.glb", 8, PLUS_Z, true},
    {"creatures/ant.glb", 6, PLUS_Z, true},
    {"creatures/spider_bot.gltf", 4, MINUS_Z, true},
    {"creatures/m2m_horse.glb", 4, PLUS_Z, true},
    {"creatures/m2m_dragon.glb", 4, PLUS_Z, true},
    {"creatures/quaternius_wolf.glb", 4, PLUS_Z, true},
    {"conformance/Fox/glTF/Fox.gltf", 4, PLUS_Z, true},
    {"creatures/m2m_bird.glb", 2, PLUS_Z, true},
    {"creatures/quaternius_trex.glb", 2, PLUS_Z, true},
    {"characters/m2m_human_male.glb", 2, PLUS_Z, true, true},
    {"characters/mannequiny.glb", 2, PLUS_Z, true, true},
    {"characters/kaykit_knight.glb", 2, PLUS_Z, true, true},
    {"characters/quaternius_ual/AnimationLibrary_Godot_Standard.gltf", 2, PLUS_Z, true, true},
    {"characters/quaternius_knight.glb", 2, PLUS_Z, true, true},
    {"characters/robot_expressive.glb", 2, PLUS_Z, true, true},
    {"characters/greenman.glb", 2, PLUS_Z},
    {"creatures/m2m_snake.glb", 0, PLUS_Z},
    {"conformance/CesiumMan/glTF/CesiumMan.gltf", 2, {1, 0, 0}, false, true},
    {"vrm/godette.vrm", 2, MINUS_Z, false, true},
    {"vrm/cool_loops.vrm", 2, MINUS_Z, false, true},
    {"vrm/cryptovoxels.vrm", 2, MINUS_Z, false, true},
    {"vrm/debug_robot.vrm", 2, PLUS_Z, false, true},
    {"bvh/cmu_walk.bvh", 2, PLUS_Z, false, true},
    {"bvh/cmu_01_01.bvh", 2, PLUS_Z, false, true},
    {"bvh/pymo_walk.bvh", 2, PLUS_Z, false, true},
    {"bvh/univrm_test_motion.bvh", 2, PLUS_Z, false, true},
};

static const char *asset_path(const char *file) {
    char relative[200];
    snprintf(relative, sizeof relative, "assets/%s", file);
    return shared_path(relative);
}

/* Without the facing that its format lays down. */
static SinewSkeleton *load(const char *file, Vec3 up) {
    SinewError error;
    SinewModelOptions options = {.size = sizeof options, .up = up};
    SinewModel *model = sinew_model_load(asset_path(file), &options, &error);
    assert_done(model, &error);
    SinewSkeleton *skeleton = sinew_model_create_skeleton(model, &error);
    assert_done(skeleton, &error);
    sinew_model_destroy(model);
    skeleton->forward = v3_zero();
    return skeleton;
}

static bool has_leg(const SinewSkeleton *skeleton, const Anatomy *anatomy, const json_t *names) {
    for (int i = 0; i < anatomy->leg_count; i++) {
        const AnatomyLeg *leg = &anatomy->legs[i];
        bool same = (int)json_array_size(names) == leg->bones.count + 1;
        for (int k = 0; same && k <= leg->bones.count; k++)
            same = sinew_skeleton_find(skeleton, json_string_value(json_array_get(names, (size_t)k)), NULL) ==
                   (k < leg->bones.count ? leg->bones.joints[k] : leg->foot);
        if (same)
            return true;
    }
    return false;
}

static int count_missing_legs(const char *file, const SinewSkeleton *skeleton, const Anatomy *anatomy) {
    json_t *cases = json_load_file(shared_path("cases/legs.json"), 0, NULL);
    const char *stem = strrchr(file, '/') + 1;
    json_t *legs = json_object_getn(json_object_get(cases, "models"), stem, strcspn(stem, "."));
    int faults = (int)json_array_size(legs) != anatomy->leg_count;
    for (size_t i = 0; i < json_array_size(legs); i++)
        if (!has_leg(skeleton, anatomy, json_array_get(legs, i)))
            print_error("%s: leg %d is missing\n", file, (int)i), faults++;
    json_decref(cases);
    return faults;
}

static int count_missing_tags(const char *file, const SinewSkeleton *skeleton, const Anatomy *anatomy,
                              Arena *arena) {
    static const char *const needed[] = {"hips",
                                         "spine",
                                         "head",
                                         "left_upper_arm",
                                         "left_lower_arm",
                                         "left_hand",
                                         "right_upper_arm",
                                         "right_lower_arm",
                                         "right_hand",
                                         "left_upper_leg",
                                         "left_lower_leg",
                                         "left_foot",
                                         "right_upper_leg",
                                         "right_lower_leg",
                                         "right_foot"};
    TagList tags;
    assert_true(sn_anatomy_tags(&tags, skeleton, anatomy, arena, NULL));
    int faults = 0;
    for (int i = 0; i < SN_COUNT(needed); i++)
        if (tagged(&tags, needed[i]) < 0)
            print_error("%s: no %s\n", file, needed[i]), faults++;
    return faults;
}

TEST(every_sample_is_understood_however_it_is_saved) {
    int faults = 0;
    for (int i = 0; i < SN_COUNT(samples); i++) {
        const Sample *sample = &samples[i];
        SinewSkeleton *skeleton = load(sample->file, v3_zero());
        Arena arena = sn_arena(NULL);
        Anatomy anatomy = find_anatomy(skeleton, &arena);
        if (anatomy.leg_count != sample->legs || v3_dot(anatomy.forward, sample->forward) < 0.9999f)
            print_error("%s: %d legs, or the wrong facing\n", sample->file, anatomy.leg_count), faults++;
        faults += sample->listed ? count_missing_legs(sample->file, skeleton, &anatomy) : 0;
        faults += sample->person ? count_missing_tags(sample->file, skeleton, &anatomy, &arena) : 0;
        faults += count_differing_variants(sample->file, skeleton, sample->listed);
        faults += count_differing_listed(sample->file, skeleton);
        sn_arena_release(arena);
        sinew_skeleton_destroy(skeleton);
    }
    assert_int_equal(faults, 0);
}

TEST(the_legs_are_counted_without_the_skin) {
    int faults = 0;
    for (int i = 0; i < SN_COUNT(samples); i++) {
        /* Its legs' last joints are above its hips; only the skin comes down. */
        if (strstr(samples[i].file, "greenman"))
            continue;
        SinewSkeleton *skeleton = load(samples[i].file, v3_zero());
        skeleton->vertex_count = 0;
        Arena arena = sn_arena(NULL);
        int legs = find_anatomy(skeleton, &arena).leg_count;
        if (legs != samples[i].legs)
            print_error("%s: %d legs\n", samples[i].file, legs), faults++;
        sn_arena_release(arena);
        sinew_skeleton_destroy(skeleton);
    }
    assert_int_equal(faults, 0);
}

static json_t *load_glb_json(const char *path) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fseek(file, 20, SEEK_SET), 0);
    json_t *json = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL);
    fclose(file);
    return json;
}

/* VRM 0.x calls a thumb's joints proximal, intermediate and distal. */
static void tag_of_vrm_bone(const char *bone, bool old, char *tag, size_t size) {
    size_t length = 0;
    for (; *bone && length + 3 < size; bone++) {
        if (*bone <= 'Z')
            tag[length++] = '_';
        tag[length++] = (char)(*bone | 0x20);
    }
    tag[length] = 0;
    char *part = old && strstr(tag, "thumb") ? strrchr(tag, '_') + 1 : NULL;
    if (part && *part != 'd')
        snprintf(part, size - (size_t)(part - tag), "%s", *part == 'p' ? "metacarpal" : "proximal");
}

static int count_disagreement(const char *file, const TagList *tags, const char *bone, const json_t *entry,
                              bool old) {
    char tag[64];
    tag_of_vrm_bone(bone, old, tag, sizeof tag);
    int node = (int)json_integer_value(json_object_get(entry, "node"));
    if (tagged(tags, tag) != node)
        print_message("%s: %s is #%d, not #%d\n", file, tag, tagged(tags, tag), node);
    return tagged(tags, tag) != node;
}

TEST(tags_agree_with_the_avatars_own_maps) {
    int bones = 0, faults = 0;
    for (int i = 0; i < SN_COUNT(samples); i++) {
        const char *file = samples[i].file, *bone;
        if (!strstr(file, ".vrm"))
            continue;
        SinewSkeleton *skeleton = load(file, v3_zero());
        Arena arena = sn_arena(NULL);
        Anatomy anatomy = find_anatomy(skeleton, &arena);
        TagList tags;
        assert_true(sn_anatomy_tags(&tags, skeleton, &anatomy, &arena, NULL));
        json_t *json = load_glb_json(asset_path(file)), *extensions = json_object_get(json, "extensions"),
               *entry;
        json_t *old = json_object_get(extensions, "VRM"),
               *vrm = old ? old : json_object_get(extensions, "VRMC_vrm");
        json_t *map = json_object_get(json_object_get(vrm, "humanoid"), "humanBones");
        for (size_t k = 0; (entry = json_array_get(map, k)); k++, bones++)
            faults += count_disagreement(file, &tags, json_string_value(json_object_get(entry, "bone")),
                                         entry, true);
        json_object_foreach(map, bone, entry) {
            faults += count_disagreement(file, &tags, bone, entry, false), bones++;
        }
        json_decref(json);
        sn_arena_release(arena);
        sinew_skeleton_destroy(skeleton);
    }
    assert_int_equal(bones, 191);
    assert_int_equal(faults, 0);
}

TEST(limbs_of_two_part_bones_keep_one_knee_and_one_elbow) {
    static const char *const expected[][2] = {{"left_upper_leg", "upperleg01.L"},
                                              {"left_lower_leg", "lowerleg01.L"},
                                              {"left_foot", "foot.L"},
                                              {"left_upper_arm", "upperarm01.L"},
                                              {"left_lower_arm", "lowerarm01.L"},
                                              {"left_hand", "wrist.L"},
                                              {"left_index_proximal", "finger2-1.L"},
                                              {"left_little_distal", "finger5-3.L"},
                                              {"left_eye", "eye.L"},
                                              {"head", "head"}};
    SinewSkeleton *skeleton = load("bvh/makehuman_tpose.bvh", v3(0, 0, 1));
    Arena arena = sn_arena(NULL);
    Anatomy anatomy = find_anatomy(skeleton, &arena);
    TagList tags;
    assert_true(sn_anatomy_tags(&tags, skeleton, &anatomy, &arena, NULL));
    for (int i = 0; i < SN_COUNT(expected); i++) {
        assert_above(tagged(&tags, expected[i][0]), 0);
        assert_string_equal(skeleton->names[tagged(&tags, expected[i][0])], expected[i][1]);
    }
    sn_arena_release(arena);
    sinew_skeleton_destroy(skeleton);
}

TEST_MAIN(cmocka_unit_test(every_sample_is_understood_however_it_is_saved),
          cmocka_unit_test(the_legs_are_counted_without_the_skin),
          cmocka_unit_test(tags_agree_with_the_avatars_own_maps),
          cmocka_unit_test(limbs_of_two_part_bones_keep_one_knee_and_one_elbow))
