//! The cells that answer to `pickup`, `drop` and `toggle`.
//!
//! Each state of a cell is a tile of its own, and an object in hand is a kept key with the name
//! of its tile.

use serde::Deserialize;

use crate::{CellRule, Description, Error, Item, Outcome, Properties, Role, Setup, Step, Tile};

fn success(wins: bool) -> Outcome {
    if wins { Outcome::Exit } else { Outcome::Pass }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DropSiteParams {
    /// The tiles of all that can be carried.
    objects: Vec<String>,
}

/// The only kind of cell on which an object can be dropped.
pub(super) struct DropSite {
    objects: Vec<(Item, Tile)>,
}

impl DropSite {
    pub(super) fn new(params: DropSiteParams, setup: &mut Setup) -> Result<Self, Error> {
        let objects = params.objects.iter().map(|name| Ok((setup.key(name), setup.tile(name)?)));
        Ok(Self { objects: objects.collect::<Result<_, Error>>()? })
    }
}

impl CellRule for DropSite {
    fn enter(&self, _step: &mut Step) -> Outcome {
        Outcome::Pass
    }

    fn act(&self, action: &str, step: &mut Step) -> Outcome {
        if action != "drop" {
            return step.refuse(|_| "the cell ahead is empty".into());
        }
        let Some(&(item, tile)) = self.objects.iter().find(|&&(item, _)| step.holds(item)) else {
            return step.refuse(|_| "the agent carries nothing".into());
        };
        step.set(item, 0);
        step.turn_into(tile);
        Outcome::Pass
    }

    fn properties(&self) -> Properties {
        Properties::FLOOR
    }

    fn describe(&self) -> Description {
        Description::new(Role::Floor)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct PortableParams {
    /// The tile that picking it up leaves.
    leaves: String,
    /// For a box, the tile that toggling it leaves.
    opens_to: Option<String>,
    /// Whether picking it up completes the mission.
    #[serde(default)]
    wins: bool,
}

/// A key, a ball or a box: solid until it is picked up.
pub(super) struct PortableObject {
    item: Item,
    contents: Option<Item>,
    leaves: Tile,
    opens_to: Option<Tile>,
    wins: bool,
}

impl PortableObject {
    pub(super) fn new(params: PortableParams, setup: &mut Setup) -> Result<Self, Error> {
        let name = setup.glyph().to_owned();
        let opens_to = params.opens_to.as_deref();
        Ok(Self {
            item: setup.key(&name),
            contents: opens_to.filter(|&tile| tile != params.leaves).map(|tile| setup.key(tile)),
            leaves: setup.tile(&params.leaves)?,
            opens_to: opens_to.map(|tile| setup.tile(tile)).transpose()?,
            wins: params.wins,
        })
    }
}

impl CellRule for PortableObject {
    fn enter(&self, _step: &mut Step) -> Outcome {
        Outcome::Blocked
    }

    fn act(&self, action: &str, step: &mut Step) -> Outcome {
        match (action, self.opens_to) {
            ("pickup", _) if !step.keys().is_empty() => {
                step.refuse(|_| "the agent already carries something".into())
            }
            ("pickup", _) => {
                step.set(self.item, 1);
                step.turn_into(self.leaves);
                success(self.wins)
            }
            ("toggle", Some(contents)) => {
                step.turn_into(contents);
                Outcome::Pass
            }
            _ => Outcome::Blocked,
        }
    }

    fn describe(&self) -> Description {
        let itself = Description::new(Role::Block).with_gift(self.item, 1);
        match self.contents {
            Some(item) => itself.with_gift(item, 1),
            None => itself,
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct ToggledDoorParams {
    /// Whether it can be walked through.
    #[serde(default)]
    open: bool,
    /// What must be in hand to toggle it.
    key: Option<String>,
    /// The tile that toggling it leaves.
    toggles_to: String,
    /// Whether toggling it completes the mission.
    #[serde(default)]
    wins: bool,
}

/// A door in one of its states: open, closed or locked.
pub(super) struct ToggledDoor {
    is_open: bool,
    key: Option<Item>,
    toggles_to: Tile,
    wins: bool,
}

impl ToggledDoor {
    pub(super) fn new(params: ToggledDoorParams, setup: &mut Setup) -> Result<Self, Error> {
        let key = params.key.map(|name| setup.key(&name));
        let toggles_to = setup.tile(&params.toggles_to)?;
        Ok(Self { is_open: params.open, key, toggles_to, wins: params.wins })
    }
}

impl CellRule for ToggledDoor {
    fn enter(&self, step: &mut Step) -> Outcome {
        if self.is_open { Outcome::Pass } else { step.refuse(|_| "toggle it first".into()) }
    }

    fn act(&self, action: &str, step: &mut Step) -> Outcome {
        if action != "toggle" {
            return Outcome::Blocked;
        }
        if let Some(key) = self.key.filter(|&key| !step.holds(key)) {
            return step.refuse(|step| format!("the door needs the {}", step.name_of(key)));
        }
        step.turn_into(self.toggles_to);
        success(self.wins)
    }

    fn describe(&self) -> Description {
        if self.is_open {
            Description::new(Role::Other)
        } else {
            Description::new(Role::Door).with_needs(self.key)
        }
    }
}
