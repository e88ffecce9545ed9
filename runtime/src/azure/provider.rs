//! The configuration of the azapi provider.
//!
//! There is no schema of the provider among the pinned ones, so this follows its documentation.

use crate::generated::{Draft, Field, Path};
use crate::typed::{IntoOptional, List, Map, Value};

macro_rules! settings {
    ($($(#[$doc:meta])* $name:ident: $ty:ty $(, $flag:ident)?;)*) => {
        /// The configuration of the [azapi provider](https://registry.terraform.io/providers/Azure/azapi/latest/docs),
        /// which manages the Azure resources of a stack.
        ///
        /// A stack needs none: the provider then signs in as the Azure CLI's user, or from the
        /// `ARM_…` environment variables.
        ///
        /// ```
        /// let provider = ironform::azure::Provider::builder().use_oidc(true).build();
        /// ```
        #[non_exhaustive]
        pub struct Provider {
            $($(#[$doc])* pub $name: Value<$ty>,)*
        }

        impl ProviderBuilder {$(
            $(#[$doc])*
            pub fn $name(self, value: impl IntoOptional<$ty>) -> Self {
                Self(self.0.set(stringify!($name), value))
            }
        )*}

        static FIELDS: &[Field] = &[$(Field::attribute::<$ty>(stringify!($name))$(.$flag())?),*];

        crate::__impl_struct!(Provider, ProviderHandle, [$($name),*]);
    };
}

settings! {
    /// The subscription to work in.
    subscription_id: String;
    /// The tenant to sign in to.
    tenant_id: String;
    /// Up to three more tenants, for resources that span them.
    auxiliary_tenant_ids: List<String>;
    /// The cloud: `public`, `usgovernment` or `china`.
    environment: String;
    /// One map with another cloud's `resource_manager_endpoint`, `resource_manager_audience` and
    /// `active_directory_authority_host`.
    endpoint: List<Map<String>>;
    /// The application to sign in as.
    client_id: String;
    /// A file that holds the client ID.
    client_id_file_path: String;
    /// The application's secret.
    client_secret: String, sensitive;
    /// A file that holds the client secret.
    client_secret_file_path: String;
    /// The application's certificate, as a PKCS #12 bundle in Base64.
    client_certificate: String, sensitive;
    /// A file that holds the client certificate.
    client_certificate_path: String;
    /// The password of the client certificate.
    client_certificate_password: String, sensitive;
    /// Whether it may sign in as the Azure CLI's user.
    use_cli: bool;
    /// Whether it may sign in as the machine's managed identity.
    use_msi: bool;
    /// Whether it may sign in with an AKS workload identity.
    use_aks_workload_identity: bool;
    /// Whether it may sign in with OpenID Connect.
    use_oidc: bool;
    /// An OpenID Connect ID token.
    oidc_token: String, sensitive;
    /// A file that holds the ID token.
    oidc_token_file_path: String;
    /// Where to ask for an ID token.
    oidc_request_url: String;
    /// The bearer token for that request.
    oidc_request_token: String, sensitive;
    /// The Azure Pipelines service connection to sign in with.
    oidc_azure_service_connection_id: String;
    /// The region of resources that name none.
    default_location: String;
    /// The tags of resources that set none.
    default_tags: Map<String>;
    /// Whether to leave Azure's resource providers unregistered in the subscription.
    skip_provider_registration: bool;
    /// Whether Azure checks new resources during the plan.
    enable_preflight: bool;
    /// How many times to try again when Azure answers that it is busy.
    ///
    /// Later 2.x providers have deprecated this, and by default try until the resource's timeout.
    maximum_busy_retry_attempts: i64;
    /// Whether a resource that exports nothing gets an empty `output`.
    disable_default_output: bool;
    /// The GUID of a Microsoft partner to credit with the usage.
    partner_id: String;
    /// Whether to leave out Terraform's own partner ID.
    disable_terraform_partner_id: bool;
    /// The correlation ID to send with each request.
    custom_correlation_request_id: String;
    /// Whether to send no correlation ID.
    disable_correlation_request_id: bool;
}

/// The builder of [`Provider`].
#[must_use]
pub struct ProviderBuilder(Draft);

/// A provider has no attributes to refer to.
pub struct ProviderHandle(#[expect(dead_code)] Path<Provider>);

crate::__impl_builder!(Provider, ProviderBuilder);
// `sensitive_body` came with 2.4, but that version refuses a body whose values are unknown at plan
// time. When this changes, so does `NEWEST_KNOWN_MONTH` in `terraform/wrapped/azapi.rs`.
crate::__terraform_provider!(Provider, "azapi", "Azure/azapi", "~> 2.5");
