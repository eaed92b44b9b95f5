/* Fills the lanes with strands, places what they hang from and touch, and walks down their rows. */
#include "spring/row.h"

#define FETCH_AHEAD 160 /* bytes */

/* What a lane works on once its strand has ended. */
typedef struct Spare {
    Transform transform;
    BoneState state;
    Matrix fork;
} Spare;

static const SpringBone no_bone = {.shape.rest.w = 1, .tip_joint = -1, .fork = -1, .links = {-1, -1}};

typedef struct WTrack {
    WMatrix before, now;
    WVec3 bow;
    Wide acceleration;
} WTrack;

_Static_assert(sizeof(WTrack) == sizeof(Track) * SN_WIDTH, "WTrack must mirror Track");

static WMatrix select_matrix(WideMask mask, const WMatrix *yes, const WMatrix *no) {
    return (WMatrix){wv3_select(mask, yes->x, no->x), wv3_select(mask, yes->y, no->y),
                     wv3_select(mask, yes->z, no->z), wv3_select(mask, yes->origin, no->origin)};
}

static WMatrix blend_matrix(const WMatrix *a, const WMatrix *b, Wide share) {
    return (WMatrix){wv3_lerp(a->x, b->x, share), wv3_lerp(a->y, b->y, share), wv3_lerp(a->z, b->z, share),
                     wv3_lerp(a->origin, b->origin, share)};
}

static WVec3 blend_axis(WVec3 before, WVec3 now, Wide share) {
    Wide length = wf_lerp(wv3_length(before), wv3_length(now), share);
    return wv3_scale(wv3_unit_or(wv3_lerp(before, now, share), wv3_unit(now)), length);
}

/* Where a frame is part of the way through. Its axes keep their lengths as they turn. */
static WMatrix track_at(const WTrack *track, Wide share) {
    const WMatrix *before = &track->before, *now = &track->now;
    if (!wf_any(share < 1.0f))
        return *now;
    WMatrix at = *before;
    if (wf_any(share > 0.0f)) {
        at = (WMatrix){blend_axis(before->x, now->x, share), blend_axis(before->y, now->y, share),
                       blend_axis(before->z, now->z, share), wv3_lerp(before->origin, now->origin, share)};
        at.origin = wv3_add_scaled(at.origin, track->bow, share * (1.0f - share));
        at = select_matrix(share > 0.0f, &at, before);
    }
    return select_matrix(share < 1.0f, &at, now);
}

/* `records` point at a member, or that many tracks on from one. */
static void read_track(void *const *records, int frame, bool same, WTrack *track) {
    SPREAD(records, member_track_at(frame), same, track);
}

static void read_strand_track(const Bundle *bundle, bool center, WTrack *track) {
    void *records[SN_WIDTH];
    bool same = true;
    for (int lane = 0; lane < SN_WIDTH; lane++) {
        const Strand *strand = bundle->strands[lane];
        records[lane] = (Track *)bundle->members[lane] + (center ? strand->center : strand->anchor);
        same &= records[lane] == records[0];
    }
    read_track(records, 0, same, track);
}

static void place_obstacle(const Bundle *bundle, const Collider *collider, const WMatrix *frame, Wide size,
                           WObstacle *obstacle) {
    obstacle->applies = bundle->pass.runs > 0.0f;
    obstacle->origin = obstacle->middle = wm_point(frame, wv3_splat(collider->place.origin));
    obstacle->radius = size * collider->radius;
    obstacle->tail_radius = size * collider->tail_radius;
    obstacle->bound = wf_max(obstacle->radius, obstacle->tail_radius);
    obstacle->x = wm_vector(frame, wv3_splat(collider->place.x));
    if (collider->shape == SHAPE_CAPSULE) {
        Wide squared = wv3_dot(obstacle->x, obstacle->x);
        obstacle->inverse_squared = wf_select(squared > SN_TINY, 1.0f / squared, wf_splat(0));
        obstacle->middle = wv3_add_scaled(obstacle->origin, obstacle->x, wf_splat(0.5f));
        obstacle->bound = obstacle->bound + 0.5f * wf_sqrt(squared);
    } else if (collider->shape != SHAPE_SPHERE) {
        obstacle->y = wm_vector(frame, wv3_splat(collider->place.y));
        obstacle->z = wm_vector(frame, wv3_splat(collider->place.z));
        if (collider->shape == SHAPE_BOX) {
            obstacle->bound = obstacle->bound +
                              wf_sqrt(wv3_dot(obstacle->x, obstacle->x) + wv3_dot(obstacle->y, obstacle->y) +
                                      wv3_dot(obstacle->z, obstacle->z));
        } else {
            WVec3 normal = wv3_unit(wv3_cross(obstacle->x, obstacle->y));
            obstacle->x = wv3_scale(normal, wf_sign(wv3_dot(normal, obstacle->z)));
        }
    }
}

