//! The plugins and rule sets that come with keygrid.

use std::path::Path;

use crate::rule::handlers::*;
use crate::{Error, NoParams, Registry, RuleSet};

macro_rules! with_rule_files {
    ($registry:expr, $($name:literal),* $(,)?) => {
        $registry$(.with_rule_file($name, include_str!(concat!("../rules/", $name, ".toml"))))*
    };
}

impl Registry {
    /// The bundled handlers, movements, readers and rule sets.
    pub fn builtin() -> Self {
        let registry = Self::empty()
            .with_cell("wall", |NoParams, _| Ok(wall::Wall))
            .with_cell("empty", |NoParams, _| Ok(empty::Empty))
            .with_cell("exit", |NoParams, _| Ok(exit::Exit))
            .with_cell("pit", |NoParams, _| Ok(pit::Pit))
            .with_cell("document", document::Document::new)
            .with_cell("key", key::Key::new)
            .with_cell("door", door::Door::new)
            .with_cell("one-way", one_way::OneWay::new)
            .with_cell("switch", switch::Switch::new)
            .with_cell("gate", gate::Gate::new)
            .with_cell("teleporter", teleporter::Teleporter::new)
            .with_cell("conveyor", conveyor::Conveyor::new)
            .with_cell("ice", |ice: ice::Ice, _| Ok(ice))
            .with_cell("block", block::Block::new)
            .with_cell("stairs", |NoParams, _| Ok(marker::Stairs))
            .with_cell("plate", |NoParams, _| Ok(marker::Plate))
            .with_cell("target", |NoParams, _| Ok(marker::Target))
            .with_cell("when", when::When::new)
            .with_movement("walking", walking::Walking::new);
        let registry = crate::minigrid::register(crate::format::register(registry));
        with_rule_files!(
            registry,
            "abc176d",
            "abc184e",
            "abc301e",
            "abc348d",
            "abc420d",
            "aoc2019-18",
            "aoc2019-18-part2",
            "aoc2022-12",
            "aoc2022-24",
            "aoc2023-17",
            "aoc2024-16",
            "boj1194",
            "boj11967",
            "boj14442",
            "boj1600",
            "boj16933",
            "boj16954",
            "boj1726",
            "boj2206",
            "boj4179",
            "boj9328",
            "cf1063b",
            "dungeon",
            "ecoo17r2p2",
            "hdu1429",
            "hdu1885",
            "hdu2128",
            "hdu4845",
            "hdu5025",
            "heist",
            "leetcode1263",
            "leetcode1293",
            "leetcode1368",
            "leetcode778",
            "leetcode864",
            "poj2157",
            "poj2251",
            "sokoban",
            "usaco-dream",
        )
    }
}

impl RuleSet {
    /// The bundled rule set of this name, or else the rule file at this path, under
    /// [`Registry::builtin`].
    ///
    /// # Errors
    /// If there is neither, or the file is faulty.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Self, Error> {
        Registry::builtin().load(name_or_path)
    }
}
