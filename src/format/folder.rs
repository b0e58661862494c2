//! The level files in a folder.

use std::path::{Path, PathBuf};

use super::Chooser;
use crate::error::Error;

/// `path` itself, or the level files below it by name, or why some cannot be listed. Hidden entries
/// and links to folders are passed over.
pub(crate) fn level_files(path: &Path, chooser: &Chooser) -> Vec<Result<PathBuf, Error>> {
    if !path.is_dir() {
        return vec![Ok(path.into())];
    }
    let (mut files, mut faults, mut folders) = (Vec::new(), Vec::new(), vec![path.to_owned()]);
    while let Some(folder) = folders.pop() {
        let entries = folder
            .read_dir()
            .and_then(Iterator::collect::<Result<Vec<_>, _>>)
            .unwrap_or_else(|cause| {
                faults.push(Error::new(format!(
                    "cannot read the folder `{}`: {cause}",
                    folder.display()
                )));
                Vec::new()
            });
        for entry in
            entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
        {
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(entry.path());
            } else if chooser.is_level_file(&entry.path()) {
                files.push(entry.path());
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
