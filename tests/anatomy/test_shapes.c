/* Made-up creatures with no names and no skin. */
#include "variants.h"

enum { MOST_JOINTS = 30000 };

static struct {
    int count, parents[MOST_JOINTS];
    Vec3 points[MOST_JOINTS];
    Transform rest[MOST_JOINTS];
} body;
static SinewSkeleton *skeleton;
static Arena arena;
static TagList tags;

/* A chain through points in model space, each times `mirror` and then moved. Gives its first joint. */
static int add_chain(int parent, float mirror, Vec3 shift, const Vec3 *points, int count) {
    for (int i = 0; i < count; i++) {
        int joint = body.count++;
        body.parents[joint] = parent;
        body.points[joint] = v3_add(v3(mirror * points[i].x, points[i].y, points[i].z), shift);
        body.rest[joint] = transform_identity();
        body.rest[joint].translation =
            v3_sub(body.points[joint], parent < 0 ? v3_zero() : body.points[parent]);
        parent = joint;
    }
    return body.count - count;
}

/* Gives the first joint of the left chain. */
static int add_pair(int parent, float z, const Vec3 *points, int count) {
    add_chain(parent, -1, v3(0, 0, z), points, count);
    return add_chain(parent, 1, v3(0, 0, z), points, count);
}

#define POINTS(...) (const Vec3[]){__VA_ARGS__}, SN_COUNT(((const Vec3[]){__VA_ARGS__}))
#define CHAIN(parent, ...) add_chain(parent, 1, v3_zero(), POINTS(__VA_ARGS__))
#define PAIR(parent, z, ...) add_pair(parent, z, POINTS(__VA_ARGS__))

static Anatomy study_body(void) {
    SinewError error;
    SinewSkeletonDef def = {sizeof def, body.count, body.parents, body.rest};
    assert_done(skeleton = sinew_skeleton_create(&def, &error), &error);
    Anatomy anatomy = find_anatomy(skeleton, &arena);
    assert_done(sn_anatomy_tags(&tags, skeleton, &anatomy, &arena, &error), &error);
    return anatomy;
}

static Anatomy expect_legs(int count) {
    Anatomy anatomy = study_body();
    assert_int_equal(anatomy.leg_count, count);
    assert_int_equal(count_differing_variants("body", skeleton, false), 0);
    assert_int_equal(count_differing_listed("body", skeleton), 0);
    return anatomy;
}

static int count_kind(const Anatomy *anatomy, AppendageKind kind) {
    int count = 0;
    for (int i = 0; i < anatomy->appendage_count; i++)
        count += anatomy->appendages[i].kind == kind;
    return count;
}

static int start(void **state) {
    (void)state;
    body.count = 0;
    arena = sn_arena(NULL);
    return 0;
}

static int finish(void **state) {
    (void)state;
    sinew_skeleton_destroy(skeleton);
    skeleton = NULL;
    sn_arena_release(arena);
    return 0;
}

enum { HIPS, SPINE, CHEST, NECK, HEAD };

static void add_torso(void) {
    CHAIN(-1, {0, 100, 0}, {0, 112, 0}, {0, 130, 0}, {0, 150, 0}, {0, 160, 1}, {0, 178, 1});
}

static int add_legs(void) {
    return PAIR(HIPS, 0, {10, 95, 0}, {10, 52, 2}, {10, 9, -1}, {10, 1, 12}, {10, 1, 20});
}

static int add_arms(void) {
    return PAIR(CHEST, 0, {3, 145, 0}, {18, 144, 0}, {38, 124, -1}, {56, 105, 2}, {62, 98, 3});
}

TEST(a_person_in_an_a_pose_is_tagged) {
    add_torso();
    int leg = add_legs(), arm = add_arms();
    Anatomy anatomy = expect_legs(2);
    assert_vec3_near(anatomy.forward, v3(0, 0, 1), 1e-6);
    assert_int_equal(anatomy.doubt_count, 0);
    const Tag expected[] = {{"hips", HIPS},         {"spine", SPINE},
                            {"chest", CHEST},       {"neck", NECK},
                            {"head", HEAD},         {"left_upper_leg", leg},
                            {"left_foot", leg + 2}, {"left_toes", leg + 3},
                            {"left_shoulder", arm}, {"left_upper_arm", arm + 1},
                            {"left_hand", arm + 3}};
    for (int i = 0; i < SN_COUNT(expected); i++)
        assert_int_equal(tagged(&tags, expected[i].name), expected[i].joint);
    skeleton->left_handed = true;
    assert_int_equal(find_anatomy(skeleton, &arena).legs[1].foot, leg + 2);
}

