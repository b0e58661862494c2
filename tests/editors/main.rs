//! Maps of Tiled and LDtk, as their users meet them.

#![cfg(all(feature = "cli", feature = "tiled", feature = "ldtk"))]

mod as_shown;
mod bad_files;
#[path = "../common/mod.rs"]
mod common;
mod ldtk;
mod mapping;
mod several_maps;
mod tiled;
mod trust;

use common::Run;

const VAULT: &str = include_str!("../../examples/editors/vault.tmx");
const CELLAR: &str = include_str!("../../examples/editors/cellar.ldtk");

/// A new folder that holds `files`.
fn folder_of(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

/// Runs keygrid in a new folder that holds `files`.
fn keygrid(args: &str, files: &[(&str, &str)]) -> Run {
    let folder = folder_of(files);
    common::keygrid_in(folder.path(), &args.split(' ').collect::<Vec<_>>(), "")
}

/// What `solve` prints for the first of `files`, which it must not refuse.
#[track_caller]
fn answer(options: &str, files: &[(&str, &str)]) -> String {
    let run = keygrid(format!("solve {} {options}", files[0].0).trim(), files);
    assert_eq!(run.code, 0, "{}", run.err);
    run.out.trim().replace('\n', " ")
}

/// `solve` refuses the first of `files`, and its message holds each of `words`.
#[track_caller]
fn refuses(options: &str, files: &[(&str, &str)], words: &[&str]) {
    let run = keygrid(format!("solve {} {options}", files[0].0).trim(), files);
    assert_eq!(run.code, 2, "{run:?}");
    words.iter().for_each(|word| assert!(run.err.contains(word), "no `{word}` in: {}", run.err));
}

/// The tiles of [`tmx`]: 1 is a wall, 2 a start, 3 an exit, 4 a key and 5 a door.
const TILES: &str = r#"<tile id="0" type="wall"/><tile id="1" class="Player"/><tile id="2" type="GOAL"/>
    <tile id="3" type="key"/><tile id="4" type="door"/>"#;

/// A map of cells 16 pixels wide.
fn tmx(width: u32, height: u32, layers: &str) -> String {
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="{width}" height="{height}" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="set" tilewidth="16" tileheight="16">{TILES}</tileset>{layers}</map>"#
    )
}

fn csv(ids: &str) -> String {
    format!(r#"<layer name="main"><data encoding="csv">{ids}</data></layer>"#)
}

fn objects(objects: &str) -> String {
    format!(r#"<objectgroup name="things">{objects}</objectgroup>"#)
}

/// A rule file that adds `rest` to the bundled rule set `base`.
fn extending(base: &str, rest: &str) -> String {
    format!("format = 1\nextends = \"{base}\"\n{rest}")
}