static void track_obstacle(const Bundle *bundle, const Collider *collider, const WTrack *track,
                           WObstacle *obstacle) {
    WVec3 origin = wv3_splat(collider->place.origin), x = wv3_splat(collider->place.x);
    obstacle->motion = wv3_scale(wv3_sub(wm_point(&track->now, origin), wm_point(&track->before, origin)),
                                 bundle->pass.travel);
    obstacle->x_motion = wv3_zero();
    if (collider->shape == SHAPE_CAPSULE)
        obstacle->x_motion =
            wv3_scale(wv3_sub(wm_vector(&track->now, x), wm_vector(&track->before, x)), bundle->pass.travel);
    obstacle->speed = wv3_length(obstacle->motion) + wv3_length(obstacle->x_motion);
}

static void place_obstacles(const Bundle *bundle) {
    const SpringSetup *setup = bundle->setup;
    WTrack track;
    WMatrix frame = wm_identity();
    Wide size = wf_splat(0);
    for (int i = 0; i < setup->obstacle_count; i++) {
        const Obstacle *obstacle = &setup->obstacles[i];
        if (i == 0 || obstacle->frame != obstacle[-1].frame) {
            read_track(bundle->members, obstacle->frame, bundle->one_character, &track);
            frame = track_at(&track, bundle->pass.to);
            size = wf_sqrt(wf_max(wf_max(wv3_dot(frame.x, frame.x), wv3_dot(frame.y, frame.y)),
                                  wv3_dot(frame.z, frame.z)));
        }
        place_obstacle(bundle, obstacle->collider, &frame, size, &bundle->obstacles[i]);
        if (bundle->whole_bone)
            track_obstacle(bundle, obstacle->collider, &track, &bundle->obstacles[i]);
    }
}

static void choose_obstacles(const Bundle *bundle) {
    for (int i = 0; i < bundle->setup->obstacle_count; i++) {
        float touches[SN_WIDTH];
        for (int lane = 0; lane < (bundle->one_character ? SN_WIDTH : 1); lane++)
            touches[lane] = bundle->strands[lane]->touches[i];
        bundle->obstacles[i].applies =
            (bundle->one_character ? wf_load(touches) : wf_splat(touches[0])) > 0.0f;
    }
}

/* A crowd reads more runs of memory side by side than the processor follows by itself. */
static void fetch_ahead(Places places) {
#if defined(__GNUC__) && SN_WIDTH > 1
#pragma GCC unroll 16
    for (int lane = 0; lane < SN_WIDTH; lane++)
        __builtin_prefetch((const void *)((uintptr_t)places.records[lane] + places.offset + FETCH_AHEAD), 1);
#else
    (void)places;
#endif
}

static void read_feel(Bundle *bundle) {
    WFeel *feel = &bundle->feel;
    Wide named = wf_splat(bundle->strands[0]->center_named);
    if (bundle->one_character) {
        void *records[SN_WIDTH];
        float each_named[SN_WIDTH];
        for (int lane = 0; lane < SN_WIDTH; lane++) {
            records[lane] = (char *)bundle->settings[0] + bundle->strands[lane]->feel_at;
            each_named[lane] = bundle->strands[lane]->center_named;
        }
        WIDE_GATHER(records, 0, feel);
        named = wf_load(each_named);
    } else {
        WIDE_GATHER(bundle->settings, bundle->strands[0]->feel_at, feel);
        fetch_ahead((Places){bundle->settings, bundle->strands[0]->feel_at});
    }
    feel->gravity = wq_rotate(bundle->pass.from_world, wv3_scale(feel->gravity, feel->gravity_multiply));
    feel->root_radius = wf_select(feel->root_radius < SINEW_WORD(0), feel->root_radius, feel->radius);
    feel->center_weight = wf_select(feel->center_weight < SINEW_WORD(0), feel->center_weight, named);
    bundle->limited = bundle->setup->hinged || wf_any(feel->angle_limit < 360.0f);
}

