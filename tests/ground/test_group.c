#include "ground/scenes.h"

#include "math/placement.h"
#include "support/creatures.h"

#include <fenv.h>
#include <float.h>

enum { QUERIES = 1500, PIECES = 5, PIECE_TRIANGLES = 60 };
static const Vec3 down = {0, -1, 0};
static Soup soup, whole;
static SinewError error;

static SinewHit cast_down(const SinewMeshGroup *group, SinewPoint origin, float length) {
    const SinewGround *ground = sinew_mesh_group_ground(group);
    SinewHit hit;
    ground->cast(ground->context, &(SinewRay){origin, down, length, 0}, &hit, 1);
    return hit;
}

static SinewMesh *floor_mesh(float half) {
    soup.triangles = 0;
    add_floor(&soup, half, 0);
    return mesh_of(soup_def(&soup));
}

/* One mesh of loose triangles, placed several times, and `whole`: the same triangles in the world. */
static SinewMeshGroup *scatter(SinewMesh **piece, Random *random) {
    soup.triangles = whole.triangles = 0;
    for (int i = 0; i < PIECE_TRIANGLES; i++) {
        Vec3 a = random_vector(random, 2), b = v3_add(a, random_vector(random, 2));
        add_triangle(&soup, a, b, v3_add(a, random_vector(random, 2)));
    }
    SinewMeshDef def = soup_def(&soup);
    def.origin = (SinewPoint){1, 0.5, -2};
    *piece = mesh_of(def);
    SinewMeshGroup *group = sinew_mesh_group_create(0, NULL, &error);
    for (int i = 0; i < PIECES; i++) {
        SinewPlacement at = placement_identity();
        assert_int_equal(sinew_mesh_group_add(group, *piece, i ? &at : NULL, &error), i + 1);
        if (i > 0) {
            at.position = exact_from(random_vector(random, 4));
            at.rotation = random_rotation(random);
            at.scale = 0.4f * (float)i;
            assert_done(sinew_mesh_group_move(group, i + 1, &at, &error), &error);
        }
        for (int v = 0; v < 3 * PIECE_TRIANGLES; v++)
            whole.vertices[3 * whole.triangles + v] =
                exact_rounded(placement_to_world(&at, v3_add(soup.vertices[v], exact_rounded(def.origin))));
        whole.triangles += PIECE_TRIANGLES;
    }
    return group;
}

TEST(it_answers_as_one_mesh_of_the_same_triangles_does) {
    static SinewRay rays[QUERIES];
    static SinewHit hits[QUERIES];
    Random random = {1};
    SinewMesh *piece;
    SinewMeshGroup *group = scatter(&piece, &random);
    SinewMesh *merged = mesh_of(soup_def(&whole));
    const SinewGround *ground = sinew_mesh_group_ground(group);
    make_rays(rays, QUERIES, &random);
    ground->cast(ground->context, rays, hits, QUERIES);
    unsigned surfaces = 0;
    for (int i = 0; i < QUERIES; i++) {
        SinewHit expected = cast_one(merged, rays[i].origin, rays[i].direction, rays[i].length);
        assert_near(hits[i].distance, expected.distance, 1e-3);
        assert_vec3_near(hits[i].normal, expected.normal, 1e-3);
        surfaces |= hits[i].distance >= 0 ? 1u << hits[i].surface : 0;
        SinewNearest found, nearest = nearest_one(merged, rays[i].origin, 2);
        ground->nearest(ground->context, &(SinewSphere){rays[i].origin, 2, 0}, &found, 1);
        assert_near(found.hit.distance, nearest.hit.distance, 1e-4);
        assert_vec3_near(found.offset, nearest.offset, 1e-3);
        assert_vec3_near(found.hit.normal, nearest.hit.normal, 1e-3);
    }
    assert_int_equal(surfaces, 0x3d); /* the static surface, and 2 to 5 */
    sinew_mesh_group_destroy(group);
    sinew_mesh_destroy(merged);
    sinew_mesh_destroy(piece);
}

