#include "bake/shot/open.h"
#include "bake/styles.h"
#include "cli/model.h"

#include <sinew/rig.h>

typedef struct Tally {
    int lines, broken;
} Tally;

static void print_verdict(void *context, const char *subject, SinewVerdict verdict, const char *message) {
    static const char *const words[] = {"ok", "warning", "BROKEN"};
    Tally *tally = context;
    tally->lines++;
    tally->broken += verdict == SINEW_BROKEN;
    printf("%-8s", words[verdict]);
    sn_print_text(stdout, subject);
    fputs(": ", stdout);
    sn_print_text(stdout, message);
    putchar('\n');
}

static bool read_rigs(SinewBuilder *builder, const Arguments *arguments, SinewError *error) {
    for (int i = 0; i < arguments->count; i++) {
        const GivenOption *given = &arguments->given[i];
        Bytes text;
        if (given->option == arguments->command->options &&
            !(sn_open_text(given->value, &text, arguments->arena, error) &&
              sinew_builder_read(builder, text.data, text.size, given->value, error)))
            return false;
    }
    return true;
}

static bool verify(const SinewBuilder *builder, const SinewSkeleton *skeleton, SinewError *error) {
    Tally tally = {0};
    bool sound = sinew_builder_verify(builder, skeleton, print_verdict, &tally, error);
    fflush(stdout);
    if (sound && tally.lines == 0)
        sn_warn("the rig has no processors");
    return sound || (tally.broken > 1 && sn_error_append(error, " (and %d more)", tally.broken - 1));
}

static bool run(const Arguments *arguments, SinewError *error) {
    OpenModel open;
    SinewBuilder *builder =
        sn_operand_open(&open, arguments, error) ? sinew_builder_create(NULL, error) : NULL;
    LentClips lent = {0};
    bool done = builder && read_rigs(builder, arguments, error) &&
                sn_lend_model_clips(open.model, open.skeleton, builder, &lent, arguments->arena, error) &&
                verify(builder, open.skeleton, error);
    sn_release_clips(&lent);
    sinew_builder_destroy(builder);
    sn_operand_close(&open);
    return done;
}

const Command sn_verify_command = {
    .name = "verify",
    .operand = "MODEL",
    .summary = "check a rig against a model, with one line for each processor",
    .details = "It fails if any is broken. A warning is odd, but is obeyed.",
    .options = (const Option[]){{"rig", "RIG.json", "the rig; give it again to add libraries",
                                 OPTION_REQUIRED | OPTION_REPEATS},
                                FORWARD_OPTION,
                                OUTSIDE_OPTION,
                                {0}},
    .examples = "sinew verify knight.glb --rig knight.rig.json",
    .run = run};
