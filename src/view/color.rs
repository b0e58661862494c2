//! Colours: those of things, which never change, and the tones that follow the theme.

use std::fmt;

/// The colours of the paper, the floor and the walls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Theme {
    /// Light on dark.
    #[default]
    Dark,
    /// Dark on light.
    Light,
}

/// `0xrrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rgb(pub(crate) u32);

/// A colour that may depend on the theme.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Paint {
    dark: Rgb,
    light: Rgb,
}

/// The commonest come first.
const NAMED: [(&str, u32); 20] = [
    ("red", 0xf2555a),
    ("green", 0x3fc56b),
    ("blue", 0x4c9aff),
    ("yellow", 0xf7d843),
    ("purple", 0xa97bf5),
    ("violet", 0xb48cff),
    ("orange", 0xff9640),
    ("pink", 0xff8ac2),
    ("magenta", 0xe85fd8),
    ("cyan", 0x3fd4ec),
    ("teal", 0x2cc2b0),
    ("lime", 0xa6dd3c),
    ("brown", 0xb07c4f),
    ("bronze", 0xcd8a48),
    ("gold", 0xf5bd2e),
    ("silver", 0xc0c7d1),
    ("grey", 0x939cab),
    ("gray", 0x939cab),
    ("white", 0xf1f3f7),
    ("black", 0x3a3f4b),
];

/// For things with no colour of their own. Neighbours in the list differ most.
const PALETTE: [u32; 12] = [
    0xff6b6b, 0x4dabf7, 0x51cf66, 0xb98aff, 0xff9f43, 0x2fd6c9, 0xff8ac2, 0xb5d943, 0x8c9bff,
    0xd4a276, 0x8ddcff, 0xe36be0,
];

impl Rgb {
    pub(crate) const WHITE: Self = Self(0xffffff);
    pub(crate) const NIGHT: Self = Self(0x11151f);
    pub(crate) const GOLD: Self = Self(0xffc93c);
    pub(crate) const GOOD: Self = Self(0x2fbf71);
    pub(crate) const ALARM: Self = Self(0xff4757);
    /// A red on which white text can be read.
    pub(crate) const DANGER: Self = Self(0xc81e32);
    pub(crate) const AMBER: Self = Self(0xffa21f);
    pub(crate) const PLAIN: Self = Self(0x939cab);
    pub(crate) const SLATE: Self = Self(0x56617c);

    pub(crate) fn nth(index: usize) -> Self {
        Self(PALETTE[index % PALETTE.len()])
    }

    /// The palette, with the colours that could be mistaken for any of `others` last.
    pub(super) fn unlike(others: &[Self]) -> Vec<Self> {
        let gap = |one: Self, other: Self| -> u32 {
            one.channels()
                .into_iter()
                .zip(other.channels())
                .map(|(a, b)| u32::from(a.abs_diff(b)))
                .sum()
        };
        let mut palette = PALETTE.map(Self).to_vec();
        palette.sort_by_key(|&color| others.iter().any(|&other| gap(color, other) < 140));
        palette
    }

    /// `#rrggbb`, `#rgb`, or words of which one is a colour, such as "red key".
    pub(crate) fn parse(text: &str) -> Option<Self> {
        if let Some(digits) = text.strip_prefix('#') {
            let value = u32::from_str_radix(digits, 16).ok()?;
            return match digits.len() {
                6 => Some(Self(value)),
                // Each digit is doubled.
                3 => Some(Self(0x11 * ((value & 0xf00) << 8 | (value & 0xf0) << 4 | value & 0xf))),
                _ => None,
            };
        }
        let named = |word: &str| NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        text.split(|c: char| !c.is_alphabetic()).find_map(named).map(|&(_, value)| Self(value))
    }

