//! What each reference means at one place in one module instance.

mod calls;
mod left_out;
mod legacy;
mod module_scope;
mod references;

pub(crate) use module_scope::ModuleScope;
