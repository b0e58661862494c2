//! What every subcommand is given: the registry, and a record of the files that it reads.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::{Error, FileSystem, Input, Registry};

pub(super) struct Context {
    pub(super) registry: Registry,
    /// Opens levels and the files that they name.
    pub(super) files: FileSystem,
    /// Every file that has been read.
    opened: Arc<Mutex<Vec<PathBuf>>>,
}

impl Context {
    pub(super) fn new(registry: Registry) -> Self {
        let opened = Arc::<Mutex<Vec<PathBuf>>>::default();
        let record = opened.clone();
        let files = registry.file_system.clone().with_watcher(move |path| {
            record.lock().unwrap_or_else(PoisonError::into_inner).push(path.into());
        });
        Self { registry: registry.with_file_system(files.clone()), files, opened }
    }

    /// Standard input, which may have been redirected from a file.
    pub(super) fn stdin(&self) -> Input {
        if cfg!(unix) {
            self.note_as_read(Path::new("/dev/stdin"));
        }
        Input::stdin()
    }

    /// Protects a file that is read in some other way.
    pub(super) fn note_as_read(&self, path: &Path) {
        self.opened.lock().unwrap_or_else(PoisonError::into_inner).push(path.into());
    }

    /// Fails if `out` is a file that this command has read, under any name.
    pub(super) fn refuse_to_overwrite(&self, out: &Path) -> Result<(), Error> {
        let opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        if !opened.iter().any(|input| is_same_file(input, out)) {
            return Ok(());
        }
        let message = format!("will not overwrite `{}`, which this command reads", out.display());
        Err(Error::new(message).with_help("give --out another name"))
    }
}

/// Whether two paths lead to one plain file. A terminal may well be both read and written.
fn is_same_file(first: &Path, second: &Path) -> bool {
    second.is_file() && first.is_file() && same_file::is_same_file(first, second).unwrap_or(false)
}