    /// A label for a colour's name: its initial, and its last letter too if a commoner colour has
    /// that initial.
    pub(super) fn label(name: &str) -> Option<String> {
        let index = NAMED.iter().position(|(known, _)| known.eq_ignore_ascii_case(name))?;
        let name = NAMED[index].0;
        let is_taken = NAMED[..index].iter().any(|(other, _)| other[..1] == name[..1]);
        Some(name[..1].to_uppercase() + if is_taken { &name[name.len() - 1..] } else { "" })
    }

    pub(crate) fn channels(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }

    /// This colour with a `share` of `other` in it.
    pub(crate) fn mixed(self, other: Self, share: f32) -> Self {
        let pairs = self.channels().into_iter().zip(other.channels());
        let blend = |(own, other): (u8, u8)| {
            (f32::from(own) * (1.0 - share) + f32::from(other) * share).round() as u32
        };
        Self(pairs.map(blend).fold(0, |all, channel| all << 8 | channel))
    }

    /// The colour of a label that stands on this one.
    pub(crate) fn ink(self) -> Self {
        let [red, green, blue] = self.channels().map(u32::from);
        if 3 * red + 6 * green + blue > 1150 { Self::NIGHT } else { Self::WHITE }
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}

impl Paint {
    pub(crate) const PAPER: Self = Self::themed(0x0f131c, 0xffffff);
    pub(crate) const FLOOR: Self = Self::themed(0x181e2b, 0xf1efe9);
    pub(crate) const WALL: Self = Self::themed(0x5a6788, 0x56617c);
    pub(crate) const WALL_SIDE: Self = Self::themed(0x2f3750, 0x3a4359);
    /// Floor that a terminal shows as newly reached.
    pub(crate) const NEW_GROUND: Self = Self::themed(0x005f87, 0xbfe3ff);
    pub(crate) const OLD_GROUND: Self = Self::themed(0x303030, 0xe4e4e4);
    pub(crate) const INK: Self = Self::themed(0xeef1f7, 0x1b2130);
    pub(crate) const MUTED: Self = Self::themed(0x98a2b8, 0x626c80);
    /// How many rounds have a tint of their own before the tints repeat.
    pub(crate) const ROUND_TINTS: u32 = 8;
    const FIRST_STEP: Self = Self::themed(0x5ee6ff, 0x0b8fd6);
    const LAST_STEP: Self = Self::themed(0xf59bff, 0xb02fd0);

    const fn themed(dark: u32, light: u32) -> Self {
        Self { dark: Rgb(dark), light: Rgb(light) }
    }

    pub(crate) fn under(self, theme: Theme) -> Rgb {
        if theme == Theme::Dark { self.dark } else { self.light }
    }

    pub(crate) fn mixed(self, other: impl Into<Self>, share: f32) -> Self {
        let other = other.into();
        Self {
            dark: self.dark.mixed(other.dark, share),
            light: self.light.mixed(other.light, share),
        }
    }

    /// The colour of a route, a `share` of the way along it.
    pub(crate) fn route(share: f32) -> Self {
        Self::FIRST_STEP.mixed(Self::LAST_STEP, share)
    }

    /// Floor that a walker has been on.
    pub(crate) fn trodden() -> Self {
        Self::FLOOR.mixed(Self::FIRST_STEP, 0.16)
    }

    /// The floor that round number `index` reaches.
    pub(crate) fn round(index: usize) -> Self {
        const DARK: [u32; Paint::ROUND_TINTS as usize] =
            [0x173f7a, 0x0c5566, 0x115a3e, 0x382f8c, 0x5c2882, 0x7a2352, 0x7a3420, 0x4a5514];
        const LIGHT: [u32; Paint::ROUND_TINTS as usize] =
            [0xc4defc, 0xb9ebf0, 0xc3edcb, 0xd3d1fd, 0xe9cdfa, 0xfccbe0, 0xfdd5bb, 0xeaedb0];
        Self::themed(DARK[index % DARK.len()], LIGHT[index % LIGHT.len()])
    }
}

impl From<Rgb> for Paint {
    fn from(color: Rgb) -> Self {
        Self { dark: color, light: color }
    }
}
