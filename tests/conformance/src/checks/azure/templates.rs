//! ARM templates, type-checked by Bicep.

use std::path::PathBuf;

use anyhow::ensure;

use crate::harness::{Context, Result, Run, files};

/// Runs an example, and returns the folder that it wrote to.
pub fn written_by(context: &Context, example: &str) -> Result<PathBuf> {
    let out = context.scratch(&format!("azure/{example}"))?;
    context.example(example)?.arg(&out).run()?;
    Ok(out)
}

pub fn examples(context: &Context) -> Result {
    for example in ["azure_storage_classes", "azure_aks"] {
        let template = written_by(context, example)?.join("azuredeploy.json");
        let findings = context.bicep()?.findings(&template)?;
        ensure!(findings.is_empty(), "{example}\n{}", findings.join("\n"));
    }
    // The linter has advice on the style of what the decompiler makes of nested deployments.
    for example in ["azure_subscription", "azure_nested"] {
        let template = written_by(context, example)?.join("azuredeploy.json");
        context.bicep()?.check(&template)?;
    }
    Ok(())
}

/// Some text, what replaces it, and the code that Bicep must then report.
type Fault = (&'static str, &'static str, &'static str);

/// The faults to put into the template of each example.
const FAULTS: [(&str, &[Fault]); 2] = [
    (
        "azure_storage_classes",
        &[
            (r#""backingStorageClassName""#, r#""backing""#, "BCP035"),
            (r#""priority": -1"#, r#""priority": "low""#, "BCP036"),
        ],
    ),
    (
        "azure_aks",
        &[
            (r#""dnsPrefix""#, r#""dnsPrefixes""#, "BCP089"),
            (r#""count": 3"#, r#""count": true"#, "BCP036"),
            (").principalId]", ").principal]", "BCP083"),
        ],
    ),
];

pub fn spoiled(context: &Context) -> Result {
    for (example, faults) in FAULTS {
        let template = written_by(context, example)?.join("azuredeploy.json");
        let mut text = files::read(&template)?;
        for (sound, faulty, _) in faults {
            ensure!(text.contains(sound), "{example} has no {sound}");
            text = text.replace(sound, faulty);
        }
        files::write(&template, text)?;
        let findings = context.bicep()?.findings(&template)?.join("\n");
        for (_, faulty, code) in faults {
            ensure!(
                findings.contains(code),
                "no {code} for {faulty} in\n{findings}"
            );
        }
    }
    Ok(())
}
