#include "rig/resource.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define ENDING ".rig.json"

typedef struct RigResource {
    Object object;
    Var text;
} RigResource;

static atomic_uint edits;
static Var loader;

unsigned rig_resource_edits(void) {
    return edits;
}

Var rig_resource_file(Var resource) {
    Var file = v_new(TYPE(DICTIONARY)), path = get(resource, "resource_path");
    put(file, "bytes", ask(get(resource, "text"), "to_utf8_buffer"));
    put(file, "source", as_bool(path) && !strstr(as_text(path), "::") ? path : v_text("the rig's text"));
    return file;
}

static void *create_rig(Object object) {
    RigResource *rig = allocate(1, sizeof *rig);
    rig->object = object;
    keep(&rig->text, v_text(""));
    return rig;
}

static void destroy_rig(void *rig) {
    keep(&((RigResource *)rig)->text, NIL);
    free(rig);
}

static Var get_text(void *rig, int property) {
    (void)property;
    return ((RigResource *)rig)->text;
}

static void set_text(void *instance, int property, Var text) {
    (void)property;
    RigResource *rig = instance;
    keep(&rig->text, text);
    edits++;
    ask(v_object(rig->object), "emit_changed");
}

Class rig_class = {
    "SinewRig",
    "Resource",
    "A rig or a library: sets of processors, such as a walker, IK and springs. A file whose name ends in "
    "[code]" ENDING "[/code] loads as one.",
    create_rig,
    destroy_rig,
    .properties = (const Property[]){{"text", TYPE(STRING), HINT_MULTILINE, "monospace,no_wrap",
                                      "The rig file: JSON, which may have comments and trailing commas."},
                                     {0}},
    .get = get_text,
    .set = set_text};

static bool is_rig_file(const void *path) {
    return as_bool(CALL(ask(v_from(TYPE(STRING), path), "to_lower"), "ends_with", v_text(ENDING)));
}

/* Godot's own readers of text take only UTF-8, and a rig file may be UTF-16 of either order. */
static Var decode(Var bytes) {
    size_t size;
    const unsigned char *data = as_bytes(bytes, &size);
    bool wide = size >= 2 && (data[0] >= 0xFE || data[0] == 0 || data[1] == 0);
    if (wide && data[0] == 0) {
        Var marked = v_bytes("\xFE\xFF", 2);
        CALL(marked, "append_array", bytes);
        bytes = marked;
    }
    return ask(bytes, wide ? "get_string_from_utf16" : "get_string_from_utf8");
}

static void load(void *self, const GDExtensionConstTypePtr *arguments, void *result) {
    enum { ERR_FILE_CANT_OPEN = 12, READ = 1 };
    (void)self;
    Var file = CALL(singleton("ClassDB"), "class_call_static", v_text("FileAccess"), v_text("open"),
                    v_from(TYPE(STRING), arguments[0]), v_int(READ));
    Var rig = instantiate(rig_class.name);
    if (!is_nil(file))
        put(rig, "text", decode(CALL(file, "get_buffer", ask(file, "get_length"))));
    give_result(result, TYPE(NIL), is_nil(file) ? v_int(ERR_FILE_CANT_OPEN) : rig);
}

static void recognise_path(void *self, const GDExtensionConstTypePtr *arguments, void *result) {
    (void)self;
    bool wants_json = strcmp(as_text(v_from(TYPE(STRING_NAME), arguments[1])), "JSON") == 0;
    give_result(result, TYPE(BOOL), v_bool(is_rig_file(arguments[0]) && !wants_json));
}

static void list_endings(void *self, const GDExtensionConstTypePtr *arguments, void *result) {
    (void)self, (void)arguments;
    give_result(result, TYPE(PACKED_STRING_ARRAY), CALL(v_text("json"), "split", v_text(",")));
}

static void handles_type(void *self, const GDExtensionConstTypePtr *arguments, void *result) {
    (void)self;
    give_result(result, TYPE(BOOL),
                v_bool(strcmp(as_text(v_from(TYPE(STRING_NAME), arguments[0])), rig_class.name) == 0));
}

static void type_of_file(void *self, const GDExtensionConstTypePtr *arguments, void *result) {
    (void)self;
    give_result(result, TYPE(STRING), v_text(is_rig_file(arguments[0]) ? rig_class.name : ""));
}

static Class loader_class = {"SinewRigLoader", "ResourceFormatLoader",
                             .overrides = (const Override[]){{"_load", load},
                                                             {"_recognize_path", recognise_path},
                                                             {"_get_recognized_extensions", list_endings},
                                                             {"_handles_type", handles_type},
                                                             {"_get_resource_type", type_of_file},
                                                             {0}}};

void rig_resource_register(void) {
    class_register(&rig_class);
    class_register(&loader_class);
    keep(&loader, instantiate(loader_class.name));
    /* Ahead of the loader of plain JSON. */
    CALL(singleton("ResourceLoader"), "add_resource_format_loader", loader, v_bool(true));
}

void rig_resource_unregister(void) {
    /* The engine may have dropped its loaders already. */
    if (as_int(ask(loader, "get_reference_count")) > 1)
        CALL(singleton("ResourceLoader"), "remove_resource_format_loader", loader);
    keep(&loader, NIL);
    class_unregister(&loader_class);
    class_unregister(&rig_class);
}
