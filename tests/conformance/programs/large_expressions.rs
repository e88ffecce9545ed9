//! Expressions that use each step's result twice, and one that is very deep.

use ironform::prelude::*;
use ironform::terraform::functions::{concat, length, max, merge, sha256, slice};
use ironform::terraform::{TerraformData, count};

const STEPS: i32 = 40;

fn main() -> ironform::Result<()> {
    let mut stack = Stack::new();
    stack.deny_warnings();
    let one = stack.variable("one", Variable::<Number>::new().default(1));
    let absent = stack.variable("absent", Variable::<Number>::new().default(Null));
    let needs_absent = stack.variable("needs_absent", Variable::<bool>::new().default(false));
    let doubled = |start: &Expr<Number>| (0..STEPS).fold(start.clone(), |x, _| &x + &x);

    stack.output("sum", doubled(&one));
    let at_least = |x: Expr<Number>, step| conditional(x.at_least(step), &x, step);
    stack.output("choice", (0..STEPS).fold(one.clone(), at_least));
    let list = [&one].into_expr();
    stack.output("list", (0..STEPS).fold(list, |x, _| slice(concat(&x, &x), 0, 2)));
    let text = template!("{}", one);
    stack.output("text", length((0..STEPS).fold(text, |x, _| sha256(&x + &x))));
    stack.output("deep", (0..5000).fold(one.clone(), |x, _| x + 1));

    // Arithmetic on null fails, so these work only if their parts are evaluated just when needed.
    stack.output("guarded", conditional(needs_absent, doubled(&absent), 0));
    let never = |index| TerraformData::builder().input(doubled(&absent) + index);
    stack.add("never", count(&one - 1, never));

    // This one is not known until the resource is applied.
    let seed = stack.add("seed", TerraformData::builder().input([("a", 1)]));
    let step = |x: Expr<Map<Number>>, _| merge(&x, [("a", max([x.get("a"), x.get("a") + 1]))]);
    stack.output("later", (0..STEPS).fold(seed.output().cast(), step));

    let out = std::path::PathBuf::from(std::env::args().nth(1).unwrap_or_default());
    stack.write_hcl(out.join("hcl"))?;
    stack.write_json(out.join("json"))
}
