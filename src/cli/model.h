/* Opening the model that a command is given. */
#ifndef SN_CLI_MODEL_H
#define SN_CLI_MODEL_H

#include "cli/command.h"
#include "io/model.h"

#define FORWARD_OPTION \
    { "forward", "AXIS", "the way that the model faces, such as -Z (default: worked out)" }
#define OUTSIDE_OPTION \
    { "allow-outside-files", NULL, "let a model use buffers and textures outside its folder" }

typedef struct OpenModel {
    SinewModel *model;
    SinewSkeleton *skeleton;
} OpenModel;

/* Warnings go to standard error, and OUTSIDE_OPTION is obeyed. */
SinewModelOptions sn_model_options(const Arguments *arguments);
/* Opens the operand, obeying FORWARD_OPTION too. Close it even when this fails. */
bool sn_operand_open(OpenModel *open, const Arguments *arguments, SinewError *error);
void sn_operand_close(OpenModel *open);

#endif
