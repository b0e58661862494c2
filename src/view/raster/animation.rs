//! An animated GIF, in which each frame holds only the pixels that changed.

use std::cmp::Reverse;

use gif::{DisposalMethod, Encoder, EncodingError, Repeat};
use tiny_skia::Pixmap;

use super::pixels::rasterize;
use crate::collections::Map;
use crate::error::Error;
use crate::view::color::Theme;
use crate::view::frame_state::FrameState;
use crate::view::picture::Picture;

/// The palette index of a pixel that stays as it was.
const UNCHANGED: u8 = 255;

/// A longer timeline shows several of its frames at once.
const MAX_FRAMES: usize = 200;
/// How many pixels may be painted in all, which leaves a large picture fewer frames.
const MAX_PIXELS: f32 = 160e6;

// How long a frame stays, in hundredths of a second.
const FIRST_FRAME_DELAY: u16 = 80;
const LAST_FRAME_DELAY: u16 = 300;
const WAVE_DELAY: u16 = 6;
const END_OF_ROUND_DELAY: u16 = 60;

type Rgba = [u8; 4];

pub(in crate::view) fn gif(picture: &Picture, theme: Theme) -> Result<Vec<u8>, Error> {
    let Picture { looks, timeline, layout } = picture;
    let mut state = FrameState::new(looks, timeline);
    let (width, height) = layout.draw(&state, Some("")).size;
    let mut writer = GifWriter::new(width as u16, height as u16)?;
    let last = timeline.frames.len() - 1;
    let affordable = ((MAX_PIXELS / (width * height)) as usize).clamp(1, MAX_FRAMES);
    let stride = last.div_ceil(affordable).max(1);
    let has_costs = timeline.has_costs();
    // A walk aims to take twelve seconds.
    let move_delay = (1200 / last.max(1)).clamp(6, 25) as u16;
    for (index, frame) in timeline.frames.iter().enumerate() {
        state.advance(frame);
        let delay = match index {
            _ if index == last => LAST_FRAME_DELAY,
            0 => FIRST_FRAME_DELAY,
            _ if index % stride != 0 => continue,
            _ if frame.by.is_some() => move_delay,
            _ if frame.reached.is_empty() => END_OF_ROUND_DELAY,
            _ => WAVE_DELAY,
        };
        let caption = match (frame.by, state.situation.round) {
            (Some(_), _) if has_costs => format!("move {index} of {last}, cost {}", frame.cost),
            (Some(_), _) => format!("move {index} of {last}"),
            (None, Some(round)) => format!("round {}", round + 1),
            (None, None) => "start".into(),
        };
        writer.add(rasterize(&layout.draw(&state, Some(&caption)), theme, 1.0), delay)?;
    }
    writer.encoder.into_inner().map_err(failure)
}

struct GifWriter {
    encoder: Encoder<Vec<u8>>,
    /// What the frames so far add up to.
    shown: Option<Pixmap>,
}

fn failure(cause: EncodingError) -> Error {
    Error::new(format!("cannot encode the GIF: {cause}"))
}

impl GifWriter {
    fn new(width: u16, height: u16) -> Result<Self, Error> {
        let mut encoder = Encoder::new(Vec::new(), width, height, &[]).map_err(failure)?;
        encoder.set_repeat(Repeat::Infinite).map_err(failure)?;
        Ok(Self { encoder, shown: None })
    }

    /// Shows `pixels` for `delay` hundredths of a second.
    fn add(&mut self, pixels: Pixmap, delay: u16) -> Result<(), Error> {
        let row_length = pixels.width() as usize;
        let now: &[Rgba] = pixels.data().as_chunks().0;
        let before: &[Rgba] = self.shown.as_ref().map_or(&[], |shown| shown.data().as_chunks().0);
        let changed: Vec<usize> =
            (0..now.len()).filter(|&at| before.get(at) != Some(&now[at])).collect();
        let (left, width) = span(changed.iter().map(|at| at % row_length));
        let (top, height) = span(changed.iter().map(|at| at / row_length));
        let (palette, indices) = quantize(changed.iter().map(|&at| now[at]));
        let mut buffer = vec![UNCHANGED; width * height];
        for &at in &changed {
            buffer[(at / row_length - top) * width + at % row_length - left] = indices[&now[at]];
        }
        let frame = gif::Frame {
            delay,
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            left: left as u16,
            top: top as u16,
            width: width as u16,
            height: height as u16,
            palette: Some(palette),
            buffer: buffer.into(),
            ..gif::Frame::default()
        };
        self.shown = Some(pixels);
        self.encoder.write_frame(&frame).map_err(failure)
    }
}

/// The start and the length of the shortest range that holds `values`. It is never empty.
fn span(values: impl Iterator<Item = usize> + Clone) -> (usize, usize) {
    let first = values.clone().min().unwrap_or(0);
    (first, values.max().unwrap_or(0) - first + 1)
}

/// A palette of the commonest colours, and for every colour the index of the nearest of those.
/// Flat areas stay exact, and only soft edges give way.
fn quantize(pixels: impl Iterator<Item = Rgba>) -> (Vec<u8>, Map<Rgba, u8>) {
    let mut counts: Map<Rgba, u32> = Map::default();
    for pixel in pixels {
        *counts.entry(pixel).or_default() += 1;
    }
    let mut colors: Vec<Rgba> = counts.keys().copied().collect();
    colors.sort_by_cached_key(|color| (Reverse(counts[color]), *color));
    let kept = &colors[..colors.len().min(UNCHANGED.into())];
    let difference = |one: &Rgba, other: &Rgba| -> u32 {
        one.iter().zip(other).map(|(a, b)| u32::from(a.abs_diff(*b)).pow(2)).sum()
    };
    let nearest = |color: &Rgba| {
        (0..kept.len()).min_by_key(|&index| difference(&kept[index], color)).unwrap_or(0) as u8
    };
    let mut palette: Vec<u8> = kept.iter().flat_map(|color| &color[..3]).copied().collect();
    palette.resize(3 * 256, 0);
    (palette, colors.iter().map(|color| (*color, nearest(color))).collect())
}
