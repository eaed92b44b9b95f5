#include "anatomy/namesakes.h"

#include "anatomy/anatomy.h"
#include "base/hash.h"

#include <string.h>

/* Shares of the bones' whole length, by which their lengths and their ends may differ. */
#define MOST_STRETCH 0.004f
#define MOST_MISFIT 0.01f
#define MOST_POSED_MISFIT 0.03f /* in model space, where the poses count too */

/* A skeleton's names, without namespaces and without the first `prefix_length` characters of `prefix`. */
typedef struct Names {
    const SinewSkeleton *skeleton;
    const char *prefix;
    size_t prefix_length;
} Names;

static const char *without_namespace(const char *name) {
    for (const char *c = name; *c; c++)
        name = *c == ':' || *c == '|' ? c + 1 : name;
    return name;
}

static const char *plain_name(const Names *names, int joint) {
    const char *name = without_namespace(names->skeleton->names[joint]);
    return strncmp(name, names->prefix, names->prefix_length) == 0 ? name + names->prefix_length : name;
}

/* The slot of an open hash table that holds 1 + the joint of that name, or the empty one where it would be.
 */
static int *slot_of(int *slots, const Names *names, const char *name) {
    uint64_t size = 2 * (uint64_t)names->skeleton->joint_count,
             at = sn_hash(SN_HASH_START, name, strlen(name)) % size;
    while (slots[at] && strcmp(plain_name(names, slots[at] - 1), name) != 0)
        at = (at + 1) % size;
    return &slots[at];
}

/* Of the joints that share a name, one of a skin wins, and then the one with most below it. */
static int *index_names(const Names *names, Arena *arena) {
    const SinewSkeleton *skeleton = names->skeleton;
    int *slots = SN_NEW(arena, int, 2 * skeleton->joint_count);
    for (int joint = 0; slots && joint < skeleton->joint_count; joint++) {
        int *slot = slot_of(slots, names, plain_name(names, joint)), rival = *slot - 1;
        if (rival < 0 || (skeleton->skinned[joint] != skeleton->skinned[rival]
                              ? skeleton->skinned[joint]
                              : skeleton->subtree_size[joint] > skeleton->subtree_size[rival]))
            *slot = joint + 1;
    }
    return slots;
}

static int *pair_names(const Names *target, const Names *source, int *found, Arena *arena) {
    int *own = index_names(target, arena), *other = index_names(source, arena);
    int *namesakes = own && other ? SN_NEW(arena, int, target->skeleton->joint_count) : NULL;
    *found = 0;
    for (int joint = 0; namesakes && joint < target->skeleton->joint_count; joint++) {
        const char *name = plain_name(target, joint);
        namesakes[joint] =
            name[0] && *slot_of(own, target, name) == joint + 1 ? *slot_of(other, source, name) - 1 : -1;
        *found += namesakes[joint] >= 0;
    }
    return namesakes;
}

/* Converters write a namespace into the name, as "rig_Hips" or "rigHips". What the names of the two bodies'
 * roots do not share at their ends is taken for such prefixes, if more joints then have a namesake. */
int *sn_find_namesakes(const SinewSkeleton *target, const SinewSkeleton *source, Arena *arena) {
    Names own = {target, without_namespace(target->names[sn_body_root(target)])};
    Names other = {source, without_namespace(source->names[sn_body_root(source)])};
    int found_whole, found_trimmed;
    int *whole = pair_names(&own, &other, &found_whole, arena);
    own.prefix_length = strlen(own.prefix);
    other.prefix_length = strlen(other.prefix);
    while (own.prefix_length > 0 && other.prefix_length > 0 &&
           own.prefix[own.prefix_length - 1] == other.prefix[other.prefix_length - 1]) {
        own.prefix_length--;
        other.prefix_length--;
    }
    if (!whole || !own.prefix[own.prefix_length] || own.prefix_length + other.prefix_length == 0)
        return whole;
    int *trimmed = pair_names(&own, &other, &found_trimmed, arena);
    /* The roots always pair, which shows nothing. */
    return !trimmed || found_trimmed > found_whole + 1 ? trimmed : whole;
}

