use ironform::kubernetes::{Patch, Target};
use ironform_chart_shop::{Values, values::Tier};

fn case(name: &str, namespace: &str, file: &str, chart: &mut Chart) -> ironform::Result<()> {
    let values = Values::builder();
    let release = |values| Release::new::<Values>("web", VERSION, values);
    let release = match name {
        "file" => from_file::<Values>(file)?,
        "layers" => from_file::<Values>(file)?
            .values(values.replicas(2).settings_with(|s| s.debug(Null)))
            .values(map! { "image" => map! { "tag" => "1.20" } }),
        "typed" => release(
            values
                .tier(Tier::Paid)
                .labels([("tier", "own"), ("country", "no")])
                .cache_with(|c| c.enabled(true).port(7000))
                .settings_with(|s| s.additional_properties([("motto", "a: {{ b }}\n---\n'c'")])),
        )
        .api_versions(["monitoring.example.com/v1"]),
        "hooks" => release(values).with_hooks(),
        "random" => release(values.session_key(Null)),
        "clock" => release(values.stamp(true)),
        "secret" => release(values.session_key("planted-secret")),
        "failing" => release(values.session_key("weak-key")),
        "refused" => release(values.replicas(-1)),
        "misshapen" => release(values).values(json!({"image": {"tag": {"a": 1}}})),
        "patched" => {
            chart.patch(Target::kind("Deployment"), Patch::replace("/spec/replicas", 4));
            release(values)
        }
        "invalid" => release(values.labels([("team", "not a label")])),
        _ => panic!("there is no case {name}"),
    };
    chart.include_release(release.namespace(namespace))
}
