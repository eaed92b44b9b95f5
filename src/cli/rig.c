#include "anatomy/anatomy.h"
#include "bake/scene.h"
#include "cli/model.h"
#include "cli/terminal.h"
#include "io/atomic.h"
#include "io/files.h"

#include <string.h>

static bool tell_doubts(const SinewSkeleton *skeleton, Arena *arena, SinewError *error) {
    Anatomy anatomy;
    if (!sn_anatomy_find(&anatomy, skeleton, NULL, 0, arena, error))
        return false;
    for (int i = 0; i < anatomy.doubt_count; i++)
        sn_warn(anatomy.doubts[i]);
    if (anatomy.leg_count == 0)
        sn_warn("found no legs, so the rig has no walker");
    return true;
}

/* A model without legs has no soles, which is no error here. */
static bool store_soles(SinewBuilder *builder, const SinewSkeleton *skeleton, SinewError *error) {
    return skeleton->vertex_count == 0 || sinew_builder_store_soles(builder, skeleton, error) ||
           error->status == SINEW_ERROR_INPUT;
}

static bool write_rig(const SinewBuilder *builder, const SinewModel *model, const Arguments *arguments,
                      SinewError *error) {
    const char *output = sn_option(arguments, "output");
    size_t length = sinew_builder_write(builder, NULL, 0);
    char *text = SN_NEW(arguments->arena, char, length + 1);
    if (!text)
        return sn_fail_memory(error);
    sinew_builder_write(builder, text, length + 1);
    if (!output || strcmp(output, "-") == 0) {
        fputs(text, stdout);
        return true;
    }
    if (sn_same_file(output, arguments->operand))
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "the rig would overwrite the model %s; give it a name of its own", output);
    sn_hold_interrupts(true);
    bool written = sn_check_writable(output, error) && sn_spare_companions(model, output, error) &&
                   sn_write_file(output, text, length, error);
    sn_hold_interrupts(false);
    if (written) {
        fputs("Wrote ", stdout);
        sn_print_text(stdout, output);
        putchar('\n');
    }
    return written;
}

static bool run(const Arguments *arguments, SinewError *error) {
    OpenModel open;
    SinewBuilder *builder =
        sn_operand_open(&open, arguments, error) ? sinew_builder_create(NULL, error) : NULL;
    bool done = builder && sn_propose_rig(builder, open.model, open.skeleton, error) &&
                tell_doubts(open.skeleton, arguments->arena, error) &&
                store_soles(builder, open.skeleton, error) &&
                write_rig(builder, open.model, arguments, error);
    sinew_builder_destroy(builder);
    sn_operand_close(&open);
    return done;
}

const Command sn_rig_command = {
    .name = "rig",
    .operand = "MODEL",
    .summary = "work out a model's tags, legs and springs, and write a rig to edit",
    .details = "Guesses that it is unsure of go to standard error.",
    .options = (const Option[]){FORWARD_OPTION,
                                OUTSIDE_OPTION,
                                {"output", "RIG.json", "the file to write (default: standard output)"},
                                {0}},
    .examples =
        "sinew rig horse.glb -o horse.rig.json\nsinew walk horse.glb --rig horse.rig.json -o walk.glb",
    .run = run};
