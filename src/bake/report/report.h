/* One self-contained page about a bake: no script, and nothing to fetch. */
#ifndef SN_BAKE_REPORT_REPORT_H
#define SN_BAKE_REPORT_REPORT_H

#include "bake/report/page.h"
#include "bake/report/record.h"

/* The record must hold outcomes and at least one frame. `ground` may be NULL. The caller frees `page->text`.
 */
bool sn_report_write(Page *page, const Record *record, const char *model, const char *ground,
                     SinewError *error);

#endif
