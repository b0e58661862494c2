//! Text with `{placeholders}` in it. `{{` and `}}` are braces.

use crate::error::Error;

pub(super) enum Segment<'a> {
    Text(&'a str),
    /// What stands between the braces.
    Placeholder(&'a str),
}

pub(super) fn segments(template: &str) -> Result<Vec<Segment<'_>>, Error> {
    let mut segments = Vec::new();
    let mut rest = template;
    while let Some(brace) = rest.find(['{', '}']) {
        segments.push(Segment::Text(&rest[..brace]));
        let marked = &rest[brace..];
        if marked.starts_with("{{") || marked.starts_with("}}") {
            segments.push(Segment::Text(&marked[..1]));
            rest = &marked[2..];
        } else if let Some((name, after)) =
            marked.strip_prefix('{').and_then(|inside| inside.split_once('}'))
        {
            segments.push(Segment::Placeholder(name));
            rest = after;
        } else {
            return Err(Error::new(format!("a `{}` has no partner", &marked[..1]))
                .with_help("write a brace twice where it is no part of a placeholder"));
        }
    }
    segments.push(Segment::Text(rest));
    Ok(segments)
}
