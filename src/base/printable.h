/* Text from a file must not drive a terminal. */
#ifndef SN_BASE_PRINTABLE_H
#define SN_BASE_PRINTABLE_H

#include <stddef.h>

/* The length of the UTF-8 control that starts the text, or 0. Controls are C0, DEL, C1, the line separators,
 * and those that change the direction of writing. */
static inline size_t sn_control_length(const char *text) {
    const unsigned char *c = (const unsigned char *)text;
    if (c[0] < 0x20 || c[0] == 0x7f)
        return 1;
    if ((c[0] == 0xc2 && c[1] >= 0x80 && c[1] <= 0x9f) || (c[0] == 0xd8 && c[1] == 0x9c))
        return 2;
    if (c[0] == 0xe2 && c[1] == 0x80)
        return c[2] == 0x8e || c[2] == 0x8f || (c[2] >= 0xa8 && c[2] <= 0xae) ? 3 : 0;
    return c[0] == 0xe2 && c[1] == 0x81 && c[2] >= 0xa6 && c[2] <= 0xa9 ? 3 : 0;
}

#endif
