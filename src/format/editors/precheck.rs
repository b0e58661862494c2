//! Counts what a text holds before it is parsed, since a parsed value can take a hundred times the
//! memory of its text.

use memchr::{memchr_iter, memchr2, memchr3};

use crate::error::Error;

/// The most JSON objects and XML elements, beside those of tiles in layers.
pub(super) const MAX_RECORDS: u64 = 1_000_000;
/// The most JSON values, XML attributes and points, beside those of tiles in layers.
const MAX_VALUES: u64 = 4_000_000;
/// The most tiles in all layers together: 256 MiB once decompressed.
pub(super) const MAX_TILES: u64 = 64 << 20;
/// The XML parser compares each attribute of an element with every other.
const MAX_ATTRIBUTES: u64 = 100;
/// The XML parser copies the namespaces in force for each element that declares one.
const MAX_NAMESPACES: usize = 100;

/// Where an editor's JSON lists the tiles of its layers.
pub(super) struct TileLists {
    /// The lists of objects that lead there. Anywhere else, a list may be parsed whatever it holds.
    pub(super) within: &'static [&'static str],
    pub(super) names: &'static [&'static str],
}

/// What the files of one map hold so far.
#[derive(Default)]
pub(super) struct SizePrecheck {
    records: u64,
    values: u64,
    tiles: u64,
}

pub(super) fn too_many_tiles() -> Error {
    Error::new(format!("the layers hold more tiles than the limit of {MAX_TILES}"))
}

impl SizePrecheck {
    /// Faults of syntax are left to the parser, which stops at the first.
    pub(super) fn add_json(&mut self, text: &str, lists: &TileLists) -> Result<(), Error> {
        let bytes = text.as_bytes();
        // On the way to tiles, objects and lists take turns. `astray` is the depth off that way.
        let mut is_in_object = false;
        let mut astray = 0_usize;
        let mut next = 0;
        // The last string, which before a list is the name of its field.
        let mut name = &bytes[..0];
        while let Some(&byte) = bytes.get(next) {
            let offset = next;
            next += 1;
            let is_one_of =
                |names: &[&str]| is_in_object && names.iter().any(|known| known.as_bytes() == name);
            match byte {
                b'"' => {
                    next = string_end(bytes, next);
                    name = &bytes[offset + 1..next.min(bytes.len())];
                    next += 1;
                    continue;
                }
                b',' => self.values += 1,
                b'[' if astray == 0 && is_one_of(lists.names) => {
                    next = self.add_tile_list(bytes, next)
                }
                b'[' | b'{' => {
                    let is_on_way =
                        if byte == b'{' { !is_in_object } else { is_one_of(lists.within) };
                    if astray == 0 && is_on_way {
                        is_in_object = !is_in_object
                    } else {
                        astray += 1
                    }
                    self.records += u64::from(byte == b'{');
                    self.values +=
                        u64::from(!matches!(bytes[next..].trim_ascii_start(), [b']' | b'}', ..]));
                }
                b']' | b'}' if astray > 0 => astray -= 1,
                b']' | b'}' => is_in_object = !is_in_object,
                _ => continue,
            }
            self.check("JSON objects").map_err(|error| error.at_offset(text, offset))?;
        }
        Ok(())
    }

    /// Counts the members of the list that goes on at `next`, and returns where it ends.
    fn add_tile_list(&mut self, bytes: &[u8], mut next: usize) -> usize {
        let numbers = &bytes[next..][..memchr3(b']', b'[', b'"', &bytes[next..]).unwrap_or(0)];
        self.tiles += count(b',', numbers);
        next += numbers.len();
        let mut depth = 1_usize;
        while let Some(&byte) = bytes.get(next).filter(|_| depth > 0) {
            next += 1;
            match byte {
                b'"' => next = string_end(bytes, next) + 1,
                b'[' => depth += 1,
                b']' => depth -= 1,
                _ => {}
            }
        }
        next
    }

