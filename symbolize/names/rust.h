/*
 * Rust has two manglings, which demangle differently and not as the source is written. The legacy
 * one gives app::Stack<T>::push, and v0 gives <app::Stack<u32>>::push. Both are app::Stack::push.
 */
#pragma once

#include <stdbool.h>

/* How to spell a method of a trait. */
enum rust_form {
	RUST_BY_TYPE,  /* app::Point::fmt */
	RUST_BY_TRAIT, /* core::fmt::Debug::fmt */
	RUST_BY_BOTH,  /* <app::Point as core::fmt::Debug>::fmt */
};

/* Goes by the symbol, or by the look of a name that came demangled. */
bool rust_is_function(const char *raw, const char *full);

/* The name without generic arguments, the same in both manglings. The caller frees it. */
char *rust_spell(const char *name, enum rust_form form);
/* The form in which the legacy mangling would name this symbol's function. */
enum rust_form rust_legacy_form(const char *raw);

/* "Stack<T>::push" without its "<T>". Concrete arguments stay. The caller frees it. */
char *rust_drop_type_parameters(const char *text);