TEST(arms_hair_and_a_skirt_that_reach_the_floor_are_no_legs) {
    add_torso();
    int leg = add_legs();
    PAIR(CHEST, 0, {3, 145, 0}, {25, 144, 0}, {30, 80, -1}, {32, 18, 2}, {32, 2, 3});
    PAIR(HEAD, 0, {8, 170, -6}, {14, 120, -15}, {15, 60, -18}, {15, 2, -20});
    PAIR(HIPS, 0, {14, 97, 8}, {20, 65, 14}, {25, 33, 18}, {30, 2, 22});
    PAIR(HIPS, 0, {14, 97, -8}, {20, 65, -14}, {25, 33, -18}, {30, 2, -22});
    Anatomy anatomy = expect_legs(2);
    assert_int_equal(anatomy.legs[0].foot, leg + 2);
    assert_int_equal(count_kind(&anatomy, APPENDAGE_ARM), 2);
    assert_int_equal(count_kind(&anatomy, APPENDAGE_HAIR), 2);
    assert_int_equal(count_kind(&anatomy, APPENDAGE_CLOTH), 4);
}

TEST(bones_cut_in_two_are_one_bone) {
    add_torso();
    int leg = PAIR(HIPS, 0, {10, 95, 0}, {10, 74, 1}, {10, 53, 2}, {10, 31, 0}, {10, 9, -2}, {10, 1, 12});
    int arm =
        PAIR(CHEST, 0, {3, 145, 0}, {18, 144, 0}, {32, 144, -1}, {46, 144, -2}, {59, 144, -1}, {72, 144, 0});
    assert_int_equal(expect_legs(2).legs[0].bones.count, 2);
    assert_int_equal(tagged(&tags, "left_lower_leg"), leg + 2);
    assert_int_equal(tagged(&tags, "left_foot"), leg + 4);
    assert_int_equal(tagged(&tags, "left_lower_arm"), arm + 3);
    assert_int_equal(tagged(&tags, "left_hand"), arm + 5);
}

TEST(twist_leaves_and_ik_bones_are_passed_over) {
    add_torso();
    int leg = add_legs(), root = CHAIN(-1, {0, 0, 0}, {0, 0, 0});
    add_arms();
    CHAIN(leg, {10, 73, 1});
    CHAIN(leg + 1, {10, 30, 0});
    CHAIN(leg - 5, {-10, 73, 1});
    CHAIN(leg - 4, {-10, 30, 0});
    PAIR(root + 1, 0, {10, 9, -1});
    PAIR(root, 0, {10, 50, 60});
    Anatomy anatomy = expect_legs(2);
    assert_int_equal(anatomy.legs[0].bones.count, 2);
    assert_int_equal(anatomy.legs[0].foot, leg + 2);
    assert_int_equal(tagged(&tags, "head"), HEAD);
}

TEST(a_biped_rig_hangs_thighs_from_the_spine_and_collars_from_the_neck) {
    char *names[] = {"Bip01",        "Bip01 Pelvis", "Bip01 Spine", "Bip01 Spine1",
                     "Bip01 Spine2", "Bip01 Neck",   "Bip01 Head",  "Bip01 HeadNub"};
    const char *expected[] = {"hips", "spine", "chest", "upper_chest", "neck", "head"};
    CHAIN(-1, {0, 95, 0}, {0, 95, 0}, {0, 105, 0}, {0, 120, 0}, {0, 135, 0}, {0, 150, 0}, {0, 160, 1},
          {0, 178, 1});
    int leg = PAIR(2, 0, {10, 95, 0}, {10, 52, 2}, {10, 9, -1}, {10, 1, 12}, {10, 1, 20});
    int arm = PAIR(5, 0, {3, 149, 0}, {18, 148, 0}, {45, 148, -1}, {71, 148, 0}, {80, 148, 0});
    expect_legs(2);
    memcpy(skeleton->names, names, sizeof names);
    Anatomy anatomy = find_anatomy(skeleton, &arena);
    assert_true(sn_anatomy_tags(&tags, skeleton, &anatomy, &arena, NULL));
    for (int i = 0; i < SN_COUNT(expected); i++)
        assert_int_equal(tagged(&tags, expected[i]), i + 1);
    assert_int_equal(tagged(&tags, "left_upper_leg"), leg);
    assert_int_equal(tagged(&tags, "left_shoulder"), arm);
}

