//! The colour and label of each item.

use std::collections::{BTreeMap, BTreeSet};

use super::color::Rgb;
use crate::model::Item;
use crate::rule::{Description, ItemInfo, Role};
use crate::ruleset::Level;

/// What an item shares with every cell that gives or needs it. A cell that has a glyph bears that
/// in place of the label.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Badge {
    pub(super) color: Rgb,
    pub(super) label: String,
}

/// The items that a cell needs or gives.
pub(super) fn items_of(cell: &Description) -> impl Iterator<Item = Item> {
    cell.needs.iter().copied().chain(cell.gives.iter().map(|&(item, _)| item))
}

pub(super) fn badges(level: &Level) -> BTreeMap<Item, Badge> {
    let legend = level.legend();
    let tiles_on_map = level.board.tiles_on_grid();
    let on_map: BTreeSet<Item> =
        tiles_on_map.flat_map(|tile| items_of(&legend.tile(tile).description)).collect();
    let mut cells: Vec<&Description> = legend.bound().map(|(_, info)| &info.description).collect();
    let needed: BTreeSet<Item> = cells.iter().flat_map(|cell| &cell.needs).copied().collect();

    // An item looks like the key that gives it, rather than like a chest that it also comes from.
    cells.sort_by_key(|cell| cell.role != Role::Key);
    let mut givers = BTreeMap::new();
    for cell in cells {
        for &(item, _) in &cell.gives {
            givers.entry(item).or_insert(cell);
        }
    }
    let stated_color = |info: &ItemInfo| {
        let givers_color = givers.get(&info.item).and_then(|giver| giver.color.as_deref());
        givers_color.and_then(Rgb::parse).or_else(|| Rgb::parse(&info.name))
    };

    // Those that come first get the most distinct colours and the shortest labels.
    let mut items: Vec<&ItemInfo> = legend.items().collect();
    items.sort_by_key(|info| {
        let has_long_name = info.name.chars().count() > 1;
        (!on_map.contains(&info.item), !needed.contains(&info.item), has_long_name, &info.name)
    });
    let items_on_map = items.iter().filter(|info| on_map.contains(&info.item));
    let colors_in_use: Vec<Rgb> = items_on_map.filter_map(|info| stated_color(info)).collect();
    let mut spare_colors = Rgb::unlike(&colors_in_use).into_iter().cycle();
    let mut labels_in_use = BTreeSet::new();
    let mut badges = BTreeMap::new();
    for info in items {
        let giver = givers.get(&info.item);
        let is_treasure = giver.is_some_and(|giver| giver.role == Role::Treasure);
        let color = match stated_color(info) {
            Some(color) => color,
            None if is_treasure => Rgb::GOLD,
            None => spare_colors.next().unwrap_or(Rgb::PLAIN),
        };
        let color_label = info.name.split(' ').find_map(Rgb::label);
        let symbol = giver.and_then(|giver| giver.symbol).map(String::from);
        let mut label = color_label.or(symbol).unwrap_or_else(|| initial(&info.name));
        if !is_treasure {
            label = unused_label(label, &info.name, &labels_in_use);
            labels_in_use.insert(label.clone());
        }
        badges.insert(info.item, Badge { color, label });
    }
    badges
}

/// `wanted` if it is free; else that with one more letter of `name`; else a number.
fn unused_label(wanted: String, name: &str, in_use: &BTreeSet<String>) -> String {
    let letters = name.chars().skip(1).filter(|c| c.is_alphanumeric());
    let longer = letters.map(|letter| format!("{wanted}{letter}"));
    let numbers = (in_use.len()..).map(|number| number.to_string());
    let mut choices = [wanted.clone()].into_iter().chain(longer).chain(numbers);
    choices.find(|label| !in_use.contains(label)).expect("the numbers never run out")
}

pub(super) fn initial(name: &str) -> String {
    name.chars().take(1).flat_map(char::to_uppercase).collect()
}
