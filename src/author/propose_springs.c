#include "author/propose_springs.h"

#include "pose/clip.h"

#include "settings/curve.h"

/* Gravity in heights of the model, so that a model in centimetres hangs as one in metres does. */
#define GRAVITY_IN_HEIGHTS 5.5f

#define DROOP 1.5f    /* radians along a held-out tail, were it to stay level */
#define RIGID 3600.0f /* the elasticity that reaches the goal in one step */

typedef struct LooseKind {
    AppendageKind kind;
    const char *name, *preset;
    float slack; /* how loosely a chain of three bones follows; 0 is rigid */
    bool grounded, hangs;
} LooseKind;

static const LooseKind kinds[] = {{APPENDAGE_TAIL, "tail", "tail", 8, .grounded = true},
                                  {APPENDAGE_ANTENNA, "antennae", "antenna", 5, .grounded = true},
                                  {APPENDAGE_EAR, "ears", "ears", 3},
                                  {APPENDAGE_HAIR, "hair", "hair", 10, .hangs = true},
                                  {APPENDAGE_CLOTH, "cloth", "cloth", 12, .hangs = true}};

/* One part's joints, and the skin round them. */
typedef struct Loose {
    int count;
    int joints[SN_MAX_CURVE_POINTS];
    Vec3 points[SN_MAX_CURVE_POINTS + 1]; /* the joints, and the end of the skin past the last */
    float radii[SN_MAX_CURVE_POINTS];
    float extend;
} Loose;

typedef struct Proposer {
    RigDraft *draft;
    const SinewSkeleton *skeleton;
    const Anatomy *anatomy;
    const ClipList *clips;
    bool *taken; /* by joint */
    Loose *loose;
    float floor, height;
} Proposer;

/* Three digits are all that a person would type. */
static float tidy(float value) {
    if (!(value > 1e-12f) || value > 1e12f)
        return 0;
    double scale = 1;
    while (value * scale < 100)
        scale *= 10;
    return (float)(floor(value * scale + 0.5) / scale);
}

/* The last joint of the part that is at or above a vertex's own, or -1. */
static int bone_of(const Proposer *proposer, const SinewSkinVertex *vertex) {
    int bone = -1;
    while (bone + 1 < proposer->loose->count &&
           sn_in_subtree(proposer->skeleton, proposer->loose->joints[bone + 1], vertex->joints[0]))
        bone++;
    return bone;
}

static void measure_end(const Proposer *proposer) {
    const SinewSkeleton *skeleton = proposer->skeleton;
    Loose *loose = proposer->loose;
    int last = loose->count - 1;
    Vec3 end = loose->points[last],
         onward = v3_unit(v3_sub(end, sn_rest_parent(skeleton, loose->joints[last]).origin));
    float reach = 0;
    for (int i = 0; i < skeleton->vertex_count; i++) {
        if (bone_of(proposer, &skeleton->vertices[i]) >= i_max(last - 1, 0))
            reach = f_max(reach, v3_dot(v3_sub(skeleton->vertices[i].position, end), onward));
    }
    float mean_bone = v3_distance(loose->points[0], end) / (float)i_max(last, 1);
    loose->extend = reach > 0.3f * mean_bone ? tidy(reach) : 0;
    loose->points[loose->count] = v3_add_scaled(end, onward, loose->extend);
}

/* A lone bone whose skin does not run on from its parent, such as a fringe, swings out to its end joint. */
static void take_end_joint(const Proposer *proposer) {
    Loose *loose = proposer->loose;
    int end = sn_first_child(proposer->skeleton, loose->joints[0]);
    if (loose->count > 1 || loose->extend > 0 || end < 0 || sn_next_sibling(proposer->skeleton, end) >= 0)
        return;
    loose->joints[1] = end;
    loose->points[1] = loose->points[2] = sn_rest_position(proposer->skeleton, end);
    loose->count += v3_distance(loose->points[0], loose->points[1]) > 0;
}

