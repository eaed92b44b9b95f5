#include "io/omissions.h"

#include <stdio.h>
#include <string.h>

void sn_omit(Omissions *omissions, const char *format, ...) {
    char item[96];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(item, sizeof item - 2, format, arguments);
    va_end(arguments);
    size_t used = strlen(omissions->text), length = strlen(item);
    memcpy(item + length, ", ", 3);
    if (strstr(omissions->text, item))
        return;
    if (used + length + 3 > sizeof omissions->text)
        omissions->overflowed = true;
    else
        memcpy(omissions->text + used, item, length + 3);
}

void sn_warn_of_omissions(const SinewModel *model, const Omissions *omissions) {
    if (omissions->text[0])
        sn_model_warn(model, "left out: %.*s%s", (int)strlen(omissions->text) - 2, omissions->text,
                      omissions->overflowed ? ", and more" : "");
}
