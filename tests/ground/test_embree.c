#include "ground/scenes.h"

#ifdef HAVE_EMBREE
#include "../../bench/embree.h"

TEST(rays_agree_with_embree) {
    enum { RAYS = 100000 };
    static Soup soup;
    static SinewRay rays[RAYS];
    static SinewHit hits[RAYS];
    Random random = {1};
    make_level(&soup, &random, 4000);
    add_grid(&soup, v3(-8, -2, -8), 0.1f, 160);
    make_rays(rays, RAYS, &random);
    SinewMeshDef def = soup_def(&soup);
    def.two_sided = true;
    SinewMesh *mesh = mesh_of(def);
    mesh->ground.cast(mesh->ground.context, rays, hits, RAYS);

    RTCDevice device = embree_device();
    RTCGeometry geometry = embree_geometry(device, &def);
    RTCScene scene = embree_scene(device, geometry, RTC_SCENE_FLAG_ROBUST);
    int met = 0, differing = 0;
    for (int i = 0; i < RAYS; i++) {
        SinewHit expected = embree_cast(scene, &rays[i]);
        met += expected.distance >= 0;
        differing += !(f_abs(hits[i].distance - expected.distance) < 1e-3f) ||
                     (expected.distance >= 0 && f_abs(v3_dot(hits[i].normal, expected.normal)) < 0.9999f);
    }
    assert_above(met, RAYS * 0.3);
    /* Embree works in floats, so within a rounding of an edge it may take the other side. */
    assert_below(differing, 5);
    rtcReleaseScene(scene);
    rtcReleaseGeometry(geometry);
    rtcReleaseDevice(device);
    sinew_mesh_destroy(mesh);
}

TEST_MAIN(cmocka_unit_test(rays_agree_with_embree))
#else
int main(void) {
    print_message("Embree is not installed.\n");
    return 77;
}
#endif
