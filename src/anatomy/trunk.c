/* The line of joints from the root to the tip of the head, and where the pelvis, chest and head are on it. */
#include "anatomy/study.h"

typedef struct Line {
    int count;
    int *joints;
    int *places;             /* for each live joint, the place on the line that it hangs from; -1 if none */
    int pelvis, chest, head; /* places; the head's is -1 when there is none */
    int named_head;          /* a joint, or -1 */
    Vec3 hips, shoulders;
    int shoulder_place; /* where the arms, wings or front legs hang; -1 without any */
} Line;

static const Part *part_at(const Study *study, const Line *line, int place) {
    return &study->parts[line->joints[place]];
}

static bool is_trunk(const Study *study, int joint) {
    const Part *part = &study->parts[joint];
    return part->live && !part->paired && !part->claimed;
}

/* The middle of a row's hips, and the highest place that they hang from. */
static Vec3 row_middle(const Study *study, const Line *line, int row, int *place) {
    const Anatomy *anatomy = study->anatomy;
    Vec3 sum = v3_zero();
    int count = 0;
    *place = line->count - 1;
    for (int i = 0; i < anatomy->leg_count; i++) {
        int hip = anatomy->legs[i].bones.joints[0];
        if (anatomy->legs[i].row == row) {
            sum = v3_add(sum, study->parts[hip].at), count++;
            *place = i_min(*place, line->places[hip]);
        }
    }
    return count ? v3_scale(sum, 1 / (float)count) : study->centre;
}

/* The topmost joint named as a head, on the longest chain that has one. */
static int find_named_head(const Study *study) {
    int best = -1;
    for (int i = 0; i < study->live_count; i++) {
        int joint = study->order[i];
        const Part *part = &study->parts[joint];
        bool named =
            (part->words & WORD_HEAD) && !(part->words & (WORD_END | WORD_CONTROL | WORD_HAIR | WORD_NECK));
        if (named && is_trunk(study, joint) &&
            (best < 0 ||
             (part->run > study->parts[best].run && !sn_in_subtree(study->skeleton, best, joint))))
            best = joint;
    }
    return best;
}

/* Without a skin, a short branch at the top of the tree may be a camera or a target. */
static bool is_stray(const Study *study, const Part *part) {
    const Part *parent = &study->parts[part->parent];
    return !study->has_skin && part->members < 3 && 2 * parent->members > study->live_count &&
           (part->parent == study->top || parent->parent == study->top);
}

/* The trunk's furthest joint up and forward. A spine must lead to it: Rigify hangs a face's bones apart. */
static int find_tip(const Study *study) {
    int best = -1;
    float furthest = -INFINITY;
    for (int i = 0; i < study->live_count; i++) {
        const Part *part = &study->parts[study->order[i]];
        Vec3 point = v3_lerp(part->at, part->end, 0.5f);
        float score = sn_ahead(study, point) + 0.8f * sn_height(study, point) + 0.4f * part->run;
        if (is_trunk(study, study->order[i]) && part->weighted && !is_stray(study, part) && score > furthest)
            furthest = score, best = study->order[i];
    }
    return best;
}

static bool trace_line(Study *study, Line *line) {
    line->named_head = find_named_head(study);
    int tip = line->named_head >= 0 ? line->named_head : find_tip(study);
    line->joints = SN_NEW(study->scratch, int, study->top);
    line->places = SN_NEW(study->scratch, int, study->top + 1);
    study->out_of_memory |= !line->joints || !line->places;
    if (study->out_of_memory || tip < 0)
        return false;
    for (int joint = tip; joint != study->top; joint = study->parts[joint].parent)
        line->count++;
    for (int joint = 0; joint <= study->top; joint++)
        line->places[joint] = -1;
    for (int place = line->count - 1, joint = tip; place >= 0; place--, joint = study->parts[joint].parent)
        line->joints[place] = joint, line->places[joint] = place;
    for (int i = 0; i < study->top; i++) {
        int joint = study->skeleton->order[i], parent = study->skeleton->parents[joint];
        if (line->places[joint] < 0 && parent >= 0)
            line->places[joint] = line->places[parent];
    }
    return true;
}

