//! A layer's tile ids, out of base64 and compression.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::raw::TileData;

/// Exactly `count` ids, or the cause of there not being so many. No more is ever decompressed.
pub(super) fn decode(data: TileData, compression: &str, count: usize) -> Result<Vec<u32>, String> {
    let ids = match data {
        TileData::Ids(ids) => ids,
        TileData::Base64(text) => {
            let mut text = text.into_bytes();
            text.retain(|&byte| !byte.is_ascii_whitespace() && byte != b'=');
            let packed = STANDARD_NO_PAD
                .decode(text)
                .map_err(|_| "its base64 data is damaged or truncated")?;
            let bytes = decompress(packed, compression, 4 * count as u64 + 4)?;
            let (ids, rest) = bytes.as_chunks();
            if !rest.is_empty() {
                return Err("its data ends in the middle of a tile".into());
            }
            ids.iter().map(|&id| u32::from_le_bytes(id)).collect()
        }
    };
    match ids.len() {
        found if found < count => {
            Err(format!("its data holds {found} tiles, and its size calls for {count}"))
        }
        found if found > count => {
            Err(format!("its data holds more tiles than the {count} that its size calls for"))
        }
        _ => Ok(ids),
    }
}

fn decompress(packed: Vec<u8>, compression: &str, most: u64) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let mut drain = |decoder: &mut dyn Read| decoder.take(most).read_to_end(&mut bytes);
    let outcome = match compression {
        "" => return Ok(packed),
        "zlib" => drain(&mut flate2::bufread::ZlibDecoder::new(&packed[..])),
        "gzip" => drain(&mut flate2::bufread::GzDecoder::new(&packed[..])),
        "zstd" => ruzstd::decoding::StreamingDecoder::new(&packed[..])
            .map_err(io::Error::other)
            .and_then(|mut decoder| {
                let length = drain(&mut decoder)?;
                let frame = decoder.into_frame_decoder();
                match frame.get_checksum_from_data() {
                    Some(sum)
                        if (length as u64) < most
                            && Some(sum) != frame.get_calculated_checksum() =>
                    {
                        Err(io::Error::other("wrong checksum"))
                    }
                    _ => Ok(length),
                }
            }),
        other => return Err(format!("its compression `{other}` is none of zlib, gzip and zstd")),
    };
    outcome.map_err(|cause| format!("its {compression} data is damaged or truncated ({cause})"))?;
    Ok(bytes)
}
