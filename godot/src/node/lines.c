/* What the processors draw of themselves, for gizmos and for a game's own debugging. */
#include "node/modifier.h"

static const char *const kinds[] = {"bone", "goal", "pole", "limit", "collider", "foothold", "probe", "gate"};

static void add_line(void *context, const SinewPoint *from, const SinewPoint *to, SinewLineKind kind) {
    const Var *points = context;
    if ((int)kind >= COUNT(kinds))
        return;
    append(points[kind], v_point(*from));
    append(points[kind], v_point(*to));
}

Var lines_draw(Modifier *modifier) {
    Var points[COUNT(kinds)], lines = v_new(TYPE(DICTIONARY));
    if (!modifier->character || !modifier->turn.solved)
        return lines;
    for (int kind = 0; kind < COUNT(kinds); kind++)
        points[kind] = v_new(TYPE(PACKED_VECTOR3_ARRAY));
    SinewMatrix *matrices = temporary((size_t)modifier->blueprint->bone_count + 1, sizeof *matrices);
    sinew_pose_matrices(modifier->blueprint->skeleton, modifier->pose, matrices);
    sinew_character_draw(modifier->character, matrices, -1, add_line, points);
    for (int kind = 0; kind < COUNT(kinds); kind++) {
        if (size_of(points[kind]) > 0)
            put(lines, kinds[kind], points[kind]);
    }
    return lines;
}
