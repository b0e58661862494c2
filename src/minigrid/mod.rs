//! Minigrid environments, built on the public plugin interface alone.

use crate::Registry;

pub(crate) fn register(registry: Registry) -> Registry {
    registry
}