TEST(neither_the_batch_nor_the_rounding_mode_changes_a_bit) {
    static SinewRay rays[QUERIES];
    static SinewHit hits[QUERIES], alone[QUERIES];
    Random random = {2};
    SinewMesh *piece;
    SinewMeshGroup *group = scatter(&piece, &random);
    const SinewGround *ground = sinew_mesh_group_ground(group);
    make_rays(rays, QUERIES, &random);
    rays[7].origin.x = rays[40].direction.y = rays[70].length = NAN;
    SinewPlacement at = {{1, 2, 0.3}, {0.1f, 0.7f, 0.2f, 3}, 1.3f};
    sinew_mesh_group_move(group, 2, &at, NULL);
    ground->cast(ground->context, rays, hits, QUERIES);
    fesetround(FE_UPWARD);
    sinew_mesh_group_move(group, 2, &at, NULL);
    for (int i = 0; i < QUERIES; i++)
        ground->cast(ground->context, &rays[i], &alone[i], 1);
    fesetround(FE_TONEAREST);
    assert_memory_equal(hits, alone, sizeof hits);
    assert_true(hits[7].distance < 0 && hits[40].distance < 0 && hits[70].distance < 0);
    sinew_mesh_group_destroy(group);
    sinew_mesh_destroy(piece);
}

TEST(a_far_small_mesh_is_hit_exactly_and_to_its_edge) {
    SinewMesh *mesh = floor_mesh(1);
    SinewMeshGroup *group = sinew_mesh_group_create(1, NULL, &error);
    sinew_mesh_group_add(group, mesh, &(SinewPlacement){{2e7, 1e6, 0}, q_identity(), 0.25f}, &error);
    assert_near(cast_down(group, (SinewPoint){2e7 + 0.25, 1e6 + 0.125, 0}, 0.125f).distance, 0.125, 0);
    assert_near(cast_down(group, (SinewPoint){2e7, 1e6 + 2, 0}, FLT_MAX).distance, 2, 0);
    assert_near(cast_down(group, (SinewPoint){2e7 + 0.2501, 1e6 + 2, 0}, 5).distance, -1, 0);
    sinew_mesh_group_destroy(group);
    sinew_mesh_destroy(mesh);
}

TEST(ids_are_not_used_again_and_a_frame_allocates_nothing) {
    CountingAllocator heap;
    counting_allocator_init(&heap);
    SinewMesh *mesh = floor_mesh(1);
    SinewMeshGroup *group = sinew_mesh_group_create(8, &heap.hooks, &error);
    const SinewGround *ground = sinew_mesh_group_ground(group);
    int allocations = heap.allocations;
    SinewPlacement at = placement_identity(), found;
    SinewPoint above = {0, 5, 0};
    assert_near(cast_down(group, above, 9).distance, -1, 0);
    for (int id = 1; id <= 100; id++) {
        assert_int_equal(sinew_mesh_group_add(group, mesh, &at, &error), id);
        assert_true(id < 8 || sinew_mesh_group_remove(group, id - 7, &error));
    }
    assert_int_equal(cast_down(group, above, 9).surface, 94); /* of equals, the first added */
    at.position.y = 2;
    assert_done(sinew_mesh_group_move(group, 97, &at, &error), &error);
    assert_int_equal(cast_down(group, above, 9).surface, 97);
    assert_true(ground->place(ground->context, 97, &found) && found.position.y == 2);
    assert_done(sinew_mesh_group_remove(group, 97, &error), &error);
    assert_false(ground->place(ground->context, 97, &found));
    assert_int_equal(heap.allocations, allocations);

    heap.fail_at = allocations + 1;
    assert_true(sinew_mesh_group_add(group, mesh, NULL, NULL) > 0 &&
                sinew_mesh_group_add(group, mesh, NULL, NULL) > 0);
    assert_int_equal(sinew_mesh_group_add(group, mesh, NULL, &error), -1);
    assert_int_equal(error.status, SINEW_ERROR_MEMORY);
    assert_int_equal(sinew_mesh_group_add(group, mesh, NULL, &error), 103);
    assert_int_equal(cast_down(group, above, 9).surface, 94);
    sinew_mesh_group_destroy(group);
    assert_int_equal(heap.live, 0);
    sinew_mesh_destroy(mesh);
}

