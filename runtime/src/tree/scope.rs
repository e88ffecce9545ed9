//! The prefix that names get inside a scope.

/// The names of the scopes that a stack or a template is in, each followed by `_`.
#[derive(Clone, Default)]
pub(crate) struct Prefix(pub String);

/// The public methods about scopes, for a type with a `prefix` field.
macro_rules! scope_methods {
    () => {
        /// Calls `build`, and puts `name` and `_` before the name of all that it declares. That
        /// lets one function add its resources several times.
        ///
        /// Scopes nest. A name depends on its scopes and on nothing else, so adding, removing or
        /// reordering other code renames nothing.
        pub fn scoped<T>(&mut self, name: &str, build: impl FnOnce(&mut Self) -> T) -> T {
            let inner = crate::tree::Prefix(self.scoped_name(name) + "_");
            let outer = std::mem::replace(&mut self.prefix, inner);
            let built = build(self);
            self.prefix = outer;
            built
        }

        /// What `name` becomes in the present [scope](Self::scoped), such as `eu_network`. An
        /// address or a subject that is given as text needs this name.
        pub fn scoped_name(&self, name: &str) -> String {
            [&self.prefix.0, name].concat()
        }
    };
}
pub(crate) use scope_methods;
