#include "registry/gates.h"

#include "base/hash.h"
#include "base/suggest.h"
#include "math/placement.h"
#include "processor/read.h"

#include <string.h>

#define MOST_VALUES 1024

typedef enum Comparison { ABOVE, AT_LEAST, BELOW, AT_MOST, EQUAL, UNEQUAL } Comparison;

typedef struct GateType {
    const char *name;
    SettingTable table;
    /* `target` is NULL for a gate that has none. */
    float (*value)(const Gate *gate, const SinewCharacter *character, const Target *target);
    void (*draw)(const Gate *gate, const Drawing *drawing);
} GateType;

float sinew_label(const char *word) {
    word = word ? word : "";
    uint64_t hash = sn_hash(SN_HASH_START, word, strlen(word));
    /* 29 bits of the hash, as a float from 2^33 to 2^97. */
    uint32_t bits = (160u << 23) + (uint32_t)((hash ^ hash >> 32) & 0x1fffffffu);
    float label;
    memcpy(&label, &bits, sizeof label);
    return label;
}

static float parameter_value(const Gate *gate, const SinewCharacter *character, const Target *target) {
    (void)target;
    return f_saturate(sn_curve_at(&gate->curve, sn_parameters(character)[gate->name] / gate->norm));
}

static float compare_value(const Gate *gate, const SinewCharacter *character, const Target *target) {
    (void)target;
    float a = sn_parameters(character)[gate->name], b = gate->values[0];
    const bool results[] = {[ABOVE] = a > b,    [AT_LEAST] = a >= b, [BELOW] = a < b,
                            [AT_MOST] = a <= b, [EQUAL] = a == b,    [UNEQUAL] = a != b};
    return results[(int)gate->is];
}

static float list_value(const Gate *gate, const SinewCharacter *character, const Target *target) {
    (void)target;
    bool passes = gate->included == 0;
    for (int i = 0; i < gate->included + gate->excluded; i++) {
        if (gate->values[i] == sn_parameters(character)[gate->name])
            passes = i < gate->included;
    }
    return passes;
}

static float target_value(const Gate *gate, const SinewCharacter *character, const Target *target) {
    (void)gate, (void)character;
    return target->present != 0;
}

/* 1 up to `inner` and 0 from `outer`. */
static float within_range(const Gate *gate, float measure) {
    if (measure <= gate->inner)
        return 1;
    float share = measure >= gate->outer ? 0 : (gate->outer - measure) / (gate->outer - gate->inner);
    return f_saturate(sn_curve_at(&gate->curve, share));
}

static Vec3 way_to(const Gate *gate, const SinewCharacter *character, const Target *target) {
    Vec3 way = v3_sub(placement_to_local(&character->root, target->position), gate->origin);
    return gate->level != 0 ? v3_reject(way, character->rig->skeleton->up) : way;
}

static float look_range_value(const Gate *gate, const SinewCharacter *character, const Target *target) {
    if (!target->present)
        return 0;
    Vec3 way = v3_unit(way_to(gate, character, target));
    return within_range(gate, v3_angle(character->rig->anatomy.forward, way) * SN_DEGREES);
}

static float distance_value(const Gate *gate, const SinewCharacter *character, const Target *target) {
    return target->present ? within_range(gate, v3_length(way_to(gate, character, target))) : 0;
}

static void draw_look_range(const Gate *gate, const Drawing *drawing) {
    const SinewRig *rig = drawing->character->rig;
    const float angles[] = {gate->inner * SN_RADIANS, gate->outer * SN_RADIANS};
    Vec3 up = rig->skeleton->up;
    for (int i = 0; i < SN_COUNT(angles); i++) {
        Vec3 ahead = v3_scale(rig->anatomy.forward, rig->size * (i == 0 ? 0.5f : 0.4f));
        Vec3 start = q_rotate(q_about(up, -angles[i]), ahead), end = q_rotate(q_about(up, angles[i]), ahead);
        sn_draw_line(drawing, gate->origin, v3_add(gate->origin, start), SINEW_LINE_GATE);
        sn_draw_line(drawing, gate->origin, v3_add(gate->origin, end), SINEW_LINE_GATE);
        sn_draw_arc(drawing, gate->origin, up, start, 2 * angles[i], SINEW_LINE_GATE);
    }
}

