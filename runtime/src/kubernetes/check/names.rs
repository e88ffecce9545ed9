//! What the API server asks of names, which differs by kind.

use super::{Checker, join};
use crate::generated::kubernetes::Scope;
use crate::kubernetes::entry::{Identity, at};
use crate::kubernetes::kinds::is_built_in;
use crate::tree::{Cause, Term};

#[derive(Clone, Copy)]
pub(super) enum Rule {
    /// A DNS subdomain of at most this length.
    Subdomain(usize),
    /// A DNS label of RFC 1123.
    Label,
    /// A DNS label of RFC 1035, which starts with a letter.
    LetterLabel,
    /// Anything that can be one step of a URL's path.
    PathSegment,
}

fn is_label(text: &str) -> bool {
    let allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    !text.is_empty() && text.bytes().all(allowed) && !text.starts_with('-') && !text.ends_with('-')
}

impl Rule {
    pub fn allows(self, name: &str) -> bool {
        match self {
            Self::Subdomain(longest) => name.len() <= longest && name.split('.').all(is_label),
            Self::Label => name.len() <= 63 && is_label(name),
            Self::LetterLabel => Self::Label.allows(name) && name.starts_with(char::is_alphabetic),
            Self::PathSegment => !matches!(name, "." | "..") && !name.contains(['/', '%']),
        }
    }

    pub fn refusal(self, name: &str, what: &str) -> String {
        const ENDS: &str = "that start and end with a letter or a digit";
        let remedy = match self {
            Self::Subdomain(longest) => format!(
                "use at most {longest} lower-case letters, digits and `-`, in parts between dots {ENDS}"
            ),
            Self::Label => format!("use at most 63 lower-case letters, digits and `-` {ENDS}"),
            Self::LetterLabel => "use at most 63 lower-case letters, digits and `-` that start \
                with a letter and end with a letter or a digit"
                .to_owned(),
            Self::PathSegment => "it cannot be `.` or `..`, or contain `/` or `%`".to_owned(),
        };
        format!("`{name}` is not a valid {what}; {remedy}")
    }

    /// Whether this can be a `generateName`. The server judges one as a name, after it has replaced
    /// a final dash and the character before that with a letter: `web-` is judged as `wea`.
    fn allows_prefix(self, prefix: &str) -> bool {
        let masked = match (self, prefix.strip_suffix('-')) {
            (Self::PathSegment, _) => return !prefix.contains(['/', '%']),
            (_, Some(stem)) if !stem.is_empty() => {
                format!("{}a", stem.get(..stem.len() - 1).unwrap_or(stem))
            }
            _ => prefix.to_owned(),
        };
        // The shorter limit of a Job or a CronJob applies only to the generated name.
        match self {
            Self::Subdomain(_) => Self::Subdomain(253).allows(&masked),
            _ => self.allows(&masked),
        }
    }
}

impl Checker<'_> {
    pub(super) fn names(&mut self, identity: Identity<'_>, scope: Option<Scope>) {
        const NAME: &[&str] = &["metadata", "name"];
        const PREFIX: &[&str] = &["metadata", "generateName"];
        const NAMESPACE: &[&str] = &["metadata", "namespace"];

        // The server ignores the namespace of a cluster-scoped object, even an invalid one.
        if let Some(namespace) = self.text(NAMESPACE)
            && scope == Some(Scope::Namespaced)
            && !Rule::Label.allows(namespace)
        {
            self.report_as(
                Cause::InvalidName,
                NAMESPACE,
                Rule::Label.refusal(namespace, "namespace"),
            );
        }
        let Some(rule) = self.name_rule(identity, scope) else {
            return;
        };
        let is_unnamed = self.is_missing(NAME);
        if is_unnamed && self.is_missing(PREFIX) {
            self.report_as(
                Cause::MissingField,
                NAME,
                "the object has no name; set `name` or `generateName`",
            );
        }
        if let Some(name) = self.text(NAME).filter(|name| !rule.allows(name)) {
            self.report_as(
                Cause::InvalidName,
                NAME,
                rule.refusal(name, &format!("{} name", identity.kind)),
            );
        }
        if let Some(prefix) = self.text(PREFIX) {
            let generated = || format!("{}xxxxx", prefix.get(..58).unwrap_or(prefix));
            // Roles and bindings judge a prefix as if it were the whole name.
            let is_whole = identity.group == "rbac.authorization.k8s.io";
            if !rule.allows_prefix(prefix)
                || (is_whole && !rule.allows(prefix))
                || (is_unnamed && !rule.allows(&generated()))
            {
                let what = format!("start of a {} name", identity.kind);
                self.report_as(Cause::InvalidName, PREFIX, rule.refusal(prefix, &what));
            }
        }
    }

    /// `None` for a kind such as `TokenReview`, which is never stored and so needs no name.
    fn name_rule(&self, identity: Identity<'_>, scope: Option<Scope>) -> Option<Rule> {
        if !is_built_in(identity.group) {
            // A CRD's objects have subdomains as names. A kind with no known scope may come from an
            // aggregated API server instead, which can allow more.
            return Some(scope.map_or(Rule::PathSegment, |_| Rule::Subdomain(253)));
        }
        Some(match (identity.group, identity.kind) {
            ("authentication.k8s.io" | "authorization.k8s.io", _) => return None,
            ("rbac.authorization.k8s.io" | "certificates.k8s.io", _)
            | ("", "Event" | "Binding" | "ComponentStatus")
            | (_, "APIService" | "IPAddress" | "LeaseCandidate" | "PodDisruptionBudget") => {
                Rule::PathSegment
            }
            (_, "Namespace" | "StatefulSet") => Rule::Label,
            (_, "Service") => Rule::LetterLabel,
            // The names of its Jobs are 11 characters longer.
            (_, "CronJob") => Rule::Subdomain(52),
            // Its name becomes the value of a label.
            (_, "Job")
                if matches!(
                    at(self.object, &["spec", "manualSelector"]),
                    None | Some(Term::Bool(false))
                ) =>
            {
                Rule::Subdomain(63)
            }
            _ => Rule::Subdomain(253),
        })
    }

    pub(super) fn data_keys(&mut self, kind: &str) {
        let fields = match kind {
            "ConfigMap" => ["data", "binaryData"],
            "Secret" => ["data", "stringData"],
            _ => return,
        };
        let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
        for field in fields {
            for (key, value) in self.entries(&[field]) {
                let path = join(&[field], &[key]);
                if !(1..=253).contains(&key.len())
                    || !key.bytes().all(allowed)
                    || key == "."
                    || key.starts_with("..")
                {
                    self.report_as(Cause::InvalidName,
                        &path,
                        "this is not a valid key; use at most 253 letters, digits, `-`, `_` and `.`, \
                         and do not start with `..`",
                    );
                }
                if field != "binaryData" && (kind, field) != ("Secret", "data") {
                    self.expect_text(&path, value);
                }
            }
        }
    }
}
