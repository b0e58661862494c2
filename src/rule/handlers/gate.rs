use crate::{CellRule, Description, Error, Item, Outcome, Properties, Role, Setup, Step, Tile};

/// Opens and shuts as its switch flips, or as its plates are held down.
#[derive(serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Params {
    /// The switch that it follows. Default: `"switch"`.
    switch: Option<String>,
    /// The glyph of the plates that it follows, in place of a switch. They are on while each has a
    /// block or a walker on it.
    plates: Option<String>,
    /// Whether one of the plates is enough. Default: false.
    #[serde(default)]
    any: bool,
    /// Whether it is open while the switch is off, as at the start. Default: false.
    #[serde(default)]
    open: bool,
}

enum Control {
    Switch(Item),
    Plates { tile: Tile, any: bool },
}

pub(crate) struct Gate {
    control: Control,
    starts_open: bool,
}

impl Gate {
    pub(crate) fn new(params: Params, setup: &mut Setup) -> Result<Self, Error> {
        let control = match (params.switch.as_deref(), params.plates) {
            (None, Some(glyph)) => {
                let tile = setup.tile(&glyph).map_err(|error| error.in_field("plates"))?;
                Control::Plates { tile, any: params.any }
            }
            (switch, None) if !params.any => {
                Control::Switch(setup.slot(switch.unwrap_or(super::switch::DEFAULT)))
            }
            _ => return Err(Error::new("a gate takes either `switch`, or `plates` and `any`")),
        };
        Ok(Self { control, starts_open: params.open })
    }

    fn is_on(&self, step: &Step) -> bool {
        let (tile, any) = match self.control {
            Control::Switch(slot) => return step.holds(slot),
            Control::Plates { tile, any } => (tile, any),
        };
        let mut plates = step.cells_of_or_over(tile).peekable();
        let is_held_down = |plate| step.has_walker(plate) || !step.is_floor(plate);
        if any {
            plates.any(is_held_down)
        } else {
            plates.peek().is_some() && plates.all(is_held_down)
        }
    }
}

impl CellRule for Gate {
    fn enter(&self, step: &mut Step) -> Outcome {
        if self.is_on(step) == self.starts_open {
            step.refuse(|_| "it is shut".into())
        } else {
            Outcome::Pass
        }
    }

    fn properties(&self) -> Properties {
        let mut properties = Properties::SIMPLE | Properties::NAMED_ITEMS;
        match self.control {
            Control::Plates { .. } => properties.remove(Properties::LOCAL),
            Control::Switch(_) => properties.set(Properties::MONOTONE, !self.starts_open),
        }
        properties
    }

    fn describe(&self) -> Description {
        let switch = if let Control::Switch(slot) = self.control { Some(slot) } else { None };
        Description::new(Role::Gate).with_needs(switch)
    }
}
