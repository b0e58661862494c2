//! The one place where a file's encoding is dealt with.

use std::io::{self, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The length of the longest byte-order mark, which is UTF-8's.
const LONGEST_MARK: usize = 3;

/// `bytes` as UTF-8 with no byte-order mark.
///
/// Only UTF-16 is converted. Anything else is passed on as it is, neither copied nor validated, so
/// whoever makes a string of it must expect bytes that are not UTF-8.
pub(super) fn as_utf8(mut bytes: Box<dyn Read + Send>) -> io::Result<Box<dyn Read + Send>> {
    let mut head = Vec::new();
    bytes.by_ref().take(LONGEST_MARK as u64).read_to_end(&mut head)?;
    if head.len() < LONGEST_MARK {
        // A terminal would wait for more after its end-of-input key.
        bytes = Box::new(io::empty());
    }
    // UTF-16 with no mark is told by the zero beside a first character that is ASCII.
    let unmarked = match head[..] {
        [b'\t'..=b'~', 0, ..] => Some(UTF_16LE),
        [0, b'\t'..=b'~', ..] => Some(UTF_16BE),
        _ => None,
    };
    let decoder = DecodeReaderBytesBuilder::new()
        .encoding(unmarked)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(Cursor::new(head).chain(bytes));
    Ok(Box::new(decoder))
}
