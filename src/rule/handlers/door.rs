use crate::{
    CellRule, Description, Error, Item, Names, Number, Outcome, Properties, Quantity, Role, Setup,
    Step,
};

/// Lets in a walker who holds its keys.
#[derive(serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Params {
    /// Its keys. Default: the glyph in lower case.
    opened_by: Option<Names>,
    /// `"all"` of its keys, `"any"` one, `"every-copy"` of them on the map, or a number of copies
    /// among them, which are taken in the order of `opened-by`. Default: `"all"`.
    needs: Option<Quantity>,
    /// Whether entering uses up the keys. Default: only keys whose kind is `spent`.
    spends: Option<bool>,
    /// Whether it stays a door once entered; if not, it leaves floor. Default: unless it spends.
    stays: Option<bool>,
}

enum Needs {
    All,
    EveryCopy,
    Copies(Number),
}

pub(crate) struct Door {
    /// Each key, and whether it is used up.
    keys: Vec<(Item, bool)>,
    needs: Needs,
    stays: bool,
}

impl Door {
    pub(crate) fn new(params: Params, setup: &mut Setup) -> Result<Self, Error> {
        let names = params
            .opened_by
            .map_or_else(|| vec![setup.glyph().to_lowercase()], |names| names.to_vec());
        if names.is_empty() {
            return Err(Error::new("a door needs at least one key").in_field("opened-by"));
        }
        let needs = match params.needs.as_ref().map(|needs| (needs, needs.word())) {
            None | Some((_, Some("all"))) => Needs::All,
            Some((_, Some("any"))) => Needs::Copies(1.into()),
            Some((_, Some("every-copy"))) => Needs::EveryCopy,
            Some((copies, _)) => Needs::Copies(setup.number(copies).map_err(|error| {
                error
                    .with_help("`needs` is \"all\", \"any\", \"every-copy\" or a number")
                    .in_field("needs")
            })?),
        };
        let counts = match (&needs, &params.needs) {
            (Needs::EveryCopy, _) => true,
            (Needs::Copies(copies), Some(_)) => names.len() == 1 && *copies != 1.into(),
            _ => false,
        };
        let mut keys = Vec::new();
        for name in &names {
            // Opening a door does not make a counter, such as treasure, a key to be carried.
            let key = if counts { setup.counter(name) } else { setup.amount(name, &1.into())?.0 };
            keys.push((key, params.spends.unwrap_or(setup.is_spent(key))));
        }
        let stays = params.stays.unwrap_or(keys.iter().all(|&(_, spent)| !spent));
        Ok(Self { keys, needs, stays })
    }

    /// Shows each key to the door, and says whether that was enough.
    fn unlock(&self, step: &mut Step) -> bool {
        let mut missing =
            if let Needs::Copies(copies) = self.needs { step.value(copies) } else { 0 };
        for &(key, spent) in &self.keys {
            let shown = match self.needs {
                Needs::All => 1,
                Needs::EveryCopy => step.value(Number::all(key)).max(1),
                Needs::Copies(_) => step.count(key).min(missing),
            };
            if step.count(key) < shown {
                return false;
            }
            missing = missing.saturating_sub(shown);
            if spent {
                step.spend(key, shown);
            }
        }
        missing == 0
    }

    fn demand(&self, step: &Step) -> String {
        let names: Vec<String> =
            self.keys.iter().map(|&(key, _)| format!("`{}`", step.name_of(key))).collect();
        match self.needs {
            Needs::All => format!("needs {}", names.join(" and ")),
            Needs::EveryCopy => format!("needs every {} on the map", names.join(" and ")),
            Needs::Copies(copies) if step.value(copies) == 1 => {
                format!("needs {}", names.join(" or "))
            }
            Needs::Copies(copies) => {
                format!("needs {} of {}", step.value(copies), names.join(", "))
            }
        }
    }
}

impl CellRule for Door {
    fn enter(&self, step: &mut Step) -> Outcome {
        if !self.unlock(step) {
            return step.refuse(|step| self.demand(step));
        }
        if !self.stays {
            step.take();
        }
        Outcome::Pass
    }

    fn properties(&self) -> Properties {
        let spends =
            |kept: bool| self.keys.iter().any(|&(key, spent)| spent && key.is_kept_key() == kept);
        let chooses_what_to_spend = matches!(self.needs, Needs::Copies(_))
            && self.keys.len() > 1
            && (spends(true) || spends(false));
        let mut properties = Properties::LOCAL | Properties::UNDIRECTED | Properties::NAMED_ITEMS;
        properties.set(Properties::STAYS, self.stays);
        properties.set(Properties::KEEPS_KEYS, !spends(true));
        properties.set(Properties::KEEPS_COUNTS, !spends(false));
        properties.set(Properties::MONOTONE | Properties::STEADY, !chooses_what_to_spend);
        properties
    }

    fn describe(&self) -> Description {
        Description::new(Role::Door).with_needs(self.keys.iter().map(|&(key, _)| key))
    }
}
