/* Decides which limbs are legs: those that come in pairs and stand on one floor, and any others like them. */
#include "anatomy/study.h"

enum { MOST_LIMBS = 4 * SN_MAX_LEGS };

typedef struct Limb {
    int root;
    LegShape shape;
    Vec3 hip, end;
    float low;  /* for twins, the lower of the two: one foot may be lifted */
    float drop; /* from the hip to the lowest point */
    uint32_t words;
    bool paired, leg;
} Limb;

typedef struct Limbs {
    int count;
    Limb *items;
} Limbs;

static void add_limb(const Study *study, Limbs *limbs, int root, bool paired) {
    Limb *limb = &limbs->items[limbs->count];
    const Part *part = &study->parts[root];
    if (limbs->count == MOST_LIMBS || !sn_shape_limb(study, root, &limb->shape))
        return;
    const Path *path = &limb->shape.path;
    limb->root = root;
    limb->paired = paired;
    limb->hip = path->points[0];
    limb->end = path->points[path->count];
    limb->low = part->twin < 0 ? part->low : f_min(part->low, study->parts[part->twin].low);
    limb->drop = sn_height(study, limb->hip) - limb->low;
    limb->words = 0;
    for (int i = 0; i < path->count; i++)
        limb->words |= study->parts[path->joints[i]].words;
    limbs->count++;
}

/* Whether a child is one of several long limbs that fan out from its parent, close to the body. */
static bool fans_out(const Study *study, int joint, int child) {
    const Part *part = &study->parts[joint], *branch = &study->parts[child];
    return branch->members > 1 && branch->reach > 0.5f * part->reach &&
           branch->low < part->low + 0.25f * part->reach;
}

/* A side's legs may share a mount, or a short chain of them. */
static void add_side(const Study *study, Limbs *limbs, int root, int depth) {
    int joint = root;
    for (float run = 0; depth < 8 && joint >= 0 && run < 0.2f * study->parts[root].reach;) {
        int branches = 0, next = study->parts[joint].longest;
        FOR_CHILDREN(study, joint, c) {
            branches += fans_out(study, joint, c);
        }
        /* A thigh may carry a skirt, but then its longest child is a knee, half way down. */
        float step = next < 0 ? 0 : v3_distance(study->parts[joint].at, study->parts[next].at);
        if (branches > 1 && step < 0.3f * study->parts[joint].reach) {
            FOR_CHILDREN(study, joint, c) {
                if (fans_out(study, joint, c))
                    add_side(study, limbs, c, depth + 1);
            }
            return;
        }
        run += step;
        joint = next;
    }
    add_limb(study, limbs, root, true);
}

/* A branch of the trunk that has no twin and does not fork near its root. */
static bool is_lone_limb(const Study *study, int joint) {
    const Part *part = &study->parts[joint];
    bool has_sibling = study->parts[part->parent].child != joint || part->sibling >= 0;
    if (part->paired || !has_sibling || part->members > 2 * PATH_CAPACITY)
        return false;
    for (; joint >= 0 && study->parts[joint].reach > 0.5f * part->reach; joint = study->parts[joint].longest)
        FOR_CHILDREN(study, joint, c) {
            if (c != study->parts[joint].longest && study->parts[c].members > 1)
                return false;
        }
    return true;
}

static void gather_limbs(const Study *study, Limbs *limbs) {
    float floor = INFINITY;
    for (int i = 0; i < study->live_count; i++)
        if (study->parts[study->order[i]].twin >= 0)
            floor = f_min(floor, study->parts[study->order[i]].low);
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < study->live_count; i++) {
            int joint = study->order[i];
            const Part *part = &study->parts[joint];
            if (part->low > floor + part->reach + 0.25f * study->size)
                continue;
            if (pass == 0 && part->twin >= 0)
                add_side(study, limbs, joint, 0);
            if (pass == 1 && is_lone_limb(study, joint))
                add_limb(study, limbs, joint, false);
        }
    }
}

static bool stands_tall(const Limb *limb) {
    return limb->drop > 0.45f * limb->shape.length;
}

static bool has_foot(const Study *study, const Limb *limb) {
    const Path *path = &limb->shape.path;
    return !limb->shape.pointed && study->parts[path->joints[path->count - 1]].reach > 0;
}

/* Whether `leg` shows that `limb` is something else, however low that reaches. */
static bool rules_out(const Study *study, const Limb *leg, const Limb *limb) {
    float length = leg->shape.length;
    if (!leg->paired || !stands_tall(leg) || leg->low > limb->low + 0.5f * length ||
        length < 0.2f * limb->shape.length * (leg->low > limb->low + 0.1f * length ? 1 : 0.5f))
        return false;
    Vec3 between = v3_sub(limb->hip, leg->hip);
    float above = sn_height(study, between);
    float along = v3_length(v3_reject(sn_level(study, between), study->across));
    bool arm_or_hair = above > 0.3f * length && above > 1.5f * along;
    bool wing = above > -0.1f * length && f_abs(sn_aside(study, limb->end)) > 2 * length;
    bool skirt = !has_foot(study, limb) && has_foot(study, leg) && leg->drop > 0.85f * length &&
                 along < 0.35f * length && leg->low < limb->low + 0.05f * length;
    return arm_or_hair || wing || skirt;
}

