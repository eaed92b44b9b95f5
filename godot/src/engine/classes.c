#include "engine/classes.h"

#include <stdlib.h>
#include <string.h>

enum { NOTIFICATION_POSTINITIALIZE = 0 };

/* What the engine hands back with each call: a method, or an accessor of a property. */
typedef struct Binding {
    struct Binding *next;
    const Class *class;
    Method method;
    int property;
} Binding;

GDExtensionPropertyInfo property_info(const char *name, Type type, int hint, const char *hint_text,
                                      int usage) {
    return (GDExtensionPropertyInfo){type,
                                     raw_name(name),
                                     raw_name(hint == HINT_RESOURCE ? hint_text : ""),
                                     (uint32_t)hint,
                                     raw_text(hint_text ? hint_text : ""),
                                     (uint32_t)usage};
}

void give_result(void *result, Type type, Var value) {
    if (type == TYPE(NIL)) {
        keep(result, value);
    } else if (type == TYPE(OBJECT)) {
        gd.ref_set_object(result, as_object(value));
    } else {
        Var converted = is_nil(value) ? v_new(type) : v_convert(type, value);
        GDExtensionPtrDestructor destroy = gd.variant_get_ptr_destructor(type);
        if (destroy)
            destroy(result);
        gd.get_variant_to_type_constructor(type)(result, &converted);
    }
}

static int parameter_count(const Method *method) {
    int count = 0;
    while (count < MOST_PARAMETERS && method->parameters[count].name)
        count++;
    return count;
}

static Var run(const Binding *binding, void *instance, const Var *arguments) {
    if (binding->method.run)
        return binding->method.run(instance, arguments);
    if (binding->method.result.name)
        return binding->class->get(instance, binding->property);
    binding->class->set(instance, binding->property, arguments[0]);
    return NIL;
}

static GDExtensionCallError read_arguments(const Method *method, const GDExtensionConstVariantPtr *given,
                                           GDExtensionInt given_count, Var *arguments) {
    int count = parameter_count(method);
    if (given_count > count)
        return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS, 0, count};
    for (int i = 0; i < count; i++) {
        Type type = method->parameters[i].type;
        if (i >= given_count && !method->parameters[i].optional)
            return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, 0, i + 1};
        arguments[i] = i < given_count ? *(const Var *)given[i] : v_new(type);
        if (type == TYPE(NIL))
            continue;
        if (!gd.variant_can_convert_strict(type_of(arguments[i]), type))
            return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, i, (int32_t)type};
        if (type != TYPE(OBJECT))
            arguments[i] = v_convert(type, arguments[i]);
    }
    return (GDExtensionCallError){GDEXTENSION_CALL_OK};
}

static void call_with_variants(void *data, void *instance, const GDExtensionConstVariantPtr *given,
                               GDExtensionInt count, GDExtensionVariantPtr result,
                               GDExtensionCallError *error) {
    const Binding *binding = data;
    size_t mark = pool_mark();
    Var arguments[MOST_PARAMETERS] = {0};
    *error = read_arguments(&binding->method, given, count, arguments);
    if (error->error == GDEXTENSION_CALL_OK) {
        Var value = run(binding, instance, arguments);
        if (binding->method.result.name && is_nil(value) && binding->method.result.type != TYPE(OBJECT))
            value = v_new(binding->method.result.type);
        keep(result, value);
    }
    pool_release(mark);
}

/* Typed scripts call this way. */
static void call_with_pointers(void *data, void *instance, const GDExtensionConstTypePtr *given,
                               GDExtensionTypePtr result) {
    const Binding *binding = data;
    size_t mark = pool_mark();
    Var arguments[MOST_PARAMETERS] = {0};
    for (int i = 0; i < parameter_count(&binding->method); i++)
        arguments[i] = given[i] ? v_from(binding->method.parameters[i].type, given[i]) : NIL;
    Var value = run(binding, instance, arguments);
    if (binding->method.result.name)
        give_result(result, binding->method.result.type, value);
    pool_release(mark);
}

static GDExtensionPropertyInfo parameter_info(Parameter parameter, const Property *property) {
    bool is_resource = property && parameter.type == TYPE(OBJECT);
    return property_info(parameter.name ? parameter.name : "", parameter.type,
                         is_resource ? HINT_RESOURCE : HINT_NONE, is_resource ? property->hint_text : "",
                         parameter.type == TYPE(NIL) ? USAGE_ANY_TYPE : 0);
}

