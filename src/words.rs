//! Small helpers for reading what people type, and for writing messages.

use std::borrow::Cow;
use std::fmt::Display;

/// Whether `c` is white space or a mark that takes no room, as pasted text is full of. U+001A ends
/// files from DOS.
#[inline]
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{fe0f}' | '\u{feff}' | '\u{1a}')
}

/// The character that `line` repeats, if it opens or closes a block of code in Markdown.
pub(crate) fn fence_mark(line: &str) -> Option<char> {
    match line.trim_start_matches(is_blank).as_bytes() {
        [b'`', b'`', b'`', ..] => Some('`'),
        [b'~', b'~', b'~', ..] => Some('~'),
        _ => None,
    }
}

/// `text` with whatever could steer a terminal or reorder a line turned into an escape.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::new();
    for c in text.chars() {
        if steers(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    Cow::Owned(shown)
}

/// The one of `known` that `name` is most likely a slip for.
pub(crate) fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let name = name.to_lowercase();
    let slips = name.chars().count().div_ceil(3).min(3);
    let close = known.iter().filter(|other| other.len().abs_diff(name.len()) <= 4 * slips);
    close
        .map(|other| (strsim::osa_distance(&name, &other.to_lowercase()), *other))
        .filter(|&(distance, other)| distance <= slips && distance < other.chars().count())
        // Two slips seldom include the first letter: `floor` is no attempt at `door`.
        .filter(|&(distance, other)| {
            distance < 2 || other.to_lowercase().chars().next() == name.chars().next()
        })
        .min()
        .map(|(_, other)| other)
}

/// "1 row", "3 rows".
pub(crate) fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// "a, b and c", with `last` as the final link.
pub(crate) fn listed(parts: impl IntoIterator<Item = impl Display>, last: &str) -> String {
    let mut parts: Vec<String> = parts.into_iter().map(|part| part.to_string()).collect();
    match parts.pop() {
        Some(end) if !parts.is_empty() => format!("{} {last} {end}", parts.join(", ")),
        end => end.unwrap_or_default(),
    }
}

/// "a, b, c and 7 more".
pub(crate) fn some_of(parts: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let more = (parts.len() > most).then(|| format!("{} more", parts.len() - most));
    listed(parts.take(most).chain(more), "and")
}