static void assert_fails(bool done, const char *cause) {
    assert_false(done);
    assert_contains(error.message, cause);
}

TEST(bad_calls_name_the_cause) {
    SinewMesh *mesh = floor_mesh(1);
    assert_fails(sinew_mesh_group_create(-1, NULL, &error), "negative");
    SinewMeshGroup *group = sinew_mesh_group_create(0, NULL, &error);
    SinewPlacement at = placement_identity();
    assert_fails(sinew_mesh_group_add(group, NULL, NULL, &error) > 0, "NULL");
    assert_fails(sinew_mesh_group_add(group, mesh, &(SinewPlacement){0}, &error) > 0, "scale above zero");
    int still = sinew_mesh_group_add(group, mesh, NULL, &error),
        lift = sinew_mesh_group_add(group, mesh, &at, &error);
    assert_fails(sinew_mesh_group_move(group, still, &at, &error), "static");
    assert_fails(sinew_mesh_group_move(group, lift, NULL, &error), "placement");
    assert_fails(sinew_mesh_group_move(group, 9, &at, &error), "never added");
    assert_done(sinew_mesh_group_remove(group, still, &error), &error);
    assert_fails(sinew_mesh_group_remove(group, still, &error), "removed");
    sinew_mesh_group_destroy(group);
    sinew_mesh_destroy(mesh);
}

TEST(a_walker_rides_a_platform_that_rises_and_turns) {
    SinewMesh *mesh = floor_mesh(5);
    SinewMeshGroup *group = sinew_mesh_group_create(1, NULL, &error);
    SinewPlacement at = placement_identity();
    int platform = sinew_mesh_group_add(group, mesh, &at, &error);
    SinewSkeleton *skeleton = creature_skeleton(HEXAPOD);
    Scene scene =
        scene_create(skeleton, "{'version': 1, 'sets': [{'name': 'A', 'processors': [{'type': 'walker'}]}]}");
    scene.frame.ground = sinew_mesh_group_ground(group);
    SinewFoot first = {sizeof first}, last = {sizeof last};
    for (int frame = 0; frame < 30; frame++)
        scene_update(&scene, 1.0f / 60);
    assert_done(sinew_walker_foot(scene.character, 0, 0, &first, &error), &error);
    for (int frame = 1; frame <= 60; frame++) {
        at = (SinewPlacement){
            {0.02 * frame, 0.01 * frame, 0}, q_unit((Quat){0, 0.005f * (float)frame, 0, 1}), 1};
        assert_done(sinew_mesh_group_move(group, platform, &at, &error), &error);
        assert_done(sinew_character_set_root(scene.character, &at, &error), &error);
        scene_update(&scene, 1.0f / 60);
    }
    assert_done(sinew_walker_foot(scene.character, 0, 0, &last, &error), &error);
    assert_true(last.planted && last.surface == (uint32_t)platform);
    assert_vec3_near(placement_to_local(&at, last.contact), exact_rounded(first.contact), 1e-3);
    scene_destroy(&scene);
    sinew_skeleton_destroy(skeleton);
    sinew_mesh_group_destroy(group);
    sinew_mesh_destroy(mesh);
}

TEST_MAIN(cmocka_unit_test(it_answers_as_one_mesh_of_the_same_triangles_does),
          cmocka_unit_test(neither_the_batch_nor_the_rounding_mode_changes_a_bit),
          cmocka_unit_test(a_far_small_mesh_is_hit_exactly_and_to_its_edge),
          cmocka_unit_test(ids_are_not_used_again_and_a_frame_allocates_nothing),
          cmocka_unit_test(bad_calls_name_the_cause),
          cmocka_unit_test(a_walker_rides_a_platform_that_rises_and_turns))
