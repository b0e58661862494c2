//! A drawing as SVG.

use std::fmt::{self, Write};

use super::color::{Paint, Theme};
use super::drawing::{Drawing, Figure, Primitive, SPRITE_SIDE, TextAnchor};
use super::outline::{Outline, Point};

/// Past this many copies a sprite becomes the marker of a path, at a sixth of the bytes.
const MAX_USES: usize = 24;

/// Text that stays text in XML and HTML.
pub(super) struct Escaped<'a>(pub(super) &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '<' | '>' | '&' | '"' | '\'' => write!(f, "&#{};", u32::from(c)),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => f.write_char('\u{fffd}'),
            _ => f.write_char(c),
        })
    }
}

pub(super) struct Svg<'a> {
    pub(super) drawing: &'a Drawing,
    pub(super) theme: Theme,
}

impl fmt::Display for Svg<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Drawing { title, size: (width, height), groups } = self.drawing;
        writeln!(
            f,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\" \
             stroke-linecap=\"round\" stroke-linejoin=\"round\" \
             font-family=\"system-ui,'Segoe UI',Helvetica,Arial,sans-serif\" \
             text-rendering=\"geometricPrecision\">"
        )?;
        writeln!(f, "<title>{}</title>", Escaped(title))?;
        writeln!(
            f,
            "<rect width=\"{width}\" height=\"{height}\" rx=\"14\" fill=\"{}\"/>",
            Paint::PAPER.under(self.theme)
        )?;
        let mut sprites = 0;
        for group in groups.iter().filter(|group| !group.figures.is_empty()) {
            writeln!(
                f,
                "<g transform=\"translate({} {}) scale({})\">",
                group.origin.0, group.origin.1, group.unit
            )?;
            for figure in &group.figures {
                match figure {
                    Figure::Single(shape) => self.shape(f, shape)?,
                    Figure::Stamps(sprite, points) => {
                        sprites += 1;
                        self.stamps(f, sprites, sprite, points)?;
                    }
                }
                f.write_char('\n')?;
            }
            f.write_str("</g>\n")?;
        }
        f.write_str("</svg>\n")
    }
}

impl Svg<'_> {
    fn shape(&self, f: &mut fmt::Formatter<'_>, shape: &Primitive) -> fmt::Result {
        match shape {
            Primitive::Fill(path, paint) => {
                write!(f, "<path fill=\"{}\" d=\"{path}\"/>", paint.under(self.theme))
            }
            Primitive::Stroke(path, paint, width) => {
                write!(
                    f,
                    "<path fill=\"none\" stroke=\"{}\" stroke-width=\"{width}\" d=\"{path}\"/>",
                    paint.under(self.theme)
                )
            }
            Primitive::Text(text) => {
                let (x, y) = text.at;
                let size = text.size;
                let color = text.paint.under(self.theme);
                let bold = if text.is_bold { " font-weight=\"700\"" } else { "" };
                let anchor = match text.anchor {
                    TextAnchor::Start => "",
                    TextAnchor::Middle => " text-anchor=\"middle\"",
                    TextAnchor::End => " text-anchor=\"end\"",
                };
                write!(
                    f,
                    "<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{size:.1}\" \
                     fill=\"{color}\"{bold}{anchor}>"
                )?;
                write!(f, "{}</text>", Escaped(&text.words))
            }
        }
    }

    fn stamps(
        &self,
        f: &mut fmt::Formatter<'_>,
        id: usize,
        sprite: &[Primitive],
        points: &[Point],
    ) -> fmt::Result {
        let group = |f: &mut fmt::Formatter<'_>, attributes: fmt::Arguments| {
            write!(f, "<g {attributes}scale({})\">", 1.0 / SPRITE_SIDE)?;
            for shape in sprite {
                self.shape(f, shape)?;
            }
            f.write_str("</g>")
        };
        if let [(x, y)] = points {
            return group(f, format_args!("transform=\"translate({x} {y}) "));
        }
        if points.len() <= MAX_USES {
            f.write_str("<defs>")?;
            group(f, format_args!("id=\"s{id}\" transform=\""))?;
            f.write_str("</defs>")?;
            for (x, y) in points {
                write!(f, "<use href=\"#s{id}\" x=\"{x}\" y=\"{y}\"/>")?;
            }
            return Ok(());
        }
        write!(f, "<marker id=\"s{id}\" markerUnits=\"userSpaceOnUse\" overflow=\"visible\">")?;
        group(f, format_args!("transform=\""))?;
        f.write_str("</marker><path fill=\"none\"")?;
        for vertex in ["start", "mid", "end"] {
            write!(f, " marker-{vertex}=\"url(#s{id})\"")?;
        }
        write!(f, " d=\"{}\"/>", Outline::line(points))
    }
}
