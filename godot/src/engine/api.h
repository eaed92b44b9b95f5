/* Godot's C interface, as far as the extension uses it. */
#ifndef GODOT_ENGINE_API_H
#define GODOT_ENGINE_API_H

#include <stdbool.h>
#include <stddef.h>

#include <gdextension_interface.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define TYPE(name) GDEXTENSION_VARIANT_TYPE_##name

#define ENGINE_FUNCTIONS(X)                                                                        \
    X(ClassdbConstructObject2, classdb_construct_object2)                                          \
    X(ClassdbGetClassTag, classdb_get_class_tag)                                                   \
    X(ClassdbGetMethodBind, classdb_get_method_bind)                                               \
    X(ClassdbRegisterExtensionClass5, classdb_register_extension_class5)                           \
    X(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method)                \
    X(ClassdbRegisterExtensionClassProperty, classdb_register_extension_class_property)            \
    X(ClassdbRegisterExtensionClassPropertyGroup, classdb_register_extension_class_property_group) \
    X(ClassdbRegisterExtensionClassSignal, classdb_register_extension_class_signal)                \
    X(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class)                         \
    X(DictionaryOperatorIndex, dictionary_operator_index)                                          \
    X(EditorAddPlugin, editor_add_plugin)                                                          \
    X(EditorRemovePlugin, editor_remove_plugin)                                                    \
    X(GetLibraryPath, get_library_path)                                                            \
    X(GetVariantFromTypeConstructor, get_variant_from_type_constructor)                            \
    X(GetVariantToTypeConstructor, get_variant_to_type_constructor)                                \
    X(GetVariantGetInternalPtrFunc, variant_get_ptr_internal_getter)                               \
    X(GlobalGetSingleton, global_get_singleton)                                                    \
    X(ObjectCastTo, object_cast_to)                                                                \
    X(ObjectGetInstanceFromId, object_get_instance_from_id)                                        \
    X(ObjectGetInstanceId, object_get_instance_id)                                                 \
    X(ObjectMethodBindPtrcall, object_method_bind_ptrcall)                                         \
    X(ObjectSetInstance, object_set_instance)                                                      \
    X(PackedByteArrayOperatorIndex, packed_byte_array_operator_index)                              \
    X(PrintError, print_error)                                                                     \
    X(PrintWarning, print_warning)                                                                 \
    X(RefSetObject, ref_set_object)                                                                \
    X(StringNameNewWithUtf8Chars, string_name_new_with_utf8_chars)                                 \
    X(StringNewWithUtf8Chars, string_new_with_utf8_chars)                                          \
    X(StringToUtf8Chars, string_to_utf8_chars)                                                     \
    X(VariantBooleanize, variant_booleanize)                                                       \
    X(VariantCall, variant_call)                                                                   \
    X(VariantCanConvertStrict, variant_can_convert_strict)                                         \
    X(VariantConstruct, variant_construct)                                                         \
    X(VariantDestroy, variant_destroy)                                                             \
    X(VariantGet, variant_get)                                                                     \
    X(VariantGetObjectInstanceId, variant_get_object_instance_id)                                  \
    X(VariantGetPtrDestructor, variant_get_ptr_destructor)                                         \
    X(VariantGetType, variant_get_type)                                                            \
    X(VariantGetTypeName, variant_get_type_name)                                                   \
    X(VariantHashCompare, variant_hash_compare)                                                    \
    X(VariantNewCopy, variant_new_copy)                                                            \
    X(VariantSet, variant_set)                                                                     \
    X(VariantStringify, variant_stringify)

typedef GDExtensionVariantType Type;
typedef GDExtensionObjectPtr Object;
/* Safe to keep, unlike an Object: it gives NULL once its object is freed. */
typedef GDObjectInstanceID ObjectId;

typedef struct Api {
#define MEMBER(type, name) GDExtensionInterface##type name;
    ENGINE_FUNCTIONS(MEMBER)
#undef MEMBER
#define ENGINE_METHOD(class, name, hash) GDExtensionMethodBindPtr name;
#include "engine/bound_methods.h"
#undef ENGINE_METHOD
    GDExtensionsInterfaceEditorHelpLoadXmlFromUtf8Chars load_help;
    GDExtensionClassLibraryPtr library;
    Object engine;
    void *node_3d; /* the class's tag */
    bool in_editor;
} Api;

extern Api gd;

/* Both say what is missing, in a Godot that is too old. Methods can be bound once the scene's classes exist.
 */
bool api_load(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library);
bool api_bind_methods(void);

/* Calls a bound method. Integers and floats are 64 bits wide. */
static inline void invoke(GDExtensionMethodBindPtr method, Object object, const void *first,
                          const void *second, void *result) {
    gd.object_method_bind_ptrcall(method, object, (const void *const[]){first, second}, result);
}

static inline bool invoke_bool(GDExtensionMethodBindPtr method, Object object) {
    GDExtensionBool result = false;
    invoke(method, object, NULL, NULL, &result);
    return result;
}

static inline int64_t invoke_int(GDExtensionMethodBindPtr method, Object object) {
    int64_t result = 0;
    invoke(method, object, NULL, NULL, &result);
    return result;
}

static inline Object parent_of(Object node) {
    Object parent = NULL;
    invoke(gd.get_parent, node, NULL, NULL, &parent);
    return parent;
}

static inline bool is_node_3d(Object object) {
    return object && gd.object_cast_to(object, gd.node_3d);
}

static inline Object object_of(ObjectId id) {
    return id ? gd.object_get_instance_from_id(id) : NULL;
}

static inline ObjectId id_of(Object object) {
    return object ? gd.object_get_instance_id(object) : 0;
}

/* Zeroed memory for free(). Like the engine's own, it ends the program when there is none. */
void *allocate(size_t count, size_t size);
void *reallocate(void *memory, size_t count, size_t size);

#endif
