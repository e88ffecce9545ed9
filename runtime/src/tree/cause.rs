//! The short, stable names of problems. `docs/problems.md` explains each to users.

/// Whether a [`Problem`](super::Problem) stops writing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The real tool would refuse the output, or it is not what the program said.
    Error,
    /// It is probably a mistake, but the output is written.
    Warning,
}

macro_rules! causes {
    ($($severity:ident { $($cause:ident = $name:literal,)* })*) => {
        /// The kind of a problem. Programs see its name, which can therefore never change.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Cause {
            $($($cause,)*)*
        }

        impl Cause {
            pub(crate) fn name(self) -> &'static str {
                match self {
                    $($(Self::$cause => $name,)*)*
                }
            }

            pub(crate) fn severity(self) -> Severity {
                match self {
                    $($(Self::$cause => Severity::$severity,)*)*
                }
            }
        }
    };
}

causes! {
    Error {
        BrokenRule = "broken-rule",
        Cycle = "cycle",
        Duplicate = "duplicate",
        ExposedSecret = "exposed-secret",
        FailedPatch = "failed-patch",
        FailedRelease = "failed-release",
        FileAccess = "file-access",
        InvalidInput = "invalid-input",
        InvalidName = "invalid-name",
        InvalidReference = "invalid-reference",
        InvalidValue = "invalid-value",
        MissingField = "missing-field",
        NotAllowed = "not-allowed",
        OverLimit = "over-limit",
        Rejected = "rejected",
    }
    Warning {
        AutoscaledReplicas = "autoscaled-replicas",
        DebugText = "debug-text",
        DoubtfulScope = "doubtful-scope",
        GuessedType = "guessed-type",
        HelmWarning = "helm-warning",
        InexactIgnore = "inexact-ignore",
        LeftOutHooks = "left-out-hooks",
        LongExpression = "long-expression",
        LostSettings = "lost-settings",
        MissingNamespace = "missing-namespace",
        MissingParameter = "missing-parameter",
        MissingRequests = "missing-requests",
        MovedToNowhere = "moved-to-nowhere",
        NeverAdded = "never-added",
        OldNamespace = "old-namespace",
        OverwrittenOutput = "overwritten-output",
        Policy = "policy",
        RepeatedExpression = "repeated-expression",
        SecretInHistory = "secret-in-history",
        SharedState = "shared-state",
        UncheckedRules = "unchecked-rules",
        UnknownPort = "unknown-port",
        UnknownResource = "unknown-resource",
        UnknownVerb = "unknown-verb",
        UnmatchedSelector = "unmatched-selector",
        UnusedExemption = "unused-exemption",
        VanishedPart = "vanished-part",
        UnstableRelease = "unstable-release",
        VisibleSecret = "visible-secret",
        WrongReference = "wrong-reference",
    }
}
