// Writes two objects that break a pattern and a CEL rule of the crate or module `pools`.

use ironform::prelude::*;

fn main() -> ironform::Result<()> {
    let mut chart = Chart::new();
    for name in ["a", "b"] {
        chart.add(
            pools::example_com::v1::Pool::builder()
                .metadata_with(|m| m.name(name))
                .spec_with(|s| s.zone("Not a zone").min(9)),
        );
    }
    chart.write("out.yaml")
}
