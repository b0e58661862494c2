//! Help for those who write rules: a summary, a file to start from, and tests of both the file's
//! examples and its handlers' promises.

mod audit;
#[cfg(feature = "cli")]
mod examples;
mod showcase;
#[cfg(feature = "cli")]
mod summary;

pub use audit::audit;
#[cfg(feature = "cli")]
pub(crate) use {examples::test_examples, summary::summary};

/// A commented rule file that already works.
#[cfg(feature = "cli")]
pub(crate) fn template(name: &str) -> String {
    // A JSON string is a TOML string too.
    include_str!("template.toml")
        .replace("\"template\"", &serde_json::Value::from(name).to_string())
}
