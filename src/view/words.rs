//! Fitting words into the room that there is.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// `text` within `columns`, ending in dots if it was cut.
pub(super) fn shortened(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.into();
    }
    let mut used = 3;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used <= columns
    };
    text.chars().take_while(fits).chain("...".chars()).collect()
}

/// `text` in lines of at most `columns`.
pub(super) fn wrapped(text: &str, columns: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ').map(|word| shortened(word, columns)) {
        match lines.last_mut() {
            Some(line) if line.width() + 1 + word.width() <= columns => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word),
        }
    }
    lines
}

/// `text` without the backticks round its names. A name may itself be a backtick.
pub(super) fn unquoted(text: &str) -> String {
    let (mut plain, mut chars) = (String::new(), text.chars());
    while let Some(c) = chars.next() {
        if c == '`' {
            plain.extend(chars.next());
            plain.extend(chars.by_ref().take_while(|&c| c != '`'));
        } else {
            plain.push(c);
        }
    }
    plain
}

pub(crate) fn capitalized(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}
