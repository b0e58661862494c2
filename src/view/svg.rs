//! A drawing as SVG.

use std::fmt::{self, Write};

use super::color::{Paint, Theme};
use super::drawing::{Drawing, Figure, SPRITE, Shape};
use super::path::{Path, Point};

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

pub(super) struct Svg<'a>(pub(super) &'a Drawing, pub(super) Theme);

impl fmt::Display for Svg<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Drawing { title, size: (width, height), layers } = self.0;
        writeln!(
            f,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\" stroke-linecap=\"round\" stroke-linejoin=\"round\" \
             font-family=\"system-ui,'Segoe UI',Helvetica,Arial,sans-serif\" text-rendering=\"geometricPrecision\">"
        )?;
        writeln!(f, "<title>{}</title>", Escaped(title))?;
        writeln!(
            f,
            "<rect width=\"{width}\" height=\"{height}\" rx=\"14\" fill=\"{}\"/>",
            Paint::PAPER.under(self.1)
        )?;
        let mut sprites = 0;
        for layer in layers {
            writeln!(
                f,
                "<g transform=\"translate({} {}) scale({})\">",
                layer.origin.0, layer.origin.1, layer.unit
            )?;
            for figure in &layer.figures {
                match figure {
                    Figure::Shape(shape) => self.shape(f, shape)?,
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
    fn shape(&self, f: &mut fmt::Formatter<'_>, shape: &Shape) -> fmt::Result {
        match shape {
            Shape::Fill(path, paint) => {
                write!(f, "<path fill=\"{}\" d=\"{path}\"/>", paint.under(self.1))
            }
            Shape::Stroke(path, paint, width) => {
                write!(
                    f,
                    "<path fill=\"none\" stroke=\"{}\" stroke-width=\"{width}\" d=\"{path}\"/>",
                    paint.under(self.1)
                )
            }
            Shape::Text(text) => {
                let ((x, y), size, color) = (text.at, text.size, text.paint.under(self.1));
                let bold = if text.bold { " font-weight=\"700\"" } else { "" };
                let centered = if text.centered { " text-anchor=\"middle\"" } else { "" };
                write!(
                    f,
                    "<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{size:.1}\" fill=\"{color}\"{bold}{centered}>"
                )?;
                write!(f, "{}</text>", Escaped(&text.words))
            }
        }
    }

    fn stamps(
        &self,
        f: &mut fmt::Formatter<'_>,
        id: usize,
        sprite: &[Shape],
        points: &[Point],
    ) -> fmt::Result {
        let group = |f: &mut fmt::Formatter<'_>, attributes: fmt::Arguments| {
            write!(f, "<g {attributes}scale({})\">", 1.0 / SPRITE)?;
            sprite.iter().try_for_each(|shape| self.shape(f, shape))?;
            f.write_str("</g>")
        };
        if let [(x, y)] = points {
            return group(f, format_args!("transform=\"translate({x} {y}) "));
        }
        if points.len() <= MAX_USES {
            f.write_str("<defs>")?;
            group(f, format_args!("id=\"s{id}\" transform=\""))?;
            f.write_str("</defs>")?;
            return points
                .iter()
                .try_for_each(|(x, y)| write!(f, "<use href=\"#s{id}\" x=\"{x}\" y=\"{y}\"/>"));
        }
        write!(f, "<marker id=\"s{id}\" markerUnits=\"userSpaceOnUse\" overflow=\"visible\">")?;
        group(f, format_args!("transform=\""))?;
        f.write_str("</marker><path fill=\"none\"")?;
        ["start", "mid", "end"]
            .iter()
            .try_for_each(|vertex| write!(f, " marker-{vertex}=\"url(#s{id})\""))?;
        write!(f, " d=\"{}\"/>", Path::line(points))
    }
}
