//! The `[input]` table: the form of a puzzle's text.

use crate::error::Error;

/// How the cases of one input follow each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Cases {
    #[default]
    Single,
    Counted,
    ZeroTerminated,
    UntilEnd,
}

/// How a grid's rows are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum GridStyle {
    #[default]
    Plain,
    Spaced,
    Json,
}

/// The form of text input.
#[derive(Clone, Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[cfg_attr(test, schemars(rename = "input"))]
pub(super) struct InputFields {
    /// `"single"`, `"counted"` (a count comes first), `"zero-terminated"` (a line of zeros ends them)
    /// or `"until-end"`. Default: `"single"`.
    cases: Option<Cases>,
    /// The lines of a case: `"{grid}"`, `"{keys}"` for the keys held at the start, and lines of
    /// numbers such as `"{height} {width} {k}"`; `{size}` is both height and width. Other names are
    /// header numbers. Default: `["{grid}"]`, a bare grid.
    layout: Option<Vec<String>>,
    /// `"plain"` rows, `"spaced"` cells, or a `"json"` array of strings. Plain and spaced rows are
    /// read under all three. Default: `"plain"`.
    grid: Option<GridStyle>,
    /// The `{keys}` line that stands for no keys. Default: `"0"`.
    no_keys: Option<String>,
}

impl InputFields {
    pub(super) fn inherit(self, parent: Self) -> Self {
        Self {
            cases: self.cases.or(parent.cases),
            layout: self.layout.or(parent.layout),
            grid: self.grid.or(parent.grid),
            no_keys: self.no_keys.or(parent.no_keys),
        }
    }
}

/// One number of a header line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    Height,
    Width,
    Size,
    /// An index of [`Layout::numbers`].
    Named(usize),
}

/// One line of a case, or its rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Line {
    Numbers(Vec<Field>),
    Grid,
    Keys,
}

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub(crate) cases: Cases,
    pub(crate) lines: Vec<Line>,
    pub(crate) style: GridStyle,
    pub(crate) no_keys: String,
    /// The names of the header numbers.
    pub(crate) numbers: Vec<String>,
    /// Whether a space is a cell, so that no blank in a row can be skipped.
    pub(crate) space_is_glyph: bool,
}

impl Layout {
    pub(super) fn new(fields: &InputFields, space_is_glyph: bool) -> Result<Self, Error> {
        let mut layout = Self {
            cases: fields.cases.unwrap_or_default(),
            lines: Vec::new(),
            style: fields.grid.unwrap_or_default(),
            no_keys: fields.no_keys.as_deref().unwrap_or("0").trim().into(),
            numbers: Vec::new(),
            space_is_glyph,
        };
        for (index, text) in
            fields.layout.as_deref().unwrap_or(&["{grid}".into()]).iter().enumerate()
        {
            let line = layout
                .line(text)
                .map_err(|error| error.in_field(index.to_string()).in_field("layout"))?;
            layout.lines.push(line);
        }
        layout.check()?;
        Ok(layout)
    }

    fn line(&mut self, text: &str) -> Result<Line, Error> {
        match text.trim() {
            "{grid}" => return Ok(Line::Grid),
            "{keys}" => return Ok(Line::Keys),
            _ => {}
        }
        let malformed = || {
            Error::new(
                "a line of the layout is \"{grid}\", \"{keys}\", or numbers such as \"{height} {width}\"",
            )
        };
        let mut fields = Vec::new();
        for word in text.split_whitespace() {
            let name = word
                .strip_prefix('{')
                .and_then(|word| word.strip_suffix('}'))
                .ok_or_else(malformed)?;
            let is_name = name.starts_with(char::is_alphabetic)
                && name.chars().all(|c| c.is_alphanumeric() || c == '_');
            fields.push(match name {
                "height" => Field::Height,
                "width" => Field::Width,
                "size" => Field::Size,
                _ if !is_name || ["grid", "keys", "all", "any"].contains(&name) => {
                    return Err(malformed());
                }
                _ if self.numbers.iter().any(|known| known == name) => {
                    return Err(Error::new(format!("`{word}` is given twice")));
                }
                _ => {
                    self.numbers.push(name.into());
                    Field::Named(self.numbers.len() - 1)
                }
            });
        }
        if fields.is_empty() { Err(malformed()) } else { Ok(Line::Numbers(fields)) }
    }

    fn check(&self) -> Result<(), Error> {
        let fault = |field, message| Err(Error::new(message).in_field(field));
        let times = |wanted: &Line| self.lines.iter().filter(|&line| line == wanted).count();
        let count = |lines: &[Line], wanted: Field| {
            let fields = lines
                .iter()
                .flat_map(|line| if let Line::Numbers(fields) = line { &fields[..] } else { &[] });
            fields.filter(|&&field| field == wanted || field == Field::Size).count()
        };
        let (above, below) = self
            .lines
            .split_at(self.lines.iter().position(|line| *line == Line::Grid).unwrap_or(0));
        let sizes = [Field::Height, Field::Width];
        if times(&Line::Grid) != 1 || times(&Line::Keys) > 1 {
            fault("layout", "the layout needs one \"{grid}\" and at most one \"{keys}\"")
        } else if sizes.iter().any(|&size| count(above, size) > 1 || count(below, size) > 0) {
            fault("layout", "the height and the width can each be given once, before the grid")
        } else if count(above, Field::Height) == 0
            && below.len() > 1
            && self.style != GridStyle::Json
        {
            fault("layout", "nothing can follow a grid whose height is not given")
        } else if self.cases == Cases::ZeroTerminated && !matches!(self.lines[0], Line::Numbers(_))
        {
            fault("cases", "zero-terminated cases must start with a line of numbers")
        } else if self.no_keys.is_empty() {
            fault("no-keys", "`no-keys` cannot be blank, as blank lines are skipped")
        } else {
            Ok(())
        }
    }

    /// The whole input in a sentence.
    pub(crate) fn summary(&self) -> String {
        let case =
            self.lines.iter().map(|line| self.in_words(line)).collect::<Vec<_>>().join(", then ");
        match self.cases {
            Cases::Single => case,
            Cases::Counted => format!("the number of cases, and for each {case}"),
            Cases::ZeroTerminated => {
                format!("for each case {case}; after the last, a line of zeros")
            }
            Cases::UntilEnd => format!("for each case {case}"),
        }
    }

    /// What a line should hold, for messages.
    pub(crate) fn in_words(&self, line: &Line) -> String {
        match line {
            Line::Numbers(fields) => {
                let names: Vec<&str> = fields.iter().map(|&field| self.name_of(field)).collect();
                format!("the line `{}`", names.join(" "))
            }
            Line::Grid if self.style == GridStyle::Json => {
                "the grid as a JSON array of strings".into()
            }
            Line::Grid => "the rows of a grid".into(),
            Line::Keys => "the key line".into(),
        }
    }

    /// The name of a number, as the layout writes it.
    pub(crate) fn name_of(&self, field: Field) -> &str {
        match field {
            Field::Height => "height",
            Field::Width => "width",
            Field::Size => "size",
            Field::Named(index) => &self.numbers[index],
        }
    }
}
