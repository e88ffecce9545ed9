//! The one resource that needs no provider.

use crate::generated::{Draft, Field, Path, Resource};
use crate::tree::{Family, Mode, Requirement, TerraformType};
use crate::typed::{Dynamic, Expr, IntoOptional, Value};

/// The provider that is part of Terraform, and so is never listed as required.
pub(crate) const BUILT_IN: Requirement = Requirement {
    name: "terraform",
    source: "terraform.io/builtin/terraform",
    version: "",
};

/// `terraform_data`: keeps a value in the state, or gives provisioners and triggers a home.
#[non_exhaustive]
pub struct TerraformData {
    /// A value to keep.
    pub input: Value<Dynamic>,
    /// A value whose change replaces the resource.
    pub triggers_replace: Value<Dynamic>,
}

/// The builder of [`TerraformData`].
#[must_use]
pub struct TerraformDataBuilder(Draft);

impl TerraformDataBuilder {
    /// A value to keep.
    pub fn input(self, value: impl IntoOptional<Dynamic>) -> Self {
        Self(self.0.set("input", value))
    }

    /// A value whose change replaces the resource.
    pub fn triggers_replace(self, value: impl IntoOptional<Dynamic>) -> Self {
        Self(self.0.set("triggers_replace", value))
    }
}

/// The accessors of a `Ref<TerraformData>`.
pub struct TerraformDataHandle(Path<TerraformData>);

impl TerraformDataHandle {
    /// An ID that is new each time the resource is replaced.
    pub fn id(&self) -> Expr<String> {
        self.0.field("id")
    }

    /// The value that was given.
    pub fn input(&self) -> Expr<Dynamic> {
        self.0.field("input")
    }

    /// The same value, but unknown in a plan that changes it.
    pub fn output(&self) -> Expr<Dynamic> {
        self.0.field("output")
    }

    /// The value whose change replaces the resource.
    pub fn triggers_replace(&self) -> Expr<Dynamic> {
        self.0.field("triggers_replace")
    }
}

static FIELDS: &[Field] = &[
    Field::attribute::<Dynamic>("input"),
    Field::attribute::<Dynamic>("triggers_replace"),
    Field::attribute::<String>("id").output(),
    Field::attribute::<Dynamic>("output").output(),
];

crate::__impl_struct!(
    TerraformData,
    TerraformDataHandle,
    [input, triggers_replace]
);
crate::__impl_builder!(TerraformData, TerraformDataBuilder);

impl Resource for TerraformData {
    type Provider = Self;

    const FAMILY: Family = Family::Terraform(TerraformType {
        mode: Mode::Managed,
        name: "terraform_data",
        provider: &BUILT_IN,
    });
}
