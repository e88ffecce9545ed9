//! What holds everywhere. These could as well be a crate that several estates share.

use ironform::Policy;
use ironform_k8s::apps::v1::Deployment;
use ironform_provider_google::sql_database_instance::SqlDatabaseInstance;

/// Labels all that can have labels, unless it names a team itself.
pub fn team_label(team: &'static str) -> Policy {
    Policy::for_all("team-label", move |resource, _| {
        for labels in [
            &["labels"][..],
            &["resource_labels"],
            &["metadata", "labels"],
        ] {
            let label = [labels, &["team"]].concat();
            if resource.is_managed()
                && resource.has_field(labels)
                && resource.get::<String>(&label).is_unset()
            {
                resource.set(&label, team);
            }
        }
    })
}

pub fn private_databases() -> Policy {
    Policy::new(
        "private-databases",
        |instance: &mut SqlDatabaseInstance, review| {
            // Unset, it is public. An expression might make it so.
            let is_public = || {
                instance
                    .settings
                    .get()?
                    .ip_configuration
                    .get()?
                    .ipv4_enabled
                    .get()
            };
            if is_public() != Some(&false) {
                review.reject("set `ipv4_enabled(false)`, and use the private network");
            }
        },
    )
}

pub fn pinned_images() -> Policy {
    Policy::new("pinned-images", |deployment: &mut Deployment, review| {
        let containers = || {
            deployment
                .spec
                .get()?
                .template
                .get()?
                .spec
                .get()?
                .containers
                .get()
        };
        let containers = containers().into_iter().flat_map(|list| list.iter());
        for image in containers.filter_map(|it| it.get()?.image.get()) {
            let name = image.rsplit('/').next().unwrap_or(image);
            if !name.contains(':') || name.ends_with(":latest") {
                review.warn(format!("give `{image}` a version"));
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use ironform::prelude::*;
    use ironform_constructs::{Container, Deployment};

    use super::*;

    #[test]
    fn a_database_is_public_unless_it_says_otherwise() {
        let mut stack = Stack::new();
        stack.policy(private_databases());
        let instance = SqlDatabaseInstance::builder().database_version("POSTGRES_16");
        stack.add("open", instance.settings_with(|s| s.tier("db-f1-micro")));
        let error = stack.to_hcl().unwrap_err();
        assert_eq!(error.problems()[0].name(), "rejected");
    }

    #[test]
    fn an_image_needs_a_version() {
        for (image, warnings) in [("registry:5000/web", 1), ("web:latest", 1), ("web:1", 0)] {
            let mut chart = Chart::new();
            chart.policy(pinned_images());
            chart.add_all(Deployment::new("web", Container::new("web", image)));
            assert_eq!(chart.warnings().len(), warnings, "{image}");
        }
    }
}
