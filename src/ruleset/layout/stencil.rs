//! Handlers with placeholders, which the input fills in to make tiles.

use super::{InputFields, Layout};
use crate::error::Error;
use crate::model::Tile;
use crate::rule::Setup;
use crate::ruleset::Bindings;
use crate::ruleset::placeholder::{Segment, segments};

#[derive(Clone, Debug)]
pub(crate) struct Stencil {
    /// The name of the sample, with which the name of each tile made from the stencil starts.
    pub(super) name: String,
    /// The tile that the rule set has built from it with made-up numbers. Building that finds faults
    /// in the handlers when the rule file loads, and makes their items known to the goal.
    pub(crate) sample: Tile,
    bindings: Bindings,
    /// Each once.
    pub(super) placeholders: Vec<String>,
}

/// The sample of a stencil, before it is built.
pub(in crate::ruleset) struct Sample {
    pub(in crate::ruleset) name: String,
    pub(in crate::ruleset) bindings: Bindings,
    /// The way to its handlers in the rule file, outermost first.
    pub(in crate::ruleset) field: Vec<String>,
}

impl InputFields {
    /// The tiles that a rule set with this input needs beside those of its glyphs.
    pub(in crate::ruleset) fn samples(&self) -> Vec<Sample> {
        // An amount of 1 would make its item a kept key, where most inputs need a counter.
        let made_up =
            |name: &str| if matches!(name, "cell" | "other") { "1,1" } else { "2" }.into();
        let mut samples = Vec::new();
        let mut add = |name: &str, bindings: &Option<Bindings>, path: &[&str]| {
            if let Some(bindings) = bindings {
                let field = ["input"].iter().chain(path).map(|&step| step.into()).collect();
                samples.push(Sample {
                    name: name.into(),
                    bindings: fill(bindings, made_up),
                    field,
                });
            }
        };
        add(Stencil::NUMBER, &self.values, &["values"]);
        add(Stencil::FILL, &self.fill, &["fill"]);
        for (name, list) in self.lists.iter().flatten() {
            let (field, bindings) =
                if list.put.is_some() { ("put", &list.put) } else { ("between", &list.between) };
            add(&Stencil::name_for_list(name), bindings, &["lists", name, field]);
        }
        samples
    }
}

impl Stencil {
    pub(super) const NUMBER: &str = "number";
    pub(super) const FILL: &str = "cell";

    pub(super) fn name_for_list(list: &str) -> String {
        format!("listed {list}")
    }

    /// The placeholders may be those that are `known`, and the header numbers of `layout`.
    pub(super) fn new(
        name: &str,
        bindings: &Bindings,
        known: &[&str],
        layout: &Layout,
        setup: &Setup,
    ) -> Result<Self, Error> {
        let known = known.iter().copied().chain(layout.numbers.iter().map(String::as_str));
        let mut placeholders = Vec::new();
        for binding in bindings.iter() {
            binding.map_values(&mut |text| {
                for segment in segments(text)? {
                    let Segment::Placeholder(name) = segment else { continue };
                    if !known.clone().any(|known| known == name) {
                        return Err(Error::unknown("placeholder", name, known.clone()));
                    }
                    placeholders.push(name.to_owned());
                }
                Ok(None)
            })?;
        }
        placeholders.sort();
        placeholders.dedup();
        let sample = setup.tiles[name];
        Ok(Self { name: name.into(), sample, bindings: bindings.clone(), placeholders })
    }

    /// A name that two tiles of this stencil share only if they have the same handlers.
    pub(super) fn name_with(&self, value: impl Fn(&str) -> String) -> String {
        let values = self.placeholders.iter().map(|name| format!(" {}", value(name)));
        self.name.clone() + &values.collect::<String>()
    }

    pub(super) fn bindings_with(&self, value: impl Fn(&str) -> String) -> Bindings {
        fill(&self.bindings, value)
    }
}

/// A faulty placeholder is left as it is: [`Stencil::new`] reports it.
fn fill(bindings: &Bindings, value: impl Fn(&str) -> String) -> Bindings {
    let filled = bindings.map_strings(&|text| {
        let parts = segments(text)?.into_iter().map(|segment| match segment {
            Segment::Text(text) => text.to_owned(),
            Segment::Placeholder(name) => value(name),
        });
        Ok(Some(parts.collect()))
    });
    filled.unwrap_or_else(|_| bindings.clone())
}