/* A name counts against a limb only beside legs of better name, since any rig may call its legs anything. */
static bool is_named_otherwise(const Limb *limb) {
    const uint32_t others =
        WORD_WING | WORD_TAIL | WORD_ANTENNA | WORD_EAR | WORD_HAIR | WORD_CLOTH | WORD_PINCER;
    return (limb->words & others) && !(limb->words & WORD_LEG);
}

static bool is_ruled_out(const Study *study, const Limbs *limbs, const Limb *limb) {
    for (int i = 0; i < limbs->count; i++) {
        const Limb *other = &limbs->items[i];
        bool better_named = is_named_otherwise(limb) && (other->words & WORD_LEG);
        bool twins = study->parts[limb->root].twin == other->root;
        if (other != limb && !twins && (better_named || rules_out(study, other, limb)))
            return true;
    }
    return false;
}

/* Far smaller than a leg, or flat on the floor beside one that stands, as a foot's controls are. */
static bool is_dwarfed(const Limbs *limbs, const Limb *limb) {
    for (int i = 0; i < limbs->count; i++) {
        const Limb *other = &limbs->items[i];
        bool flat = stands_tall(other) && limb->drop < 0.2f * f_min(limb->shape.length, other->drop);
        if (other->leg && (flat || limb->shape.length < 0.25f * other->shape.length) &&
            other->low < limb->low + 0.2f * other->shape.length)
            return true;
    }
    return false;
}

static int count_legs(const Limbs *limbs) {
    int count = 0;
    for (int i = 0; i < limbs->count; i++)
        count += limbs->items[i].leg;
    return count;
}

/* Keeps the limbs that reach about as low as the lowest. */
static void keep_grounded(Study *study, Limbs *limbs) {
    const Limb *lowest = NULL;
    for (int i = 0; i < limbs->count; i++)
        if (limbs->items[i].leg && (!lowest || limbs->items[i].low < lowest->low))
            lowest = &limbs->items[i];
    for (int i = 0; lowest && i < limbs->count; i++) {
        Limb *limb = &limbs->items[i];
        float clearance = (limb->low - lowest->low) / f_min(limb->shape.length, 1.5f * lowest->shape.length);
        if (!limb->leg || clearance < 0.16f)
            continue;
        limb->leg = false;
        JointLabel label;
        if (clearance < 0.25f && sn_aside(study, limb->end) > 0 && limb->drop > 0)
            sn_doubt(study,
                     "the limb at \"%s\" ends just above the ground and was not taken for a leg; " LIST_LEGS,
                     sn_joint_label(study->skeleton, limb->shape.path.joints[0], &label));
    }
}

/* Palps and mouthparts are far shorter than most of a many-legged creature's legs. */
static void drop_palps(Limbs *limbs) {
    bool palp[MOST_LIMBS];
    int legs = count_legs(limbs);
    for (int i = 0; i < limbs->count; i++) {
        int longer = 0;
        for (int k = 0; k < limbs->count; k++)
            longer +=
                limbs->items[k].leg && limbs->items[i].shape.length < 0.55f * limbs->items[k].shape.length;
        palp[i] = longer >= 6 && 2 * longer > legs;
    }
    for (int i = 0; i < limbs->count; i++)
        limbs->items[i].leg &= !palp[i];
}

static bool has_same_bones(const Limb *a, const Limb *b) {
    const Path *first = &a->shape.path, *second = &b->shape.path;
    for (int i = 0; i + 1 < first->count; i++)
        if (first->count != second->count ||
            sn_mismatch(sn_path_length(first, i, i + 1), sn_path_length(second, i, i + 1)) > 0.15f)
            return false;
    return sn_mismatch(a->shape.length, b->shape.length) < 0.15f;
}

/* A tripod's third leg, legs that alternate along a body, and a spider's raised pair. */
static bool is_like_a_leg(const Study *study, const Limbs *limbs, const Limb *limb, int legs) {
    for (int i = 0; i < limbs->count; i++) {
        const Limb *other = &limbs->items[i];
        float length = other->shape.length, raised = (limb->low - other->low) / length;
        if (other == limb || f_abs(sn_height(study, v3_sub(limb->hip, other->hip))) > 0.25f * length)
            continue;
        if (limb->paired && other->leg && legs >= 4 && !stands_tall(other) && raised < 0.35f &&
            sn_height(study, v3_sub(limb->end, limb->hip)) < 0.1f * length &&
            sn_mismatch(limb->shape.length, length) < 0.25f &&
            limb->shape.path.count == other->shape.path.count)
            return true;
        bool both_lone = legs == 0 && !other->paired && other->drop > 0.2f * length;
        if (!limb->paired && (other->leg || both_lone) && f_abs(raised) < 0.1f && has_same_bones(limb, other))
            return true;
    }
    return false;
}

