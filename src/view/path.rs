//! Outlines, in the form that SVG, a canvas and the rasteriser all take.

use std::fmt::{self, Write};

pub(super) type Point = (f32, f32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Segment {
    Move(Point),
    Line(Point),
    /// Two control points, and the end.
    Curve(Point, Point, Point),
    Close,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Path(pub(super) Vec<Segment>);

/// The point a `share` of the way from one point to another.
pub(super) fn between(from: Point, to: Point, share: f32) -> Point {
    (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
}

pub(super) fn distance(from: Point, to: Point) -> f32 {
    ((to.0 - from.0).powi(2) + (to.1 - from.1).powi(2)).sqrt()
}

impl Path {
    pub(super) fn line(points: &[Point]) -> Self {
        let segment =
            |(index, &point)| if index == 0 { Segment::Move(point) } else { Segment::Line(point) };
        Self(points.iter().enumerate().map(segment).collect())
    }

    /// A closed shape, with its corners rounded by up to `radius`.
    pub(super) fn polygon(corners: &[Point], radius: f32) -> Self {
        let mut path = if radius == 0.0 { Self::line(corners) } else { Self::default() };
        for (index, &corner) in corners.iter().enumerate().filter(|_| radius > 0.0) {
            let toward = |offset: usize| {
                let other = corners[(index + offset) % corners.len()];
                between(corner, other, (radius / distance(corner, other)).min(0.5))
            };
            let from = toward(corners.len() - 1);
            path.0.push(if index == 0 { Segment::Move(from) } else { Segment::Line(from) });
            path.bend(from, corner, toward(1));
        }
        path.0.push(Segment::Close);
        path
    }

    pub(super) fn rectangle((x, y): Point, (width, height): Point, radius: f32) -> Self {
        Self::polygon(&[(x, y), (x + width, y), (x + width, y + height), (x, y + height)], radius)
    }

    pub(super) fn circle((x, y): Point, radius: f32) -> Self {
        Self::rectangle((x - radius, y - radius), (2.0 * radius, 2.0 * radius), radius)
    }

    /// Goes on round `corner`: by a quarter of an ellipse, if that is a right angle.
    pub(super) fn bend(&mut self, from: Point, corner: Point, to: Point) {
        const ROUND: f32 = 0.5523;
        self.0.push(Segment::Curve(between(from, corner, ROUND), between(to, corner, ROUND), to));
    }

    pub(super) fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub(super) fn mapped(mut self, map: impl Fn(Point) -> Point) -> Self {
        for segment in &mut self.0 {
            match segment {
                Segment::Move(point) | Segment::Line(point) => *point = map(*point),
                Segment::Curve(first, second, end) => {
                    (*first, *second, *end) = (map(*first), map(*second), map(*end))
                }
                Segment::Close => {}
            }
        }
        self
    }

    /// The outline of the cells of a grid for which `inside` holds. Holes run the other way round.
    pub(super) fn around(
        width: usize,
        height: usize,
        inside: impl Fn(usize) -> bool,
        radius: f32,
    ) -> Self {
        const WAYS: [(isize, isize); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
        // For each way along an edge: the cell on its right, from the corner where it starts.
        const RIGHT: [(isize, isize); 4] = [(0, 0), (-1, 0), (-1, -1), (0, -1)];
        let has = |x: isize, y: isize| {
            (x as usize) < width && (y as usize) < height && inside(y as usize * width + x as usize)
        };
        let is_edge = |(x, y): (isize, isize), way: usize| {
            let (right, left) = (RIGHT[way], RIGHT[(way + 3) % 4]);
            has(x + right.0, y + right.1) && !has(x + left.0, y + left.1)
        };
        let (mut path, mut traced) = (Self::default(), vec![false; width * height]);
        for cell in 0..width * height {
            let start = ((cell % width) as isize, (cell / width) as isize);
            if traced[cell] || !is_edge(start, 0) {
                continue;
            }
            let (mut at, mut way, mut corners) = (start, 0, Vec::new());
            while corners.is_empty() || (at, way) != (start, 0) {
                if way == 0 {
                    traced[at.1 as usize * width + at.0 as usize] = true;
                }
                at = (at.0 + WAYS[way].0, at.1 + WAYS[way].1);
                let next = [1, 0, 3]
                    .map(|turn| (way + turn) % 4)
                    .into_iter()
                    .find(|&next| is_edge(at, next));
                if next != Some(way) {
                    corners.push((at.0 as f32, at.1 as f32));
                }
                way = next.expect("an outline is closed");
            }
            path = path.and(Self::polygon(&corners, radius));
        }
        path
    }
}

/// SVG path data, in relative hundredths and as short as that allows.
impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fixed = |(x, y): Point| {
            ((f64::from(x) * 100.0).round() as i64, (f64::from(y) * 100.0).round() as i64)
        };
        let (mut pen, mut start) = ((0, 0), (0, 0));
        for &segment in &self.0 {
            let offset = move |point: Point| [fixed(point).0 - pen.0, fixed(point).1 - pen.1];
            match segment {
                Segment::Move(to) => {
                    command(f, 'm', &offset(to))?;
                    (pen, start) = (fixed(to), fixed(to));
                }
                Segment::Line(to) => {
                    match offset(to) {
                        [x, 0] => command(f, 'h', &[x])?,
                        [0, y] => command(f, 'v', &[y])?,
                        both => command(f, 'l', &both)?,
                    }
                    pen = fixed(to);
                }
                Segment::Curve(first, second, to) => {
                    command(f, 'c', [first, second, to].map(offset).as_flattened())?;
                    pen = fixed(to);
                }
                Segment::Close => {
                    f.write_char('z')?;
                    pen = start;
                }
            }
        }
        Ok(())
    }
}

fn command(f: &mut fmt::Formatter<'_>, letter: char, hundredths: &[i64]) -> fmt::Result {
    f.write_char(letter)?;
    for (index, &number) in hundredths.iter().enumerate() {
        let gap = if index > 0 && number >= 0 { " " } else { "" };
        if number % 100 == 0 {
            write!(f, "{gap}{}", number / 100)?
        } else {
            write!(f, "{gap}{}", number as f64 / 100.0)?
        }
    }
    Ok(())
}
