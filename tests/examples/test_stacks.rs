//! Writes the test stacks in both formats under the given folder, for the conformance checks.

use ironform_tests::stacks;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let out = std::path::PathBuf::from(std::env::args().nth(1).unwrap_or_else(|| "out".into()));
    let (strings, expected) = stacks::strings::stack();
    let all = stacks::ALL.iter().map(|(name, stack)| (*name, stack()));
    for (name, stack) in all.chain([("strings", strings)]) {
        stack.write_hcl(out.join("hcl").join(name))?;
        stack.write_json(out.join("json").join(name))?;
    }
    Ok(std::fs::write(
        out.join("strings.json"),
        expected.to_string(),
    )?)
}
