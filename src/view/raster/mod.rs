//! A drawing as pixels.

mod font;
mod movie;

pub(super) use movie::gif;
use tiny_skia::{FillRule, LineCap, LineJoin, PathBuilder, Pixmap, PixmapPaint, Stroke, Transform};

use super::color::{Paint, Theme};
use super::drawing::{Drawing, Figure, SPRITE, Shape};
use super::path::{Path, Segment};
use crate::error::Error;

/// The pixels of `drawing`, `zoom` times its size.
fn paint(drawing: &Drawing, theme: Theme, zoom: f32) -> Pixmap {
    let blank = |width: f32, height: f32| {
        Pixmap::new(width as u32, height as u32).expect("a size within the limits")
    };
    let mut pixels = blank(drawing.size.0 * zoom, drawing.size.1 * zoom);
    let [red, green, blue] = Paint::PAPER.under(theme).channels();
    pixels.fill(tiny_skia::Color::from_rgba8(red, green, blue, 255));
    for layer in &drawing.layers {
        let (unit, left, top) = (layer.unit * zoom, layer.origin.0 * zoom, layer.origin.1 * zoom);
        for figure in &layer.figures {
            match figure {
                Figure::Shape(shape) => draw(
                    &mut pixels,
                    shape,
                    theme,
                    Transform::from_row(unit, 0.0, 0.0, unit, left, top),
                ),
                Figure::Stamps(sprite, points) => {
                    let (mut stamp, scale) =
                        (blank(unit, unit), Transform::from_scale(unit / SPRITE, unit / SPRITE));
                    sprite.iter().for_each(|shape| draw(&mut stamp, shape, theme, scale));
                    for (x, y) in points {
                        let (x, y) =
                            ((left + x * unit).round() as i32, (top + y * unit).round() as i32);
                        pixels.draw_pixmap(
                            x,
                            y,
                            stamp.as_ref(),
                            &PixmapPaint::default(),
                            Transform::identity(),
                            None,
                        );
                    }
                }
            }
        }
    }
    pixels
}

pub(super) fn png(drawing: &Drawing, theme: Theme) -> Result<Vec<u8>, Error> {
    // Twice the size keeps a small picture sharp on a dense screen.
    let zoom = if drawing.size.0.max(drawing.size.1) <= 1600.0 { 2.0 } else { 1.0 };
    paint(drawing, theme, zoom)
        .encode_png()
        .map_err(|cause| Error::new(format!("cannot encode the PNG: {cause}")))
}

fn draw(pixels: &mut Pixmap, shape: &Shape, theme: Theme, transform: Transform) {
    let letters;
    let (path, paint, width) = match shape {
        Shape::Fill(path, paint) => (path, paint, None),
        Shape::Stroke(path, paint, width) => (path, paint, Some(*width)),
        Shape::Text(text) => {
            let (strokes, width) = font::strokes(&text.words);
            let left = text.at.0 + text.size * if text.centered { -width / 2.0 } else { 0.05 };
            letters = strokes.mapped(|(x, y)| (left + x * text.size, text.at.1 + y * text.size));
            (&letters, &text.paint, Some(text.size * if text.bold { 0.125 } else { 0.085 }))
        }
    };
    let Some(path) = convert(path) else { return };
    let ([red, green, blue], mut brush) =
        (paint.under(theme).channels(), tiny_skia::Paint::default());
    brush.set_color_rgba8(red, green, blue, 255);
    match width {
        None => pixels.fill_path(&path, &brush, FillRule::Winding, transform, None),
        Some(width) => {
            let pen = Stroke {
                width,
                line_cap: LineCap::Round,
                line_join: LineJoin::Round,
                ..Stroke::default()
            };
            pixels.stroke_path(&path, &brush, &pen, transform, None);
        }
    }
}

fn convert(path: &Path) -> Option<tiny_skia::Path> {
    let mut builder = PathBuilder::new();
    for &segment in &path.0 {
        match segment {
            Segment::Move((x, y)) => builder.move_to(x, y),
            Segment::Line((x, y)) => builder.line_to(x, y),
            Segment::Curve(first, second, (x, y)) => {
                builder.cubic_to(first.0, first.1, second.0, second.1, x, y)
            }
            Segment::Close => builder.close(),
        }
    }
    builder.finish()
}
