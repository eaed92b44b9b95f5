#include "ground/scenes.h"

#include "base/hash.h"

#include <fenv.h>

enum { QUERIES = 2000 };
static const Vec3 down = {0, -1, 0};
static Soup soup;

static void assert_refused(SinewMeshDef def, SinewStatus status, const char *part) {
    SinewError error;
    assert_null(sinew_mesh_create(&def, NULL));
    assert_null(sinew_mesh_create(&def, &error));
    assert_int_equal(error.status, status);
    assert_contains(error.message, part);
}

TEST(bad_definitions_are_refused_with_the_place) {
    Vec3 vertices[] = {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {2e15f, 0, 0}, {0, NAN, 0}};
    size_t size = sizeof(SinewMeshDef);
    const uint32_t indices[] = {0, 1, 2, 0, 1, 3};
    assert_refused((SinewMeshDef){0}, SINEW_ERROR_INPUT, "sizeof(SinewMeshDef)");
    assert_refused((SinewMeshDef){size, 3, vertices, -1}, SINEW_ERROR_INPUT, "negative");
    assert_refused((SinewMeshDef){size, 3, NULL, 1}, SINEW_ERROR_INPUT, "NULL");
    assert_refused((SinewMeshDef){size, 3, vertices, 2}, SINEW_ERROR_INPUT, "need 6 vertices");
    assert_refused((SinewMeshDef){size, 3, vertices, 2, indices}, SINEW_ERROR_INPUT, "triangle 1");
    assert_refused((SinewMeshDef){size, 3, vertices, 1, NULL, {NAN, 0, 0}}, SINEW_ERROR_INPUT, "origin");
    assert_refused((SinewMeshDef){size, 4, vertices, 1}, SINEW_ERROR_LIMIT, "vertex 3");
    assert_refused((SinewMeshDef){size, 1, &vertices[4], 0}, SINEW_ERROR_INPUT, "vertex 0");
    assert_refused((SinewMeshDef){size, 3, vertices, INT32_MAX, indices}, SINEW_ERROR_LIMIT, "50000000");
    assert_null(sinew_mesh_create(NULL, NULL));
}

TEST(triangles_with_no_area_are_dropped) {
    soup.triangles = 0;
    for (int kept = 0; kept < 3; kept++) {
        SinewMesh *mesh = mesh_of(soup_def(&soup));
        assert_near(cast_one(mesh, (SinewPoint){0, 2, 0}, down, 5).distance, kept == 2 ? 3 : -1, 0);
        assert_near(nearest_one(mesh, (SinewPoint){0, 2, 0}, 5).hit.distance, kept == 2 ? 3 : -1, 0);
        sinew_mesh_destroy(mesh);
        if (kept == 1)
            add_floor(&soup, 1, -1);
        add_triangle(&soup, v3(-1, 0, 0), v3(0, 0, 0), v3(1, 0, 0));
        add_triangle(&soup, v3(0, 1, 0), v3(0, 1, 0), v3(0, 1, 0));
    }
}

TEST(every_failed_allocation_is_reported_and_leaks_nothing) {
    Random random = {1};
    make_level(&soup, &random, 500);
    CountingAllocator allocator;
    SinewMeshDef def = soup_def(&soup);
    def.allocator = &allocator.hooks;
    SinewMesh *mesh = NULL;
    for (int fail_at = 1; !mesh; fail_at++) {
        counting_allocator_init(&allocator);
        allocator.fail_at = fail_at;
        SinewError error = {0};
        mesh = sinew_mesh_create(&def, &error);
        assert_int_equal(error.status, allocator.allocations < fail_at ? SINEW_OK : SINEW_ERROR_MEMORY);
        assert_true(mesh || allocator.live == 0);
    }
    int allocations = allocator.allocations;
    assert_above(cast_one(mesh, (SinewPoint){0, 9, 0}, down, 20).distance, 0);
    assert_above(nearest_one(mesh, (SinewPoint){0, 9, 0}, 20).hit.distance, 0);
    assert_int_equal(allocator.allocations, allocations);
    sinew_mesh_destroy(mesh);
    assert_int_equal(allocator.live, 0);
}

static int depth_below(const SinewMesh *mesh, uint32_t index) {
    uint32_t packed = mesh->nodes[index].nodes;
    int deepest = 0;
    for (uint32_t child = 0; child < packed % (1u << MESH_COUNT_BITS); child++)
        deepest = i_max(deepest, depth_below(mesh, (packed >> MESH_COUNT_BITS) + child));
    return 1 + deepest;
}

