//! Stacks, judged by OpenTofu and Terraform in both formats.

mod every_resource;
mod learning;
mod mutations;
mod parity;
mod providers;

use std::path::{Path, PathBuf};

use anyhow::ensure;
use serde_json::{Value, json};

use super::Check;
use crate::harness::terraform::Terraform;
use crate::harness::{Context, Result, Run, at_least, files};

pub const CHECKS: &[Check] = &[
    Check::new(
        "terraform-parity",
        "cdktf's cases validate under both tools, and plan as cdktf's output does",
        parity::check,
    )
    .needs_corpus(),
    Check::new(
        "terraform-language",
        "loops, functions, modules, moves and remote state give the right results under both tools",
        language,
    ),
    Check::new(
        "terraform-blocks",
        "expressions in block fields plan as the right blocks, and all goldens are formatted",
        blocks,
    ),
    Check::new(
        "terraform-strings",
        "random strings evaluate to what went in",
        strings,
    ),
    Check::new(
        "terraform-large-expressions",
        "parts that are written once, as locals, give the same values and the same errors",
        large_expressions,
    ),
    Check::new(
        "terraform-cluster",
        "a stack applies to an API server, and its other format then changes nothing",
        cluster,
    ),
    Check::new(
        "terraform-other-providers",
        "helm, random, tls and local generate and compile, and a stack of the last three applies",
        other_providers,
    ),
    Check::new(
        "terraform-every-resource",
        "each resource of the pinned providers, minimal and full, has no structural error and breaks only real rules",
        every_resource::check,
    ),
    Check::new(
        "terraform-learning",
        "helm's and tls's rules are learnt; validate confirms them, and a sample of the pins' rules",
        learning::small,
    ),
    Check::new(
        "terraform-learning-pins",
        "learning the pinned providers again gives the stored rules",
        learning::pins,
    )
    .long(),
    Check::new(
        "terraform-learning-aws",
        "the rules of five aws services are learnt, and validate confirms a sample",
        |context| learning::large(context, "aws", "6.46.0", "aws_{s3,lambda,ecs,db,lb}_*"),
    )
    .long(),
    Check::new(
        "terraform-learning-azurerm",
        "the rules of three azurerm services are learnt, and validate confirms a sample",
        |context| {
            learning::large(
                context,
                "azurerm",
                "4.74.0",
                "azurerm_{storage,key_vault,kubernetes}_*",
            )
        },
    )
    .long(),
    Check::new(
        "terraform-mutations",
        "writing refuses the mistakes that validate does, and nothing that it accepts",
        mutations::check,
    )
    .needs_corpus(),
];

const FORMATS: [&str; 2] = ["hcl", "json"];

/// Writes the test stacks, each to `FORMAT/NAME` in a new folder.
fn stacks(context: &Context, name: &str) -> Result<PathBuf> {
    let out = context.scratch(name)?;
    context.example("test_stacks")?.arg(&out).run()?;
    Ok(out)
}

