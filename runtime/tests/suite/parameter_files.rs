//! The values for a template's parameters.

use ironform::App;
use ironform::arm::{Parameter, ParameterFile, Template};
use serde_json::{Value, json};

use crate::summary;

const VAULT: &str = "/subscriptions/0/resourceGroups/g/providers/Microsoft.KeyVault/vaults/v";

#[test]
fn values_are_literal_and_secrets_come_from_a_vault() {
    let mut template = Template::new();
    let label = template.parameter("label", Parameter::<String>::new());
    let password = template.parameter("password", Parameter::<String>::new().secure());
    let values = ParameterFile::new()
        .value(&label, "first")
        .value(&label, "[text]");
    let values = values.key_vault(&password, VAULT, "admin");
    let file: Value = serde_json::from_str(&template.parameters_to_json(&values).unwrap()).unwrap();
    let expected = json!({
        "label": {"value": "[text]"},
        "password": {"reference": {"keyVault": {"id": VAULT}, "secretName": "admin"}},
    });
    assert_eq!(file["parameters"], expected);
    assert!(
        file["$schema"]
            .as_str()
            .unwrap()
            .ends_with("deploymentParameters.json#")
    );
}

#[test]
fn what_arm_would_refuse_is_an_error() {
    let mut template = Template::new();
    let tier = Parameter::<String>::new().allowed(["Basic", "Premium"]);
    let tier = template.parameter("tier", tier);
    let name = template.parameter("name", Parameter::<String>::new().min_length(3));
    let nodes = template.parameter("nodes", Parameter::<i64>::new().max_value(5));
    let foreign = Template::new().parameter("tier", Parameter::<String>::new());
    let right = ParameterFile::new()
        .value(&tier, "basic")
        .value(&name, "abc")
        .value(&nodes, 5);
    assert!(template.parameters_to_json(&right).is_ok());

    for (values, expected) in [
        (
            right.clone().value(&tier, "Gold"),
            "invalid-value parameters.tier",
        ),
        (
            right.clone().value(&name, "ab"),
            "invalid-value parameters.name",
        ),
        (
            right.clone().value(&nodes, 6),
            "invalid-value parameters.nodes",
        ),
        (
            right.clone().value(&name, &tier),
            "not-allowed parameters.name",
        ),
        (right.clone().value(&foreign, "Basic"), "invalid-reference"),
        (
            right.key_vault(&name, &VAULT.replace("KeyVault/vaults", "Web/sites"), "x"),
            "invalid-reference parameters.name",
        ),
    ] {
        let error = template.parameters_to_json(&values).unwrap_err();
        assert_eq!(summary(error.problems()), [expected]);
    }
}

#[test]
fn a_missing_value_and_a_secret_in_clear_get_warnings() {
    let mut template = Template::new();
    template.parameter("needed", Parameter::<String>::new());
    template.parameter("optional", Parameter::<i64>::new().default(1));
    template.parameter("typed", Parameter::<String>::new().secure());
    let stored = template.parameter("stored", Parameter::<String>::new().secure());
    let mut app = App::new();
    (app.add("a", template)).parameters(ParameterFile::new().value(&stored, "hunter2"));
    let expected = [
        "visible-secret parameters.stored",
        "missing-parameter parameters.needed",
    ];
    assert_eq!(summary(&app.warnings()), expected);
}
