#include "editor/plugin.h"
#include "engine/classes.h"

const char *addon_file(const char *name) {
    void *raw = NULL;
    gd.get_library_path(gd.library, &raw);
    Var library = CALL(singleton("ProjectSettings"), "localize_path", v_from(TYPE(STRING), &raw));
    gd.variant_get_ptr_destructor(TYPE(STRING))(&raw);
    return format("%s/%s", as_text(ask(ask(library, "get_base_dir"), "get_base_dir")), name);
}

static void enter_tree(void *plugin, const GDExtensionConstTypePtr *arguments, void *result) {
    (void)arguments, (void)result;
    Var script = CALL(singleton("ResourceLoader"), "load", v_text(addon_file("editor/tools.gd")));
    if (!is_nil(script))
        CALL(v_object(plugin), "add_child", ask(script, "new"));
}

static Class plugin_class = {"SinewEditorPlugin", "EditorPlugin",
                             .overrides = (const Override[]){{"_enter_tree", enter_tree}, {0}}};

void plugin_register(void) {
    class_register(&plugin_class);
    gd.editor_add_plugin(raw_name(plugin_class.name));
}

void plugin_unregister(void) {
    gd.editor_remove_plugin(raw_name(plugin_class.name));
    class_unregister(&plugin_class);
}
