//! Providers, backends and the rest of the `terraform` block.

use std::collections::BTreeMap;
use std::panic::Location;

use super::{Content, Entry, Stack, remote};
use crate::generated::Provider;
use crate::terraform::document::{Body, Lowering, NAME_RULE, Reading, Section, is_identifier};
use crate::terraform::language::data::BUILT_IN;
use crate::terraform::language::parts::escape;
use crate::terraform::language::provider::ProviderName;
use crate::terraform::language::{Block, ProviderRef, RemoteState};
use crate::tree::terraform::keyword;
use crate::tree::{Cause, Field, Problem, Requirement, Rules, Term, with_room};
use crate::typed::{Dynamic, IntoLiteral, IntoValue, Type, term_of};

/// The names that Terraform reads itself in a provider's configuration.
const RESERVED: &[&str] = &[
    "alias",
    "version",
    "count",
    "for_each",
    "depends_on",
    "source",
    "lifecycle",
    "locals",
];

/// The address of `backend` and `cloud` alike, since a stack can have only one of them.
const BACKEND: &str = "terraform.backend";

#[derive(Clone, Default)]
pub(super) struct Required {
    source_and_version: Option<(String, String)>,
    aliases: Vec<Term>,
}

/// A generated crate's `Provider`, as its rules see it.
#[derive(Clone)]
pub(super) struct Configuration {
    pub value: Term,
    pub rules: Rules,
    pub fields: &'static [Field],
    pub provider: Requirement,
}

impl Stack {
    /// Sets the default configuration of a provider: a generated crate's `Provider`.
    #[track_caller]
    pub fn provider<P: Provider>(
        &mut self,
        provider: impl IntoLiteral<Literal = P>,
    ) -> ProviderRef<P> {
        self.typed_provider(None, &provider.into_literal())
    }

    /// Adds another configuration, for the resources and modules that are given its handle.
    #[track_caller]
    pub fn provider_alias<P: Provider>(
        &mut self,
        alias: &str,
        provider: impl IntoLiteral<Literal = P>,
    ) -> ProviderRef<P> {
        self.typed_provider(Some(&self.scoped_name(alias)), &provider.into_literal())
    }

    /// Configures a provider for which there is no generated crate.
    #[track_caller]
    pub fn untyped_provider(
        &mut self,
        name: &str,
        alias: Option<&str>,
        arguments: Block,
    ) -> ProviderRef<Dynamic> {
        let alias = alias.map(|alias| self.scoped_name(alias));
        self.configure(name, alias.as_deref(), arguments.0, None)
    }

    /// For a stack that is called as a module: a configuration that its caller must pass.
    #[track_caller]
    pub fn expect_provider<P: Provider>(&mut self, alias: &str) -> ProviderRef<P> {
        let alias = &self.scoped_name(alias);
        let name = self.provider_name(P::REQUIREMENT.name, Some(alias));
        if !is_identifier(alias) {
            let problem = Problem::new(Cause::InvalidName, NAME_RULE).about(&name.symbol.address);
            self.problems.push(problem.called_at(Location::caller()));
        }
        self.require(Some(P::REQUIREMENT));
        let required = self.required.entry(name.name.clone()).or_default();
        required.aliases.push(keyword(name.symbol.address.clone()));
        ProviderRef::new(name)
    }

    /// Says where a provider comes from and which versions will do, such as `~> 6.13`; an empty
    /// constraint allows any. Otherwise a generated crate requires the exact version of its schema.
    #[track_caller]
    pub fn require_provider(&mut self, name: &str, source: &str, version: &str) {
        if !is_identifier(name) {
            let problem =
                Problem::new(Cause::InvalidName, NAME_RULE).about(format!("provider.{name}"));
            self.problems.push(problem.called_at(Location::caller()));
        }
        let required = self.required.entry(name.to_owned()).or_default();
        required.source_and_version = Some((source.to_owned(), version.to_owned()));
    }

    /// Says which versions of Terraform or OpenTofu will do, such as `>= 1.8`.
    #[track_caller]
    pub fn required_version(&mut self, constraint: &str) {
        let mut body = Body::default();
        body.text("required_version", constraint);
        let address = "terraform.required_version".to_owned();
        self.declare("terraform", &[], address, Content::Body(body));
    }

    /// Keeps the state in a backend of any kind, such as `gcs` or `s3`.
    #[track_caller]
    pub fn backend(&mut self, kind: &str, settings: Block) {
        self.set_backend("backend", &[kind], settings);
    }

    /// Keeps the state in HCP Terraform, or in a service like it.
    #[track_caller]
    pub fn cloud(&mut self, settings: Block) {
        self.set_backend("cloud", &[], settings);
    }

    /// Reads the outputs of another stack from its state. That stack must have its backend by now,
    /// unless both go into one [`App`](crate::App), which also applies the other one first.
    ///
    /// ```
    /// use ironform::prelude::*;
    /// use ironform::terraform::Block;
    ///
    /// let mut network = Stack::new();
    /// network.backend("gcs", Block::new().attribute("bucket", "acme-state"));
    /// let range = network.output("range", "10.0.0.0/16");
    ///
    /// let mut app = Stack::new();
    /// let range: Expr<String> = app.remote_state("network", &network).get(&range);
    /// ```
    #[track_caller]
    pub fn remote_state(&mut self, name: &str, other: &Stack) -> RemoteState {
        self.read_state(name, other, None)
    }

    /// Likewise, from another workspace than the default one.
    #[track_caller]
    pub fn remote_workspace(
        &mut self,
        name: &str,
        other: &Stack,
        workspace: impl IntoValue<String>,
    ) -> RemoteState {
        self.read_state(name, other, Some(term_of(workspace)))
    }

