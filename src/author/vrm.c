/* VRM's humanoid map as tags, and its node constraints as processors. */
#include "author/vrm.h"

#include "author/builder.h"
#include "math/float_mode.h"
#include "registry/tables.h"

#include <string.h>

#define LONGEST_BONE_NAME 40
#define MOST_BONES 256

/* "leftUpperArm" becomes "left_upper_arm". */
static const char *tag_name(Arena *arena, const char *bone) {
    char name[2 * LONGEST_BONE_NAME];
    size_t length = 0;
    for (; *bone; bone++) {
        bool capital = *bone >= 'A' && *bone <= 'Z';
        if (capital && length > 0)
            name[length++] = '_';
        name[length++] = (char)(capital ? *bone - 'A' + 'a' : *bone);
    }
    return sn_arena_text(arena, name, length);
}

/* VRM 1.0 moved the thumb's names along by one joint. */
static const char *modern_name(const char *bone) {
    static const char *const renamed[][2] = {{"leftThumbProximal", "leftThumbMetacarpal"},
                                             {"leftThumbIntermediate", "leftThumbProximal"},
                                             {"rightThumbProximal", "rightThumbMetacarpal"},
                                             {"rightThumbIntermediate", "rightThumbProximal"}};
    for (int i = 0; i < SN_COUNT(renamed); i++) {
        if (strcmp(bone, renamed[i][0]) == 0)
            return renamed[i][1];
    }
    return bone;
}

static const Value *human_bones(const Vrm *vrm) {
    static const char *const holders[] = {"VRMC_vrm", "VRMC_vrm_animation", "VRM"};
    const Value *bones = NULL;
    for (int i = 0; i < SN_COUNT(holders) && !bones; i++)
        bones =
            sn_value_get(sn_value_get(sn_value_get(vrm->extensions, holders[i]), "humanoid"), "humanBones");
    return bones;
}

static void add_tags(Vrm *vrm, TagList *tags) {
    RigDraft *draft = &vrm->draft;
    const Value *bones = human_bones(vrm);
    if (!bones)
        return;
    Value *written = sn_draft_object(draft, vrm->rig, "tags");
    SN_EACH (bone, bones) {
        const char *name =
            bones->kind == VALUE_OBJECT ? bone->key : modern_name(sn_value_get_text(bone, "bone", ""));
        int joint = vrm_node(vrm, sn_value_get(bone, "node"));
        if (joint < 0 || !name[0] || strlen(name) > LONGEST_BONE_NAME || tags->count == MOST_BONES)
            continue;
        const char *tag = tag_name(draft->arena, name);
        draft->out_of_memory |= !tag;
        if (!tag)
            return;
        JointLabel spare;
        tags->tags[tags->count++] = (Tag){tag, joint};
        sn_draft_text(draft, written, tag, sn_joint_label(draft->skeleton, joint, &spare));
    }
}

/* From "X", or "NegativeZ"; zero for anything else. */
static Vec3 named_axis(const char *name) {
    bool negative = strncmp(name, "Negative", 8) == 0;
    name += negative || strncmp(name, "Positive", 8) == 0 ? 8 : 0;
    float sign = negative ? -1 : 1;
    return v3(strcmp(name, "X") == 0 ? sign : 0, strcmp(name, "Y") == 0 ? sign : 0,
              strcmp(name, "Z") == 0 ? sign : 0);
}

static void add_constraint(Vrm *vrm, int joint, const Value *constraint) {
    static const char *const kinds[][2] = {{"roll", "rollAxis"}, {"aim", "aimAxis"}, {"rotation", NULL}};
    RigDraft *draft = &vrm->draft;
    for (int i = 0; i < SN_COUNT(kinds); i++) {
        const Value *given = sn_value_get(constraint, kinds[i][0]);
        int source = vrm_node(vrm, sn_value_get(given, "source"));
        Vec3 axis = named_axis(kinds[i][1] ? sn_value_get_text(given, kinds[i][1], "") : "X");
        if (source < 0 || source == joint || v3_dot(axis, axis) == 0)
            continue;
        Value *processor = sn_draft_object(draft, vrm->processors, NULL);
        sn_draft_text(draft, processor, "type", "vrm_constraint");
        sn_draft_joint(draft, processor, "name", joint);
        sn_draft_text(draft, processor, "kind", kinds[i][0]);
        sn_draft_joint(draft, processor, "joint", joint);
        sn_draft_joint(draft, processor, "source", source);
        if (kinds[i][1])
            sn_draft_vector(draft, processor, "axis", axis);
        sn_draft_number(draft, processor, "amount", f_saturate(vrm_number(sn_value_get(given, "weight"), 1)));
        return;
    }
}

static bool list_nodes(Vrm *vrm, const Value *document, SinewError *error) {
    const Value *nodes = vrm_list(document, "nodes");
    int joint_count = vrm->draft.skeleton->joint_count, count = 0;
    if (!nodes || nodes->count > joint_count)
        return sn_value_fail(
            document, error,
            "it has %d nodes and the skeleton has %d joints; give a glTF file's JSON, and a skeleton "
            "whose joint N is its node N",
            nodes ? nodes->count : 0, joint_count);
    vrm->nodes = SN_NEW(vrm->draft.arena, const Value *, joint_count);
    if (!vrm->nodes)
        return sn_fail_memory(error);
    SN_EACH (node, nodes)
        vrm->nodes[count++] = node;
    return true;
}

static bool convert(Vrm *vrm, TagList *tags, const Value *document, SinewError *error) {
    RigDraft *draft = &vrm->draft;
    if (!list_nodes(vrm, document, error))
        return false;
    vrm->extensions = sn_value_get(document, "extensions");
    vrm->rig = sn_value_new(draft->arena, VALUE_OBJECT);
    sn_draft_number(draft, vrm->rig, "version", SN_RIG_VERSION);
    add_tags(vrm, tags);
    Value *set = sn_value_new(draft->arena, VALUE_OBJECT);
    sn_draft_text(draft, set, "name", "VRM");
    vrm->processors = sn_draft_list(draft, set, "processors");
    for (int joint = 0; joint < draft->skeleton->joint_count; joint++) {
        const Value *extension =
            sn_value_get(sn_value_get(vrm->nodes[joint], "extensions"), "VRMC_node_constraint");
        add_constraint(vrm, joint, sn_value_get(extension, "constraint"));
    }
    sn_vrm_add_springs(vrm);
    if (sn_value_first(vrm->processors))
        sn_draft_put(draft, sn_draft_list(draft, vrm->rig, "sets"), NULL, set);
    return !draft->out_of_memory || sn_fail_memory(error);
}

bool sinew_builder_read_vrm(SinewBuilder *builder, const SinewSkeleton *skeleton, const void *json,
                            size_t size, const char *source, SinewError *error) {
    if (!builder || !skeleton)
        return sn_fail(error, SINEW_ERROR_INPUT, "reading a VRM needs a builder and a skeleton");
    Arena arena = sn_arena(&builder->arena.allocator);
    Tag found[MOST_BONES];
    TagList tags = {0, found};
    Vrm vrm = {.draft = {&arena, skeleton, &tags}};
    FloatMode host = sn_float_mode_enter();
    const Value *document = sn_value_parse(&arena, json, size, source, error);
    bool done =
        document && convert(&vrm, &tags, document, error) && sn_builder_merge(builder, vrm.rig, error);
    sn_float_mode_leave(host);
    sn_arena_release(arena);
    return done;
}
