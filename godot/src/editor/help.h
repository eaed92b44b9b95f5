/* The editor's help pages and tooltips, written from the classes' tables and the settings tables. */
#ifndef GODOT_EDITOR_HELP_H
#define GODOT_EDITOR_HELP_H

#include "engine/classes.h"

void help_start(void);
void help_end(void);
/* The inspector finds a tooltip by the property's whole name, which depends on the rig, so each is noted as
 * it is listed. Publish them once the inspector is filled: until then a thread of the editor's may be loading
 * the help. Outside the editor these do nothing. */
void help_note(const char *property, Type type, const char *text);
void help_publish(void);

#endif
