/* The file's skeleton is the human bones alone, unrotated in a T-pose that faces +Z. Only the hips may move,
 * so they take the character's travel. */
#include "io/vrma.h"

#include "anatomy/neutral.h"
#include "io/gltf/draft.h"
#include "io/humanoid.h"
#include "math/float_mode.h"

#include <stdio.h>
#include <string.h>

enum { MOST_BONES = 64 };

typedef struct Bone {
    char tag[40];
    int joint, parent; /* the parent is a bone, or -1 */
    Vec3 along;        /* the way that its parent points at it in a T-pose, or zero */
    Vec3 at;           /* in the T-pose */
    Quat straighten;   /* from the model's neutral pose to the T-pose */
    float *rotations;
} Bone;

typedef struct Human {
    Neutral neutral;
    Quat facing; /* from the model's space to the file's */
    int count;
    Bone bones[MOST_BONES];
    const char *missing;
} Human;

/* Gives the bone, or its parent when the model lacks it. */
static int add_bone(Human *human, const char *side, const char *part, int parent, bool required, Vec3 along) {
    Bone *bone = &human->bones[human->count];
    *bone = (Bone){.joint = sn_tagged(&human->neutral.tags, side, part), .parent = parent, .along = along};
    snprintf(bone->tag, sizeof bone->tag, "%s%s%s", side ? side : "", side ? "_" : "", part);
    if (bone->joint < 0 && required && !human->missing)
        human->missing = human->bones[human->count++].tag;
    return bone->joint < 0 ? parent : human->count++;
}

static void add_side(Human *human, const char *side, int chest, Vec3 out) {
    static const char *const fingers[][3] = {{"middle_proximal", "middle_intermediate", "middle_distal"},
                                             {"index_proximal", "index_intermediate", "index_distal"},
                                             {"ring_proximal", "ring_intermediate", "ring_distal"},
                                             {"little_proximal", "little_intermediate", "little_distal"},
                                             {"thumb_metacarpal", "thumb_proximal", "thumb_distal"}};
    Vec3 any = v3_zero(), down = v3(0, -1, 0);
    int bone = add_bone(human, side, "upper_leg", 0, true, any);
    bone = add_bone(human, side, "lower_leg", bone, true, down);
    add_bone(human, side, "toes", add_bone(human, side, "foot", bone, true, down), false, any);
    bone =
        add_bone(human, side, "upper_arm", add_bone(human, side, "shoulder", chest, false, any), true, any);
    int hand = add_bone(human, side, "hand", add_bone(human, side, "lower_arm", bone, true, out), true, out);
    for (int finger = 0; finger < SN_COUNT(fingers); finger++) {
        bone = hand;
        for (int i = 0; i < 3; i++) {
            bool straight = finger < 4 && (bone != hand || (finger == 0 && i == 0));
            bone = add_bone(human, side, fingers[finger][i], bone, false, straight ? out : any);
        }
    }
}

/* The eyes are left out, since a player turns them by its gaze. */
static void list_bones(Human *human) {
    static const char *const trunk[] = {"hips", "spine", "chest", "upper_chest"};
    int chest = -1;
    for (int i = 0; i < SN_COUNT(trunk); i++)
        chest = add_bone(human, NULL, trunk[i], chest, i < 2, v3_zero());
    int neck = add_bone(human, NULL, "neck", chest, false, v3_zero());
    add_bone(human, NULL, "jaw", add_bone(human, NULL, "head", neck, true, v3_zero()), false, v3_zero());
    add_side(human, "left", chest, v3(1, 0, 0));
    add_side(human, "right", chest, v3(-1, 0, 0));
}

static Vec3 offset_of(const Human *human, const Bone *bone) {
    const SinewSkeleton *pose = &human->neutral.skeleton;
    Vec3 above = bone->parent < 0 ? v3_zero() : sn_rest_position(pose, human->bones[bone->parent].joint);
    return q_rotate(human->facing, v3_sub(sn_rest_position(pose, bone->joint), above));
}

/* An avatar's own rest pose is the T-pose that players take, however it looks. */
static void make_t_pose(Human *human, bool as_it_is) {
    for (int index = 0; index < human->count; index++) {
        Bone *bone = &human->bones[index];
        const Bone *parent =
            bone->parent < 0 ? &(Bone){.straighten = q_identity()} : &human->bones[bone->parent];
        bone->at = v3_add(parent->at, q_rotate(parent->straighten, offset_of(human, bone)));
        bone->straighten = strstr(bone->tag, "_foot") ? q_identity() : parent->straighten;
        for (const Bone *child = bone + 1; !as_it_is && child < human->bones + human->count; child++) {
            if (child->parent != index || v3_length(child->along) == 0)
                continue;
            Vec3 own = v3_unit_or(q_rotate(bone->straighten, offset_of(human, child)), child->along);
            bone->straighten = q_mul(q_arc(own, child->along), bone->straighten);
        }
    }
}