static void draw_distance(const Gate *gate, const Drawing *drawing) {
    Vec3 up = drawing->character->rig->skeleton->up;
    sn_draw_circle(drawing, gate->origin, up, gate->inner, SINEW_LINE_GATE);
    sn_draw_circle(drawing, gate->origin, up, gate->outer, SINEW_LINE_GATE);
}

#define COMMON_ROWS                                                                                       \
    {SETUP(Gate, type), .type = SETTING_TEXT, .required = true, .meaning = "What kind of gate it is."}, { \
        SETUP(Gate, invert), SWITCH(false), .meaning = "Gives 1 less its value."                          \
    }
#define PARAMETER_ROW \
    { SETUP(Gate, name), .type = SETTING_PARAMETER, .required = true, .meaning = "The parameter to read." }
#define RANGE_ROWS                                                                                       \
    {SETUP(Gate, joint), .type = SETTING_JOINT,                                                          \
     .meaning = "Measures from where this joint is at rest; from the root when absent."},                \
        {SETUP(Gate, level), SWITCH(false), .meaning = "Leaves height out, as if seen from above."}, {   \
        SETUP(Gate, curve), .type = SETTING_CURVE, .meaning = "Shapes its rise from `outer` to `inner`." \
    }
#define TARGET_ROW \
    { SETUP(Gate, target), .type = SETTING_TARGET, .required = true, .meaning = "The target's name." }

static const Setting parameter_rows[] = {
    COMMON_ROWS,
    PARAMETER_ROW,
    {SETUP(Gate, norm), NUMBER(1, -SN_HUGE, SN_HUGE, NULL), .meaning = "Divides the parameter; not zero."},
    {SETUP(Gate, curve), .type = SETTING_CURVE, .meaning = "Shapes the divided parameter."},
};

static const Setting compare_rows[] = {
    COMMON_ROWS,
    PARAMETER_ROW,
    {SETUP(Gate, is), CHOICE(ABOVE, ">|>=|<|<=|==|!="),
     .meaning = "How the parameter must stand to `value`."},
    {SETUP(Gate, value), .type = SETTING_RAW, .required = true, .meaning = "A number, or a word to equal."},
};

static const Setting list_rows[] = {
    COMMON_ROWS,
    PARAMETER_ROW,
    {SETUP(Gate, include), .type = SETTING_RAW,
     .meaning = "The words or numbers that pass; all when absent."},
    {SETUP(Gate, exclude), .type = SETTING_RAW, .meaning = "The words or numbers that never pass."},
};

static const Setting target_rows[] = {COMMON_ROWS, TARGET_ROW};

static const Setting look_range_rows[] = {
    COMMON_ROWS,
    TARGET_ROW,
    {SETUP(Gate, inner), NUMBER(80, 0, 180, "degrees"),
     .meaning = "Gives 1 within this angle of the facing."},
    {SETUP(Gate, outer), NUMBER(110, 0, 180, "degrees"), .meaning = "Gives 0 beyond this angle."},
    RANGE_ROWS,
};

static const Setting distance_rows[] = {
    COMMON_ROWS,
    TARGET_ROW,
    {SETUP(Gate, inner), NUMBER(0, 0, SN_HUGE, "model units"), .meaning = "Gives 1 within this distance."},
    {SETUP(Gate, outer), NUMBER(0, 0, SN_HUGE, "model units"), .required = true,
     .meaning = "Gives 0 beyond this distance."},
    RANGE_ROWS,
};

#define GATE(name, summary) \
#name, {#name "_gate", summary, TABLE_ROWS(name##_rows), sizeof(Gate) }, name##_value

static const GateType types[] = {
    {GATE(parameter, "Follows a parameter.")},
    {GATE(compare, "Opens while a parameter passes a comparison.")},
    {GATE(list, "Opens while a parameter, such as a state, mode or stance, is among some values.")},
    {GATE(target, "Opens while a target is set.")},
    {GATE(look_range, "Closes as a target goes round behind the character."), draw_look_range},
    {GATE(distance, "Closes as a target moves away."), draw_distance},
};

const SettingTable *sn_gate_table(int index) {
    return index >= 0 && index < SN_COUNT(types) ? &types[index].table : NULL;
}

