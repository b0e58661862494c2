//! What leaves the process: text, files and the exit code.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use crate::{Error, OutOfBudget};

/// The exit codes of every subcommand. Of two that apply, the later one here is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    #[default]
    Answered,
    OutOfBudget,
    FaultFound,
    BadInput,
}

impl Exit {
    pub(super) fn code(self) -> u8 {
        match self {
            Self::Answered => 0,
            Self::FaultFound => 1,
            Self::BadInput => 2,
            Self::OutOfBudget => 3,
        }
    }

    /// The exit code of a test that passed, failed, or was left open by a budget.
    pub(super) fn of_test(passed: Option<bool>) -> Self {
        match passed {
            Some(true) => Self::Answered,
            Some(false) => Self::FaultFound,
            None => Self::OutOfBudget,
        }
    }
}

/// What ends a subcommand early.
#[derive(Debug)]
pub(super) enum Failure {
    Input(Error),
    Output(io::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Input(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl Failure {
    pub(super) fn report(self) -> Exit {
        match self {
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return Exit::Answered;
            }
            Self::Output(error) => tell(format_args!("error: cannot write the output: {error}")),
            Self::Input(error) => tell(complaint(&error)),
        }
        Exit::BadInput
    }
}

/// `error` for standard error, with the flag that its advice is about.
pub(super) fn complaint(error: &Error) -> String {
    match error.setting() {
        Some(flag) => format!("error: {error} (see --{flag})"),
        None => format!("error: {error}"),
    }
}

/// Why a search gave up, with the flags that let it go on.
pub(super) fn gave_up(cause: OutOfBudget) -> String {
    format!("{cause}; see --max-states, --max-memory and --timeout")
}

/// Writes `text` to standard output as it is.
pub(super) fn print(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes())?;
    out.flush()
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub(super) fn tell(line: impl Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Replaces the file at `path` in one step, so that a failed write leaves the old one whole.
pub(super) fn save(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || {
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        let old = target.metadata().ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return std::fs::write(target, bytes);
        }
        let folder = target
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        let mut draft =
            tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name))?;
        draft.write_all(bytes)?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.persist(target).map(drop).map_err(io::Error::from)
    };
    write().map_err(|cause| Error::new(format!("cannot write `{}`: {cause}", path.display())))
}
