/* A user's program that needs both libraries: it reads a model of one node, and makes its skeleton. */
#include <sinew/io.h>

#include <stdio.h>

int main(void) {
    const char text[] = "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"name\": \"hips\"}]}";
    SinewError error;
    SinewModel *model = sinew_model_load_memory(text, sizeof text - 1, "hips.gltf", NULL, &error);
    SinewSkeleton *skeleton = model ? sinew_model_create_skeleton(model, &error) : NULL;
    sinew_model_destroy(model);
    if (!skeleton) {
        puts(error.message);
        return 1;
    }
    int joints = sinew_skeleton_joint_count(skeleton);
    sinew_skeleton_destroy(skeleton);
    return joints == 1 ? 0 : 1;
}
