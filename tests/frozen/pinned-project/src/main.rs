use ironform::prelude::*;

fn main() -> ironform::Result<()> {
    let mut stack = Stack::new();
    let name = stack.variable("name", Variable::<String>::new().default("world"));
    stack.output("greeting", template!("Hello, {}!", name));

    // `ironform add` generates a provider's resources, and `stack.add` takes them.

    stack.write_hcl("out")?;
    Ok(())
}
