//! What a problem promises about its input. Only generators keep to it; readers accept more.

/// What the problem promises about its input.
#[derive(Clone, Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[cfg_attr(test, schemars(rename = "limits"))]
pub(crate) struct Limits {
    /// The judge's time limit, in seconds.
    pub(crate) seconds: Option<f64>,
}

impl Limits {
    pub(super) fn inherit(self, parent: Self) -> Self {
        Self { seconds: self.seconds.or(parent.seconds) }
    }
}
