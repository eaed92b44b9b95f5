#include "engine/api.h"
#include "engine/variant.h"

#include <stdio.h>
#include <stdlib.h>

Api gd;

static bool found(bool is_there, const char *name) {
    if (!is_there)
        fprintf(stderr, "Sinew needs Godot 4.6 or later: this one lacks %s.\n", name);
    return is_there;
}

bool api_load(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library) {
    bool complete = true;
#define LOAD(type, name)                                               \
    gd.name = (GDExtensionInterface##type)(void (*)(void))find(#name); \
    complete &= found(gd.name != NULL, #name);
    ENGINE_FUNCTIONS(LOAD)
#undef LOAD
    /* Only the editor has this one. */
    gd.load_help =
        (GDExtensionsInterfaceEditorHelpLoadXmlFromUtf8Chars)find("editor_help_load_xml_from_utf8_chars");
    gd.library = library;
    return complete;
}

static bool bind(GDExtensionMethodBindPtr *method, const char *class, const char *name, GDExtensionInt hash) {
    *method = gd.classdb_get_method_bind(raw_name(class), raw_name(name), hash);
    return found(*method != NULL, name);
}

bool api_bind_methods(void) {
    bool complete = true;
#define ENGINE_METHOD(class, name, hash) complete &= bind(&gd.name, #class, #name, hash);
#include "engine/bound_methods.h"
#undef ENGINE_METHOD
    gd.node_3d = gd.classdb_get_class_tag(raw_name("Node3D"));
    gd.engine = as_object(singleton("Engine"));
    gd.in_editor = as_bool(ask(v_object(gd.engine), "is_editor_hint"));
    return complete;
}

static void *checked(void *memory) {
    if (!memory) {
        fputs("Sinew has run out of memory.\n", stderr);
        abort();
    }
    return memory;
}

void *allocate(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size));
}

void *reallocate(void *memory, size_t count, size_t size) {
    return checked(realloc(memory, (count ? count : 1) * size));
}
