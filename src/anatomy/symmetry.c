/* Finds the mirror plane and each joint's twin. Twins are siblings with bones of the same lengths, which
 * holds in any pose; the plane is the upright one that most of them straddle. */
#include "anatomy/study.h"

enum { MOST_SIBLINGS = 160, MOST_NORMALS = 24 };
#define WORST_MISMATCH 0.25f

typedef struct Siblings {
    int count;
    int joints[MOST_SIBLINGS];
    float stems[MOST_SIBLINGS];
} Siblings;

typedef struct Normals {
    int count;
    Vec3 directions[MOST_NORMALS];
    float weights[MOST_NORMALS];
} Normals;

/* The length of the first three bones: equal in two arms though one holds a spear. 0 without as many. */
static float stem_length(const Study *study, int joint) {
    float length = 0;
    for (int i = 0; i < 3; i++) {
        int next = study->parts[joint].longest;
        if (next < 0)
            return 0;
        length += v3_distance(study->parts[joint].at, study->parts[next].at);
        joint = next;
    }
    return length;
}

/* Of the live joint at place `index` of the order; -1 gives the roots. */
static void gather_children(const Study *study, int index, Siblings *siblings) {
    siblings->count = 0;
    FOR_CHILDREN(study, index < 0 ? study->top : study->order[index], c) {
        if (siblings->count < MOST_SIBLINGS && study->parts[c].reach > 0.005f * study->size) {
            siblings->stems[siblings->count] = stem_length(study, c);
            siblings->joints[siblings->count++] = c;
        }
    }
}

/* 1 for equal lengths, falling fast, and 0 for limbs that cannot be twins. */
static float likeness(const Study *study, const Siblings *siblings, int a, int b) {
    const Part *first = &study->parts[siblings->joints[a]], *second = &study->parts[siblings->joints[b]];
    float mismatch = sn_mismatch(first->reach, second->reach);
    if (siblings->stems[a] > 0 && siblings->stems[b] > 0)
        mismatch = f_min(mismatch, 0.02f + 8 * sn_mismatch(siblings->stems[a], siblings->stems[b]));
    if (a == b || mismatch > WORST_MISMATCH)
        return 0;
    return (first->members == second->members ? 1 : 0.6f) / (1 + 100 * mismatch * mismatch);
}

/* Where a limb leaves the body: past its first bone if that is a short one, such as a collar. */
static Vec3 limb_start(const Study *study, const Part *part) {
    Vec3 next = part->longest < 0 ? part->at : study->parts[part->longest].at;
    return v3_distance(part->at, next) < 0.25f * part->reach ? next : part->at;
}

/* The directions from one twin to the other, at their roots and at their middles. Twins that start at one
 * point have only the second. */
static void twin_directions(const Study *study, int a, int b, Vec3 directions[2]) {
    const Part *first = &study->parts[a], *second = &study->parts[b];
    Vec3 roots = v3_sub(limb_start(study, first), limb_start(study, second));
    Vec3 middles = v3_sub(first->middle, second->middle);
    float least = 0.02f * first->reach;
    directions[1] = v3_length(middles) > least ? v3_unit(middles) : v3_zero();
    directions[0] = v3_length(roots) > least ? v3_unit(roots) : directions[1];
}

/* 1 when two joints lie squarely across the plane from each other. */
static float squareness(const Study *study, int a, int b, Vec3 normal) {
    Vec3 directions[2];
    twin_directions(study, a, b, directions);
    float sum = 0;
    for (int i = 0; i < 2; i++) {
        float cosine = v3_dot(directions[i], normal), square = cosine * cosine;
        sum += square * square * square;
    }
    return sum / 2;
}

/* The sibling that mirrors sibling `a` best and has no twin yet, or -1. */
static int best_partner(const Study *study, const Siblings *siblings, int a, Vec3 normal, float *quality) {
    int best = -1;
    *quality = 0;
    for (int b = 0; b < siblings->count; b++) {
        float like = study->parts[siblings->joints[b]].twin < 0 ? likeness(study, siblings, a, b) : 0;
        if (like <= *quality)
            continue;
        float square = squareness(study, siblings->joints[a], siblings->joints[b], normal);
        if (square > 0.15f && like * square > *quality)
            *quality = like * square, best = b;
    }
    return best;
}

/* Keeps the heaviest of the distinct directions. */
static void offer_normal(const Study *study, Normals *normals, Vec3 direction, float weight) {
    if (v3_length(sn_level(study, direction)) < 0.5f)
        return;
    direction = v3_unit(sn_level(study, direction));
    int lightest = 0;
    for (int i = 0; i < normals->count; i++) {
        if (v3_length(v3_cross(direction, normals->directions[i])) < 0.002f) {
            normals->weights[i] += weight;
            return;
        }
        lightest = normals->weights[i] < normals->weights[lightest] ? i : lightest;
    }
    if (normals->count < MOST_NORMALS)
        lightest = normals->count++;
    else if (weight <= normals->weights[lightest])
        return;
    normals->directions[lightest] = direction;
    normals->weights[lightest] = weight;
}

static void gather_normals(const Study *study, Normals *normals) {
    Siblings siblings;
    for (int i = -1; i < study->live_count; i++) {
        gather_children(study, i, &siblings);
        for (int a = 0; a < siblings.count; a++) {
            for (int b = 0; b < a; b++) {
                float weight = likeness(study, &siblings, a, b) * study->parts[siblings.joints[a]].reach;
                Vec3 directions[2];
                twin_directions(study, siblings.joints[a], siblings.joints[b], directions);
                for (int k = 0; k < 2 && weight > 0; k++)
                    offer_normal(study, normals, directions[k], weight);
            }
        }
    }
}