static void find_pelvis(Study *study, Line *line) {
    line->hips = row_middle(study, line, study->anatomy->row_count - 1, &line->pelvis);
    int place = study->anatomy->leg_count ? i_max(line->pelvis, 0) : 0;
    /* Legs may hang from a root on the floor, beside the spine. */
    while (place + 1 < line->count && part_at(study, line, place)->vertices == 0) {
        float distance = v3_distance(part_at(study, line, place)->at, line->hips);
        bool legless = study->anatomy->leg_count == 0;
        if (legless ? part_at(study, line, place)->weighted
                    : distance < 0.7f * study->leg_length ||
                          sn_height(study, v3_sub(part_at(study, line, place)->at, line->hips)) > 0)
            break;
        place++;
    }
    /* 3ds Max's Biped hangs the thighs from the first joint of the spine. */
    if (place > 0 && !(part_at(study, line, place)->words & WORD_HIPS) &&
        (part_at(study, line, place - 1)->words & WORD_HIPS))
        place--;
    line->pelvis = place;
    Vec3 rise = v3_sub(part_at(study, line, line->count - 1)->at, line->hips);
    study->upright = sn_height(study, rise) > 2 * v3_length(sn_level(study, rise));
}

/* A wing's feathers or fingers leave it all along its length; a hand's leave only at the end. */
static bool is_feathered(const Study *study, const Path *path) {
    int forks = 0;
    float length = sn_path_length(path, 0, path->count);
    for (int i = 0; i + 1 < path->count && sn_path_length(path, 0, i) < 0.65f * length; i++) {
        bool forked = false;
        FOR_CHILDREN(study, path->joints[i], c) {
            Vec3 side = v3_sub(study->parts[c].middle, path->points[i]);
            Vec3 along = v3_unit(v3_sub(path->points[i + 1], path->points[i]));
            forked |= c != path->joints[i + 1] && v3_length(v3_reject(side, along)) > 0.08f * length;
        }
        forks += forked;
    }
    return forks > 1;
}

static AppendageKind limb_kind(const Study *study, const Path *path, uint32_t words, bool on_torso) {
    if (words & WORD_WING)
        return APPENDAGE_WING;
    if (words & (WORD_ARM | WORD_HAND | WORD_PINCER))
        return APPENDAGE_ARM;
    float span = f_abs(sn_aside(study, path->points[path->count]));
    Vec3 along = v3_sub(path->points[path->count], path->points[0]);
    bool swept_back = v3_dot(along, study->anatomy->forward) < -0.4f * v3_length(along);
    if (is_feathered(study, path) ||
        (!on_torso && study->anatomy->leg_count && span > 1.3f * study->leg_length) ||
        (swept_back && sn_height(study, along) > -0.3f * v3_length(along)))
        return APPENDAGE_WING;
    return study->anatomy->leg_count > 4 && !on_torso ? APPENDAGE_ANTENNA : APPENDAGE_ARM;
}

/* Whether a pair of limbs that are not legs hangs from the body, and not from the head or the belt. */
static bool is_body_limb(const Study *study, const Line *line, int root, const Path *path, uint32_t words) {
    const uint32_t others = WORD_EAR | WORD_HAIR | WORD_CLOTH | WORD_ANTENNA | WORD_TAIL | WORD_EYE;
    const Part *part = &study->parts[root];
    int place = line->places[root];
    bool named = words & (WORD_ARM | WORD_HAND | WORD_WING);
    if ((part->words & (others | WORD_RIGID) && !(part->words & (WORD_ARM | WORD_WING))) ||
        (!study->has_skin && (study->parts[path->joints[path->count / 2]].words & WORD_CONTROL)))
        return false;
    if (part->reach < (named ? 0.05f : 0.12f) * f_min(study->size, 3 * study->leg_length) ||
        (!study->has_skin && part->members < 3))
        return false;
    /* Shoulder blades and halves of a pelvis may hang beside the limbs, and not above them. */
    if (!named && part->members < 3 &&
        (study->anatomy->row_count > 1 || part->reach < 0.3f * study->leg_length))
        return false;
    Vec3 from_hips = v3_sub(part->at, line->hips);
    if (study->upright && study->anatomy->leg_count &&
        sn_height(study, from_hips) < 0.25f * study->leg_length)
        return false;
    if (named || place <= line->shoulder_place)
        return true;
    bool rises = sn_height(study, v3_sub(path->points[path->count], part->at)) > 0.5f * part->reach;
    bool first_pair = study->anatomy->appendage_count == 0;
    bool long_enough =
        study->anatomy->row_count < 2 || (part->members > 2 && part->reach > 0.4f * study->leg_length);
    return place < line->count - 1 && first_pair && !rises && long_enough;
}

