#include "style/take.h"

#define SMOOTHING (1.0f / 120) /* seconds, each way */
#define CLOSING_SHARE 0.3f     /* of the loop */
#define CENTRING_SAMPLES 24

/* Exporters often put the first key at frame 1, and the hold before it is no part of the loop. */
static float first_key_time(const SinewClip *clip) {
    float first = clip->duration;
    for (int i = 0; i < clip->track_count; i++)
        first = f_min(first, clip->tracks[i].times[0]);
    return f_max(first, 0);
}

bool sn_take_begin(Take *take, const CycleRig *rig, const SinewClip *clip, Arena *scratch) {
    int joints = rig->skeleton->joint_count;
    *take = (Take){rig,
                   clip,
                   first_key_time(clip),
                   .seam = SN_NEW(scratch, Transform, joints),
                   .pose = SN_NEW(scratch, Transform, joints),
                   .spare = SN_NEW(scratch, Transform, joints),
                   .matrices = SN_NEW(scratch, Matrix, joints)};
    take->duration = clip->duration - take->start;
    return take->seam && take->pose && take->spare && take->matrices;
}

static void find_matrices(Take *take) {
    sinew_pose_matrices(take->rig->skeleton, take->pose, take->matrices);
}

/* Gives a joint all that those above it do, moved by `change` in model space, and puts those at rest. */
static void pin_joint(Take *take, int joint, const Matrix *change) {
    const SinewSkeleton *skeleton = take->rig->skeleton;
    Matrix parent = sn_rest_parent(skeleton, joint), inward = m_inverse(&parent);
    int above = skeleton->parents[joint];
    Matrix model = above < 0 ? *change : m_mul(change, &take->matrices[above]),
           local = m_mul(&inward, &model);
    Transform *own = &take->pose[joint];
    own->translation = m_point(&local, own->translation);
    own->rotation = q_unit(q_mul(m_rotation(&local), own->rotation));
    for (; above >= 0; above = skeleton->parents[above])
        take->pose[above] = skeleton->rest[above];
}

static void remove_root_motion(Take *take, float share) {
    const CycleRig *rig = take->rig;
    const CharacterSpace *space = &rig->physique->space;
    Quat turn = q_about(rig->skeleton->up, -(take->heading + take->turn * share));
    Vec3 root = sn_from_character(space, v3_add_scaled(take->origin, take->travel, share));
    Matrix change = m_rigid(turn, v3_sub(space->origin, q_rotate(turn, root)));
    for (int i = 0; i < rig->carriers.count; i++)
        pin_joint(take, rig->carriers.joints[i], &change);
    for (const Leg *leg = rig->physique->legs; leg < rig->physique->legs + rig->physique->leg_count; leg++) {
        if (leg->detached && !sn_is_carried(rig->skeleton, &rig->carriers, leg->foot))
            pin_joint(take, leg->foot, &change);
    }
}

static void sample_pose(Take *take, float share) {
    if (take->closed)
        share = sn_wrap(take->reversed ? -share : share);
    float played = take->duration - take->gap, seconds = share * (take->closed ? take->duration : played);
    sn_clip_sample(take->clip, take->start + f_min(seconds, played), take->pose, 1);
    find_matrices(take);
    remove_root_motion(take, f_min(seconds / played, 1));
    share = take->gap > 0 ? f_saturate((seconds - played) / take->gap)
                          : f_smoothstep(1 - (1 - share) / CLOSING_SHARE);
    for (int joint = 0; take->closed && joint < take->rig->skeleton->joint_count; joint++) {
        Transform *local = &take->pose[joint];
        const Transform *seam = &take->seam[joint];
        local->translation = v3_add_scaled(local->translation, seam->translation, share);
        local->rotation = q_mul(q_nlerp(q_identity(), seam->rotation, share), local->rotation);
        local->scale = v3_add_scaled(local->scale, seam->scale, share);
    }
}

void sn_take_sample(Take *take, float share) {
    sample_pose(take, share);
    find_matrices(take);
}

static void keep_pose(Take *take) {
    Transform *kept = take->pose;
    take->pose = take->spare;
    take->spare = kept;
}

void sn_take_sample_smoothly(Take *take, float share) {
    sample_pose(take, share - SMOOTHING / take->duration);
    keep_pose(take);
    sample_pose(take, share + SMOOTHING / take->duration);
    for (int joint = 0; joint < take->rig->skeleton->joint_count; joint++) {
        Transform *late = &take->pose[joint];
        const Transform *early = &take->spare[joint];
        *late = (Transform){v3_lerp(early->translation, late->translation, 0.5f),
                            q_nlerp(early->rotation, late->rotation, 0.5f),
                            v3_lerp(early->scale, late->scale, 0.5f)};
    }
    find_matrices(take);
}

