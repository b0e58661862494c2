//! A mapping in words.

use super::{Entry, Mapping};
use crate::ruleset::{Binding, Bindings};

impl Mapping {
    /// What each entry makes and what it looks for, in the order in which they are tried.
    pub(in crate::format::editors) fn legend(&self) -> Vec<(String, String)> {
        let empty = self.empty.as_ref().map_or("floor".into(), |empty| handlers(empty).join(" + "));
        let entries = self.entries().map(|entry| (entry.product(), entry.conditions()));
        entries.chain([(empty, "a cell with none of these".into())]).collect()
    }
}

fn handlers(bindings: &Bindings) -> Vec<String> {
    bindings.iter().map(Binding::in_words).collect()
}

impl Entry {
    fn product(&self) -> String {
        let mut parts = self.cell.as_ref().map_or_else(Vec::new, handlers);
        parts.extend(self.start.then(|| "start".into()));
        if parts.is_empty() { "ignored".into() } else { parts.join(" + ") }
    }

    fn conditions(&self) -> String {
        let fields = [
            ("is", &self.is),
            ("in layer", &self.layer),
            ("of tileset", &self.tileset),
            ("tile", &self.tile),
            ("flip", &self.flip),
            ("object", &self.object),
            ("targeted by", &self.targeted_by),
        ];
        let fields = fields
            .into_iter()
            .filter_map(|(name, wanted)| Some(format!("{name} {}", wanted.as_ref()?)));
        let properties =
            self.properties.iter().map(|(name, wanted)| format!("`{name}` is {wanted}"));
        let visible = self.visible.map(|visible| if visible { "visible" } else { "hidden" }.into());
        let all: Vec<String> = fields.chain(properties).chain(visible).collect();
        if all.is_empty() { "anything".into() } else { all.join("; ") }
    }
}
