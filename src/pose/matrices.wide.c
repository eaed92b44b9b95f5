#include "pose/matrices.h"

#include "math/quad.h"
#include "math/wide.h"

/* A matrix as four columns, whose last floats mean nothing. */
typedef struct Columns {
    Quad x, y, z, origin;
} Columns;

/* From twelve floats that lie `gap` floats apart. */
SN_INLINE Columns load_columns(const float *m, size_t gap) {
    return (Columns){quad(m[0], m[gap], m[2 * gap], 0), quad(m[3 * gap], m[4 * gap], m[5 * gap], 0),
                     quad(m[6 * gap], m[7 * gap], m[8 * gap], 0),
                     quad(m[9 * gap], m[10 * gap], m[11 * gap], 0)};
}

SN_INLINE Quad turn_column(const Columns *a, const float *v, size_t gap) {
    return quad_add(quad_add(quad_scale(a->x, v[0]), quad_scale(a->y, v[gap])), quad_scale(a->z, v[2 * gap]));
}

SN_INLINE Columns multiply(const Columns *a, const float *b, size_t gap) {
    return (Columns){turn_column(a, b, gap), turn_column(a, b + 3 * gap, gap),
                     turn_column(a, b + 6 * gap, gap), quad_add(turn_column(a, b + 9 * gap, gap), a->origin)};
}

SN_INLINE void store_matrix(Matrix *matrix, const Columns *m) {
    quad_store(matrix, offsetof(Matrix, x), m->x);
    quad_store(matrix, offsetof(Matrix, y), m->y);
    quad_store(matrix, offsetof(Matrix, z), m->z);
    quad_store(matrix, offsetof(Matrix, z.z),
               quad(QUAD_AT(m->z, 2), QUAD_AT(m->origin, 0), QUAD_AT(m->origin, 1), QUAD_AT(m->origin, 2)));
}

SN_INLINE Quad row_of(const Columns *m, int row) {
    return quad(QUAD_AT(m->x, row), QUAD_AT(m->y, row), QUAD_AT(m->z, row), QUAD_AT(m->origin, row));
}

SN_INLINE Quad ending_in(Quad column, float last) {
    QUAD_AT(column, 3) = last;
    return column;
}

static void write_skin(const SinewSkin *skin, const Columns *models, char *buffer) {
    for (int i = 0; i < skin->joint_count; i++) {
        float unbind[12];
        memcpy(unbind, &skin->inverse_binds[i], sizeof unbind);
        Columns m = multiply(&models[sn_skin_joint(skin, i)], unbind, 1);
        if (skin->layout == SINEW_ROWS_3X4) {
            Quad rows[] = {row_of(&m, 0), row_of(&m, 1), row_of(&m, 2)};
            memcpy(buffer + (size_t)i * sizeof rows, rows, sizeof rows);
        } else {
            m = (Columns){ending_in(m.x, 0), ending_in(m.y, 0), ending_in(m.z, 0), ending_in(m.origin, 1)};
            memcpy(buffer + (size_t)i * sizeof m, &m, sizeof m);
        }
    }
}

static void fill_locals(const Transform *pose, int count, WMatrix *locals) {
    for (int first = 0; first < count; first += SN_WIDTH) {
        void *records[SN_WIDTH];
        for (int lane = 0; lane < SN_WIDTH; lane++)
            records[lane] = (void *)&pose[i_min(first + lane, count - 1)];
        WTransform transform;
        WIDE_GATHER(records, 0, &transform);
        *locals++ = wm_from_transform(&transform);
    }
}

void WIDE(sn_pose_matrices)(const SinewSkeleton *skeleton, const Transform *pose,
                            const MatrixOutputs *outputs, void *scratch) {
    int count = skeleton->joint_count;
    Columns *models = scratch, model = {0};
    WMatrix *locals = (WMatrix *)(models + count);
    Matrix *matrices = outputs->matrices;
    const int *order = skeleton->order, *parents = skeleton->parents;
    fill_locals(pose, count, locals);
    for (int rank = 0, before = -1; rank < count; rank++) {
        int joint = order[rank], parent = parents[joint];
        const float *local = (const float *)&locals[(unsigned)joint / SN_WIDTH] + (unsigned)joint % SN_WIDTH;
        if (parent != before && parent >= 0)
            model = models[parent];
        models[joint] = model =
            parent < 0 ? load_columns(local, SN_WIDTH) : multiply(&model, local, SN_WIDTH);
        if (matrices)
            store_matrix(&matrices[joint], &model);
        before = joint;
    }
    if (outputs->skin)
        write_skin(outputs->skin, models, outputs->skin_matrices);
}
