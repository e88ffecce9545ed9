//! How a workload replaces its pods when their template changes. A later call replaces an earlier.

use ironform::{IntOrString, IntoValue, Value};
use ironform_k8s::apps::v1::{
    DaemonSetUpdateStrategy, DeploymentStrategy, StatefulSetUpdateStrategy,
    daemon_set_update_strategy, deployment_strategy, stateful_set_update_strategy,
};

use crate::link::Notes;
use crate::{DaemonSet, Deployment, StatefulSet};

impl Deployment {
    /// Replaces a few pods at a time, with at most `max_surge` more than its replicas and at most
    /// `max_unavailable` fewer. Each is a number, or a share such as `"25%"`.
    #[track_caller]
    pub fn rolling_update(
        mut self,
        max_surge: impl IntoValue<IntOrString>,
        max_unavailable: impl IntoValue<IntOrString>,
    ) -> Self {
        let (surge, unavailable) = (Value::new(max_surge), Value::new(max_unavailable));
        check_pace(&surge, &unavailable, i64::MAX, &mut self.core.notes);
        let strategy = (DeploymentStrategy::builder()
            .r#type(deployment_strategy::Type::RollingUpdate))
        .rolling_update_with(|pace| pace.max_surge(surge).max_unavailable(unavailable));
        self.edit_spec(|spec| spec.strategy = Value::new(strategy))
    }

    /// Stops all the old pods before it starts a new one, as for a volume that only one can mount.
    pub fn recreate(self) -> Self {
        let strategy = DeploymentStrategy::builder().r#type(deployment_strategy::Type::Recreate);
        self.edit_spec(|spec| spec.strategy = Value::new(strategy))
    }
}

impl DaemonSet {
    /// Replaces the pods of a few nodes at a time: on `max_surge` nodes the new pod starts first, or
    /// on `max_unavailable` the old one stops first. One must be 0, and the other a number or a
    /// share such as `"10%"`.
    #[track_caller]
    pub fn rolling_update(
        mut self,
        max_surge: impl IntoValue<IntOrString>,
        max_unavailable: impl IntoValue<IntOrString>,
    ) -> Self {
        let (surge, unavailable) = (Value::new(max_surge), Value::new(max_unavailable));
        if let [Some(1..), Some(1..)] = check_pace(&surge, &unavailable, 100, &mut self.core.notes)
        {
            let message = "either `max_surge` or `max_unavailable` must be 0 in a DaemonSet";
            self.core.notes.report(message.to_owned());
        }
        let strategy = (DaemonSetUpdateStrategy::builder()
            .r#type(daemon_set_update_strategy::Type::RollingUpdate))
        .rolling_update_with(|pace| pace.max_surge(surge).max_unavailable(unavailable));
        self.edit_spec(|spec| spec.update_strategy = Value::new(strategy))
    }

    /// Replaces a pod only when someone deletes it.
    pub fn update_on_delete(self) -> Self {
        let strategy =
            DaemonSetUpdateStrategy::builder().r#type(daemon_set_update_strategy::Type::OnDelete);
        self.edit_spec(|spec| spec.update_strategy = Value::new(strategy))
    }
}

impl StatefulSet {
    /// Replaces one pod at a time, from the last down to the one of this number. Those below it keep
    /// the old template, so lowering the number rolls a change out in stages.
    #[track_caller]
    pub fn update_from(mut self, partition: impl IntoValue<i32>) -> Self {
        let partition = Value::new(partition);
        if let Some(number) = partition.get().filter(|number| **number < 0) {
            (self.core.notes).report(format!("pods are numbered from 0, so none is {number}"));
        }
        let strategy = (StatefulSetUpdateStrategy::builder()
            .r#type(stateful_set_update_strategy::Type::RollingUpdate))
        .rolling_update_with(|update| update.partition(partition));
        self.edit_spec(|spec| spec.update_strategy = Value::new(strategy))
    }

    /// Replaces a pod only when someone deletes it.
    pub fn update_on_delete(self) -> Self {
        let strategy = StatefulSetUpdateStrategy::builder()
            .r#type(stateful_set_update_strategy::Type::OnDelete);
        self.edit_spec(|spec| spec.update_strategy = Value::new(strategy))
    }
}

/// Reports what the server would refuse, and gives the number in each bound that is a valid literal.
#[track_caller]
fn check_pace(
    surge: &Value<IntOrString>,
    unavailable: &Value<IntOrString>,
    most_surge_percent: i64,
    notes: &mut Notes,
) -> [Option<i64>; 2] {
    let numbers = [
        bound("max_surge", surge, most_surge_percent, notes),
        bound("max_unavailable", unavailable, 100, notes),
    ];
    if numbers == [Some(0); 2] {
        let message =
            "no pod could be replaced with `max_surge` and `max_unavailable` both 0; raise one";
        notes.report(message.to_owned());
    }
    numbers
}

#[track_caller]
fn bound(
    name: &str,
    value: &Value<IntOrString>,
    most_percent: i64,
    notes: &mut Notes,
) -> Option<i64> {
    let (number, most) = match value.get()? {
        IntOrString::Int(count) => (Some(*count), i32::MAX.into()),
        IntOrString::String(text) => {
            let digits = text
                .strip_suffix('%')
                .filter(|it| !it.starts_with(['+', '-']));
            (digits.and_then(|digits| digits.parse().ok()), most_percent)
        }
    };
    let number = number.filter(|number| (0..=most).contains(number));
    if number.is_none() {
        let limit = if most_percent == 100 {
            " up to \"100%\""
        } else {
            ""
        };
        notes.report(format!(
            "`{name}` must be a number of pods, such as 1, or a whole share{limit}, such as \"25%\""
        ));
    }
    number
}
