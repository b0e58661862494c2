//! Chooses the colour, label and words of a tile, from what its handler tells and does.

use std::ops::RangeInclusive;

use super::{Look, Looks, Mobility, arrow_symbol};
use crate::model::{Direction, Sides, Tile};
use crate::rule::schedule::{Behavior, Motion};
use crate::rule::{Legend, Properties, Role, TileInfo};
use crate::ruleset::Level;
use crate::view::badge::{Badge, initial, items_of};
use crate::view::color::Rgb;
use crate::words::{listed, printable};

impl Looks<'_> {
    pub(super) fn choose_look(&self, tile: Tile, info: &TileInfo) -> Look {
        let description = &info.description;
        let role = description.role;
        let mut badges: Vec<&Badge> =
            items_of(description).map(|item| &self.badges[&item]).collect();
        badges.dedup();
        let stated_color = description.color.as_deref().and_then(Rgb::parse);
        let item_color = badges.first().map(|badge| badge.color);
        let label = label(info, &badges);
        let is_plain_floor =
            info.properties.contains(Properties::FLOOR) && description.symbol.is_none();
        let is_bare = match role {
            Role::Wall => label.is_empty(),
            Role::Floor => is_plain_floor || label.is_empty(),
            _ => false,
        };
        let is_uncolored = stated_color.is_none_or(|color| color == Rgb::PLAIN);
        let mobility = info.behavior.as_deref().map(Mobility::of);
        let is_timed = self.level.legend().reads_time
            && matches!(role, Role::Wall | Role::Hazard)
            && !info.properties.contains(Properties::WALL)
            && mobility.is_none();
        let is_special = is_timed || mobility.is_some() || !description.sides.is_empty();
        // The walker leaves its glyph behind.
        let glyph = info.glyph().filter(|_| !self.level.rules().start_tiles().contains(&tile));
        let symbol = description.symbol.or(glyph);
        let noun = match mobility.filter(|_| description.name.is_none()) {
            Some(mobility) => format!("{} that {}", info.noun(), mobility.verb()),
            None => info.noun().into(),
        };
        // A gate has the colour of its plates.
        let legend = self.level.legend();
        let is_plate = |other: &Tile| legend.tile(*other).description.role == Role::Plate;
        let usual_color = || match info.tiles.iter().copied().find(is_plate) {
            Some(plate) if role == Role::Gate => {
                let stated = legend.tile(plate).description.color.as_deref().and_then(Rgb::parse);
                stated.unwrap_or(usual_color(Role::Plate, None, plate))
            }
            _ => usual_color(role, mobility, tile),
        };
        Look {
            role,
            color: stated_color.or(item_color).unwrap_or_else(usual_color),
            symbol: symbol.unwrap_or_else(|| usual_symbol(role, &label, description.arrow)),
            label: printable(&label).into(),
            arrow: description.arrow.or_else(|| first_step(info.behavior.as_deref()?)),
            sides: description.sides,
            key_within: None,
            is_ground: is_bare && is_uncolored && !is_special,
            is_barrier: is_timed || matches!(role, Role::Door | Role::Gate),
            mobility,
            value_share: None,
            noun: printable(&noun).into(),
            details: printable(&self.details(info)).into(),
        }
    }

    pub(super) fn key_within(&self, info: &TileInfo, cell: &Look) -> Option<Box<Look>> {
        let gifts = &info.description.gives;
        let badge = &self.badges[&gifts.first()?.0];
        let more = if gifts.iter().any(|gift| gift.0 != gifts[0].0) { "+" } else { "" };
        (cell.role != Role::Key && !cell.sides.is_empty()).then(|| {
            Box::new(Look {
                role: Role::Key,
                color: badge.color,
                label: printable(&format!("{}{more}", badge.label)).into(),
                sides: Sides::empty(),
                ..cell.clone()
            })
        })
    }

    fn details(&self, info: &TileInfo) -> String {
        let description = &info.description;
        let quoted = |item| format!("`{}`", self.item_name(item));
        let needs = listed(description.needs.iter().map(|&item| quoted(item)), "and");
        let gives = listed(description.gives.iter().map(|&(item, _)| quoted(item)), "and");
        let facts = match description.role {
            Role::Gate | Role::Switch => [("follows", needs), ("works", gives)],
            _ => [("needs", needs), ("gives", gives)],
        };
        let mut details = info.title();
        for (verb, items) in facts {
            if !items.is_empty() {
                details += &format!(", {verb} {items}");
            }
        }
        if self.level.legend().reads_both_cells && !info.properties.contains(Properties::WALL) {
            details += &format!(", value {}", info.value);
        }
        details
    }
}

