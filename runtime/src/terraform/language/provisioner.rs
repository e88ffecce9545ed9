//! Commands and uploads that run when a resource is created or destroyed.

use super::Block;
use crate::terraform::document::{Reading, Section};
use crate::tree::Number;
use crate::typed::{Dynamic, IntoOptional, IntoValue, List, Map, term_of};

/// A step for [`Declaration::provisioner`](super::Declaration::provisioner).
///
/// ```
/// use ironform::prelude::*;
/// use ironform::terraform::{Provisioner, TerraformData, declare};
///
/// let greeting = declare(TerraformData::builder()).provisioner(|this| {
///     Provisioner::local_exec("echo \"$ID\"").environment([("ID", this.id())])
/// });
/// Stack::new().add("greeting", greeting);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Provisioner {
    kind: String,
    settings: Block,
}

/// How a provisioner reaches a machine.
#[derive(Clone, Debug)]
#[must_use]
pub struct Connection {
    settings: Block,
}

macro_rules! settings {
    ($owner:ty: $($(#[$doc:meta])* $name:ident: $ty:ty $(, $mark:ident)?;)*) => {
        impl $owner {
            $(
                $(#[$doc])*
                pub fn $name(mut self, value: impl IntoOptional<$ty>) -> Self {
                    if let Some(value) = value.into_value()$(.$mark())?.slot.to_term() {
                        self.settings.0.set(stringify!($name), value, Reading::Expression);
                    }
                    self
                }
            )*

            /// Sets an argument that has no method of its own.
            pub fn setting(mut self, name: &str, value: impl IntoOptional<Dynamic>) -> Self {
                self.settings = self.settings.attribute(name, value);
                self
            }
        }
    };
}

settings! { Provisioner:
    /// For `local-exec`: the command's environment variables.
    environment: Map<String>;
    /// For `local-exec`: the program, and its arguments, that the command is passed to.
    interpreter: List<String>;
    /// For `local-exec`: the folder to run in.
    working_dir: String;
}

settings! { Connection:
    /// Whom to sign in as.
    user: String;
    /// Their password.
    password: String, sensitive;
    /// The text of their SSH key.
    private_key: String, sensitive;
    /// The port, if it is not the protocol's usual one.
    port: Number;
    /// How long to wait for the machine, such as `10m`.
    timeout: String;
    /// An SSH host to go through.
    bastion_host: String;
}

impl Provisioner {
    /// Any provisioner, by name, with its arguments.
    pub fn new(kind: &str, arguments: Block) -> Self {
        Self {
            kind: kind.to_owned(),
            settings: arguments,
        }
    }

    /// Runs a command where Terraform runs.
    pub fn local_exec(command: impl IntoValue<String>) -> Self {
        Self::new("local-exec", Block::new()).with("command", command)
    }

    /// Runs commands on the machine.
    pub fn remote_exec(commands: impl IntoValue<List<String>>) -> Self {
        Self::new("remote-exec", Block::new()).with("inline", commands)
    }

    /// Copies a file or a folder to the machine.
    pub fn file(source: impl IntoValue<String>, destination: impl IntoValue<String>) -> Self {
        let file = Self::new("file", Block::new()).with("source", source);
        file.with("destination", destination)
    }

    /// Runs it before the resource is destroyed, instead of after it is created.
    pub fn on_destroy(mut self) -> Self {
        self.settings = self.settings.keyword("when", "destroy");
        self
    }

    /// Goes on if it fails.
    pub fn continue_on_failure(mut self) -> Self {
        self.settings = self.settings.keyword("on_failure", "continue");
        self
    }

    /// Uses this connection instead of the resource's.
    pub fn connection(mut self, connection: Connection) -> Self {
        self.settings.0.block(connection.into_section());
        self
    }

    fn with<T>(mut self, name: &'static str, value: impl IntoValue<T>) -> Self {
        self.settings.0.expression(name, term_of(value));
        self
    }

    pub(crate) fn into_section(self) -> Section {
        Section::new("provisioner", &[&self.kind], self.settings.0).repeated()
    }
}

impl Connection {
    /// Over SSH.
    pub fn ssh(host: impl IntoValue<String>) -> Self {
        Self::new("ssh", host)
    }

    /// Over Windows Remote Management.
    pub fn winrm(host: impl IntoValue<String>) -> Self {
        Self::new("winrm", host)
    }

    fn new(protocol: &str, host: impl IntoValue<String>) -> Self {
        let mut settings = Block::new();
        settings.0.text("type", protocol);
        settings.0.expression("host", term_of(host));
        Self { settings }
    }

    pub(crate) fn into_section(self) -> Section {
        Section::new("connection", &[], self.settings.0)
    }
}
