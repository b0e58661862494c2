//! A drawing as pixels.

use tiny_skia::{
    Color, FillRule, LineCap, LineJoin, Path, PathBuilder, Pixmap, PixmapPaint, Stroke, Transform,
};

use super::font;
use crate::error::Error;
use crate::view::color::{Paint, Theme};
use crate::view::drawing::{Drawing, Figure, Primitive, SPRITE_SIDE};
use crate::view::outline::{Outline, PathSegment};

pub(in crate::view) fn png(drawing: &Drawing, theme: Theme) -> Result<Vec<u8>, Error> {
    // Twice the size keeps a small picture sharp on a dense screen.
    let zoom = if drawing.size.0.max(drawing.size.1) <= 1600.0 { 2.0 } else { 1.0 };
    let encoded = rasterize(drawing, theme, zoom).encode_png();
    encoded.map_err(|cause| Error::new(format!("cannot encode the PNG: {cause}")))
}

/// The pixels of `drawing`, at `zoom` times its size.
pub(super) fn rasterize(drawing: &Drawing, theme: Theme, zoom: f32) -> Pixmap {
    let mut pixels = blank(drawing.size.0 * zoom, drawing.size.1 * zoom);
    pixels.fill(color(Paint::PAPER, theme));
    for group in &drawing.groups {
        let unit = group.unit * zoom;
        let left = group.origin.0 * zoom;
        let top = group.origin.1 * zoom;
        for figure in &group.figures {
            match figure {
                Figure::Single(primitive) => {
                    let transform = Transform::from_row(unit, 0.0, 0.0, unit, left, top);
                    draw(&mut pixels, primitive, theme, transform);
                }
                Figure::Stamps(sprite, points) => {
                    let mut stamp = blank(unit, unit);
                    let scale = Transform::from_scale(unit / SPRITE_SIDE, unit / SPRITE_SIDE);
                    for primitive in sprite {
                        draw(&mut stamp, primitive, theme, scale);
                    }
                    let plainly = PixmapPaint::default();
                    for (x, y) in points {
                        let x = (left + x * unit).round() as i32;
                        let y = (top + y * unit).round() as i32;
                        let unmoved = Transform::identity();
                        pixels.draw_pixmap(x, y, stamp.as_ref(), &plainly, unmoved, None);
                    }
                }
            }
        }
    }
    pixels
}

fn blank(width: f32, height: f32) -> Pixmap {
    Pixmap::new(width as u32, height as u32).expect("a size within the limits")
}

fn color(paint: Paint, theme: Theme) -> Color {
    let [red, green, blue] = paint.under(theme).channels();
    Color::from_rgba8(red, green, blue, 255)
}

fn draw(pixels: &mut Pixmap, primitive: &Primitive, theme: Theme, transform: Transform) {
    let (path, paint) = match primitive {
        Primitive::Fill(outline, paint) | Primitive::Stroke(outline, paint, _) => {
            (path(outline), *paint)
        }
        Primitive::Text(text) => (font::outline(text), text.paint),
    };
    let Some(path) = path else { return };
    let mut brush = tiny_skia::Paint::default();
    brush.set_color(color(paint, theme));
    if let &Primitive::Stroke(_, _, width) = primitive {
        let pen = Stroke {
            width,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            ..Stroke::default()
        };
        pixels.stroke_path(&path, &brush, &pen, transform, None);
    } else {
        pixels.fill_path(&path, &brush, FillRule::Winding, transform, None);
    }
}

fn path(outline: &Outline) -> Option<Path> {
    let mut builder = PathBuilder::new();
    for &segment in &outline.segments {
        match segment {
            PathSegment::Move((x, y)) => builder.move_to(x, y),
            PathSegment::Line((x, y)) => builder.line_to(x, y),
            PathSegment::Curve(first, second, (x, y)) => {
                builder.cubic_to(first.0, first.1, second.0, second.1, x, y);
            }
            PathSegment::Close => builder.close(),
        }
    }
    builder.finish()
}
