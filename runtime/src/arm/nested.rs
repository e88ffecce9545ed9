//! Nested deployments, which take a resource into another resource group than the template's.
//!
//! The inner template cannot see the outer one. So the outer one evaluates each expression of the
//! resource, and passes the results in one secure parameter, `values`. The fields that the outer
//! template reads come back in one output, `resource`.

use super::handles::Deployed;
use super::id::{Home, ResourceId};
use super::layout::{self, GROUP_SCHEMA};
use super::reads::Reads;
use super::syntax::{call, object, text};
use crate::tree::{Key, Term};

const DEPLOYMENTS: &str = "Microsoft.Resources/deployments";
const API_VERSION: &str = "2022-09-01";

pub(super) fn deployment_id(resource: &ResourceId, name: Term) -> ResourceId {
    ResourceId {
        home: resource.home.clone(),
        extends: None,
        ty: DEPLOYMENTS.to_owned(),
        names: vec![name],
    }
}

/// The output of `deployment`, which has the shape of the resource inside it.
pub(super) fn state(deployment: &ResourceId) -> Term {
    let outputs = call("reference", [deployment.to_term(), text(API_VERSION)]).attribute("outputs");
    outputs.attribute("resource").attribute("value")
}

/// The keys of the deployment that holds `resource`.
pub(super) fn wrap(
    deployment: &ResourceId,
    resource: &Deployed,
    reads: Option<&Reads>,
) -> Vec<(Key, Term)> {
    let Deployed { ty, id, body, .. } = resource;
    let mut values = Vec::new();
    let id = ResourceId {
        home: Home::OWN_GROUP,
        extends: id.extends.as_ref().map(|it| pass_in(it, &mut values)),
        ty: id.ty.clone(),
        names: id.names.iter().map(|it| pass_in(it, &mut values)).collect(),
    };
    let resource = layout::resource(ty, &id, &pass_in(body, &mut values));

    let mut template = layout::header(GROUP_SCHEMA);
    let mut properties = vec![
        ("mode", text("Incremental")),
        (
            "expressionEvaluationOptions",
            object([("scope", text("inner"))]),
        ),
    ];
    if !values.is_empty() {
        let declared = object([("type", text("secureObject"))]);
        template.push(("parameters", object([("values", declared)])));
        let given = object([("value", Term::Object(values))]);
        properties.push(("parameters", object([("values", given)])));
    }
    template.push(("resources", Term::List(vec![Term::Object(resource)])));
    if let Some(reads) = reads {
        let state = call(
            "reference",
            [id.to_term(), text(ty.api_version), text("full")],
        );
        let output = object([("type", text("object")), ("value", reads.pick(&state))]);
        template.push(("outputs", object([("resource", output)])));
    }
    properties.push(("template", object(template)));

    let mut keys = vec![
        ("type", text(DEPLOYMENTS)),
        ("apiVersion", text(API_VERSION)),
        ("name", deployment.full_name()),
    ];
    if let Home::Group { subscription, name } = &deployment.home {
        keys.extend(subscription.clone().map(|id| ("subscriptionId", id)));
        keys.extend(name.clone().map(|name| ("resourceGroup", name)));
    }
    keys.push(("properties", object(properties)));
    keys.into_iter()
        .map(|(key, value)| (key.into(), value))
        .collect()
}

/// Moves each expression of `term` to `values`, and leaves `parameters('values').value0` or the
/// like in its place.
fn pass_in(term: &Term, values: &mut Vec<(Key, Term)>) -> Term {
    match term {
        Term::List(items) => Term::List(items.iter().map(|it| pass_in(it, values)).collect()),
        Term::Object(entries) => {
            let entry = |(key, value): &(Key, Term)| (key.clone(), pass_in(value, values));
            Term::Object(entries.iter().map(entry).collect())
        }
        Term::Op(_) => {
            let key = Key::from(format!("value{}", values.len()));
            values.push((key.clone(), term.clone()));
            call("parameters", [text("values")]).attribute(key)
        }
        literal => literal.clone(),
    }
}
