//! What the handlers of a rule set have answered, kept from one level to the next.

#[derive(Default)]
pub(crate) struct RuleCache {}
