/* What the soles do not show: a crouch, a trunk in the ground, and a leg that pops. */
#ifndef SN_BAKE_REPORT_CARRIAGE_H
#define SN_BAKE_REPORT_CARRIAGE_H

#include "bake/report/record.h"

/* After the soles are found. False when memory runs out. */
bool sn_carriage_begin(Record *record);
/* Completes a frame that has its hips and feet, before it joins the record. */
void sn_carriage_measure(Record *record, const SinewPlacement *root, const Matrix *matrices,
                         const SinewBody *body, RecordFrame *frame);

#endif