static void add_method(Class *class, Method method, const Property *property) {
    Binding *binding = allocate(1, sizeof *binding);
    *binding = (Binding){class->bindings, class, method, property ? (int)(property - class->properties) : -1};
    class->bindings = binding;
    GDExtensionPropertyInfo result = parameter_info(method.result, property), parameters[MOST_PARAMETERS];
    GDExtensionClassMethodArgumentMetadata metadata[MOST_PARAMETERS] = {0};
    Var zeros[MOST_PARAMETERS];
    GDExtensionVariantPtr defaults[MOST_PARAMETERS];
    GDExtensionClassMethodInfo info = {.name = raw_name(method.name),
                                       .method_userdata = binding,
                                       .call_func = call_with_variants,
                                       .ptrcall_func = call_with_pointers,
                                       .method_flags = GDEXTENSION_METHOD_FLAGS_DEFAULT,
                                       .has_return_value = method.result.name != NULL,
                                       .return_value_info = &result,
                                       .argument_count = (uint32_t)parameter_count(&method),
                                       .arguments_info = parameters,
                                       .arguments_metadata = metadata,
                                       .default_arguments = defaults};
    for (uint32_t i = 0; i < info.argument_count; i++) {
        parameters[i] = parameter_info(method.parameters[i], property);
        zeros[i] = v_new(method.parameters[i].type);
        if (method.parameters[i].optional)
            defaults[info.default_argument_count++] = &zeros[i];
    }
    gd.classdb_register_extension_class_method(gd.library, raw_name(class->name), &info);
}

static void add_property(Class *class, const Property *property) {
    const char *getter = format("get_%s", property->name), *setter = format("set_%s", property->name);
    Parameter value = {"value", property->type};
    add_method(class, (Method){getter, .result = value}, property);
    add_method(class, (Method){setter, .parameters = {value}}, property);
    if (property->group)
        gd.classdb_register_extension_class_property_group(gd.library, raw_name(class->name),
                                                           raw_text(property->group), raw_text(""));
    GDExtensionPropertyInfo info =
        property_info(property->name, property->type, property->hint, property->hint_text,
                      property->scripts_only ? 0 : USAGE_STORAGE | USAGE_EDITOR);
    gd.classdb_register_extension_class_property(gd.library, raw_name(class->name), &info, raw_name(setter),
                                                 raw_name(getter));
}

static void add_signal(const Class *class, const Method *signal) {
    GDExtensionPropertyInfo parameters[MOST_PARAMETERS];
    int count = parameter_count(signal);
    for (int i = 0; i < count; i++)
        parameters[i] = parameter_info(signal->parameters[i], NULL);
    gd.classdb_register_extension_class_signal(gd.library, raw_name(class->name), raw_name(signal->name),
                                               parameters, count);
}

static Object create_instance(void *data, GDExtensionBool notify) {
    Class *class = data;
    size_t mark = pool_mark();
    Object object = gd.classdb_construct_object2(raw_name(class->parent));
    gd.object_set_instance(object, raw_name(class->name), class->create ? class->create(object) : object);
    if (notify)
        invoke(gd.notification, object, &(int64_t){NOTIFICATION_POSTINITIALIZE}, &(GDExtensionBool){false},
               NULL);
    pool_release(mark);
    return object;
}

static void free_instance(void *data, void *instance) {
    const Class *class = data;
    size_t mark = pool_mark();
    if (class->destroy)
        class->destroy(instance);
    pool_release(mark);
}

static void *find_override(void *data, GDExtensionConstStringNamePtr name, uint32_t hash) {
    (void)hash;
    const Class *class = data;
    size_t mark = pool_mark();
    const char *wanted = as_text(v_from(TYPE(STRING_NAME), name));
    const Override *found = class->overrides;
    while (found && found->name && strcmp(found->name, wanted) != 0)
        found++;
    pool_release(mark);
    return found && found->name ? (void *)found : NULL;
}

static void call_override(void *instance, GDExtensionConstStringNamePtr name, void *data,
                          const GDExtensionConstTypePtr *arguments, GDExtensionTypePtr result) {
    (void)name;
    size_t mark = pool_mark();
    ((const Override *)data)->run(instance, arguments, result);
    pool_release(mark);
}

void class_register(Class *class) {
    GDExtensionClassCreationInfo5 info = class->hooks;
    info.is_exposed = true;
    info.create_instance_func = create_instance;
    info.free_instance_func = free_instance;
    info.get_virtual_call_data_func = find_override;
    info.call_virtual_with_data_func = call_override;
    info.class_userdata = class;
    gd.classdb_register_extension_class5(gd.library, raw_name(class->name), raw_name(class->parent), &info);
    for (const Method *method = class->methods; method && method->name; method++)
        add_method(class, *method, NULL);
    for (const Property *property = class->properties; property && property->name; property++)
        add_property(class, property);
    for (const Method *signal = class->signals; signal && signal->name; signal++)
        add_signal(class, signal);
}

void class_unregister(Class *class) {
    gd.classdb_unregister_extension_class(gd.library, raw_name(class->name));
    while (class->bindings) {
        Binding *next = class->bindings->next;
        free(class->bindings);
        class->bindings = next;
    }
}
