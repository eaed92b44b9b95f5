/* How far each channel of a skeleton may stray. Errors add up from the root to a tip, and an error of
 * rotation or scale grows with the length of what the joint carries. */
#include "base/error.h"
#include "math/float_mode.h"
#include "pose/skeleton.h"

#include <sinew/keys.h>

typedef struct Share {
    float reach;     /* to the furthest thing that it carries, were all below it straight */
    int channels;    /* the most that move on a way down from it, its own included */
    float remaining; /* of the distance, after its own channels */
} Share;

static void find_reaches(const SinewSkeleton *skeleton, const bool *moving, Share *shares) {
    for (int i = 0; i < skeleton->vertex_count; i++) {
        const SinewSkinVertex *vertex = &skeleton->vertices[i];
        for (int k = 0; k < 4 && vertex->weights[k] > 0; k++) {
            float *reach = &shares[vertex->joints[k]].reach;
            *reach =
                f_max(*reach, v3_distance(vertex->position, sn_rest_position(skeleton, vertex->joints[k])));
        }
    }
    for (int rank = skeleton->joint_count - 1; rank >= 0; rank--) {
        int joint = skeleton->order[rank], parent = skeleton->parents[joint];
        Share *own = &shares[joint];
        own->channels += moving[3 * joint] + moving[3 * joint + 1] + moving[3 * joint + 2];
        if (parent < 0)
            continue;
        float length = v3_distance(sn_rest_position(skeleton, joint), sn_rest_position(skeleton, parent));
        /* A tip with no skin is taken to be as long as the bone before it. */
        own->reach = own->reach > 0 ? own->reach : length;
        shares[parent].reach = f_max(shares[parent].reach, length + own->reach);
        shares[parent].channels = i_max(shares[parent].channels, own->channels);
    }
}

static float longest_axis(Matrix matrix) {
    return f_max(f_max(v3_length(matrix.x), v3_length(matrix.y)), f_max(v3_length(matrix.z), 1e-20f));
}

static void share_out(const SinewSkeleton *skeleton, const bool *moving, float distance, Share *shares,
                      float *tolerances) {
    for (int rank = 0; rank < skeleton->joint_count; rank++) {
        int joint = skeleton->order[rank], parent = skeleton->parents[joint];
        Share *own = &shares[joint];
        own->remaining = parent < 0 ? distance : shares[parent].remaining;
        float each = own->remaining / (float)i_max(own->channels, 1);
        /* One that carries nothing may yet be given something, so it keeps to a degree. */
        float turn = own->reach > 0 ? each / own->reach : 1 / SN_DEGREES;
        Vec3 scale = skeleton->rest[joint].scale;
        tolerances[3 * joint + SINEW_TRANSLATION] = each / longest_axis(sn_rest_parent(skeleton, joint));
        tolerances[3 * joint + SINEW_ROTATION] = f_min(turn * SN_DEGREES, 180);
        tolerances[3 * joint + SINEW_SCALE] =
            turn * f_min(f_min(f_abs(scale.x), f_abs(scale.y)), f_abs(scale.z));
        for (int path = 0; path < 3; path++)
            own->remaining = f_max(own->remaining - (moving[3 * joint + path] ? each : 0), 0);
    }
}

bool sinew_keys_tolerances(const SinewSkeleton *skeleton, const bool *moving, float distance,
                           float *tolerances, SinewError *error) {
    if (!skeleton || !moving || !tolerances)
        return sn_fail(error, SINEW_ERROR_INPUT, "the skeleton, `moving` and `tolerances` must not be NULL");
    if (!isfinite(distance) || distance < 0)
        return sn_fail(error, SINEW_ERROR_INPUT, "the distance must be finite and not negative");
    Arena scratch = sn_arena(&skeleton->arena.allocator);
    Share *shares = SN_NEW(&scratch, Share, skeleton->joint_count);
    if (shares) {
        FloatMode host = sn_float_mode_enter();
        find_reaches(skeleton, moving, shares);
        share_out(skeleton, moving, distance, shares, tolerances);
        sn_float_mode_leave(host);
    }
    sn_arena_release(scratch);
    return shares || sn_fail_memory(error);
}