/* Every ray meets every box, so the stack of visits is as full as it can be. */
static void assert_top_is_found(float top) {
    SinewMesh *mesh = mesh_of(soup_def(&soup));
    assert_below(depth_below(mesh, 0), MESH_MAX_DEPTH);
    SinewRay rays[40];
    SinewHit hits[SN_COUNT(rays)];
    for (int i = 0; i < SN_COUNT(rays); i++)
        rays[i] = (SinewRay){{0, top + 1.0, 0}, down, 2, 0};
    mesh->ground.cast(mesh->ground.context, rays, hits, SN_COUNT(rays));
    for (int i = 0; i < SN_COUNT(rays); i++)
        assert_near(hits[i].distance, 1, 0);
    assert_near(nearest_one(mesh, rays[0].origin, 2).hit.distance, 1, 0);
    sinew_mesh_destroy(mesh);
}

TEST(copies_and_nested_sizes_keep_the_tree_shallow) {
    soup.triangles = 0;
    for (int i = 0; i < 10000; i++)
        add_floor(&soup, 1, 3);
    assert_top_is_found(3);
    soup.triangles = 0;
    for (int i = 0; i < 10000; i++)
        add_floor(&soup, ldexpf(1 + (float)(i % 7) / 7, i % 170 - 122), 0);
    assert_top_is_found(0);
}

/* Of rays and spheres, cast `batch` at a time. */
static uint64_t hash_of_answers(SinewGround ground, int batch) {
    static SinewRay rays[QUERIES];
    static SinewSphere spheres[QUERIES];
    static SinewHit hits[QUERIES];
    static SinewNearest found[QUERIES];
    Random random = {2};
    make_rays(rays, QUERIES, &random);
    for (int i = 0; i < QUERIES; i++) {
        if (i % 6 == 0) /* over a vertex of the bumps, where six triangles tie */
            rays[i].origin = (SinewPoint){floor(rays[i].origin.x), 1, floor(rays[i].origin.z)};
        spheres[i] = (SinewSphere){rays[i].origin, rays[i].length, 0};
    }
    for (int i = 0; i < QUERIES; i += batch) {
        ground.cast(ground.context, &rays[i], &hits[i], i_min(batch, QUERIES - i));
        ground.nearest(ground.context, &spheres[i], &found[i], i_min(batch, QUERIES - i));
    }
    return sn_hash(sn_hash(SN_HASH_START, hits, sizeof hits), found, sizeof found);
}

TEST(answers_have_the_same_bits_at_every_width_in_any_batch_on_any_platform) {
    Random random = {1};
    make_level(&soup, &random, 3000);
    SinewMesh *mesh = mesh_of(soup_def(&soup));
    for (int width = 1; width <= sn_widest_width(); width = i_max(4, 2 * width)) {
        for (int batch = 1; batch < QUERIES; batch *= 7)
            assert_int_equal(hash_of_answers(sn_mesh_ground_at(mesh, width), batch),
                             UINT64_C(0xbdf19858154d0946));
    }
    sinew_mesh_destroy(mesh);
}

TEST(the_hosts_rounding_mode_changes_nothing) {
    Random random = {1};
    make_level(&soup, &random, 300);
    static SinewRay rays[QUERIES];
    static SinewHit hits[2][QUERIES];
    make_rays(rays, QUERIES, &random);
    SinewMeshDef def = soup_def(&soup);
    for (int i = 0; i < 2; i++) {
        fesetround(i ? FE_UPWARD : FE_TONEAREST);
        SinewMesh *mesh = mesh_of(def);
        mesh->ground.cast(mesh->ground.context, rays, hits[i], QUERIES);
        sinew_mesh_destroy(mesh);
    }
    int left = fegetround();
    fesetround(FE_TONEAREST);
    assert_int_equal(left, FE_UPWARD);
    assert_memory_equal(hits[0], hits[1], sizeof hits[0]);
}

TEST_MAIN(cmocka_unit_test(bad_definitions_are_refused_with_the_place),
          cmocka_unit_test(triangles_with_no_area_are_dropped),
          cmocka_unit_test(every_failed_allocation_is_reported_and_leaks_nothing),
          cmocka_unit_test(copies_and_nested_sizes_keep_the_tree_shallow),
          cmocka_unit_test(answers_have_the_same_bits_at_every_width_in_any_batch_on_any_platform),
          cmocka_unit_test(the_hosts_rounding_mode_changes_nothing))