    /// Comments count as elements and each `=` as an attribute, since the parser makes room for
    /// them too.
    pub(super) fn add_xml(&mut self, text: &str) -> Result<(), Error> {
        let bytes = text.as_bytes();
        if let Some(offset) = memchr::memmem::find_iter(bytes, b"xmlns").nth(MAX_NAMESPACES) {
            let error = Error::new(format!(
                "the XML has more namespaces than the limit of {MAX_NAMESPACES}"
            ));
            return Err(error.at_offset(text, offset));
        }
        let mut offset = 0;
        for end in memchr_iter(b'<', bytes).chain([bytes.len()]) {
            self.add_markup(&bytes[offset..end]).map_err(|error| error.at_offset(text, offset))?;
            offset = end;
        }
        Ok(())
    }

    /// Counts one tag and the text after it.
    fn add_markup(&mut self, markup: &[u8]) -> Result<(), Error> {
        self.records += u64::from(markup.starts_with(b"<") && !markup.starts_with(b"</"));
        self.values += count(b'=', markup);
        let mut rest = markup.iter();
        let mut quote = None;
        let mut attributes = 0;
        for &byte in &mut rest {
            match (byte, quote) {
                (b'>', None) => break,
                (b'=', None) => attributes += 1,
                (b'"' | b'\'', None) => quote = Some(byte),
                // Each point has a comma, which may be written as a reference.
                (b',' | b'&', Some(_)) => self.values += 1,
                _ => quote = quote.filter(|&quote| quote != byte),
            }
        }
        if attributes > MAX_ATTRIBUTES && !markup.starts_with(b"<!") {
            return Err(Error::new(format!(
                "the element has more attributes than the limit of {MAX_ATTRIBUTES}"
            )));
        }
        self.tiles += count(b',', rest.as_slice());
        self.check("XML elements")
    }

    #[inline]
    fn check(&self, records: &str) -> Result<(), Error> {
        let too_many =
            |what, most| Error::new(format!("the map has more {what} than the limit of {most}"));
        if self.records > MAX_RECORDS {
            Err(too_many(records, MAX_RECORDS))
        } else if self.values > MAX_VALUES {
            Err(too_many("values", MAX_VALUES))
        } else if self.tiles > MAX_TILES {
            Err(too_many_tiles())
        } else {
            Ok(())
        }
    }
}

fn count(byte: u8, bytes: &[u8]) -> u64 {
    memchr_iter(byte, bytes).count() as u64
}

/// The offset of the quote that closes the JSON string which goes on at `next`, or else of the end.
fn string_end(bytes: &[u8], mut next: usize) -> usize {
    while let Some(skipped) = bytes.get(next..).and_then(|rest| memchr2(b'"', b'\\', rest)) {
        if bytes[next + skipped] == b'"' {
            return next + skipped;
        }
        next += skipped + 2;
    }
    bytes.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_json(text: &str) -> (u64, u64) {
        let mut precheck = SizePrecheck::default();
        precheck.add_json(text, &TileLists { within: &["layers"], names: &["data"] }).unwrap();
        (precheck.records, precheck.values)
    }

    #[test]
    fn only_the_tiles_of_layers_are_left_out_of_the_count() {
        assert_eq!(
            of_json(r#"{"layers": [{"data": [1, 2, 3]}, {"data": [{"a": ["]", 2]}], "x": 1}]}"#),
            (3, 6)
        );
        assert_eq!(of_json(r#"{"layers": [{"properties": {"data": [1, 2, 3]}}]}"#), (3, 7));
        assert_eq!(of_json(r#"{"layers": [[{"data": [1, 2, 3]}]]}"#), (2, 7));
    }

    #[test]
    fn the_text_of_a_string_is_not_counted() {
        assert_eq!(of_json(r#"{"a": "{,\"[\\", "b": [ ], "c": "{\"#), (1, 3));
    }

    #[test]
    fn xml_has_elements_attributes_points_and_tiles() {
        let mut precheck = SizePrecheck::default();
        precheck
            .add_xml("<map a='\">'><polygon points=\"0,0 1,1\"/><data>1,2,3,</data></map>")
            .unwrap();
        assert_eq!((precheck.records, precheck.values, precheck.tiles), (3, 4, 3));
    }
}
