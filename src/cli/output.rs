//! What leaves the process: text, files and the exit code.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use crate::budget::OutOfBudget;
use crate::error::{Error, Setting};

/// The exit codes of every subcommand. Of two that apply, the later one here is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    #[default]
    Answered,
    OutOfBudget,
    FaultFound,
    BadInput,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(match exit {
            Exit::Answered => 0,
            Exit::FaultFound => 1,
            Exit::BadInput => 2,
            Exit::OutOfBudget => 3,
        })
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
    let flag = match error.setting() {
        None => return format!("error: {error}"),
        Some(Setting::Rules) => "--rules",
        Some(Setting::MaxCells) => "--max-cells",
        Some(Setting::Start) => "--start",
        Some(Setting::Goal) => "--goal",
        Some(Setting::Case) => "--case",
        Some(Setting::Show) => "--show",
    };
    format!("error: {error} (see {flag})")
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
        old.into_iter().try_for_each(|old| draft.as_file().set_permissions(old.permissions()))?;
        draft.persist(target).map(drop).map_err(io::Error::from)
    };
    write().map_err(|cause| Error::new(format!("cannot write `{}`: {cause}", path.display())))
}