/// Whether a tile is floor that stands for a number, such as a height or a cost.
pub(super) fn shows_value(legend: &Legend, info: &TileInfo) -> bool {
    // The digits of a map of zeros and ones are only glyphs.
    let is_plain_digit = info.glyph().is_some() && info.properties.contains(Properties::FLOOR);
    // The tile of a number in the input has that number at the end of its name.
    let last_word = info.name.rsplit(' ').next().unwrap_or_default();
    let is_number = last_word.parse() == Ok(info.value) && !is_plain_digit;
    info.description.role == Role::Floor
        && info.behavior.is_none()
        && info.description.sides.is_empty()
        && (legend.reads_both_cells || is_number)
}

/// The lowest and the highest of the values that the map shows, unless they are all 0.
pub(super) fn value_range(level: &Level) -> Option<RangeInclusive<i64>> {
    let legend = level.legend();
    let on_map = level.board.tiles_on_grid().map(|tile| legend.tile(tile));
    let values: Vec<i64> =
        on_map.filter(|info| shows_value(legend, info)).map(|info| info.value).collect();
    Some(*values.iter().min()?..=*values.iter().max()?).filter(|range| *range != (0..=0))
}

pub(super) fn show_value(look: &mut Look, info: &TileInfo, values: &RangeInclusive<i64>) {
    let above_lowest = info.value as f32 - *values.start() as f32;
    let spread = *values.end() as f32 - *values.start() as f32;
    look.value_share = Some((above_lowest / spread.max(1.0)).clamp(0.0, 1.0));
    look.is_ground = false;
    if info.description.symbol.is_none() {
        look.label =
            info.glyph().map_or_else(|| info.value.to_string(), |_| printable(&info.name).into());
    }
    if look.color == Rgb::PLAIN {
        look.color = Rgb(0xc9924a);
    }
    look.noun += " by value";
}

/// The way in which a thing sets out.
fn first_step(behavior: &Behavior) -> Option<Direction> {
    match &behavior.motion {
        Motion::Drifts { direction, .. } | Motion::Paces(direction) => Some(*direction),
        Motion::Patrols(steps) => steps.iter().flatten().next().copied(),
        Motion::Still | Motion::Spreads { .. } => None,
    }
}

/// What is written on a tile whose items have `badges`.
fn label(info: &TileInfo, badges: &[&Badge]) -> String {
    let description = &info.description;
    let own = description.symbol.or(info.glyph()).map(String::from);
    match description.role {
        Role::Wall | Role::Floor if matches!(description.symbol, Some('#' | '.' | ' ')) => {
            String::new()
        }
        // Reports call a tile by its glyph, so the map must too.
        Role::Key | Role::Door | Role::Switch | Role::Gate | Role::Plate
            if info.glyph().is_some() =>
        {
            own.unwrap_or_default()
        }
        Role::Key | Role::Door | Role::Switch | Role::Gate if !badges.is_empty() => {
            let more = if badges.len() > 2 { "+" } else { "" };
            let labels: Vec<&str> = badges.iter().take(2).map(|it| it.label.as_str()).collect();
            // Two numbers side by side would read as one.
            let is_number = labels[0].ends_with(|last: char| last.is_ascii_digit());
            labels.join(if is_number { "," } else { "" }) + more
        }
        // With no item to tie them, a key and its door have only their colour in common.
        Role::Key | Role::Door => {
            description.color.as_deref().and_then(Rgb::label).or(own).unwrap_or_default()
        }
        Role::Other | Role::Floor | Role::Teleporter => own.unwrap_or_else(|| initial(info.noun())),
        _ => description.symbol.map(String::from).unwrap_or_default(),
    }
}

fn usual_color(role: Role, mobility: Option<Mobility>, tile: Tile) -> Rgb {
    match role {
        Role::Treasure => Rgb::GOLD,
        Role::Exit => Rgb::GOOD,
        Role::Hazard if mobility == Some(Mobility::Drifts) => Rgb(0x6cb8f0),
        Role::Hazard => Rgb(0xf0563c),
        Role::Stairs => Rgb(0xb48cff),
        Role::Target => Rgb::GOOD,
        Role::Ice => Rgb(0x8fd8f7),
        Role::Block => Rgb(0xc4935f),
        Role::Teleporter | Role::Plate => Rgb::nth(tile.index()),
        _ => Rgb::PLAIN,
    }
}

/// A symbol for a tile that has only a long name.
fn usual_symbol(role: Role, label: &str, arrow: Option<Direction>) -> char {
    if let Some(direction) = arrow {
        return arrow_symbol(direction);
    }
    match (role, label.chars().next()) {
        (Role::Key | Role::Switch, Some(letter)) => letter.to_ascii_lowercase(),
        (_, Some(letter)) => letter,
        (Role::Key, None) => 'k',
        (Role::Door | Role::Gate, None) => 'D',
        (Role::Treasure, None) => '$',
        (Role::Exit, None) => '!',
        (Role::Hazard, None) => '~',
        (Role::Block, None) => '%',
        (Role::Ice, None) => '_',
        (Role::Wall, None) => '#',
        (Role::Stairs, None) => '≡',
        (Role::Plate | Role::Target, None) => '◦',
        (_, None) => '?',
    }
}
