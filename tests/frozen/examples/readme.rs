//! The program at the top of the README.

use ironform::prelude::*;
use ironform_provider_google::compute_disk::ComputeDisk;

fn main() -> ironform::Result<()> {
    let mut stack = Stack::new();
    let disk = stack.add("data", ComputeDisk::builder().name("data").size(10));
    stack.output("mount", template!("mount {} ${{HOME}}", disk.id()));
    print!("{}", stack.to_hcl()?);
    Ok(())
}