static bool find_human(Human *human, const SinewModel *model, const Recording *recording, Arena *arena,
                       SinewError *error) {
    const SinewSkeleton *skeleton = recording->skeleton;
    NeutralDef def = {&(Motion){skeleton}};
    HumanTags map;
    if (!sn_model_bind_pose(model, arena, &def.bind, error))
        return false;
    def.tags.tags = sn_human_tags(&map, model, skeleton, NULL, 0, arena)
                        ? SN_NEW(arena, Tag, (size_t)map.count + (size_t)recording->tags.count)
                        : NULL;
    if (!def.tags.tags)
        return sn_fail_memory(error);
    for (int i = 0; i < map.count; i++)
        def.tags.tags[def.tags.count++] = (Tag){map.tags[i].name, map.tags[i].joint};
    for (int i = 0; i < recording->tags.count; i++)
        def.tags.tags[def.tags.count++] = recording->tags.tags[i];
    if (!sn_neutral_find(&human->neutral, &def, arena, error))
        return false;
    if (map.count > 0)
        human->neutral = (Neutral){NEUTRAL_REST,
                                   *skeleton,
                                   v3_unit_or(skeleton->forward, human->neutral.forward),
                                   {map.count, def.tags.tags}};
    Vec3 forward = human->neutral.forward;
    human->facing = q_inverse(q_from_axes(v3_cross(skeleton->up, forward), skeleton->up, forward));
    list_bones(human);
    if (human->missing)
        return sn_fail(
            error, SINEW_ERROR_INPUT,
            "a .vrma holds only a person's motion, and %s has no joint tagged \"%s\"; tag one in the rig, "
            "or use .glb",
            model->name, human->missing);
    make_t_pose(human, map.count > 0);
    return true;
}

static void take_frame(Human *human, const Matrix *matrices, size_t frame, Vec3 *hips) {
    Quat turns[MOST_BONES];
    for (int index = 0; index < human->count; index++) {
        Bone *bone = &human->bones[index];
        Quat rest = m_rotation(&human->neutral.skeleton.rest_model[bone->joint]);
        Quat turn = q_mul(q_mul(human->facing, m_rotation(&matrices[bone->joint])),
                          q_inverse(q_mul(human->facing, rest)));
        turns[index] = q_mul(turn, q_inverse(bone->straighten));
        Quat own =
            q_unit(bone->parent < 0 ? turns[index] : q_mul(q_inverse(turns[bone->parent]), turns[index]));
        Quat before = own;
        if (frame > 0)
            memcpy(&before, bone->rotations + 4 * (frame - 1), sizeof before);
        own = q_scale(own, f_sign(q_dot(own, before)));
        memcpy(bone->rotations + 4 * frame, &own, sizeof own);
    }
    hips[frame] = q_rotate(human->facing, matrices[human->bones[0].joint].origin);
}

/* "left_upper_arm" becomes "leftUpperArm". */
static bool add_node(SinewModel *vrma, json_t *map, const Human *human, int index, SinewError *error) {
    const Bone *bone = &human->bones[index];
    char name[sizeof bone->tag] = "", *next = name;
    for (const char *c = bone->tag; *c; c++)
        *next++ = (char)(*c == '_' ? *++c - 'a' + 'A' : *c);
    Vec3 offset = bone->parent < 0 ? bone->at : v3_sub(bone->at, human->bones[bone->parent].at);
    return sn_add_node(vrma, name, bone->parent, &(Transform){offset, q_identity(), v3(1, 1, 1)}, error) >=
               0 &&
           (sn_json_set(map, name, json_pack("{si}", "node", index)) || sn_fail_memory(error));
}

static bool fill(SinewModel *vrma, Human *human, const Recording *recording, SinewError *error) {
    Arena *arena = &vrma->arena;
    int frames = recording->frame_count;
    Transform *pose = SN_NEW(arena, Transform, recording->skeleton->joint_count);
    Matrix *matrices = SN_NEW(arena, Matrix, recording->skeleton->joint_count);
    Vec3 *hips = SN_NEW(arena, Vec3, frames);
    if (!pose || !matrices || !hips ||
        !sn_list_extension(vrma->root, "extensionsUsed", "VRMC_vrm_animation") ||
        !sn_json_set(
            vrma->root, "extensions",
            json_pack("{s{sss{s{}}}}", "VRMC_vrm_animation", "specVersion", "1.0", "humanoid", "humanBones")))
        return sn_fail_memory(error);
    json_t *map = json_object_get(
        json_object_get(sn_json_extension(vrma->root, "VRMC_vrm_animation"), "humanoid"), "humanBones");
    SinewChannel channels[MOST_BONES + 1] = {
        {0, SINEW_TRANSLATION, SINEW_LINEAR, frames, recording->times, (const float *)hips}};
    for (int index = 0; index < human->count; index++) {
        float *rotations = human->bones[index].rotations = SN_NEW(arena, float, 4 * (size_t)frames);
        if (!rotations)
            return sn_fail_memory(error);
        if (!add_node(vrma, map, human, index, error))
            return false;
        channels[1 + index] =
            (SinewChannel){index, SINEW_ROTATION, SINEW_LINEAR, frames, recording->times, rotations};
    }
    for (int frame = 0; frame < frames; frame++) {
        sn_recording_pose(recording, frame, pose);
        sinew_pose_matrices(recording->skeleton, pose, matrices);
        take_frame(human, matrices, (size_t)frame, hips);
    }
    return sn_add_animation(vrma, recording->name ? recording->name : "sinew", channels, 1 + human->count,
                            error) >= 0;
}

SinewModel *sn_vrma_create(const SinewModel *model, const Recording *recording, SinewError *error) {
    if (!recording || recording->frame_count == 0 ||
        recording->skeleton->joint_count > sn_json_count(model->root, "nodes")) {
        sn_fail(error, SINEW_ERROR_INPUT,
                "a .vrma holds only an animation of the model, and there is none; use .glb");
        return NULL;
    }
    SinewModel *vrma = sn_model_create(model->name, &model->options, error);
    FloatMode host = sn_float_mode_enter();
    Human human = {0};
    bool done = vrma && find_human(&human, model, recording, &vrma->arena, error) &&
                fill(vrma, &human, recording, error);
    sn_float_mode_leave(host);
    if (done)
        return vrma;
    sinew_model_destroy(vrma);
    return NULL;
}
