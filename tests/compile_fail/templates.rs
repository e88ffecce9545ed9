use ironform::prelude::*;

pub fn placeholders(name: Expr<String>) {
    let _ = template!("{}-{}", name); // error: one argument for each
    let _ = template!("{name}"); // error: knows only
}
