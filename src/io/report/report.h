/* One self-contained page about a bake: no script, and nothing to fetch. */
#ifndef SN_IO_REPORT_REPORT_H
#define SN_IO_REPORT_REPORT_H

#include "io/report/page.h"
#include "io/report/record.h"

/* The record must hold outcomes and at least one frame. `ground` may be NULL. The caller frees `page->text`.
 */
bool sn_report_write(Page *page, const Record *record, const char *model, const char *ground,
                     SinewError *error);

#endif