fn tools(context: &Context) -> Result<[(&'static str, Terraform); 2]> {
    Ok([
        ("tofu", context.tofu()?),
        ("terraform", context.terraform()?),
    ])
}

fn apply(tool: &Terraform, folder: &Path) -> Result<Value> {
    tool.run(folder, "init", &[])?;
    tool.apply(folder)
}

fn ensure_equal(actual: &Value, expected: &Value, folder: &Path) -> Result {
    let keys = [actual, expected]
        .into_iter()
        .flat_map(Value::as_object)
        .flat_map(|o| o.keys());
    for key in keys {
        let (actual, expected) = (&actual[key], &expected[key]);
        ensure!(
            actual == expected,
            "{}: {key} is {actual}, not {expected}",
            folder.display()
        );
    }
    ensure!(actual == expected, "{}: got {actual}", folder.display());
    Ok(())
}

fn language(context: &Context) -> Result {
    let expected = json!({
        "types": ["product", null, null],
        "by_size": {"1": ["db"], "3": ["web", "${ops}"]},
        "large": ["${ops}", "web"],
        "smaller": [["db"], [], ["db"]],
        "arithmetic": 2,
        "logic": true,
        "choice": "three",
        "json": r#"{"size":3,"team":{"name":"x","size":2},"text":"say \"${hi}\"\n"}"#,
        "raw": 2,
        "exact": "9007199254740993",
        "secret": "s3!",
        "counted": ["n-0", "n-1"],
        "keyed": "b",
        "imported": "id-x",
        "greetings": ["Hello, me!", "Hello, you!"],
        "untyped": 2,
    });
    for (name, tool) in tools(context)? {
        let out = stacks(context, &format!("terraform-language-{name}"))?;
        for format in FORMATS {
            let folder = |stack| out.join(format).join(stack);
            let first = folder("language");
            ensure_equal(&apply(&tool, &first)?, &expected, &first)?;
            ensure!(
                files::read(first.join("b.log"))? == "b\n",
                "the provisioner did not run"
            );

            let next = folder("language-next");
            tool.run(&next, "init", &[])?;
            let plan = tool.plan(&next)?;
            let action = |name| {
                let mut changes = plan["resource_changes"].as_array().into_iter().flatten();
                changes
                    .find(|change| change["name"] == name)
                    .map(|c| c["change"]["actions"][0].clone())
            };
            let actions = json!(["new_name", "forgotten", "first"].map(action));
            ensure_equal(&actions, &json!(["no-op", "forget", "delete"]), &next)?;
            tool.apply(&next)?;

            let (reader, functions) = (folder("language-reader"), folder("functions"));
            ensure_equal(&apply(&tool, &reader)?, &json!({"port": 81}), &reader)?;
            ensure_equal(
                &apply(&tool, &functions)?,
                &json!({"wrong": []}),
                &functions,
            )?;
        }
    }
    Ok(())
}

fn blocks(context: &Context) -> Result {
    let expected = json!({
        "filtered": ["a0", "c2"],
        "mixed": ["first", "then", "last"],
        "joined": ["a", "b", "c", "z", "typed"],
        "guarded": ["local"],
        "nested": ["aa", "ab", "ac"],
        "copied": "7",
        "patched": ["a", "changed", "added"],
    });
    for (name, tool) in tools(context)? {
        let out = stacks(context, &format!("terraform-blocks-{name}"))?;
        tool.fmt_check(&out.join("hcl"))?;
        tool.fmt_check(&context.root().join("tests/goldens/output/terraform"))?;
        for folder in FORMATS.map(|format| out.join(format).join("blocks")) {
            tool.init(&folder)?;
            let plan = tool.mocked_plan(&folder, &["kubernetes"])?;
            let outputs = plan["output_changes"].as_object().into_iter().flatten();
            let outputs = outputs.map(|(name, change)| (name.clone(), change["after"].clone()));
            ensure_equal(&outputs.collect(), &expected, &folder)?;
        }
    }
    Ok(())
}

fn strings(context: &Context) -> Result {
    let out = stacks(context, "terraform-strings")?;
    let expected: Value = files::read(out.join("strings.json"))?.parse()?;
    at_least(
        "outputs",
        expected.as_object().map_or(0, |all| all.len()),
        900,
    )?;
    let tofu = context.tofu()?;
    for folder in FORMATS.map(|format| out.join(format).join("strings")) {
        ensure_equal(&apply(&tofu, &folder)?, &expected, &folder)?;
    }
    Ok(())
}

fn cluster(context: &Context) -> Result {
    let (cluster, tofu) = (context.cluster()?, context.tofu()?);
    cluster.apply("{apiVersion: v1, kind: Node, metadata: {name: worker-1}}")?;
    let out = stacks(context, "terraform-cluster")?;
    let [hcl, json] = FORMATS.map(|format| out.join(format).join("cluster"));
    for folder in [&hcl, &json] {
        let variables = json!({"kubeconfig": cluster.kubeconfig()});
        files::write(folder.join("terraform.tfvars.json"), variables.to_string())?;
    }
    ensure_equal(&apply(&tofu, &hcl)?, &json!({"kind": "Pod"}), &hcl)?;

    let get = |object: &str| -> Result<Value> {
        let arguments = ["get", object, "--namespace=applied", "--output=json"];
        Ok(cluster.kubectl().args(arguments).run()?.parse()?)
    };
    let (node, web) = (get("node/worker-1")?, get("deployment/web")?);
    let (settings, secret) = (get("configmap/settings")?, get("secret/password")?);
    let actual = json!({
        "taints": node["spec"]["taints"],
        "arguments": web["spec"]["template"]["spec"]["containers"][0]["args"],
        "reference": settings["data"]["deployment"],
        "teams": [web["metadata"]["labels"]["team"], settings["metadata"]["labels"]["team"]],
        "password": secret["data"]["password"],
    });
    let expected = json!({
        "taints": [{"key": "dedicated", "value": "ml", "effect": "NoExecute"}],
        "arguments": ["cd ${HOME}"],
        "reference": format!("${}", web["metadata"]["uid"].as_str().unwrap_or("no uid")),
        "teams": ["platform", "platform"],
        "password": "bm90IGluIHRoZSBzdGF0ZQ==",
    });
    ensure_equal(&actual, &expected, &hcl)?;

    let state = files::read(hcl.join("terraform.tfstate"))?;
    ensure!(
        !state.contains("not in the state"),
        "the ephemeral value is in the state"
    );
    files::write(json.join("terraform.tfstate"), state)?;
    tofu.init(&json)?;
    tofu.run(&json, "plan", &["-detailed-exitcode"]).map(drop)
}

fn large_expressions(context: &Context) -> Result {
    let mut workspace = context.workspace("terraform-large-expressions")?;
    let main = include_str!("../../../programs/large_expressions.rs");
    workspace.program("large-expressions", &[], main)?;
    let expected = json!({
        "sum": 1_i64 << 40,
        "choice": 39,
        "list": [1, 1],
        "text": 64,
        "deep": 5001,
        "guarded": 0,
        "later": {"a": 41},
    });
    for (name, tool) in tools(context)? {
        let out = context.scratch(&format!("terraform-large-expressions-{name}"))?;
        workspace.build("large-expressions")?.arg(&out).run()?;
        for format in FORMATS {
            let folder = out.join(format);
            ensure_equal(&apply(&tool, &folder)?, &expected, &folder)?;
            let needed = tool.run(&folder, "plan", &["-var=needs_absent=true"]);
            ensure!(
                needed.is_err_and(|error| format!("{error:#}").contains("Invalid index")),
                "{}: an error in a part that is needed was lost",
                folder.display()
            );
        }
        tool.fmt_check(&out.join("hcl"))?;
    }
    Ok(())
}

fn other_providers(context: &Context) -> Result {
    let (tofu, out) = (
        context.tofu()?,
        context.scratch("terraform-other-providers")?,
    );
    let mut workspace = context.workspace("terraform-other-providers")?;
    let providers = [
        ("helm", "3.1.2"),
        ("random", "3.9.0"),
        ("tls", "4.3.0"),
        ("local", "2.9.0"),
    ];
    for (name, version) in providers {
        workspace.generate(
            &format!("provider-{name}"),
            [tofu.dump_schema(&out, name, version)?],
        )?;
    }
    let dependencies = providers.map(|(name, _)| format!("provider-{name}"));
    let main = include_str!("../../../programs/other_providers.rs");
    workspace.program(
        "other-providers",
        &dependencies.each_ref().map(String::as_str),
        main,
    )?;
    workspace.check(&[])?;
    workspace.build("other-providers")?.arg(&out).run()?;
    for format in FORMATS {
        let release = out.join(format).join("release");
        tofu.init(&release)?;
        tofu.validate(&release)?;

        let folder = out.join(format).join("applied");
        let expected =
            json!({"length": 12, "subject": "CN=example.test", "is_pem": true, "read": "7 ${x}"});
        ensure_equal(&apply(&tofu, &folder)?, &expected, &folder)?;
    }
    let release = files::read(out.join("hcl/release/main.tf"))?;
    ensure!(
        !release.contains("null"),
        "unset keys were written:\n{release}"
    );
    tofu.fmt_check(&out.join("hcl"))
}