static void find_arms_and_wings(Study *study, Line *line) {
    bool has_arms = false;
    line->shoulder_place = -1;
    if (study->anatomy->row_count > 1)
        line->shoulders = row_middle(study, line, 0, &line->shoulder_place);
    for (int i = 0; i < study->live_count; i++) {
        int root = study->order[i], twin = study->parts[root].twin;
        if (twin < 0 || study->parts[root].claimed || study->parts[root].carries_leg ||
            study->parts[twin].carries_leg)
            continue;
        Path path = sn_path_longest(study, root);
        uint32_t words = 0;
        for (int k = 0; k < path.count; k++)
            words |= study->parts[path.joints[k]].words;
        if (!is_body_limb(study, line, root, &path, words))
            continue;
        Vec3 middle = v3_lerp(study->parts[root].at, study->parts[twin].at, 0.5f);
        bool on_torso =
            study->upright || (study->anatomy->row_count > 1 &&
                               sn_height(study, v3_sub(middle, line->hips)) > 0.3f * study->leg_length &&
                               line->places[root] > line->shoulder_place);
        AppendageKind kind = limb_kind(study, &path, words, on_torso);
        bool left_first =
            sn_aside(study, study->parts[root].middle) > sn_aside(study, study->parts[twin].middle);
        sn_add_limb(study, left_first ? root : twin, kind);
        sn_add_limb(study, left_first ? twin : root, kind);
        bool marks_chest = kind == APPENDAGE_ARM ? !has_arms : !has_arms && study->anatomy->row_count < 2;
        if (marks_chest)
            line->shoulders = middle, line->shoulder_place = i_max(line->places[root], 0);
        has_arms |= kind == APPENDAGE_ARM;
    }
}

/* The joint of the spine beside shoulders that hang from elsewhere. */
static int place_beside_shoulders(const Study *study, const Line *line) {
    int best = line->pelvis;
    for (int place = best + 1; place < line->count - 1; place++) {
        Vec3 at = part_at(study, line, place)->at;
        bool better = study->upright ? sn_height(study, at) < sn_height(study, line->shoulders)
                                     : v3_distance(at, line->shoulders) <
                                           v3_distance(part_at(study, line, best)->at, line->shoulders);
        best = better && !(part_at(study, line, place)->words & WORD_NECK) ? place : best;
    }
    return best;
}

static void find_chest(const Study *study, Line *line) {
    int place = line->shoulder_place;
    if (place < 0) {
        place = line->pelvis;
        while (place + 2 < line->count && study->anatomy->leg_count &&
               !(part_at(study, line, place + 1)->words & WORD_NECK) &&
               2 * place + 3 < line->pelvis + line->count)
            place++;
    } else if (place <= line->pelvis) {
        place = place_beside_shoulders(study, line);
    } else if (study->upright && place > line->pelvis + 1) {
        /* Biped hangs the collars from the neck, which starts no lower than they do. */
        const Part *part = part_at(study, line, place);
        bool as_high = sn_height(study, v3_sub(part->at, line->shoulders)) > 0.001f * study->size;
        place -= (part->words & WORD_NECK) || (as_high && line->named_head < 0 && line->count - place <= 3);
    }
    line->chest = place;
}

