#include "cli/model.h"

#include "bake/shot/open.h"
#include "bake/shot/shot.h"
#include "cli/guard.h"

static void warn(void *context, const char *message) {
    (void)context;
    sn_warn(message);
}

SinewModelOptions sn_model_options(const Arguments *arguments) {
    return (SinewModelOptions){.size = sizeof(SinewModelOptions),
                               .allow_outside_files = sn_option(arguments, "allow-outside-files") != NULL,
                               .warn = warn,
                               .guard = sn_guard};
}

bool sn_operand_open(OpenModel *open, const Arguments *arguments, SinewError *error) {
    *open = (OpenModel){0};
    SinewModelOptions options = sn_model_options(arguments);
    const char *forward = sn_option(arguments, "forward");
    if (forward && !sn_read_axis(forward, &options.forward, error))
        return sn_error_prefix(error, "--forward");
    open->model = sn_open_model(arguments->operand, &options, error);
    open->skeleton = open->model ? sinew_model_create_skeleton(open->model, error) : NULL;
    return open->skeleton != NULL;
}

void sn_operand_close(OpenModel *open) {
    sinew_skeleton_destroy(open->skeleton);
    sinew_model_destroy(open->model);
}
