//! Writes `rules/schema.json` and `docs/rule-reference.md` from the types that read rule files,
//! and fails while either is out of date. `KEYGRID_BLESS=1 cargo test --lib reference` rewrites them.

mod markdown;
mod schema;
mod shapes;

use std::path::Path;

pub(super) use shapes::{MovementFields, ReaderFields, SpotField};

fn assert_current(file: &str, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    if std::env::var_os("KEYGRID_BLESS").is_some() {
        std::fs::write(&path, text).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(committed == text, "{file} is out of date; run KEYGRID_BLESS=1 cargo test --lib reference");
}

#[test]
fn the_schema_is_current() {
    assert_current("rules/schema.json", &format!("{:#}\n", schema::schema()));
}

#[test]
fn the_reference_is_current() {
    assert_current("docs/rule-reference.md", &markdown::page(&schema::schema()));
}
