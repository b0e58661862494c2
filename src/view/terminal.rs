//! A cell in a terminal: two columns, of which the first is its symbol.

use unicode_width::UnicodeWidthChar;

use super::color::{Paint, Rgb, Theme};
use super::look::{Look, Looks, arrow_symbol};
use super::overlay::Overlay;
use crate::model::{Direction, Position, Sides, Tile};
use crate::rule::Role;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TerminalCell {
    pub(crate) text: String,
    pub(crate) ink: Rgb,
    pub(crate) ground: Rgb,
}

/// Whether the user lets programs use colour: <https://no-color.org>.
#[cfg(feature = "play")]
pub(crate) fn wants_color() -> bool {
    let variable = |name| std::env::var_os(name).unwrap_or_default();
    variable("NO_COLOR").is_empty() && variable("TERM") != "dumb"
}

impl TerminalCell {
    /// `mark` fills the second column. It tells in text what `floor` and the colours tell.
    fn new(look: &Look, is_open: bool, floor: Paint, mark: char) -> Self {
        let floor = floor.under(Theme::Dark);
        let cell = |text, ink, ground| Self { text, ink, ground };
        let or_mark = |usual| if mark == ' ' { usual } else { mark };
        if let Some(share) = look.value_share {
            let text = match look.label.chars().collect::<Vec<_>>()[..] {
                [only] => pair(only, mark),
                _ if mark != ' ' => pair(mark, ' '),
                [_, _] => look.label.clone(),
                _ => "… ".into(),
            };
            return cell(text, Rgb::WHITE, floor.mixed(look.color, 0.6 * share));
        }
        match look.role {
            Role::Wall if look.is_ground => {
                cell("██".into(), Paint::WALL.under(Theme::Dark), floor)
            }
            _ if look.is_ground => cell(pair(mark, ' '), floor.mixed(Rgb::WHITE, 0.5), floor),
            _ if look.is_barrier && is_open => {
                cell(pair(look.symbol, or_mark('/')), look.color, floor)
            }
            Role::Door | Role::Gate | Role::Exit | Role::Block | Role::Wall
                if look.sides.is_empty() =>
            {
                cell(pair(look.symbol, mark), look.color.ink(), look.color)
            }
            _ => cell(pair(look.symbol, or_mark(side(look.sides))), look.color, floor),
        }
    }

    /// The cell of the map that holds `tile`, with what lies under it and moves over it.
    pub(crate) fn on_map(
        looks: &Looks,
        (cell, tile): (Position, Tile),
        overlay: &Overlay,
        is_open: bool,
        floor: Paint,
        mark: char,
    ) -> Self {
        if let Some(&(thing, heading)) = overlay.things.last() {
            let look = looks.of(thing);
            let second = match overlay.things.len() {
                // An arrow of a route would be taken for the way that the thing faces.
                _ if mark != ' ' && !('←'..='↙').contains(&mark) => mark,
                1 => heading.map_or(' ', arrow_symbol),
                _ => '*',
            };
            return Self {
                text: pair(look.symbol, second),
                ink: look.color.ink(),
                ground: look.color,
            };
        }
        let floor = if overlay.is_watched { floor.mixed(Rgb::AMBER, 0.3) } else { floor };
        let mark = match mark {
            ' ' if overlay.is_watched => '░',
            ' ' if looks.ground_under(cell, tile).is_some() => '◦',
            other => other,
        };
        Self::new(looks.of(tile), is_open, floor, mark)
    }

    /// A walker, with its number if there are several.
    pub(crate) fn walker(number: Option<usize>, heading: Option<Direction>) -> Self {
        let text = match number {
            Some(number @ 10..) => number.to_string(),
            Some(number) => format!("@{number}"),
            None => format!("@{}", heading.map_or(' ', arrow_symbol)),
        };
        Self { text, ink: Rgb::NIGHT, ground: Rgb::WHITE }
    }

    pub(super) fn write(&self, out: &mut String, is_colored: bool) {
        if is_colored {
            let [ink, ground] = [self.ink, self.ground].map(Rgb::ansi);
            *out += &format!("\x1b[1;38;5;{ink};48;5;{ground}m{}\x1b[0m", self.text);
        } else {
            *out += &self.text;
        }
    }
}

/// A symbol and a mark in two columns. A wide symbol takes both.
fn pair(symbol: char, mark: char) -> String {
    match symbol.width() {
        Some(1) => String::from_iter([symbol, mark]),
        Some(2) => symbol.into(),
        _ => String::from_iter(['?', mark]),
    }
}

fn side(sides: Sides) -> char {
    let marks = [
        (Sides::empty(), ' '),
        (Sides::UP, '▔'),
        (Sides::DOWN, '▁'),
        (Sides::LEFT, '▏'),
        (Sides::RIGHT, '▕'),
    ];
    marks.into_iter().find(|&(one, _)| one == sides).map_or('□', |(_, mark)| mark)
}

impl Rgb {
    /// The nearest of the 256 colours that every colour terminal has. Numbers 16 to 231 are a cube
    /// of six levels of red, green and blue, and the rest are greys.
    pub(crate) fn ansi(self) -> u8 {
        const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
        let channels = |index: u8| match index.checked_sub(232) {
            Some(grey) => [8 + 10 * grey; 3],
            None => [36, 6, 1].map(|step| LEVELS[usize::from((index - 16) / step % 6)]),
        };
        let level = |value: u8| {
            (0..6).min_by_key(|&level| LEVELS[usize::from(level)].abs_diff(value)).unwrap_or(0)
        };
        let [red, green, blue] = self.channels();
        let cube = 16 + 36 * level(red) + 6 * level(green) + level(blue);
        let grey = 232 + (green.saturating_sub(3) / 10).min(23);
        let gap = |index| {
            channels(index)
                .iter()
                .zip(self.channels())
                .map(|(a, b)| u32::from(a.abs_diff(b)).pow(2))
                .sum::<u32>()
        };
        if gap(grey) < gap(cube) { grey } else { cube }
    }
}
