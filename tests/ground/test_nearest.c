#include "ground/scenes.h"

static Soup soup;

static double distance_to_edge(Exact a, Exact b) {
    Exact back = exact_sub(a, b);
    double share = fmin(1, fmax(0, exact_dot(a, back) / exact_dot(back, back)));
    Exact point = exact_sub(a, exact_scale(back, share));
    return sqrt(exact_dot(point, point));
}

static double brute_force(SinewPoint centre) {
    double least = HUGE_VAL;
    for (int i = 0; i < soup.triangles; i++) {
        Exact at[3];
        for (int corner = 0; corner < 3; corner++)
            at[corner] = exact_sub(exact_from(soup.vertices[3 * i + corner]), centre);
        Exact normal = exact_unit(exact_face(at[0], at[1], at[2]));
        bool over_face = true;
        for (int edge = 0; edge < 3; edge++) {
            least = fmin(least, distance_to_edge(at[edge], at[(edge + 1) % 3]));
            over_face &= exact_dot(exact_cross(at[edge], at[(edge + 1) % 3]), normal) > 0;
        }
        least = over_face ? fmin(least, fabs(exact_dot(at[0], normal))) : least;
    }
    return least;
}

TEST(nearest_points_agree_with_brute_force) {
    Random random = {1};
    make_level(&soup, &random, 1000);
    SinewMesh *mesh = mesh_of(soup_def(&soup));
    int met = 0;
    for (int i = 0; i < 1000; i++) {
        SinewPoint centre = exact_from(random_vector(&random, 8));
        float radius = i % 2 ? 0.4f : 50;
        double expected = brute_force(centre);
        SinewNearest found = nearest_one(mesh, centre, radius);
        assert_near(found.hit.distance, expected <= radius ? expected : -1, 1e-6);
        if (found.hit.distance < 0)
            continue;
        met++;
        assert_near(v3_length(found.offset), expected, 1e-6);
        assert_below(brute_force(point_add(centre, found.offset)), 1e-6);
    }
    assert_between(met, 550, 950);
    sinew_mesh_destroy(mesh);
}

TEST(beside_an_edge_the_face_seen_most_squarely_gives_the_normal) {
    Random random = {2};
    for (int i = 0; i < 500; i++) {
        Quat turn = random_rotation(&random);
        Vec3 ends[2] = {q_rotate(turn, v3(0, 0, -1)), q_rotate(turn, v3(0, 0, 1))};
        soup.triangles = 0;
        add_triangle(&soup, ends[1], ends[0], q_rotate(turn, v3(-1, 0, 0)));
        add_triangle(&soup, ends[0], ends[1], q_rotate(turn, v3(0, -1, 0)));
        SinewMesh *mesh = mesh_of(soup_def(&soup));
        float along = random_between(&random, -1.5f, 1.5f);
        SinewNearest over = nearest_one(mesh, exact_from(q_rotate(turn, v3(0.2f, 0.3f, along))), 2);
        SinewNearest beside = nearest_one(mesh, exact_from(q_rotate(turn, v3(0.3f, 0.2f, along))), 2);
        assert_vec3_near(over.hit.normal, q_rotate(turn, v3(0, 1, 0)), 1e-5);
        assert_vec3_near(beside.hit.normal, q_rotate(turn, v3(1, 0, 0)), 1e-5);
        sinew_mesh_destroy(mesh);
    }
}

static float normal_from_below(SinewMeshDef def) {
    SinewMesh *mesh = mesh_of(def);
    SinewNearest found = nearest_one(mesh, (SinewPoint){0.1, -0.5, 0.3}, 0.5f);
    assert_vec3_near(found.offset, v3(0, 0.5f, 0), 0);
    sinew_mesh_destroy(mesh);
    return found.hit.normal.y;
}

TEST(from_behind_the_normal_still_points_out_of_the_solid) {
    soup.triangles = 0;
    add_floor(&soup, 1, 0);
    SinewMeshDef def = soup_def(&soup);
    assert_near(normal_from_below(def), 1, 0);
    def.two_sided = true;
    assert_near(normal_from_below(def), -1, 0);
    add_quad(&soup, v3(-1, 0, -1), v3(1, 0, -1), v3(1, 0, 1), v3(-1, 0, 1));
    assert_near(normal_from_below(soup_def(&soup)), -1, 0);
}

TEST(a_huge_floor_far_away_is_found_exactly) {
    soup.triangles = 0;
    add_floor(&soup, 1000, 700);
    SinewMeshDef def = soup_def(&soup);
    def.origin = (SinewPoint){6e6, -4e5, 2e7};
    SinewMesh *mesh = mesh_of(def);
    SinewNearest found = nearest_one(mesh, (SinewPoint){6e6 + 731.3, -4e5 + 700.00001, 2e7 - 12.1}, 2e-5f);
    assert_vec3_near(found.offset, v3(0, -1e-5f, 0), 1e-9);
    sinew_mesh_destroy(mesh);
}

TEST(spheres_that_are_not_finite_miss) {
    soup.triangles = 0;
    add_floor(&soup, 1, 0);
    SinewMesh *mesh = mesh_of(soup_def(&soup));
    SinewSphere spheres[] = {{{NAN, 0, 0}, 1}, {{0, 1e300, 0}, 1}, {{0}, NAN}, {{0}, INFINITY}, {{0}, -1}};
    for (int i = 0; i < SN_COUNT(spheres); i++)
        assert_near(nearest_one(mesh, spheres[i].centre, spheres[i].radius).hit.distance, -1, 0);
    sinew_mesh_destroy(mesh);
}

TEST_MAIN(cmocka_unit_test(nearest_points_agree_with_brute_force),
          cmocka_unit_test(beside_an_edge_the_face_seen_most_squarely_gives_the_normal),
          cmocka_unit_test(from_behind_the_normal_still_points_out_of_the_solid),
          cmocka_unit_test(a_huge_floor_far_away_is_found_exactly),
          cmocka_unit_test(spheres_that_are_not_finite_miss))
