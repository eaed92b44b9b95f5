#include "support/check.h"

TEST(sine_and_cosine_match_libm) {
    for (int i = -20000; i <= 20000; i++) {
        float angle = (float)i * 0.0173f;
        assert_near(f_sin(angle), sin(angle), 2e-7);
        assert_near(f_cos(angle), cos(angle), 2e-7);
    }
}

TEST(arctangent_matches_libm) {
    Random random = {1};
    for (int i = 0; i < 50000; i++) {
        Vec3 point = random_vector(&random, 3);
        assert_near(f_atan2(point.y, point.x), atan2(point.y, point.x), 4e-7);
    }
    assert_near(f_atan2(0, 0), 0, 0);
}

TEST(approach_is_exponential) {
    for (int i = 0; i < 3000; i++)
        assert_near(f_approach((float)i * 0.01f), 1 - exp(-i * 0.01), 1e-6);
}

TEST(arc_joins_any_two_directions) {
    Random random = {2};
    for (int i = 0; i < 2000; i++) {
        Vec3 from = random_direction(&random), to = random_direction(&random);
        assert_vec3_near(q_rotate(q_arc(from, to), from), to, 2e-5);
        assert_vec3_near(q_rotate(q_arc(from, v3_negate(from)), from), v3_negate(from), 1e-5);
    }
}

TEST(a_matrix_gives_back_its_rotation_and_inverse) {
    Random random = {3};
    for (int i = 0; i < 2000; i++) {
        Transform transform = {.scale = {0.5f, 2, 3}};
        transform.translation = random_vector(&random, 5);
        transform.rotation = random_rotation(&random);
        Matrix matrix = m_from_transform(&transform), inverse = m_inverse(&matrix);
        assert_quat_near(m_rotation(&matrix), transform.rotation, 1e-3);
        Vec3 point = random_vector(&random, 1);
        assert_vec3_near(m_point(&inverse, m_point(&matrix, point)), point, 1e-5);
    }
}

TEST_MAIN(cmocka_unit_test(sine_and_cosine_match_libm), cmocka_unit_test(arctangent_matches_libm),
          cmocka_unit_test(approach_is_exponential), cmocka_unit_test(arc_joins_any_two_directions),
          cmocka_unit_test(a_matrix_gives_back_its_rotation_and_inverse))