static const GateType *type_of(const Value *source, SinewError *error) {
    const char *name = sn_value_get_text(source, "type", "");
    Suggestion suggestion = sn_suggestion(name);
    for (int i = 0; i < SN_COUNT(types); i++) {
        if (strcmp(types[i].name, name) == 0)
            return &types[i];
        sn_suggestion_offer(&suggestion, types[i].name);
    }
    if (name[0])
        sn_value_fail(source, error, "unknown gate type \"%s\"", name);
    else
        sn_value_fail(source, error, "a gate needs a \"type\" in quotes");
    for (int i = 0; i < SN_COUNT(types) && !suggestion.best; i++)
        sn_error_append(error, i ? ", %s" : "; the types are %s", types[i].name);
    sn_suggestion_append(&suggestion, NULL, error);
    return NULL;
}

/* A lone value stands for a list of one. */
static int count_values(const Value *values) {
    return !values ? 0 : values->kind == VALUE_LIST ? values->count : 1;
}

static bool read_values(const Value *values, float *numbers, SinewError *error) {
    const Value *item = values && values->kind == VALUE_LIST ? values->first : values;
    for (int i = 0; item && i < count_values(values); i++, item = item->next) {
        if (item->kind == VALUE_TEXT)
            numbers[i] = sinew_label(item->text);
        else if ((item->kind == VALUE_NUMBER || item->kind == VALUE_BOOL) && fabs(item->number) <= SN_HUGE)
            numbers[i] = (float)item->number;
        else
            return sn_value_fail(item, error, "%s takes words in quotes, and numbers up to 1e9", values->key);
    }
    return true;
}

static bool gather_values(Gate *gate, Arena *arena, const Value *source, SinewError *error) {
    const Value *passing = gate->value ? gate->value : gate->include;
    gate->included = count_values(passing);
    gate->excluded = count_values(gate->exclude);
    if (gate->included + gate->excluded > MOST_VALUES) {
        sn_fail(error, SINEW_ERROR_LIMIT, "a gate lists more than %d values", MOST_VALUES);
        return sn_value_locate(source, error);
    }
    gate->values = SN_NEW(arena, float, gate->included + gate->excluded);
    if (!gate->values)
        return sn_fail_memory(error);
    return read_values(passing, gate->values, error) &&
           read_values(gate->exclude, gate->values + gate->included, error);
}

static bool check_gate(const Gate *gate, const Value *source, SinewError *error) {
    if (gate->norm == 0)
        return sn_value_fail(source, error,
                             "norm is 0, and the parameter is divided by it; give the value that means 1");
    if (gate->inner > gate->outer)
        return sn_value_fail(source, error,
                             "this gate's inner is above its outer; raise outer, or use \"invert\"");
    if (gate->target.joint >= 0)
        return sn_value_fail(
            source, error, "a gate runs before the pose is known, so its target must be a name, not a joint");
    if (gate->value && gate->value->kind == VALUE_LIST)
        return sn_value_fail(source, error,
                             "value must be one number or word; a gate of type \"list\" takes several");
    if (gate->value && gate->value->kind == VALUE_TEXT && gate->is < EQUAL)
        return sn_value_fail(
            source, error,
            "words have no order; add \"is\": \"==\" or \"!=\", or give a number without quotes");
    if (gate->kind->value == list_value && !gate->include && !gate->exclude)
        return sn_value_fail(source, error, "this gate needs an \"include\" or an \"exclude\" list");
    return true;
}

bool sn_gate_read(Gate *gate, SinewRig *rig, const Value *source, SinewError *error) {
    if (!sn_value_expect(source, VALUE_OBJECT, "a gate", error))
        return false;
    *gate = (Gate){type_of(source, error), .name = -1, .target = {-1, -1}, .joint = -1, .norm = 1};
    if (!gate->kind || !sn_check_keys(source, &gate->kind->table, NULL, error) ||
        !sn_read_settings(&(Reader){rig, NULL, error}, &gate->kind->table, source, gate, NULL))
        return false;
    if (gate->joint >= 0)
        gate->origin = sn_rest_position(rig->skeleton, gate->joint);
    return check_gate(gate, source, error) && gather_values(gate, &rig->arena, source, error);
}

float sn_gate_value(const Gate *gate, const SinewCharacter *character, int set) {
    const Target *target =
        gate->target.target < 0 ? NULL : sn_set_target(character, set, gate->target.target);
    float value = gate->kind->value(gate, character, target);
    return gate->invert != 0 ? 1 - value : value;
}

void sn_gate_draw(const Gate *gate, const Drawing *drawing) {
    if (gate->kind->draw)
        gate->kind->draw(gate, drawing);
}
