//! An animated GIF, in which each frame holds only the pixels that changed.

use std::cmp::Reverse;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use tiny_skia::Pixmap;

use crate::collections::Map;
use crate::error::Error;
use crate::view::color::Theme;
use crate::view::picture::Picture;

/// The palette index of a pixel that stays as it was.
const UNCHANGED: u8 = 255;

/// A longer reel shows several of its frames at once.
const MAX_FRAMES: usize = 200;
/// How many pixels may be painted in all, which leaves a large picture fewer frames.
const MAX_PIXELS: f32 = 160e6;

pub(in crate::view) fn gif(picture: &Picture, theme: Theme) -> Result<Vec<u8>, Error> {
    let (reel, hops, mut stage) = (&picture.reel, picture.hops(), picture.opening());
    let size = picture.poster.draw(&stage, hops, Some("")).size;
    let (mut movie, last) = (Movie::new(size)?, reel.frames.len() - 1);
    let stride = last.div_ceil(MAX_FRAMES.min((MAX_PIXELS / (size.0 * size.1)) as usize)).max(1);
    let pace = if hops == 0 { 6 } else { (1200 / last).clamp(6, 25) as u16 };
    for (index, frame) in reel.frames.iter().enumerate() {
        stage.advance(frame, &reel.statuses[frame.status]);
        let delay = match index {
            _ if index == last => 300,
            0 => 80,
            _ if index % stride != 0 => continue,
            _ if hops == 0 && frame.flooded.is_empty() => 60,
            _ => pace,
        };
        movie.add(
            super::paint(
                &picture.poster.draw(&stage, hops, Some(&reel.caption(index))),
                theme,
                1.0,
            ),
            delay,
        )?;
    }
    movie.finish()
}

struct Movie {
    encoder: Encoder<Vec<u8>>,
    shown: Option<Pixmap>,
}

fn failure(cause: EncodingError) -> Error {
    Error::new(format!("cannot encode the GIF: {cause}"))
}

impl Movie {
    fn new((width, height): (f32, f32)) -> Result<Self, Error> {
        let mut encoder =
            Encoder::new(Vec::new(), width as u16, height as u16, &[]).map_err(failure)?;
        encoder.set_repeat(Repeat::Infinite).map_err(failure)?;
        Ok(Self { encoder, shown: None })
    }

    /// Shows `pixels` for `delay` hundredths of a second.
    fn add(&mut self, pixels: Pixmap, delay: u16) -> Result<(), Error> {
        let (stride, now) = (pixels.width() as usize, pixels.data().as_chunks::<4>().0);
        let before = self.shown.as_ref().map_or(&[][..], |shown| shown.data().as_chunks::<4>().0);
        let changed: Vec<usize> =
            (0..now.len()).filter(|&at| before.get(at) != Some(&now[at])).collect();
        let span = |part: &dyn Fn(&usize) -> usize| {
            let first = changed.iter().map(part).min().unwrap_or(0);
            (first, changed.iter().map(part).max().unwrap_or(0) - first + 1)
        };
        let ((left, width), (top, height)) = (span(&|at| at % stride), span(&|at| at / stride));
        let (mut palette, indices) = palette(changed.iter().map(|&at| now[at]));
        palette.resize(3 * 256, 0);
        let mut buffer = vec![UNCHANGED; width * height];
        changed.iter().for_each(|&at| {
            buffer[(at / stride - top) * width + at % stride - left] = indices[&now[at]]
        });
        let frame = Frame {
            delay,
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            left: left as u16,
            top: top as u16,
            width: width as u16,
            height: height as u16,
            palette: Some(palette),
            buffer: buffer.into(),
            ..Frame::default()
        };
        self.shown = Some(pixels);
        self.encoder.write_frame(&frame).map_err(failure)
    }

    fn finish(self) -> Result<Vec<u8>, Error> {
        self.encoder.into_inner().map_err(failure)
    }
}

/// The commonest colours, and for every colour the nearest of those. Flat areas stay exact, and
/// only soft edges give way.
fn palette(pixels: impl Iterator<Item = [u8; 4]>) -> (Vec<u8>, Map<[u8; 4], u8>) {
    let mut counts: Map<[u8; 4], u32> = Map::default();
    pixels.for_each(|pixel| *counts.entry(pixel).or_default() += 1);
    let mut colors: Vec<[u8; 4]> = counts.keys().copied().collect();
    colors.sort_by_cached_key(|color| (Reverse(counts[color]), *color));
    let kept = &colors[..colors.len().min(UNCHANGED.into())];
    let gap = |a: &[u8; 4], b: &[u8; 4]| {
        a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(*b)).pow(2)).sum::<u32>()
    };
    let nearest =
        |color| (0..kept.len()).min_by_key(|&index| gap(&kept[index], color)).unwrap_or(0) as u8;
    (
        kept.iter().flat_map(|color| &color[..3]).copied().collect(),
        colors.iter().map(|c| (*c, nearest(c))).collect(),
    )
}