/* Whether a joint's namesake hangs from its parent's. */
static bool hangs_alike(const SinewSkeleton *target, const SinewSkeleton *source, const int *namesakes,
                        int joint) {
    int parent = target->parents[joint];
    return parent >= 0 && namesakes[joint] >= 0 && namesakes[parent] >= 0 &&
           source->parents[namesakes[joint]] == namesakes[parent];
}

bool sn_tags_by_name(TagList *list, const TagList *tags, const SinewSkeleton *target,
                     const SinewSkeleton *source, const int *namesakes, Arena *arena) {
    static const char *const needed[] = {"spine", "chest", "neck", "head", "_arm", "_hand", "_leg", "_foot"};
    *list = (TagList){0, SN_NEW(arena, Tag, tags->count)};
    for (int i = 0; list->tags && i < tags->count; i++) {
        Tag tag = tags->tags[i];
        for (int k = 0; k < SN_COUNT(needed); k++) {
            bool is_detached = strstr(tag.name, "_foot") && namesakes[tag.joint] >= 0;
            if (strstr(tag.name, needed[k]) && !is_detached &&
                !hangs_alike(target, source, namesakes, tag.joint)) {
                list->count = 0;
                return true;
            }
        }
        if (namesakes[tag.joint] >= 0)
            list->tags[list->count++] = (Tag){tag.name, namesakes[tag.joint]};
    }
    return list->tags != NULL;
}

/* A joint's offset in the model's units: in its parent's axes, or else in model space and turned. */
static Vec3 offset_of(const SinewSkeleton *skeleton, int joint, const Quat *turn) {
    Matrix parent = sn_rest_parent(skeleton, joint);
    Vec3 own = skeleton->rest[joint].translation;
    return turn ? q_rotate(*turn, m_vector(&parent, own))
                : v3_mul(own, v3(v3_length(parent.x), v3_length(parent.y), v3_length(parent.z)));
}

/* Hips, loose feet and controls travel, so their offsets say nothing about the skeleton. */
static bool travels(const Motion *motion, int joint) {
    Vec3 first = motion->poses[joint].translation;
    for (int frame = 1; frame < motion->frame_count; frame++)
        if (v3_distance(sn_motion_pose(motion, frame)[joint].translation, first) > 0.02f * v3_length(first))
            return true;
    return false;
}

float sn_same_skeleton(const Likeness *likeness) {
    const SinewSkeleton *target = likeness->target, *source = likeness->source;
    const int *namesakes = likeness->namesakes;
    int hips = likeness->hips;
    Quat unturned = q_identity();
    bool flagged = memchr(target->skinned, true, (size_t)target->joint_count) != NULL;
    float own = 0, other = 0, misfit = 0, stretch = 0;
    int bones = 0, shared = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (int joint = 0; joint < target->joint_count; joint++) {
            int twin = namesakes[joint];
            if ((flagged && !target->skinned[joint]) || target->parents[joint] < 0 ||
                (hips >= 0 && sn_in_subtree(target, joint, hips)))
                continue;
            bones++;
            if (!hangs_alike(target, source, namesakes, joint))
                continue;
            shared++;
            if (travels(likeness->motion, twin))
                continue;
            Vec3 a = offset_of(target, joint, likeness->facing ? &unturned : NULL);
            Vec3 b = offset_of(source, twin, likeness->facing);
            own += pass ? 0 : v3_length(a);
            other += pass ? 0 : v3_length(b);
            stretch += pass ? f_abs(v3_length(a) - v3_length(b) * own / other) : 0;
            misfit += pass ? v3_distance(a, v3_scale(b, own / other)) : 0;
        }
        if (!(own > 0 && other > 0) || 3 * shared < bones)
            return 0;
    }
    float most = likeness->facing ? MOST_POSED_MISFIT : MOST_MISFIT;
    return stretch < MOST_STRETCH * own && misfit < most * own ? own / other : 0;
}