TEST(a_lizard_sprawls_on_flat_feet) {
    CHAIN(-1, {0, 8, -20}, {0, 8, 0}, {0, 8, 20}, {0, 9, 30}, {0, 9, 38}, {0, 8, 48});
    int tail = CHAIN(0, {0, 7, -28}, {0, 4, -50}, {0, 1, -70}, {0, 0, -95});
    PAIR(0, -20, {4, 7, 0}, {15, 9, 3}, {19, 1, -1}, {23, 0, 2});
    int front = PAIR(2, 20, {4, 7, 0}, {14, 8, -3}, {17, 1, 2}, {19, 0, 6});
    Anatomy anatomy = expect_legs(4);
    assert_int_equal(anatomy.legs[0].foot, front + 2);
    assert_false(anatomy.legs[0].pointed);
    assert_int_equal(tagged(&tags, "tail"), tail);
}

TEST(palps_on_the_ground_are_no_legs) {
    CHAIN(-1, {0, 15, 0}, {0, 15, 12});
    for (int row = 0; row < 4; row++) {
        float z = 15 - 10 * (float)row;
        PAIR(0, 0, {6, 15, 0.4f * z}, {22, 32, z}, {40, 22, 2 * z}, {52, 0, 3 * z});
    }
    PAIR(1, 12, {2, 15, 2}, {4, 18, 9}, {5, 10, 15}, {5, 0, 17});
    expect_legs(8);
}

TEST(a_ghost_does_not_stand_on_its_arms) {
    CHAIN(-1, {0, 60, 0}, {0, 80, 0}, {0, 95, 0}, {0, 115, 0});
    CHAIN(0, {0, 50, -2}, {0, 35, -8}, {0, 25, -20});
    PAIR(1, 0, {12, 80, 0}, {38, 58, -2}, {58, 32, 3}, {66, 28, 6});
    Anatomy anatomy = expect_legs(0);
    assert_int_equal(count_kind(&anatomy, APPENDAGE_ARM), 2);
}

TEST(a_stride_is_no_obstacle) {
    add_torso();
    add_arms();
    int leg = CHAIN(HIPS, {10, 95, 0}, {10, 62, 27}, {10, 20, 20}, {10, 14, 34});
    CHAIN(HIPS, {-10, 95, 0}, {-10, 53, -8}, {-10, 13, -24}, {-10, 2, -14});
    Anatomy anatomy = study_body();
    assert_int_equal(anatomy.leg_count, 2);
    assert_int_equal(anatomy.legs[0].foot, leg + 2);
    assert_vec3_near(anatomy.forward, v3(0, 0, 1), 1e-6);
}

static void add_beast(void) {
    CHAIN(-1, {0, 100, -50}, {0, 102, 0}, {0, 104, 50});
    PAIR(0, -50, {15, 92, 0}, {15, 65, 12}, {15, 40, -10}, {15, 8, -6}, {15, 0, 2});
    PAIR(2, 50, {15, 88, 0}, {15, 48, 3}, {15, 8, 0}, {15, 0, 8});
}

TEST(a_centaur_has_four_legs_and_two_arms) {
    add_beast();
    int torso = CHAIN(2, {0, 125, 60}, {0, 150, 62}, {0, 172, 62}, {0, 182, 63}, {0, 200, 63});
    int arm = PAIR(torso + 1, 62, {3, 166, 0}, {18, 165, 0}, {24, 136, -1}, {27, 110, 2}, {27, 100, 3});
    Anatomy anatomy = expect_legs(4);
    assert_string_equal(anatomy.legs[0].name, "left_front");
    assert_string_equal(anatomy.legs[3].name, "right_back");
    assert_int_equal(tagged(&tags, "left_hand"), arm + 3);
    assert_int_equal(tagged(&tags, "head"), torso + 3);
}

