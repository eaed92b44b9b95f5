/* Classes written as tables, which give the engine their members and the editor their help. */
#ifndef GODOT_ENGINE_CLASSES_H
#define GODOT_ENGINE_CLASSES_H

#include "engine/variant.h"

enum { MOST_PARAMETERS = 4 };

/* The engine's PropertyHint and PropertyUsageFlags. */
enum {
    HINT_NONE = 0,
    HINT_RANGE = 1,
    HINT_ENUM = 2,
    HINT_ENUM_SUGGESTION = 3,
    HINT_PHYSICS_LAYERS = 11,
    HINT_RESOURCE = 17,
    HINT_MULTILINE = 18,
    HINT_ITEM_TYPE = 23,
    HINT_NODE_TYPES = 26
};
enum {
    USAGE_STORAGE = 2,
    USAGE_EDITOR = 4,
    USAGE_GROUP = 64,
    USAGE_SUBGROUP = 256,
    USAGE_ANY_TYPE = 1 << 17
};

/* TYPE(NIL) takes any value. */
typedef struct Parameter {
    const char *name;
    Type type;
    bool optional; /* it is then its type's zero */
} Parameter;

/* Also a signal, which has no `run`. */
typedef struct Method {
    const char *name;
    Var (*run)(void *instance, const Var *arguments);
    Parameter result; /* there is none unless it has a name */
    Parameter parameters[MOST_PARAMETERS];
    const char *help;
} Method;

typedef struct Property {
    const char *name;
    Type type;
    int hint;
    const char *hint_text;
    const char *help;
    const char *group; /* that it begins in the inspector */
    bool scripts_only; /* neither shown nor saved */
} Property;

/* A method that the engine calls, with its arguments and result in their own layouts. */
typedef struct Override {
    const char *name;
    GDExtensionClassCallVirtual run;
} Override;

typedef struct Class {
    const char *name, *parent, *help;
    void *(*create)(Object object);
    void (*destroy)(void *instance);
    /* The lists end with an entry that has no name. */
    const Method *methods, *signals;
    const Override *overrides;
    const Property *properties;
    Var (*get)(void *instance, int property);
    void (*set)(void *instance, int property, Var value);
    GDExtensionClassCreationInfo5 hooks; /* any others that it needs */
    struct Binding *bindings;
} Class;

void class_register(Class *class);
void class_unregister(Class *class);

/* Its texts are in the pool. */
GDExtensionPropertyInfo property_info(const char *name, Type type, int hint, const char *hint_text,
                                      int usage);
/* Stores a value where the engine wants a result of that type. */
void give_result(void *result, Type type, Var value);

#endif
