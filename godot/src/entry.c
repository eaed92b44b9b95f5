/* Where Godot comes in: registers the classes, and takes them away again. */
#include "editor/help.h"
#include "editor/plugin.h"
#include "node/modifier.h"
#include "rig/resource.h"

static bool started;

static void start(void *data, GDExtensionInitializationLevel level) {
    (void)data;
    if (level < GDEXTENSION_INITIALIZATION_SCENE)
        return;
    size_t mark = pool_mark();
    if (level == GDEXTENSION_INITIALIZATION_SCENE && (started = api_bind_methods())) {
        tables_load();
        ground_start();
        batch_start();
        rig_resource_register();
        inspector_hook(&modifier_class.hooks);
        modifier_class.hooks.icon_path = gd.in_editor ? raw_text(addon_file("editor/icon.svg")) : NULL;
        class_register(&modifier_class);
    } else if (started && gd.in_editor) {
        help_start();
        plugin_register();
    }
    pool_release(mark);
}

static void end(void *data, GDExtensionInitializationLevel level) {
    (void)data;
    if (!started)
        return;
    size_t mark = pool_mark();
    if (level == GDEXTENSION_INITIALIZATION_EDITOR && gd.in_editor) {
        plugin_unregister();
        help_end();
    } else if (level == GDEXTENSION_INITIALIZATION_SCENE) {
        class_unregister(&modifier_class);
        rig_resource_unregister();
        batch_end();
        ground_end();
        tables_unload();
    }
    pool_release(mark);
}

#ifdef _WIN32
#define ENTRY_POINT __declspec(dllexport)
#else
#define ENTRY_POINT __attribute__((visibility("default")))
#endif

ENTRY_POINT GDExtensionBool sinew_godot_start(GDExtensionInterfaceGetProcAddress find,
                                              GDExtensionClassLibraryPtr library,
                                              GDExtensionInitialization *initialization);

GDExtensionBool sinew_godot_start(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library,
                                  GDExtensionInitialization *initialization) {
    *initialization = (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL, start, end};
    return api_load(find, library);
}