/* How much length of limb the plane mirrors. */
static float mirrored_length(const Study *study, Vec3 normal) {
    Siblings siblings;
    float sum = 0;
    for (int i = -1; i < study->live_count; i++) {
        gather_children(study, i, &siblings);
        for (int a = 0; a < siblings.count; a++) {
            float quality;
            best_partner(study, &siblings, a, normal, &quality);
            sum += quality * study->parts[siblings.joints[a]].total;
        }
    }
    return sum;
}

static void pair_siblings(Study *study, const Siblings *siblings) {
    for (int round = 0; round < 4; round++) {
        for (int a = 0; a < siblings->count; a++) {
            float quality;
            if (study->parts[siblings->joints[a]].twin >= 0)
                continue;
            int b = best_partner(study, siblings, a, study->across, &quality);
            if (b >= 0 && best_partner(study, siblings, b, study->across, &quality) == a) {
                study->parts[siblings->joints[a]].twin = siblings->joints[b];
                study->parts[siblings->joints[b]].twin = siblings->joints[a];
            }
        }
    }
}

/* Pairs joints across `study->across` and centres the plane between them. Gives how squarely they lie. */
static float pair_joints(Study *study) {
    Siblings siblings;
    Vec3 sum = v3_zero();
    float total = 0, square = 0;
    for (int i = -1; i < study->live_count; i++) {
        int joint = i < 0 ? study->top : study->order[i];
        Part *part = &study->parts[joint];
        part->paired = i >= 0 && (part->twin >= 0 || study->parts[part->parent].paired);
        if (part->twin >= 0) {
            float weight = f_min(part->reach, study->parts[part->twin].reach);
            sum = v3_add_scaled(sum, part->at, weight);
            square += weight * squareness(study, joint, part->twin, study->across);
            total += weight;
        }
        gather_children(study, i, &siblings);
        if (!part->paired)
            pair_siblings(study, &siblings);
    }
    if (total <= 0)
        return 0;
    study->centre = v3_scale(sum, 1 / total);
    return square / total;
}

static void unpair_joints(Study *study) {
    for (int joint = 0; joint < study->top; joint++)
        study->parts[joint].twin = -1;
}

/* From the joints named right to those named left. */
static Vec3 named_across(const Study *study) {
    Vec3 sum = v3_zero();
    for (int i = 0; i < study->live_count; i++) {
        const Part *part = &study->parts[study->order[i]];
        float sign = (float)(!!(part->words & WORD_LEFT) - !!(part->words & WORD_RIGHT));
        sum = v3_add_scaled(sum, v3_sub(part->at, study->centre), sign);
    }
    return v3_unit(sn_level(study, sum));
}

/* 0 to 1: how well the joints and skin outside the twins keep to the plane. It tells apart the several
 * planes of a table-like body. */
static float trunk_fit(const Study *study) {
    float aside = 0, away = 0.02f * study->size;
    for (int i = 0; i < study->live_count; i++) {
        const Part *part = &study->parts[study->order[i]];
        if (part->paired || !part->weighted)
            continue;
        Vec3 point = v3_add_scaled(part->at, part->skin, 1 / (float)i_max(part->vertices, 1));
        aside += f_abs(sn_aside(study, point));
        away += v3_length(sn_level(study, v3_sub(point, study->centre)));
    }
    return 1 - aside / away;
}

/* A body with no limbs lies along its longest level direction. */
static Vec3 across_limbless(const Study *study, Vec3 usual) {
    Vec3 longest = v3_zero();
    for (int i = 0; i < study->live_count; i++) {
        Vec3 offset = sn_level(study, v3_sub(study->parts[study->order[i]].at, study->centre));
        longest = v3_length(offset) > v3_length(longest) ? offset : longest;
    }
    return v3_length(longest) > 0.35f * study->size ? v3_unit(v3_cross(study->skeleton->up, longest)) : usual;
}

static Vec3 best_normal(Study *study) {
    Vec3 usual = v3_unit_or(sn_level(study, v3(1, 0, 0)), v3(0, 1, 0)), named = named_across(study);
    Vec3 best = across_limbless(study, usual), centre = study->centre;
    Normals normals = {0};
    gather_normals(study, &normals);
    offer_normal(study, &normals, usual, study->size);
    float best_score = 0.1f * study->size;
    for (int i = 0; i < normals.count; i++) {
        Vec3 normal = study->across = normals.directions[i];
        float length = mirrored_length(study, normal);
        float as_named = v3_dot(normal, named), as_usual = v3_dot(normal, usual);
        pair_joints(study);
        float score =
            length * (0.5f + trunk_fit(study) + 0.3f * as_named * as_named + 0.03f * as_usual * as_usual);
        if (score > best_score)
            best_score = score, best = normal;
        unpair_joints(study);
        study->centre = centre;
    }
    return best;
}

/* Models are built along an axis. One that is posed, and so a little lopsided, is taken to be. */
static Vec3 snap_to_axis(const Study *study, Vec3 normal, float fit) {
    const Vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    float widest_sine = fit > 0.9995f ? 0.01f : fit > 0.97f ? 0.2f : 0.5f;
    for (int i = 0; i < SN_COUNT(axes); i++)
        if (v3_length(v3_cross(normal, axes[i])) < widest_sine)
            return v3_unit(sn_level(study, axes[i]));
    return normal;
}

void sn_find_symmetry(Study *study) {
    study->across = best_normal(study);
    float fit = pair_joints(study);
    study->across = snap_to_axis(study, study->across, fit);
}