/* Follows `carry` with a track's motion between two shares of the frame. */
static WMatrix ride(const WTrack *track, Wide from, Wide to, const WMatrix *carry) {
    WMatrix start = track_at(track, from), end = track_at(track, to);
    WMatrix undo = wm_inverse(&start), motion = wm_mul(&end, &undo);
    return wm_mul(&motion, carry);
}

static void place_anchors(Bundle *bundle) {
    const WPass *pass = &bundle->pass;
    WTrack track;
    read_strand_track(bundle, false, &track);
    bundle->anchor = track_at(&track, pass->to);
    bundle->anchor_motion = wv3_scale(wv3_sub(track.now.origin, track.before.origin), pass->travel);
    if (bundle->vrm)
        bundle->to_anchor = wm_inverse(&bundle->anchor);
    bundle->carry_uncentered = pass->carry;
    if (wf_any(pass->skips > 0.0f)) {
        WMatrix skipped = ride(&track, wf_splat(0), pass->from, &pass->carry);
        bundle->carry_uncentered = select_matrix(pass->skips > 0.0f, &skipped, &pass->carry);
    }
}

static void cancel_centers(Bundle *bundle) {
    WideMask cancels = bundle->feel.center_weight > 0.0f;
    bundle->carry_tip = bundle->carry_motion = &bundle->carry_uncentered;
    if (!wf_any(cancels))
        return;
    WTrack track;
    read_strand_track(bundle, true, &track);
    WMatrix ridden = ride(&track, bundle->pass.from, bundle->pass.to, &bundle->carry_uncentered);
    ridden = blend_matrix(&bundle->carry_uncentered, &ridden, bundle->feel.center_weight);
    bundle->carry_centered = select_matrix(cancels, &ridden, &bundle->carry_uncentered);
    bundle->carry_tip = &bundle->carry_centered;
    if (bundle->vrm)
        bundle->carry_motion = bundle->carry_tip;
}

static void *fork_of(const Bundle *bundle, int lane, int fork) {
    return (char *)bundle->members[lane] + member_fork_at(bundle->setup, fork);
}

static void hang_strands(Bundle *bundle) {
    bundle->parent = bundle->anchor;
    bundle->head_motion = bundle->anchor_motion;
    bundle->clear_middle = wv3_zero();
    bundle->clearance = wf_splat(0);
    if (bundle->strands[0]->fork < 0)
        return;
    void *records[SN_WIDTH];
    for (int lane = 0; lane < SN_WIDTH; lane++)
        records[lane] = fork_of(bundle, lane, bundle->strands[lane]->fork);
    WIDE_GATHER(records, 0, &bundle->parent);
}

static void keep_forks(const Bundle *bundle, Spare *spare) {
    void *records[SN_WIDTH];
    bool any = false;
    for (int lane = 0; lane < SN_WIDTH; lane++) {
        int fork = bundle_bone(bundle, lane)->fork;
        records[lane] = fork < 0 ? &spare->fork : fork_of(bundle, lane, fork);
        any |= fork >= 0;
    }
    if (any)
        WIDE_SCATTER(records, 0, &bundle->parent);
}