static void add_lookalikes(const Study *study, Limbs *limbs) {
    bool like[MOST_LIMBS];
    int legs = count_legs(limbs);
    for (int i = 0; i < limbs->count; i++) {
        const Limb *limb = &limbs->items[i];
        like[i] = !limb->leg && is_like_a_leg(study, limbs, limb, legs) && !is_ruled_out(study, limbs, limb);
    }
    for (int i = 0; i < limbs->count; i++)
        limbs->items[i].leg |= like[i];
}

/* A control rig has several chains in each leg's place: the one that is not named as a control stays. */
static void drop_copies(Limbs *limbs) {
    for (int i = 0; i < limbs->count; i++) {
        for (int k = 0; k < i && limbs->items[i].leg; k++) {
            Limb *a = &limbs->items[k], *b = &limbs->items[i];
            const Path *first = &a->shape.path, *second = &b->shape.path;
            float apart = v3_distance(first->points[first->count - 1], second->points[second->count - 1]);
            if (!a->leg || apart > 0.02f * a->shape.length ||
                v3_distance(a->hip, b->hip) > 0.5f * a->shape.length)
                continue;
            bool first_is_control = (a->words & WORD_CONTROL) && !(b->words & WORD_CONTROL);
            (first_is_control ? a : b)->leg = false;
        }
    }
}

/* A lone pair must hold the body up: on feet, from below, or by being a large part of the creature. */
static bool bears_weight(const Study *study, const Limb *limb, float belly) {
    float length = limb->shape.length, outward = f_abs(v3_dot(v3_sub(limb->end, limb->hip), study->across));
    /* Spread limbs with the body hanging down between them are arms or wings. */
    if (outward > 0.6f * limb->drop && belly < limb->low + 0.2f * limb->drop)
        return false;
    if (!limb->shape.pointed)
        return limb->drop > 0.2f * length;
    if (stands_tall(limb) && outward < 0.6f * limb->drop)
        return length > 0.12f * study->size;
    return limb->drop > 0.1f * length && length > 0.3f * study->size;
}

/* Fins, wings and the arms of something that floats are the lowest limbs that it has, yet no legs. */
static bool can_stand(const Study *study, const Limbs *limbs) {
    float belly = INFINITY;
    for (int i = 0; i < study->live_count; i++) {
        const Part *part = &study->parts[study->order[i]];
        if (!part->paired && (part->vertices > 0 || (!study->has_skin && part->child < 0)))
            belly = f_min(belly, f_min(part->own_low, sn_height(study, part->at)));
    }
    int legs = count_legs(limbs);
    for (int i = 0; i < limbs->count && legs > 1; i++) {
        const Limb *limb = &limbs->items[i];
        float length = limb->shape.length;
        if (limb->leg && (legs > 4 || length > 0.06f * study->size) &&
            (legs > 2 || bears_weight(study, limb, belly)) &&
            limb->low - belly < (stands_tall(limb) ? 1.0f : 0.3f) * length)
            return true;
    }
    return false;
}

static void doubt_named_arms(Study *study, const Limbs *limbs) {
    for (int i = 0; i < limbs->count && count_legs(limbs) == 2; i++) {
        const Limb *limb = &limbs->items[i];
        JointLabel label;
        if (limb->leg && (limb->words & (WORD_ARM | WORD_HAND | WORD_WING)) && !(limb->words & WORD_LEG)) {
            sn_doubt(study,
                     "the limb at \"%s\" is not named as a leg, but the model stands on it; " LIST_LEGS,
                     sn_joint_label(study->skeleton, limb->shape.path.joints[0], &label));
            return;
        }
    }
}

int sn_choose_legs(Study *study, LegShape *shapes) {
    Limbs limbs = {0, SN_NEW(study->scratch, Limb, i_min(study->live_count, MOST_LIMBS) + 1)};
    study->out_of_memory |= !limbs.items;
    if (!limbs.items)
        return 0;
    gather_limbs(study, &limbs);
    for (int i = 0; i < limbs.count; i++)
        limbs.items[i].leg = limbs.items[i].paired && !is_ruled_out(study, &limbs, &limbs.items[i]);
    for (int i = 0; i < limbs.count; i++)
        limbs.items[i].leg &= !is_dwarfed(&limbs, &limbs.items[i]);
    keep_grounded(study, &limbs);
    drop_palps(&limbs);
    add_lookalikes(study, &limbs);
    drop_copies(&limbs);
    if (!can_stand(study, &limbs))
        return 0;
    doubt_named_arms(study, &limbs);
    int count = 0;
    for (int i = 0; i < limbs.count && count < SN_MAX_LEGS; i++) {
        if (limbs.items[i].leg) {
            sn_claim_leg(study, limbs.items[i].root);
            shapes[count++] = limbs.items[i].shape;
        }
    }
    if (count_legs(&limbs) > count) {
        sn_doubt(study, "only %d of the %d legs can walk; " LIST_LEGS, count, count_legs(&limbs));
        if (!study->out_of_memory)
            study->anatomy->too_many_legs = study->anatomy->doubts[study->anatomy->doubt_count - 1];
    }
    return count;
}