TEST(wings_and_a_tail_on_the_ground_are_no_legs) {
    add_beast();
    CHAIN(2, {0, 125, 75}, {0, 140, 95}, {0, 135, 120});
    int tail = CHAIN(0, {0, 98, -65}, {3, 60, -95}, {6, 20, -120}, {12, -5, -160});
    PAIR(2, 40, {10, 112, 0}, {90, 140, -10}, {180, 100, 0}, {240, -3, -40});
    Anatomy anatomy = expect_legs(4);
    assert_int_equal(count_kind(&anatomy, APPENDAGE_WING), 2);
    assert_int_equal(tagged(&tags, "tail"), tail);
}

TEST(a_centipede_has_its_rows_in_order) {
    int segment = -1;
    for (int i = 0; i < 20; i++) {
        segment = CHAIN(segment, {0, 4, 5.0f * (float)i});
        PAIR(segment, 5.0f * (float)i, {2, 4, 0}, {6, 6, 0}, {10, 4, 0}, {12, 0, 0});
    }
    PAIR(CHAIN(segment, {0, 5, 101}), 101, {1, 6, 1}, {4, 10, 6}, {8, 12, 12});
    Anatomy anatomy = expect_legs(40);
    assert_int_equal(count_kind(&anatomy, APPENDAGE_ANTENNA), 2);
    assert_string_equal(anatomy.legs[39].name, "right_20");
    for (int i = 0; i < 40; i++) {
        assert_true(anatomy.legs[i].pointed);
        assert_near(body.points[anatomy.legs[i].foot].z, 95 - 5 * (i >> 1), 0);
    }
}

TEST(any_number_of_legs_may_stand_in_a_ring) {
    for (int count = 3; count <= 9; count++) {
        finish(NULL), start(NULL);
        CHAIN(-1, {0, 50, 0});
        for (int i = 0; i < count; i++) {
            Vec3 leg[] = {{0, 50, 15}, {0, 70, 50}, {0, 45, 85}, {0, 0, 100}};
            for (int k = 0; k < SN_COUNT(leg); k++)
                leg[k] = q_rotate(q_about(v3(0, 1, 0), 2 * SN_PI * (float)i / (float)count), leg[k]);
            add_chain(0, 1, v3_zero(), leg, SN_COUNT(leg));
        }
        Anatomy anatomy = expect_legs(count);
        assert_contains(anatomy.doubts[anatomy.doubt_count - 1], "--forward");
    }
}

/* It faces -Z, and nothing in its shape says so. */
static Vec3 facing_of_robot(const char *marker) {
    const char *names[] = {"body",    "leg_a.L", "leg_b.L", "foot.L", "leg_a.R",
                           "leg_b.R", "foot.R",  "top",     marker};
    finish(NULL), start(NULL);
    CHAIN(-1, {0, 100, 0});
    CHAIN(0, {20, 95, 0}, {22, 50, 0}, {20, 0, 0});
    CHAIN(0, {-20, 95, 0}, {-22, 50, 0}, {-20, 0, 0});
    CHAIN(0, {0, 190, 0}, {0, 195, -22});
    SinewSkeletonDef def = {sizeof def, body.count, body.parents, body.rest, names};
    skeleton = sinew_skeleton_create(&def, NULL);
    return find_anatomy(skeleton, &arena).forward;
}

TEST(a_face_outweighs_sides_that_are_named_the_wrong_way_round) {
    assert_above(facing_of_robot("aerial").z, 0.99);
    assert_below(facing_of_robot("eyes").z, -0.99);
    assert_below(facing_of_robot("front").z, -0.99);
}

TEST(a_very_long_snake_has_no_legs) {
    for (int joint = -1; body.count < MOST_JOINTS;)
        joint = CHAIN(joint, {f_sin(0.01f * (float)body.count), 1, -0.1f * (float)body.count});
    Anatomy anatomy = study_body();
    assert_int_equal(anatomy.leg_count, 0);
    assert_int_equal(anatomy.carrier_count, 1);
}

