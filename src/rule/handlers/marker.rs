//! Kinds of floor that mean something to another part of the rules.

use crate::{CellRule, Description, Outcome, Properties, Role, Step};

/// Floor from which a step leads to the stairs in the same place on the next floor, or on the one
/// before.
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Stairs;

/// Floor that works a `gate` while a block or a walker holds it down.
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Plate;

/// Floor that is marked, for a goal with `blocks-on` or `walkers-on`.
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Target;

macro_rules! floor_with_role {
    ($($role:ident),*) => {$(
        impl CellRule for $role {
            fn enter(&self, _step: &mut Step) -> Outcome {
                Outcome::Pass
            }

            fn properties(&self) -> Properties {
                Properties::FLOOR
            }

            fn describe(&self) -> Description {
                Description::new(Role::$role)
            }
        }
    )*};
}

floor_with_role!(Stairs, Plate, Target);
