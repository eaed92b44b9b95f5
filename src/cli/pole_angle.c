#include "cli/model.h"
#include "pose/skeleton.h"
#include "processor/compiled.h"
#include "text/value.h"

#include <sinew/solve.h>
#include <string.h>

typedef struct Query {
    const Arguments *arguments;
    const SinewSkeleton *skeleton;
    SinewBuilder *builder;
    int root, tip;
} Query;

/* Through a rig with nothing in it, which knows the tags. */
static bool find_ends(Query *query, SinewError *error) {
    SinewRig *rig = sinew_rig_create(query->builder, query->skeleton, error);
    if (!rig)
        return false;
    const char *root = sn_option(query->arguments, "root"), *tip = sn_option(query->arguments, "tip");
    query->root = sinew_rig_find(rig, SINEW_JOINT, root, error);
    query->tip = query->root < 0 ? -1 : sinew_rig_find(rig, SINEW_JOINT, tip, error);
    sinew_rig_destroy(rig);
    if (query->tip < 0)
        return sn_error_prefix(error, "%s: %s", query->arguments->operand,
                               query->root < 0 ? "--root" : "--tip");
    return (query->root != query->tip && sn_in_subtree(query->skeleton, query->root, query->tip)) ||
           sn_fail(error, SINEW_ERROR_INPUT, "%s: \"%s\" is not below \"%s\"; `sinew inspect` shows the tree",
                   query->arguments->operand, tip, root);
}

/* The pole that a two_bone between the ends would match to the rest pose. */
static bool suggest_pole(const Query *query, Vec3 *pole, SinewError *error) {
    const char *const settings[][2] = {{"root", sn_option(query->arguments, "root")},
                                       {"tip", sn_option(query->arguments, "tip")},
                                       {"target", "target"},
                                       {"pole", "pole"}};
    bool done = sinew_builder_add(query->builder, "limb", "two_bone", NULL, error);
    for (int i = 0; done && i < SN_COUNT(settings); i++)
        done = sinew_builder_set(query->builder, settings[i][0], settings[i][1], error);
    SinewRig *rig = done ? sinew_rig_create(query->builder, query->skeleton, error) : NULL;
    SinewCharacter *character = rig ? sinew_character_create(rig, error) : NULL;
    done = character && sinew_character_match(character, 0, query->skeleton->rest, error);
    if (done) {
        SinewPoint found = sn_targets(character)[sinew_rig_find(rig, SINEW_TARGET, "pole", NULL)].position;
        *pole = v3((float)found.x, (float)found.y, (float)found.z);
    }
    sinew_character_destroy(character);
    sinew_rig_destroy(rig);
    return done;
}

static bool read_pole(const Arguments *arguments, Vec3 *pole, SinewError *error) {
    const char *text = sn_option(arguments, "pole");
    const Value *value = sn_value_parse_loose(arguments->arena, text, NULL);
    double numbers[3];
    if (!value || !sn_value_numbers(value, numbers, 3, "--pole", NULL) ||
        !(fabs(numbers[0]) + fabs(numbers[1]) + fabs(numbers[2]) < 1e15))
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "--pole is \"%s\"; give three finite numbers such as 0,0.5,1, or auto", text);
    *pole = v3((float)numbers[0], (float)numbers[1], (float)numbers[2]);
    return true;
}

static bool find_angle(const Query *query, Vec3 pole, float *degrees, SinewError *error) {
    const SinewSkeleton *skeleton = query->skeleton;
    int count = 1;
    for (int joint = query->tip; joint != query->root; joint = skeleton->parents[joint])
        count++;
    Transform *joints = SN_NEW(query->arguments->arena, Transform, count);
    if (!joints)
        return sn_fail_memory(error);
    for (int j = count - 1, joint = query->tip; j >= 0; j--, joint = skeleton->parents[joint])
        joints[j] = skeleton->rest[joint];
    Matrix parent = sn_rest_parent(skeleton, query->root), inward = m_inverse(&parent);
    return sinew_pole_angle(joints, count, m_point(&inward, pole), degrees, error) ||
           sn_error_prefix(error, "%s: from \"%s\" to \"%s\"", query->arguments->operand,
                           sn_option(query->arguments, "root"), sn_option(query->arguments, "tip"));
}

static bool answer(Query *query, SinewError *error) {
    bool suggests = strcmp(sn_option(query->arguments, "pole"), "auto") == 0;
    Vec3 pole = v3_zero();
    float degrees = 0;
    if (!find_ends(query, error) ||
        !(suggests ? suggest_pole(query, &pole, error) : read_pole(query->arguments, &pole, error)) ||
        !find_angle(query, pole, &degrees, error))
        return false;
    printf("%.4f\n", f_abs(degrees) < 5e-5f ? 0.0 : (double)degrees);
    if (suggests)
        printf("%.7g,%.7g,%.7g\n", pole.x + 0.0, pole.y + 0.0, pole.z + 0.0);
    return true;
}

static bool run(const Arguments *arguments, SinewError *error) {
    OpenModel open;
    bool done = sn_operand_open(&open, arguments, error);
    Query query = {arguments, open.skeleton, done ? sinew_builder_create(NULL, error) : NULL};
    done = query.builder && answer(&query, error);
    sinew_builder_destroy(query.builder);
    sn_operand_close(&open);
    return done;
}

const Command sn_pole_angle_command = {
    .name = "pole-angle",
    .operand = "MODEL",
    .summary = "print the pole angle, in Blender's degrees, that leaves a limb's rest pose unmoved",
    .options =
        (const Option[]){{"root", "JOINT", "the first joint of the limb or chain", OPTION_REQUIRED},
                         {"tip", "JOINT", "the joint that goes to the target", OPTION_REQUIRED},
                         {"pole", "X,Y,Z",
                          "the pole, in the model's space; auto picks one and prints it on a second line",
                          OPTION_REQUIRED},
                         FORWARD_OPTION,
                         OUTSIDE_OPTION,
                         {0}},
    .examples = "sinew pole-angle knight.glb --root thigh_l --tip foot_l --pole 0.1,0.5,1\n"
                "sinew pole-angle knight.glb --root upperarm_l --tip left_hand --pole auto",
    .run = run};
