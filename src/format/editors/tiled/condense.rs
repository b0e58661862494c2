//! Rewrites Tiled's oldest encoding, whose element for each tile would make a tree of millions of
//! nodes.

use std::borrow::Cow;

/// `text` with each plain run of `<tile gid="7"/>` rewritten as CSV, on the same lines.
/// Anything less regular is left for the XML parser.
pub(super) fn condensed(text: &str) -> Cow<'_, str> {
    const OPENING: &str = "<data>";
    let mut short = String::new();
    let mut done = 0;
    for start in memchr::memmem::find_iter(text.as_bytes(), OPENING) {
        if let Some((csv, rest)) = as_csv(&text[start + OPENING.len()..]) {
            short.extend([&text[done..start], "<data encoding=\"csv\">", &csv]);
            done = text.len() - rest.len();
        }
    }
    if done == 0 { text.into() } else { (short + &text[done..]).into() }
}

/// The tiles and chunks up to `</data>`, and the text from there on.
fn as_csv(mut rest: &str) -> Option<(String, &str)> {
    let mut csv = String::new();
    loop {
        let element = rest.trim_ascii_start();
        csv.extend(
            rest[..rest.len() - element.len()]
                .bytes()
                .filter(|&byte| byte == b'\n')
                .map(char::from),
        );
        if element.starts_with("</data>") {
            return Some((csv, element));
        }
        if element.starts_with("<chunk ") || element.starts_with("</chunk>") {
            let last = 1 + element[1..].find(['<', '>'])?;
            rest = element[last..].strip_prefix('>')?;
            csv.push_str(&element[..=last]);
            continue;
        }
        let (id, after) = match element.strip_prefix("<tile gid=\"") {
            Some(value) => {
                let digits = value
                    .bytes()
                    .position(|byte| !byte.is_ascii_digit())
                    .filter(|&digits| digits > 0)?;
                (&value[..digits], value[digits..].strip_prefix('"')?)
            }
            None => ("0", element.strip_prefix("<tile")?),
        };
        rest = after.strip_prefix(' ').unwrap_or(after).strip_prefix("/>")?;
        csv.extend([id, ","]);
    }
}