/* Each tip is as thick as the skin near it, but never so thick that it would leave a floor that it clears. */
static void measure_radii(const Proposer *proposer, int bone_count) {
    const SinewSkeleton *skeleton = proposer->skeleton;
    Loose *loose = proposer->loose;
    for (int bone = 0; bone < bone_count; bone++)
        loose->radii[bone] = 0.1f * v3_distance(loose->points[bone], loose->points[bone + 1]);
    for (int i = 0; i < skeleton->vertex_count; i++) {
        int bone = i_min(bone_of(proposer, &skeleton->vertices[i]), bone_count - 1);
        if (bone < 0)
            continue;
        Vec3 span = v3_sub(loose->points[bone + 1], loose->points[bone]);
        Vec3 offset = v3_sub(skeleton->vertices[i].position, loose->points[bone]);
        float along = v3_dot(offset, span) / f_max(v3_dot(span, span), SN_TINY);
        int nearer = along < 0.5f ? bone - 1 : bone;
        if (nearer >= 0)
            loose->radii[nearer] =
                f_max(loose->radii[nearer], v3_distance(offset, v3_scale(span, f_saturate(along))));
    }
    for (int bone = 0; bone < bone_count; bone++) {
        float clearance = v3_dot(loose->points[bone + 1], skeleton->up) - proposer->floor;
        loose->radii[bone] = tidy(f_min(loose->radii[bone], f_max(clearance, loose->radii[bone] / 4)));
    }
}

/* A slim, even tail that is dead straight and level was modelled so for rigging, as arms are in a T. One that
 * tapers from a thick base is muscle, and is carried. */
static bool held_out(const Proposer *proposer, int bone_count, float length) {
    const Loose *loose = proposer->loose;
    Vec3 chord = v3_sub(loose->points[bone_count], loose->points[0]);
    float middle = loose->radii[bone_count / 2];
    return proposer->anatomy->leg_count == 4 && bone_count >= 3 && v3_length(chord) > 0.98f * length &&
           f_abs(v3_dot(chord, proposer->skeleton->up)) < 0.35f * length && length > 5 * middle &&
           loose->radii[0] < 1.3f * middle;
}

/* Each bone magnifies the lag of those above it, so many bones need more elasticity not to crack like a whip.
 * And a body's motion is large beside short bones, so they are given less of it. */
static void calm_chain(const Proposer *proposer, const LooseKind *kind, Value *chain, int bone_count) {
    RigDraft *draft = proposer->draft;
    const Loose *loose = proposer->loose;
    float bones = (float)i_max(bone_count, 3), length = 0;
    float elasticity = tidy(RIGID / (1 + kind->slack * 9 / (bones * bones)));
    sn_draft_number(draft, chain, "elasticity", elasticity);
    for (int bone = 0; bone < bone_count; bone++)
        length += v3_distance(loose->points[bone], loose->points[bone + 1]);
    int parent = proposer->skeleton->parents[loose->joints[0]];
    if (parent >= 0)
        sn_draft_joint(draft, chain, "center", parent);
    float felt = f_clamp(3 * length / ((float)bone_count * proposer->height), 0.05f, 0.4f);
    sn_draft_number(draft, chain, "center_weight", tidy(1 - felt));
    if (kind->kind != APPENDAGE_TAIL || !held_out(proposer, bone_count, length))
        return;
    /* A bone sags by about gravity / (elasticity * its length) radians. */
    float gravity = tidy(DROOP * elasticity * length / (float)(bone_count * bone_count));
    sn_draft_vector(draft, chain, "gravity", v3_sub(v3_zero(), v3_scale(proposer->skeleton->up, gravity)));
    sn_draft_number(draft, chain, "gravity_multiply", 1);
}

static void add_chain(const Proposer *proposer, const LooseKind *kind, Value *chains,
                      const JointChain *found) {
    RigDraft *draft = proposer->draft;
    Loose *loose = proposer->loose;
    loose->count = 0;
    for (int i = 0; i < found->count && loose->count < SN_MAX_CURVE_POINTS; i++) {
        if (proposer->taken[found->joints[i]]) {
            loose->count = 0;
            continue;
        }
        loose->points[loose->count] = sn_rest_position(proposer->skeleton, found->joints[i]);
        loose->joints[loose->count++] = found->joints[i];
    }
    if (loose->count == 0)
        return;
    measure_end(proposer);
    take_end_joint(proposer);
    int bone_count = loose->count - (loose->extend == 0);
    if (bone_count == 0)
        return;
    measure_radii(proposer, bone_count);
    Value *chain = sn_draft_object(draft, chains, NULL), *joints = sn_draft_list(draft, chain, "joints");
    for (int i = 0; i < loose->count; i++) {
        proposer->taken[loose->joints[i]] = true;
        sn_draft_joint(draft, joints, NULL, loose->joints[i]);
    }
    if (loose->extend > 0)
        sn_draft_number(draft, chain, "extend", loose->extend);
    calm_chain(proposer, kind, chain, bone_count);
    float thickest = 0;
    for (int bone = 0; bone < bone_count; bone++)
        thickest = f_max(thickest, loose->radii[bone]);
    sn_draft_number(draft, chain, "radius", thickest);
    Value *curve = bone_count > 1 && thickest > 0 ? sn_draft_list(draft, chain, "radius_curve") : NULL;
    for (int bone = 0; bone < bone_count && curve; bone++)
        sn_draft_number(draft, curve, NULL, tidy(loose->radii[bone] / thickest));
}

