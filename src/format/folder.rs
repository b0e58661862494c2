//! The level files in a folder.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::error::Error;

/// `path` itself, or the level files below it by name, or why some cannot be listed.
///
/// Hidden entries and links to folders are passed over. So are pipes and devices, as reading one
/// could wait for ever.
pub(super) fn level_files(
    path: &Path,
    is_level_file: impl Fn(&Path) -> bool,
) -> Vec<Result<PathBuf, Error>> {
    if !path.is_dir() {
        return vec![Ok(path.into())];
    }
    let is_shown = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    // A link that leads nowhere is kept, so that opening it reports the fault.
    let is_plain_file = |path: &Path| path.is_file() || !path.exists();
    let mut files = Vec::new();
    let mut faults = Vec::new();
    for entry in WalkDir::new(path).min_depth(1).into_iter().filter_entry(is_shown) {
        match entry.map(DirEntry::into_path) {
            Ok(file) if is_plain_file(&file) && is_level_file(&file) => files.push(file),
            Ok(_) => {}
            Err(fault) => {
                let folder = fault.path().unwrap_or(path).display();
                let cause = fault.io_error().map_or(fault.to_string(), ToString::to_string);
                faults.push(Error::new(format!("cannot read the folder `{folder}`: {cause}")));
            }
        }
    }
    if files.is_empty() && faults.is_empty() {
        let error = Error::new(format!("the folder `{}` holds no level files", path.display()));
        faults.push(error.with_help("a file with an unusual extension must be named itself"));
    }
    files.sort();
    faults.into_iter().map(Err).chain(files.into_iter().map(Ok)).collect()
}
