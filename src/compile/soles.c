/* A rig's "soles": points of the feet, kept so that a host need not give Sinew its skin. */
#include "author/builder.h"
#include "compile/compile.h"
#include "foot_ik/foot_ik.h"
#include "processor/names.h"

static bool read_sole(SinewRig *rig, const Value *points, SinewError *error) {
    static const Setting point = {.name = "a point of a sole", VECTOR(0, 0, 0, NULL)};
    int joint = sn_find_joint(rig, points->key, error);
    if (joint < 0)
        return sn_error_prefix(error, "soles") || sn_value_locate(points, error);
    if (points->kind != VALUE_LIST || points->count > SN_MAX_SOLE_POINTS)
        return sn_value_fail(points, error, "the sole of \"%s\" must be a list of up to %d points [x, y, z]",
                             points->key, SN_MAX_SOLE_POINTS);
    SN_EACH (item, points) {
        float at[3];
        if (!sn_setting_read_floats(&point, item, at, error))
            return false;
        rig->soles[rig->sole_count++] = (SolePoint){joint, {at[0], at[1], at[2]}};
    }
    return true;
}

bool sn_read_soles(SinewRig *rig, const Value *soles, SinewError *error) {
    rig->soles = SN_NEW(&rig->arena, SolePoint, soles ? soles->count * SN_MAX_SOLE_POINTS : 0);
    if (!rig->soles)
        return sn_fail_memory(error);
    SN_EACH (points, soles) {
        if (!read_sole(rig, points, error))
            return false;
    }
    return true;
}

static bool write_soles(SinewBuilder *builder, const SinewSkeleton *skeleton, const FootIkSetup *setup) {
    Value *soles = sn_builder_member(builder, builder->document, "soles", VALUE_OBJECT);
    for (const FootIkLeg *foot = setup->feet; foot < setup->feet + setup->leg_count; foot++) {
        for (const SolePoint *point = foot->sole.points; point < foot->sole.points + foot->sole.count;
             point++) {
            JointLabel label;
            Vec3 at = m_point(&skeleton->rest_model[point->joint], point->point);
            Value *points =
                sn_builder_member(builder, soles, sn_joint_label(skeleton, point->joint, &label), VALUE_LIST);
            if (!sn_value_append(points,
                                 sn_value_floats(&builder->arena, (const float[]){at.x, at.y, at.z}, 3)))
                return false;
        }
    }
    return true;
}

bool sinew_builder_store_soles(SinewBuilder *builder, const SinewSkeleton *skeleton, SinewError *error) {
    SinewBuilder *trial = sinew_builder_create(&builder->arena.allocator, error);
    SinewRig *rig = trial && sinew_builder_add(trial, "soles", "foot_placement", NULL, error)
                        ? sinew_rig_create(trial, skeleton, error)
                        : NULL;
    bool stored = rig && (write_soles(trial, skeleton, rig->processors[0].setup) || sn_fail_memory(error));
    if (stored) {
        sn_value_remove(trial->document, sn_value_get(trial->document, "sets"));
        stored = sn_builder_merge(builder, trial->document, error);
    }
    sinew_rig_destroy(rig);
    sinew_builder_destroy(trial);
    return stored;
}