    #[track_caller]
    fn read_state(&mut self, name: &str, other: &Stack, workspace: Option<Term>) -> RemoteState {
        let body = remote::arguments(other.backend_block(), workspace.clone());
        let labels = ["terraform_remote_state", &self.scoped_name(name)];
        let address = format!("data.{}", labels.join("."));
        self.reads.push(remote::Read {
            position: self.entries.len(),
            stack: other.id(),
            workspace,
        });
        RemoteState {
            data_source: self.declare("data", &labels, address, Content::Body(body)),
            origin: other.origin.clone(),
        }
    }

    /// The `backend` or the `cloud` block, which a raw `terraform` block may hold too.
    pub(super) fn backend_block(&self) -> Option<&Section> {
        let settings = self
            .entries
            .iter()
            .filter(|entry| entry.kind == "terraform");
        let mut blocks = settings
            .filter_map(Entry::plain_body)
            .flat_map(Body::blocks);
        blocks.find(|block| block.kind == "backend" || block.kind == "cloud")
    }

    #[track_caller]
    fn set_backend(&mut self, kind: &'static str, labels: &[&str], settings: Block) {
        let mut body = Body::default();
        body.block(Section::new(
            kind,
            labels,
            settings.0.read_as(Reading::Disputed),
        ));
        self.declare("terraform", &[], BACKEND.to_owned(), Content::Body(body));
    }

    #[track_caller]
    fn typed_provider<P: Provider>(&mut self, alias: Option<&str>, provider: &P) -> ProviderRef<P> {
        let configuration = Configuration {
            value: provider.to_term(),
            rules: P::RULES,
            fields: P::fields(),
            provider: P::REQUIREMENT,
        };
        let mut body = self.provider_body(configuration.value.clone(), P::fields());
        escape(&mut body, RESERVED);
        self.require(Some(P::REQUIREMENT));
        self.configure(P::REQUIREMENT.name, alias, body, Some(configuration))
    }

    fn provider_body(&mut self, settings: Term, fields: &'static [Field]) -> Body {
        with_room(|| Lowering::new(Reading::Expression).body(settings, fields)).unwrap_or_else(
            |problem| {
                self.problems.push(problem);
                Body::default()
            },
        )
    }

    #[track_caller]
    fn configure<P>(
        &mut self,
        name: &str,
        alias: Option<&str>,
        mut body: Body,
        typed: Option<Configuration>,
    ) -> ProviderRef<P> {
        if let Some(alias) = alias {
            let mut head = Body::default();
            match is_identifier(alias) {
                true => head.text("alias", alias),
                false => head.mistake("alias", Cause::InvalidName, NAME_RULE),
            }
            body.items.splice(..0, head.items);
        }
        let handle = self.provider_name(name, alias);
        let address = format!("provider.{}", handle.symbol.address);
        let content = match typed {
            Some(configuration) => Content::Provider(body, Box::new(configuration)),
            None => Content::Body(body),
        };
        self.declare("provider", &[name], address, content);
        ProviderRef::new(handle)
    }

    #[track_caller]
    fn provider_name(&self, name: &str, alias: Option<&str>) -> ProviderName {
        let address = alias.map_or_else(|| name.to_owned(), |alias| format!("{name}.{alias}"));
        ProviderName {
            name: name.to_owned(),
            symbol: self.symbol(address, Location::caller()),
        }
    }

    /// Whether only the very provider that a crate was generated for will do, whose rules it has.
    pub(super) fn pins(&self, provider: &Requirement) -> bool {
        let required = self.required.get(provider.name);
        match required.and_then(|it| it.source_and_version.as_ref()) {
            _ if provider.version.is_empty() => false,
            None => true,
            Some((source, version)) => {
                let is_same_source = source.eq_ignore_ascii_case(provider.source);
                is_same_source
                    && version.trim_start_matches([' ', '=']).trim_end() == provider.version
            }
        }
    }

    /// The inside of `required_providers`. `called` are the providers whose functions are used.
    pub(super) fn required_providers(
        &self,
        called: &[Requirement],
        problems: &mut Vec<Problem>,
    ) -> Body {
        let mut implied: BTreeMap<&str, Requirement> = BTreeMap::new();
        for new in self
            .providers
            .iter()
            .chain(called)
            .filter(|new| **new != BUILT_IN)
        {
            let known = implied.entry(new.name).or_insert(*new);
            let is_settled = (self.required.get(new.name))
                .is_some_and(|required| required.source_and_version.is_some());
            if known.version.is_empty() {
                *known = *new;
            } else if !new.version.is_empty() && known != new && !is_settled {
                let message = format!(
                    "one crate is for {} {} and another for {} {}; choose with `require_provider`",
                    known.source, known.version, new.source, new.version
                );
                problems.push(
                    Problem::new(Cause::Duplicate, message).about(format!("provider.{}", new.name)),
                );
            }
        }
        let mut all = self.required.clone();
        for (
            name,
            Requirement {
                source, version, ..
            },
        ) in implied
        {
            let required = all.entry(name.to_owned()).or_default();
            (required.source_and_version).get_or_insert((source.into(), version.into()));
        }
        let mut body = Body::default();
        for (name, required) in all {
            let (source, version) = required.source_and_version.unwrap_or_default();
            let texts = [("source", source), ("version", version)].into_iter();
            let mut entries: Vec<_> = (texts.filter(|(_, text)| !text.is_empty()))
                .map(|(key, text)| (key.into(), Term::String(text)))
                .collect();
            if !required.aliases.is_empty() {
                entries.push(("configuration_aliases".into(), Term::List(required.aliases)));
            }
            body.push(name, Term::Object(entries), Reading::Literal);
        }
        body
    }
}
