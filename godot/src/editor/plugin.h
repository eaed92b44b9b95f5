/* Loads the add-on's editor script, so that gizmos and fields work with no plugin to turn on. */
#ifndef GODOT_EDITOR_PLUGIN_H
#define GODOT_EDITOR_PLUGIN_H

void plugin_register(void);
void plugin_unregister(void);
/* A file of the add-on, wherever in the project that was put. The text is in the pool. */
const char *addon_file(const char *name);

#endif
