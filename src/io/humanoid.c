#include "io/humanoid.h"

#include "io/gltf/fields.h"

#include <string.h>

enum { MOST_HUMAN_BONES = 128, LONGEST_TAG = 48 };

typedef struct Tags {
    int count;
    SinewTag *tags;
    char (*names)[LONGEST_TAG];
} Tags;

/* "leftUpperArm" becomes "left_upper_arm". VRM 0.x names each thumb joint after the next one. */
static void add_bone(Tags *tags, const char *bone, int joint, bool version_0) {
    char *name = tags->names[tags->count];
    size_t length = 0;
    for (; *bone && length < LONGEST_TAG - 12; bone++) {
        bool capital = *bone >= 'A' && *bone <= 'Z';
        if (capital)
            name[length++] = '_';
        name[length++] = (char)(capital ? *bone - 'A' + 'a' : *bone);
    }
    name[length] = 0;
    char *thumb = version_0 ? strstr(name, "thumb_") : NULL;
    if (thumb && strcmp(thumb, "thumb_proximal") == 0)
        memcpy(thumb, "thumb_metacarpal", sizeof "thumb_metacarpal");
    else if (thumb && strcmp(thumb, "thumb_intermediate") == 0)
        memcpy(thumb, "thumb_proximal", sizeof "thumb_proximal");
    if (joint >= 0)
        tags->tags[tags->count++] = (SinewTag){name, joint};
}

static void add_humanoid(Tags *tags, const SinewModel *model, const SinewSkeleton *skeleton) {
    static const char *const extensions[] = {"VRMC_vrm", "VRMC_vrm_animation", "VRM"};
    json_t *bones = NULL, *bone;
    for (int i = 0; i < SN_COUNT(extensions) && !bones; i++)
        bones = json_object_get(json_object_get(sn_json_extension(model->root, extensions[i]), "humanoid"),
                                "humanBones");
    int joints = sinew_skeleton_joint_count(skeleton), left = MOST_HUMAN_BONES;
    const char *name;
    json_object_foreach(bones, name, bone) {
        if (left-- > 0)
            add_bone(tags, name, sn_json_as_index(json_object_get(bone, "node"), joints), false);
    }
    for (size_t i = 0; i < json_array_size(bones) && i < MOST_HUMAN_BONES; i++) {
        bone = json_array_get(bones, i);
        add_bone(tags, sn_json_text(bone, "bone"), sn_json_as_index(json_object_get(bone, "node"), joints),
                 true);
    }
}

bool sn_human_tags(HumanTags *found, const SinewModel *model, const SinewSkeleton *skeleton,
                   const SinewTag *given, int count, Arena *arena) {
    size_t room = (size_t)count + MOST_HUMAN_BONES;
    Tags *tags = &(Tags){count, SN_NEW(arena, SinewTag, room), sn_arena_allocate(arena, room, LONGEST_TAG)};
    if (!tags->tags || !tags->names)
        return false;
    for (int i = 0; i < count; i++)
        tags->tags[i] = given[i];
    add_humanoid(tags, model, skeleton);
    *found = (HumanTags){tags->count, tags->tags};
    return true;
}

bool sn_is_vrm(const SinewModel *model) {
    return sn_json_extension(model->root, "VRMC_vrm") || sn_json_extension(model->root, "VRM");
}

bool sn_is_vrma(const SinewModel *model) {
    return sn_json_extension(model->root, "VRMC_vrm_animation") != NULL;
}
