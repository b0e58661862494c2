//! The one error type, which points at the place in the input that caused it.

mod setting;
mod snippet;

use std::fmt;

pub(crate) use setting::Setting;

use crate::words::{nearest, printable};

const NOT_UTF8: &str = "this is not UTF-8 text";

/// Bad input, a faulty rule file or a request that cannot be met.
///
/// Its `Display` form is ready for a terminal: the cause, the place, the line with a caret, and
/// advice. Control characters that came from the input are shown as escapes. `Debug` prints the
/// same, as that is what `unwrap` and an error returned from `main` show.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Default, PartialEq, Eq)]
struct Details {
    message: String,
    help: Option<String>,
    /// What `help` asks the caller to change.
    setting: Option<Setting>,
    file: Option<String>,
    case: Option<usize>,
    snippet: Option<snippet::Snippet>,
    /// The way to a value of a rule file, until the file's text turns it into a snippet.
    field: Vec<String>,
    blames_name: bool,
    /// The string that the field holds, and the offset of the fault within it.
    within: Option<(String, usize)>,
}

impl Error {
    /// An error with this cause and no place yet.
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), ..Details::default() }))
    }

    /// Adds advice on how to mend the input.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        (self.0.help, self.0.setting) = (Some(help.into()), None);
        self
    }

    /// Names the file at fault, unless one is named already.
    #[must_use]
    pub fn in_file(mut self, name: impl AsRef<str>) -> Self {
        self.0.file.get_or_insert_with(|| name.as_ref().to_owned());
        self
    }

    /// Blames a parameter of the plugin being built, so that the caret lands on it.
    ///
    /// Call it innermost first: `error.in_field("gain").in_field("then")`.
    #[must_use]
    pub fn in_field(mut self, name: impl Into<String>) -> Self {
        self.0.field.insert(0, name.into());
        self
    }

    /// Points at a line and a column, both counted from 1, and quotes that line's `text`.
    #[must_use]
    pub fn at_line(mut self, line: usize, column: usize, text: &str) -> Self {
        self.0.snippet = Some(snippet::Snippet::new(line, column, text));
        self
    }

    /// The cause alone, without place or advice.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Advice on how to mend the input.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The caller's setting that the advice is about, such as `rules` or `max-cells`. The command
    /// line has a flag of that name.
    pub fn setting(&self) -> Option<&'static str> {
        self.0.setting.map(Setting::name)
    }

    /// The name of the file at fault.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.snippet.as_ref().map(|snippet| snippet.line)
    }

    /// The column at fault, counted in characters from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.snippet.as_ref().map(|snippet| snippet.column)
    }

    /// The input holds a zero byte, which no text does.
    pub(crate) fn binary_data() -> Self {
        Self::new("this is binary data, not text")
    }

    pub(crate) fn not_utf8() -> Self {
        Self::new(NOT_UTF8).with_help("save the file as UTF-8")
    }

    /// A `name` that is none of `known`, with the likeliest one suggested.
    pub(crate) fn unknown<'a>(
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let error = match nearest(name, &known) {
            Some(guess) => Self::new(format!("unknown {what} `{name}`; did you mean `{guess}`?")),
            None => Self::new(format!("unknown {what} `{name}`")),
        };
        if known.is_empty() {
            error
        } else {
            error.with_help(format!("known: {}", known.join(", ")))
        }
    }

    /// The one of `all` that is called `name`.
    pub(crate) fn choose<T: Copy>(
        what: &str,
        name: &str,
        all: &[T],
        name_of: fn(T) -> &'static str,
    ) -> Result<T, Self> {
        let all = all.iter().copied();
        all.clone()
            .find(|&one| name_of(one) == name)
            .ok_or_else(|| Self::unknown(what, name, all.map(name_of)))
    }

    /// Adds advice to change `setting`.
    pub(crate) fn mended_by(mut self, setting: Setting, help: impl Into<String>) -> Self {
        (self.0.help, self.0.setting) = (Some(help.into()), Some(setting));
        self
    }

    pub(crate) fn in_case(mut self, case: usize) -> Self {
        self.0.case.get_or_insert(case);
        self
    }

    /// Points at a byte offset of a whole text.
    pub(crate) fn at_offset(self, text: &str, offset: usize) -> Self {
        let before = &text.as_bytes()[..offset.min(text.len())];
        let start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let line = memchr::memchr_iter(b'\n', before).count() + 1;
        let column = String::from_utf8_lossy(&before[start..]).chars().count() + 1;
        self.at_line(line, column, text[start..].lines().next().unwrap_or_default())
    }

    /// Puts the caret `offset` bytes into the field's value, if that is written as `text`.
    pub(crate) fn in_string(mut self, text: &str, offset: usize) -> Self {
        self.0.within.get_or_insert_with(|| (text.into(), offset));
        self
    }

    /// How far the fault lies into `written`, which is the field's value with its quotes.
    pub(crate) fn offset_in(&self, written: &str) -> usize {
        let Some((text, offset)) = &self.0.within else { return 0 };
        written.find(text.as_str()).map_or(0, |start| start + offset)
    }

    /// Undoes [`Self::in_field`], if that was last called with `name`.
    pub(crate) fn out_of_field(mut self, name: &str) -> Self {
        if self.0.field.first().is_some_and(|outermost| outermost == name) {
            self.0.field.remove(0);
        }
        self
    }

    /// The same error with another cause.
    pub(crate) fn reworded(mut self, message: String) -> Self {
        self.0.message = message;
        self
    }

    /// Puts the caret on the field's name instead of its value.
    pub(crate) fn blaming_name(mut self) -> Self {
        self.0.blames_name = true;
        self
    }

    /// The field at fault, outermost first, and whether its name is to blame.
    pub(crate) fn field(&self) -> (&[String], bool) {
        (&self.0.field, self.0.blames_name)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { message, help, file, case, snippet, field, .. } = &*self.0;
        f.write_str(&printable(message))?;
        let mut place: Vec<String> = file.iter().cloned().collect();
        place.extend(case.map(|case| format!("case {case}")));
        match snippet {
            Some(snippet) => {
                place.push(format!("line {}, column {}", snippet.line, snippet.column))
            }
            None if !field.is_empty() => place.push(format!("field {}", field.join("."))),
            None => {}
        }
        if !place.is_empty() {
            write!(f, "\n  --> {}", printable(&place.join(", ")))?;
        }
        if let Some(snippet) = snippet.as_ref().filter(|snippet| snippet.has_text()) {
            write!(f, "\n{snippet}")?;
            // Whatever was expected of such a line, its encoding is the likeliest cause.
            if snippet.is_garbled && message != NOT_UTF8 {
                f.write_str("\n  note: this line is not UTF-8 text; save the file as UTF-8")?;
            }
        }
        match help {
            Some(help) => write!(f, "\n  help: {}", printable(help)),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}
