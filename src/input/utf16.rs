//! A stream of UTF-16 read as UTF-8.

use std::io::{self, Cursor, Read};

#[derive(Clone, Copy)]
pub(super) enum Order {
    Little,
    Big,
}

pub(super) struct Decoder<R> {
    source: R,
    order: Order,
    /// Bytes that do not make a whole character yet.
    undecoded: Vec<u8>,
    decoded: Cursor<Vec<u8>>,
}

impl<R: Read> Decoder<R> {
    pub(super) fn new(source: R, order: Order) -> Self {
        Self { source, order, undecoded: Vec::new(), decoded: Cursor::default() }
    }

    /// Decodes one more chunk, and says whether there was one.
    fn refill(&mut self) -> io::Result<bool> {
        let mut chunk = [0; 1 << 13];
        let count = self.source.read(&mut chunk)?;
        if count == 0 && !self.undecoded.is_empty() {
            return Err(io::Error::new(
                io::ErrorKind::InvalidData,
                "it starts as UTF-16 text but ends inside a character",
            ));
        }
        self.undecoded.extend_from_slice(&chunk[..count]);
        let unit = match self.order {
            Order::Little => u16::from_le_bytes,
            Order::Big => u16::from_be_bytes,
        };
        let mut units: Vec<u16> =
            self.undecoded.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
        units.pop_if(|last| (0xd800..0xdc00).contains(last));
        self.undecoded.drain(..2 * units.len());
        self.decoded = Cursor::new(String::from_utf16_lossy(&units).into_bytes());
        Ok(count > 0)
    }
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.decoded.read(buffer)?;
            if count > 0 || buffer.is_empty() || !self.refill()? {
                return Ok(count);
            }
        }
    }
}
