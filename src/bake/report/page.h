/* An HTML page that grows in memory. */
#ifndef SN_BAKE_REPORT_PAGE_H
#define SN_BAKE_REPORT_PAGE_H

#include "base/error.h"

typedef struct Page {
    char *text; /* from malloc */
    size_t length, capacity;
    bool failed; /* memory ran out */
} Page;

/* For our own markup and numbers only. */
void sn_page_add(Page *page, const char *format, ...) SN_PRINTF(2);
/* For whatever came from a file or a user: it stays text, in an element or a quoted attribute. */
void sn_page_text(Page *page, const char *text);

#endif
