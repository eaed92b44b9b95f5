/* The report's pictures, as inline SVG. */
#ifndef SN_BAKE_REPORT_CHARTS_H
#define SN_BAKE_REPORT_CHARTS_H

#include "bake/report/page.h"
#include "bake/report/record.h"

typedef enum Measure { MEASURE_SLIDE, MEASURE_SINK, MEASURE_REACH, MEASURE_WEIGHT, MEASURE_MISS } Measure;

void sn_chart_legend(Page *page, const Record *record);
void sn_chart_footfalls(Page *page, const Record *record);
void sn_chart_footprints(Page *page, const Record *record);
/* A line for each of `count` legs or processors from `first`, and a dashed one at `limit` unless that is 0.
 */
void sn_chart_lines(Page *page, const Record *record, Measure measure, int first, int count, float limit);

#endif