TEST(a_listed_leg_that_cannot_be_is_named) {
    add_torso();
    int leg = add_legs(), far = CHAIN(-1, {900, 0, 0});
    study_body();
    const struct {
        ListedLeg legs[2];
        int count;
        const char *message;
    } cases[] = {
        {{{NULL, leg, leg}}, 1, "from \"#11\" to \"#11\" has only one joint"},
        {{{NULL, leg + 2, leg}}, 1, "runs up the skeleton"},
        {{{NULL, leg, far}}, 1, "neither below its hip nor near it"},
        {{{NULL, leg, 99}}, 1, "#99"},
        {{{NULL, leg, leg + 2}, {NULL, leg + 1, leg + 3}}, 2, "share joints"},
    };
    for (int i = 0; i < SN_COUNT(cases); i++) {
        Anatomy anatomy;
        SinewError error;
        assert_false(sn_anatomy_find(&anatomy, skeleton, cases[i].legs, cases[i].count, &arena, &error));
        assert_contains(error.message, cases[i].message);
    }
}

TEST(every_failed_allocation_is_reported) {
    add_torso(), add_legs(), add_arms();
    study_body();
    for (int fail_at = 1, done = false; !done; fail_at++) {
        CountingAllocator allocator;
        counting_allocator_init(&allocator);
        allocator.fail_at = fail_at;
        Arena failing = sn_arena(&allocator.hooks);
        Anatomy anatomy;
        SinewError error;
        done = sn_anatomy_find(&anatomy, skeleton, NULL, 0, &failing, &error) &&
               sn_anatomy_tags(&tags, skeleton, &anatomy, &failing, &error);
        assert_int_equal(done, allocator.allocations < fail_at);
        sn_arena_release(failing);
        assert_int_equal(allocator.live, 0);
    }
}

/* Points on a coarse grid, so that many coincide. */
TEST(any_tree_gives_well_formed_legs) {
    uint32_t seed = 1;
    for (int round = 0; round < 3000; round++) {
        finish(NULL), start(NULL);
        for (int i = 0; i <= round % 12; i++) {
            Vec3 points[4];
            for (int k = 0; k < 4; k++) {
                seed = seed * 1664525u + 1013904223u;
                points[k] = v3((float)(seed >> 30), (float)(seed >> 28 & 3), (float)(seed >> 26 & 3));
            }
            int parent = (int)((seed >> 8) % (uint32_t)(body.count + 1)) - 1,
                count = 1 + (int)(seed >> 24 & 3);
            seed >> 23 & 1 ? add_pair(parent, 0, points, count)
                           : add_chain(parent, 1, v3_zero(), points, count);
        }
        Anatomy anatomy = study_body();
        assert_near(v3_length(anatomy.forward), 1, 1e-5);
        assert_above(anatomy.carrier_count, 1);
        for (int i = 0; i < anatomy.leg_count; i++) {
            const JointChain *bones = &anatomy.legs[i].bones;
            assert_between(bones->count, 1, SN_MAX_LEG_BONES);
            for (int k = 1; k < bones->count; k++)
                assert_true(sn_in_subtree(skeleton, bones->joints[k - 1], bones->joints[k]));
        }
    }
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, start, finish)
TEST_MAIN(CASE(a_person_in_an_a_pose_is_tagged), CASE(arms_hair_and_a_skirt_that_reach_the_floor_are_no_legs),
          CASE(bones_cut_in_two_are_one_bone), CASE(twist_leaves_and_ik_bones_are_passed_over),
          CASE(a_biped_rig_hangs_thighs_from_the_spine_and_collars_from_the_neck),
          CASE(a_lizard_sprawls_on_flat_feet), CASE(palps_on_the_ground_are_no_legs),
          CASE(a_ghost_does_not_stand_on_its_arms), CASE(a_stride_is_no_obstacle),
          CASE(a_centaur_has_four_legs_and_two_arms), CASE(wings_and_a_tail_on_the_ground_are_no_legs),
          CASE(a_centipede_has_its_rows_in_order), CASE(any_number_of_legs_may_stand_in_a_ring),
          CASE(a_face_outweighs_sides_that_are_named_the_wrong_way_round),
          CASE(a_very_long_snake_has_no_legs), CASE(a_listed_leg_that_cannot_be_is_named),
          CASE(every_failed_allocation_is_reported), CASE(any_tree_gives_well_formed_legs))
