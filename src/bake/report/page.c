#include "bake/report/page.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool make_room(Page *page, size_t more) {
    if (page->length + more < page->capacity)
        return true;
    size_t capacity = 2 * (page->length + more) + 4096;
    char *grown = realloc(page->text, capacity);
    if (!grown)
        return false;
    page->text = grown;
    page->capacity = capacity;
    return true;
}

void sn_page_add(Page *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    page->failed |= length < 0 || !make_room(page, (size_t)length);
    if (page->failed)
        return;
    va_start(arguments, format);
    page->length += (size_t)vsnprintf(page->text + page->length, (size_t)length + 1, format, arguments);
    va_end(arguments);
}

void sn_page_text(Page *page, const char *text) {
    for (; *text; text++) {
        if (strchr("<>&\"'", *text))
            sn_page_add(page, "&#%d;", *text);
        else
            sn_page_add(page, "%c", (unsigned char)*text < 0x20 ? ' ' : *text);
    }
}
