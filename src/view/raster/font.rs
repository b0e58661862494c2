//! A stroke font, so that pictures need none from the system.

use crate::view::path::{Path, Point};

/// The printable ASCII glyphs in order. A point is two hexadecimal digits, `x` then `y`: capitals
/// run from 0 to `a`, small letters from 3, and tails reach `d`. A space lifts the pen, and a point
/// after `~` is a corner to bend round.
#[rustfmt::skip]
const GLYPHS: [&str; 95] = [
    "", "0006 0a0a", "0003 3033", "301a 604a 0373 0777",
    "62~6131~0103~0535~6568~6a3a~0a09 303b", "700a 10~3022~0201~0010 68~7879~7a6a~5a59~5868",
    "7a23~0030~6034~0507~0a3a~6a75", "0003", "30~0206~0a3c", "00~3236~3a0c", "3036 0165 6105", "3339 0666", "1a0c",
    "0646", "0a0a", "400b",
    "30~606466~6a3a~0a0604~0030", "02303a", "02~0030~6063~65460a6a", "02~0030~6062~6535~6568~6a3a~0a08", "5a500777",
    "60100434~6467~6a3a~0a08", "5040~000507~0a3a~6a67~6434~0407", "00602a", "35~0502~0030~6062~6535~0508~0a3a~6a68~6535",
    "1a2a~6a6563~6030~0003~0636~6663",
    "0404 0a0a", "1414 1a0c", "630669", "0464 0868", "036609", "02~0030~6062~6435 3536 3a3a",
    "64~3436~3858~6864 67~6979~9995~9151~0106~0b5b6b",
    "0a408a 1777", "0a0030~6062~653505 35~7578~7a4a0a", "72~6040~000406~0a4a~6a78", "000a3a~7a7674~703000",
    "60000a6a 0555", "60000a 0555", "72~6040~000406~0a4a~8a8656", "000a 707a 0575", "000a", "5057~5a2a~0a08",
    "000a 6006 246a", "000a5a", "0a0048808a", "0a007a70", "40~808486~8a4a~0a0604~0040", "0a0030~6063~663606",
    "40~808486~8a4a~0a0604~0040 588b", "0a0030~6063~663606 366a", "62~6030~0002~0435~6668~6a3a~0a08", "0080 404a",
    "0006~0a3a4a~7a7670", "004a80", "002a528aa0", "007a 700a", "004580 454a", "00700a7a",
    "30000c3c", "004b", "00303c0c", "043064", "0b6b", "0002",
    "14~2333~63666a 6636~0608~0a2a~5a67", "000a 06~0333~636667~6a3a~0a07", "54~4333~030607~0a3a~4a59",
    "606a 66~6333~030607~0a3a~6a67", "0666~6333~030607~0a3a~5a69", "40~10131a 0343",
    "636a~6d3d~2d1c 66~6333~0306~0939~6966", "000a 06~0333~63666a", "030a 0000", "232b~2d0d 2020", "000a 5307 265a", "000a",
    "030a 05~0323~43454a 45~4363~83858a", "030a 06~0333~63666a", "33~636667~6a3a~0a0706~0333",
    "030d 06~0333~636667~6a3a~0a07", "636d 66~6333~030607~0a3a~6a67", "030a 07~0343", "54~4323~0305~0626~5758~5a2a~1a09",
    "1118~1a4a 0343", "0307~0a3a~6a67 636a", "033a63", "032a446a83", "035a 530a", "033a 633a~2d0d", "03530a5a",
    "40~2023~2606~2629~2c4c", "000c", "00~2023~2646~2629~2c0c", "07~1436~5865",
];

/// An empty box stands in for any other character.
const UNKNOWN: &str = "01616a0a01";
/// The width and height of one step of the grid, in ems.
const STEP: Point = (0.06, 0.066);
const GAP: f32 = 2.9;

/// The strokes of `words`, one em high, starting on the baseline at the origin; and their width.
pub(super) fn strokes(words: &str) -> (Path, f32) {
    let (mut path, mut left) = (Path::default(), 0.0);
    for c in words.chars() {
        let glyph =
            (c as usize).checked_sub(32).and_then(|index| GLYPHS.get(index)).unwrap_or(&UNKNOWN);
        let (outline, width) = trace(glyph);
        path = path.and(outline.mapped(|(x, y)| ((left + x) * STEP.0, (y - 10.4) * STEP.1)));
        left += width + GAP + if glyph.is_empty() { 1.6 } else { 0.0 };
    }
    (path, (left - GAP) * STEP.0)
}

fn trace(glyph: &str) -> (Path, f32) {
    use crate::view::path::Segment::{Line, Move};
    let (mut path, mut width) = (Path::default(), 0f32);
    for stroke in glyph.split(' ') {
        let (mut rest, mut pen, mut corner) = (stroke, None, None);
        while !rest.is_empty() {
            let (is_corner, digits) =
                rest.strip_prefix('~').map_or((false, rest), |digits| (true, digits));
            let pair = u8::from_str_radix(&digits[..2], 16).expect("two hexadecimal digits");
            let point = (f32::from(pair >> 4), f32::from(pair & 15));
            rest = &digits[2..];
            if is_corner {
                corner = Some(point);
                continue;
            }
            match (pen.replace(point), corner.take()) {
                (None, _) => path.0.push(Move(point)),
                (Some(from), Some(corner)) => path.bend(from, corner, point),
                (Some(_), None) => path.0.push(Line(point)),
            }
            width = width.max(point.0);
        }
    }
    (path, width)
}
