fn main() -> ironform_codegen::Result<()> {
    use ironform_codegen::Bindings;
    Bindings::new(["../project/schemas/demo.json"]).version("1.0.0").build_module("demo")?;
    Bindings::new(["../project/schemas/pipeline"]).build_module("pipeline")?;
    Bindings::new(["../project/schemas/identity"]).build_module("identity")?;
    Bindings::new(["../project/schemas/cluster"]).include("*.TokenReview").build_module("cluster")
}
