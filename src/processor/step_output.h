/* The matrices that a frame ends with, written for every lane at once. */
#ifndef SN_PROCESSOR_STEP_OUTPUT_H
#define SN_PROCESSOR_STEP_OUTPUT_H

#include "processor/processor.h"

/* Writes every joint's model matrix to each lane's array. */
typedef void MatrixWriter(Step *step, void *const *matrices);
MatrixWriter SN_EACH_WIDTH(sn_step_write_matrices);

/* Writes a skin's matrices to each lane's buffer, and reads nothing from it. */
typedef void SkinWriter(Step *step, const SinewSkin *skin, void *const *buffers);
SkinWriter SN_EACH_WIDTH(sn_step_write_skin);

#endif