Vec3 sn_take_point(const Take *take, int joint, Vec3 local) {
    return sn_to_character(&take->rig->physique->space, m_point(&take->matrices[joint], local));
}

Vec3 sn_take_hips(const Take *take) {
    const Physique *physique = take->rig->physique;
    Vec3 sum = v3_zero();
    for (int leg = 0; leg < physique->leg_count; leg++)
        sum = v3_add(sum, sn_take_point(take, physique->legs[leg].joints[0].joint, v3_zero()));
    return v3_scale(sum, 1 / (float)physique->leg_count);
}

/* From rest, in character axes. */
static Quat turn_of(const Take *take, int joint) {
    Quat axes = take->rig->physique->space.axes;
    Quat turn = q_mul(m_rotation(&take->matrices[joint]),
                      q_inverse(m_rotation(&take->rig->skeleton->rest_model[joint])));
    return q_mul(q_mul(q_inverse(axes), turn), axes);
}

Quat sn_take_pelvis(const Take *take) {
    const Physique *physique = take->rig->physique;
    int pelvis = take->rig->skeleton->parents[physique->legs[physique->leg_count - 1].joints[0].joint];
    return pelvis < 0 ? q_identity() : turn_of(take, pelvis);
}

/* By its side axis, which a lean or a rear does not tip. */
float sn_take_heading(const Take *take) {
    return v3_angle_about(AXIS_SIDE, q_rotate(sn_take_pelvis(take), AXIS_SIDE), AXIS_UP);
}

void sn_take_leg(const Take *take, int index, LegSample *sample) {
    const Leg *leg = &take->rig->physique->legs[index];
    const Contacts *contacts = &take->rig->contacts[index];
    sample->hip = sn_take_point(take, leg->joints[0].joint, v3_zero());
    sample->end = sn_take_point(take, leg->end_holder, leg->held_end);
    sample->rotation = turn_of(take, leg->foot);
    sample->centre = v3_add(sn_take_point(take, leg->foot, v3_zero()),
                            q_rotate(sample->rotation, v3_sub(leg->sole.centre, leg->foot_position)));
    sample->lowest = 0;
    for (int i = 0; i < contacts->count; i++) {
        const SkinnedContact *contact = &take->rig->skinned[index * SN_MAX_SOLE_POINTS + i];
        Vec3 point = v3_zero();
        for (int j = 0; j < SN_COUNT(contact->shares); j++)
            point = v3_add_scaled(
                point, m_point(&take->matrices[contact->shares[j].joint], contact->shares[j].point),
                contact->weights[j]);
        sample->points[i] = sn_to_character(&take->rig->physique->space, point);
        if (sample->points[i].y < sample->points[sample->lowest].y)
            sample->lowest = i;
    }
}

void sn_take_close(Take *take, bool aligned) {
    take->closed = false;
    take->origin = take->travel = v3_zero();
    take->heading = take->turn = 0;
    sn_take_sample(take, 0);
    Vec3 first = sn_take_hips(take), centre = v3_zero();
    float facing = sn_take_heading(take), heading = 0;
    sn_take_sample(take, 1);
    Vec3 travel = v3_reject(v3_sub(sn_take_hips(take), first), AXIS_UP);
    float turn = sn_nearest_turn(sn_take_heading(take) - facing);
    for (int i = 0; i < CENTRING_SAMPLES; i++) {
        float share = (float)i / CENTRING_SAMPLES;
        sn_take_sample(take, share);
        centre = v3_add(centre, v3_add_scaled(sn_take_hips(take), travel, -share));
        heading += sn_nearest_turn(sn_take_heading(take) - facing - turn * share) / CENTRING_SAMPLES;
    }
    take->origin = v3_reject(v3_scale(centre, 1.0f / CENTRING_SAMPLES), AXIS_UP);
    take->travel = travel;
    take->heading = aligned ? facing + heading : 0;
    take->turn = turn;
    sample_pose(take, 0);
    keep_pose(take);
    sample_pose(take, 1);
    for (int joint = 0; joint < take->rig->skeleton->joint_count; joint++) {
        const Transform *start = &take->spare[joint], *end = &take->pose[joint];
        take->seam[joint] =
            (Transform){v3_sub(start->translation, end->translation),
                        q_mul(start->rotation, q_inverse(end->rotation)), v3_sub(start->scale, end->scale)};
    }
    take->closed = true;
}
