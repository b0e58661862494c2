use crate::{
    Amounts, Error, Item, Names, Number, Outcome, Properties, Quantity, Role, Setup, Step, Tile,
    Usage,
};

/// Effects of `when`, in the order in which they happen.
#[derive(Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[cfg_attr(test, schemars(rename = "effect"))]
pub(super) struct Params {
    /// Items used up. The step is refused if too few are held.
    spend: Amounts,
    /// Items lost entirely, if held.
    lose: Names,
    /// Items gained. Keys past the carrying limit are not.
    gain: Amounts,
    /// Items whose count is set, such as `{ fuel = "max(fuel, 10)" }`.
    set: Amounts,
    /// Switches flipped.
    toggle: Names,
    /// The glyph that this cell turns into.
    turn_into: Option<String>,
    /// What the step costs on top of a move.
    extra_cost: Option<Quantity>,
    /// The walker dies.
    die: bool,
    /// The step is refused.
    refuse: bool,
    /// The cell is a way out.
    exit: bool,
}

impl Params {
    pub(super) fn refusal() -> Self {
        Self { refuse: true, ..Self::default() }
    }
}

pub(super) struct Effect {
    spend: Vec<(Item, Number)>,
    lose: Vec<Item>,
    gain: Vec<(Item, Number)>,
    set: Vec<(Item, Number)>,
    toggle: Vec<Item>,
    turn_into: Option<Tile>,
    extra_cost: Number,
    outcome: Outcome,
}

impl Effect {
    pub(super) fn new(params: Params, leaving: bool, setup: &mut Setup) -> Result<Self, Error> {
        let outcome = match (params.die, params.refuse, params.exit) {
            (false, false, false) => Outcome::Pass,
            (true, false, false) => Outcome::Die,
            (false, true, false) => Outcome::Blocked,
            (false, false, true) if !leaving => Outcome::Exit,
            (false, false, true) => {
                return Err(Error::new("only entering a cell can be a way out").in_field("exit"));
            }
            _ => return Err(Error::new("`die`, `refuse` and `exit` rule each other out")),
        };
        let at = |field: &'static str| move |error: Error| error.in_field(field);
        Ok(Self {
            spend: setup.variable_amounts(&params.spend).map_err(at("spend"))?,
            lose: params
                .lose
                .iter()
                .map(|name| Ok(setup.amount(name, &1.into())?.0))
                .collect::<Result<_, Error>>()?,
            gain: setup.variable_amounts(&params.gain).map_err(at("gain"))?,
            set: setup.variable_amounts(&params.set).map_err(at("set"))?,
            toggle: params.toggle.iter().map(|name| setup.slot(name)).collect(),
            turn_into: params
                .turn_into
                .map(|glyph| setup.tile(&glyph))
                .transpose()
                .map_err(at("turn-into"))?,
            extra_cost: setup
                .expression(&params.extra_cost.unwrap_or(0.into()))
                .map_err(at("extra-cost"))?,
            outcome,
        })
    }

    pub(super) fn apply(&self, step: &mut Step) -> Outcome {
        for &(item, amount) in &self.spend {
            if !step.spend(item, step.value(amount)) {
                return step.refuse(|step| {
                    format!("takes {} of `{}`", step.value(amount), step.name_of(item))
                });
            }
        }
        for &item in &self.lose {
            step.set(item, 0);
        }
        for &(item, amount) in &self.gain {
            step.gain(item, step.value(amount));
        }
        for &(item, amount) in &self.set {
            step.set(item, step.value(amount));
        }
        for &slot in &self.toggle {
            step.set(slot, (!step.holds(slot)).into());
        }
        if let Some(tile) = self.turn_into {
            step.turn_into(tile);
        }
        step.add_cost(step.value(self.extra_cost));
        self.outcome
    }

    pub(super) fn refuses(&self) -> bool {
        self.outcome == Outcome::Blocked
    }

    /// Whether no walker gets through alive.
    pub(super) fn stops(&self) -> bool {
        matches!(self.outcome, Outcome::Blocked | Outcome::Die)
    }

    /// What it hands to a walker who lives to keep it.
    pub(super) fn gifts(&self) -> impl Iterator<Item = (Item, Number)> {
        let toggled = self.toggle.iter().map(|&slot| (slot, 1.into()));
        self.gain.iter().chain(&self.set).copied().chain(toggled).filter(|_| !self.stops())
    }

    pub(super) fn prices(&self) -> impl Iterator<Item = Item> {
        self.spend.iter().map(|&(item, _)| item)
    }

    pub(super) fn role(&self) -> Role {
        match self.outcome {
            Outcome::Die => Role::Hazard,
            Outcome::Exit => Role::Exit,
            _ if !self.toggle.is_empty() => Role::Switch,
            _ if !self.gain.is_empty() || !self.set.is_empty() => Role::Key,
            _ => Role::Other,
        }
    }

    pub(super) fn properties(&self) -> Properties {
        let mut properties = self.extra_cost.properties(Usage::Cost);
        for (_, amount) in &self.spend {
            properties &= amount.properties(Usage::Cost);
        }
        for (_, amount) in self.gain.iter().chain(&self.set) {
            properties &= amount.properties(Usage::Gain);
        }
        let overwritten = self.lose.iter().copied().chain(self.set.iter().map(|&(item, _)| item));
        for item in self.prices().chain(overwritten) {
            properties -=
                if item.is_kept_key() { Properties::KEEPS_KEYS } else { Properties::KEEPS_COUNTS };
        }
        if !self.lose.is_empty() || !self.set.is_empty() {
            properties -= Properties::STEADY;
        }
        if !self.toggle.is_empty() {
            properties -= Properties::MONOTONE | Properties::KEEPS_COUNTS | Properties::STEADY;
        }
        properties.set(Properties::STAYS, self.turn_into.is_none());
        properties
    }
}