static void row_of_strands(Bundle *bundle, int depth, Spare *spare) {
    const SpringSetup *setup = bundle->setup;
    void *transforms[SN_WIDTH], *states[SN_WIDTH], *tips[SN_WIDTH];
    Transform *pose = bundle->poses[0];
    BoneState *kept = (BoneState *)((char *)bundle->states[0] + spring_bones_at(setup));
    for (int lane = 0; lane < SN_WIDTH; lane++) {
        const Strand *strand = bundle->strands[lane];
        bool ended = depth >= strand->bone_count;
        const SpringBone *bone = ended ? &no_bone : &setup->bones[strand->first_bone + depth];
        bundle->bones[lane] = bone;
        transforms[lane] = ended ? &spare->transform : &pose[bone->joint];
        states[lane] = ended ? &spare->state : &kept[strand->first_bone + depth];
    }
    for (int lane = 0; lane < SN_WIDTH && !bundle->vrm; lane++) {
        const SpringBone *bone = bundle->bones[lane];
        tips[lane] = bone->tip_joint < 0 ? (void *)&bone->shape.tip : &pose[bone->tip_joint].translation;
    }
    WIDE(sn_spring_row)(bundle, &(Row){{transforms}, {states}, {bundle->vrm ? NULL : tips}});
}

static void row_of_characters(Bundle *bundle, int depth) {
    int index = bundle->strands[0]->first_bone + depth;
    const SpringBone *bone = bundle->bones[0] = &bundle->setup->bones[index];
    Row row = {{bundle->poses, (size_t)bone->joint * sizeof(Transform)},
               {bundle->states, spring_bones_at(bundle->setup) + (size_t)index * sizeof(BoneState)}};
    fetch_ahead(row.transforms);
    fetch_ahead(row.states);
    if (bone->tip_joint >= 0)
        row.tips = (Places){bundle->poses, (size_t)bone->tip_joint * sizeof(Transform)};
    WIDE(sn_spring_row)(bundle, &row);
}

/* Puts the next strands in the lanes, and returns how many it took. */
static int take_strands(Bundle *bundle, int first) {
    const Strand *strands = bundle->setup->strands + first;
    int most = bundle->one_character ? i_min(SN_WIDTH, bundle->setup->strand_count - first) : 1, taken = 1;
    while (taken < most && strands[taken].generation == strands->generation)
        taken++;
    for (int lane = 0; lane < SN_WIDTH; lane++)
        bundle->strands[lane] = strands + (lane < taken ? lane : 0);
    if (bundle->one_character)
        bundle->count = taken;
    return taken;
}

static void run_pass(Bundle *bundle) {
    const SpringSetup *setup = bundle->setup;
    Spare spare = {transform_identity()};
    SPREAD(bundle->members, offsetof(Member, pass), bundle->one_character, &bundle->pass);
    place_obstacles(bundle);
    for (int first = 0, taken; first < setup->strand_count; first += taken) {
        const Strand *strand = &setup->strands[first];
        taken = take_strands(bundle, first);
        if (first == 0 || (bundle->one_character && SN_WIDTH > 1) || strand->anchor != strand[-1].anchor)
            place_anchors(bundle);
        if (!setup->all_touch)
            choose_obstacles(bundle);
        read_feel(bundle);
        cancel_centers(bundle);
        hang_strands(bundle);
        for (int depth = 0; depth < strand->bone_count; depth++) {
            if (bundle->one_character)
                row_of_strands(bundle, depth, &spare);
            else
                row_of_characters(bundle, depth);
            if (setup->fork_count > 0)
                keep_forks(bundle, &spare);
        }
    }
}

void WIDE(sn_spring_advance)(const SpringBatch *batch) {
    const SpringSetup *setup = batch->setup;
    Bundle bundle;
    bundle.setup = setup;
    bundle.ground = batch->ground;
    bundle.obstacles = batch->obstacles;
    bundle.count = batch->count;
    bundle.one_character = batch->count == 1;
    bundle.vrm = setup->integrator == INTEGRATOR_VRM;
    bundle.whole_bone = setup->collide == COLLIDE_BONE;
    int pass_count = 0;
    for (int lane = 0; lane < SN_WIDTH; lane++) {
        Member *member = batch->members[lane < batch->count ? lane : 0];
        bundle.members[lane] = member;
        bundle.poses[lane] = member->pose;
        bundle.states[lane] = member->state;
        bundle.settings[lane] = member->settings;
        pass_count = i_max(pass_count, member->pass_count);
    }
    for (int pass = 0; pass < pass_count; pass++) {
        for (int i = 0; i < batch->count; i++)
            sn_spring_begin_pass(setup, batch->members[i], pass);
        run_pass(&bundle);
    }
}