/* The head takes the most skin of the neck's joints, or is where the neck forks into jaw, eyes and ears. */
static void find_head(const Study *study, Line *line) {
    int last = line->count - 1, most = -1;
    line->head = line->named_head >= 0 && last > line->chest ? last : -1;
    for (int place = line->chest + 1; line->named_head < 0 && place <= last; place++) {
        const Part *part = part_at(study, line, place);
        bool forks = false, has_pair = false;
        FOR_CHILDREN(study, line->joints[place], c) {
            forks |= place < last && c != line->joints[place + 1] && !study->parts[c].claimed;
            has_pair |= study->parts[c].twin >= 0 && !study->parts[c].claimed;
        }
        bool marker = !study->has_skin && part->reach == 0 && place > line->chest + 2;
        if (!marker && (float)part->vertices >= (has_pair ? 0.3f : forks ? 0.7f : 1) * (float)most) {
            most = i_max(most, part->vertices), line->head = place;
            if (forks && (part->vertices > 0 || !study->has_skin))
                return;
        }
    }
}

static void add_carrier(Study *study, int joint) {
    Anatomy *anatomy = study->anatomy;
    int *carriers =
        sn_arena_grow(study->arena, anatomy->carriers, (size_t)anatomy->carrier_count, sizeof(int));
    study->out_of_memory |= !carriers;
    if (carriers) {
        anatomy->carriers = carriers;
        carriers[anatomy->carrier_count++] = joint;
    }
}

static int main_carrier(const Study *study) {
    const SinewSkeleton *skeleton = study->skeleton;
    const Anatomy *anatomy = study->anatomy;
    int carrier = anatomy->spine.count ? anatomy->spine.joints[0]
                  : anatomy->leg_count ? anatomy->legs[0].bones.joints[0]
                                       : skeleton->order[0];
    for (int i = 0; i < anatomy->leg_count; i++) {
        int common = sn_common_ancestor(skeleton, carrier, anatomy->legs[i].bones.joints[0]);
        carrier = common >= 0 ? common : carrier;
    }
    /* Skin on a joint further up would be left behind. */
    for (int joint = carrier; joint >= 0; joint = skeleton->parents[joint])
        if (skeleton->skinned[joint] && 50 * study->parts[joint].vertices > skeleton->vertex_count)
            carrier = joint;
    return carrier;
}

static void find_carriers(Study *study) {
    const SinewSkeleton *skeleton = study->skeleton;
    const Anatomy *anatomy = study->anatomy;
    int first = main_carrier(study);
    add_carrier(study, first);
    for (int rank = 0; rank < study->top;) {
        int joint = skeleton->order[rank];
        bool above = sn_in_subtree(skeleton, joint, first), placed = joint == first, has_hip = false;
        for (int i = 0; i < anatomy->leg_count; i++) {
            const AnatomyLeg *leg = &anatomy->legs[i];
            above |= leg->detached && sn_in_subtree(skeleton, joint, leg->foot);
            placed |= leg->detached && joint == leg->foot;
            has_hip |= sn_in_subtree(skeleton, joint, leg->bones.joints[0]);
        }
        const Part *part = &study->parts[joint];
        if (!above && (has_hip || part->holds || (part->live && (study->has_skin || part->claimed))))
            add_carrier(study, joint);
        rank += above && !placed ? 1 : skeleton->subtree_size[joint];
    }
}

void sn_find_trunk(Study *study) {
    Line line = {0};
    if (trace_line(study, &line)) {
        find_pelvis(study, &line);
        find_arms_and_wings(study, &line);
        find_chest(study, &line);
        find_head(study, &line);
        study->anatomy->spine = sn_keep_chain(study, line.joints + line.pelvis, line.chest - line.pelvis + 1);
        if (line.head >= 0)
            study->anatomy->neck = sn_keep_chain(study, line.joints + line.chest + 1, line.head - line.chest);
    }
    if (!study->out_of_memory)
        find_carriers(study);
}