/* An artist's swing would be doubled by a spring's. */
static bool is_animated(const Proposer *proposer, const JointChain *chain) {
    for (int i = 0; i < proposer->clips->count; i++) {
        const SinewClip *clip = proposer->clips->items[i].clip;
        for (int link = 0; link < chain->count && clip->skeleton == proposer->skeleton; link++) {
            if (sn_clip_turns(clip, chain->joints[link]))
                return true;
        }
    }
    return false;
}

static void add_kind(const Proposer *proposer, const LooseKind *kind, Value *processors) {
    const Anatomy *anatomy = proposer->anatomy;
    RigDraft *draft = proposer->draft;
    Value *chains = sn_value_new(draft->arena, VALUE_LIST);
    draft->out_of_memory |= !chains;
    for (int i = 0; i < anatomy->appendage_count; i++) {
        /* What follows the head of a creature without legs is its body, not a loose tail. */
        if (anatomy->appendages[i].kind == kind->kind &&
            (kind->kind != APPENDAGE_TAIL || anatomy->leg_count > 0) &&
            !is_animated(proposer, &anatomy->appendages[i].chain))
            add_chain(proposer, kind, chains, &anatomy->appendages[i].chain);
    }
    if (!sn_value_first(chains))
        return;
    Value *spring = sn_draft_object(draft, processors, NULL);
    sn_draft_text(draft, spring, "type", "spring");
    sn_draft_text(draft, spring, "name", kind->name);
    sn_draft_text(draft, spring, "preset", kind->preset);
    sn_draft_number(draft, spring, "warm_up", 0.5f);
    if (kind->grounded)
        sn_draft_text(draft, spring, "ground", "mesh");
    if (kind->hangs)
        sn_draft_vector(
            draft, spring, "gravity",
            v3_sub(v3_zero(), v3_scale(proposer->skeleton->up, tidy(GRAVITY_IN_HEIGHTS * proposer->height))));
    sn_draft_put(draft, spring, "chains", chains);
}

static void measure_model(Proposer *proposer) {
    const SinewSkeleton *skeleton = proposer->skeleton;
    int count = skeleton->vertex_count ? skeleton->vertex_count : skeleton->joint_count;
    float low = INFINITY, high = -INFINITY;
    for (int i = 0; i < count; i++) {
        float level =
            v3_dot(skeleton->vertex_count ? skeleton->vertices[i].position : sn_rest_position(skeleton, i),
                   skeleton->up);
        low = f_min(low, level);
        high = f_max(high, level);
    }
    proposer->floor = low;
    proposer->height = high - low;
}

bool sn_propose_springs(RigDraft *draft, const Anatomy *anatomy, const ClipList *clips, Value *sets) {
    Proposer proposer = {draft,
                         draft->skeleton,
                         anatomy,
                         clips,
                         SN_NEW(draft->arena, bool, draft->skeleton->joint_count),
                         SN_NEW(draft->arena, Loose, 1)};
    Value *set = sn_value_new(draft->arena, VALUE_OBJECT);
    sn_draft_text(draft, set, "name", "Springs");
    Value *processors = sn_draft_list(draft, set, "processors");
    if (!proposer.taken || !proposer.loose || !processors)
        return false;
    measure_model(&proposer);
    for (int i = 0; i < SN_COUNT(kinds); i++)
        add_kind(&proposer, &kinds[i], processors);
    if (processors->first)
        sn_draft_put(draft, sets, NULL, set);
    return !draft->out_of_memory;
}
