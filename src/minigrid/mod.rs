//! Minigrid environments, built on the public plugin interface alone.
//!
//! The heading is a slot, and the object in hand is the one kept key. The movement turns and walks
//! by itself, and passes `pickup`, `drop` and `toggle` to the cell ahead.

mod agent;
mod cells;
mod columns;
mod episode;
mod palette;
mod piece;
mod reader;

use crate::{FileType, NoParams, Registry};

pub(crate) fn register(registry: Registry) -> Registry {
    registry
        .with_cell("minigrid-door", cells::ToggledDoor::new)
        .with_cell("minigrid-empty", cells::DropSite::new)
        .with_cell("minigrid-object", cells::PortableObject::new)
        .with_movement("minigrid", |NoParams, setup| Ok(agent::Agent::new(setup)))
        .with_goal("minigrid", |NoParams, _| Ok(agent::Mission))
        .with_reader("minigrid", |NoParams, _| Ok(reader::EpisodeReader))
        .with_rule_file("minigrid", include_str!("../../rules/minigrid.toml"))
        .with_file_type("minigrid", FileType::JsonFields(&["grid", "env"]))
        .with_file_type("minigrid", FileType::JsonFields(&["grid", "agent"]))
        .with_file_type("minigrid", FileType::JsonFields(&["grid", "agent_pos"]))
        .with_file_type("minigrid", FileType::JsonFields(&["grid", "mission"]))
}
