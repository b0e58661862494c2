//! The program under test, run as a judge runs it: with a large stack, and with named files if it
//! wants them.

use std::ffi::{OsStr, OsString};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::time::Duration;
use std::{env, fs};

use super::process::{self, Allowance, Run};
use crate::error::Error;

/// The stack that BOJ gives Java. Other judges let a stack grow to their limit on memory.
const STACK_MEGABYTES: u64 = 512;

#[derive(Clone, Debug)]
pub(super) struct Program {
    /// The program and its arguments.
    pub(super) command: Vec<OsString>,
    /// The files that stand in for standard input and standard output.
    pub(super) input_file: Option<PathBuf>,
    pub(super) output_file: Option<PathBuf>,
}

impl Program {
    pub(super) fn new(mut command: Vec<OsString>) -> Self {
        // Java ignores the system's limit on the stack. A later `-Xss` of the user's own wins.
        if Path::new(&command[0]).file_stem() == Some(OsStr::new("java")) {
            command.insert(1, format!("-Xss{STACK_MEGABYTES}m").into());
        }
        Self { command, input_file: None, output_file: None }
    }

    /// Fails if a named file would lie outside the folder of a run.
    pub(super) fn check_file_names(&self) -> Result<(), Error> {
        match self.named_files().find(|path| path.file_name() != Some(path.as_os_str())) {
            Some(path) => Err(Error::new(format!("`{}` is not a bare file name", path.display()))
                .with_help("the program runs in a folder of its own, so leave the folder out")),
            None => Ok(()),
        }
    }

    /// Runs it once. If `input` is `None`, it gets no input file at all.
    pub(super) fn run(
        &self,
        input: Option<String>,
        time: Duration,
        output_bytes: usize,
        cancel: &AtomicBool,
    ) -> Result<Run, Error> {
        let stack_bytes = STACK_MEGABYTES << 20;
        let allowance = Allowance { time, stack_bytes, output_bytes, output_file: None, cancel };
        let run = if self.named_files().next().is_some() {
            self.run_in_own_folder(input, allowance)
        } else {
            let mut command = Command::new(&self.command[0]);
            command.args(&self.command[1..]);
            process::run(command, input.unwrap_or_default(), &allowance)
        };
        run.map_err(|cause| self.cannot_start(&cause))
    }

    fn named_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.input_file.iter().chain(&self.output_file)
    }

    /// A fresh folder spares the user's own files, and holds no output of an earlier run.
    fn run_in_own_folder(
        &self,
        mut input: Option<String>,
        allowance: Allowance,
    ) -> io::Result<Run> {
        let folder = tempfile::tempdir()?;
        let home = env::current_dir()?;
        let mut command = Command::new(self.anchored(&self.command[0], &home));
        command.args(self.command[1..].iter().map(|word| self.anchored(word, &home)));
        command.current_dir(&folder);
        // Java looks for its classes in the current folder, unless it is told another.
        command.env("CLASSPATH", env::var_os("CLASSPATH").unwrap_or(home.into()));
        if let Some(name) = &self.input_file
            && let Some(text) = input.take()
        {
            fs::write(folder.path().join(name), text)?;
        }

        let output_file = self.output_file.as_ref().map(|name| folder.path().join(name));
        let allowance = Allowance { output_file: output_file.as_deref(), ..allowance };
        let mut run = process::run(command, input.unwrap_or_default(), &allowance)?;
        if let Some(path) = &output_file {
            let mut bytes = Vec::new();
            if path.is_file() {
                fs::File::open(path)?
                    .take(allowance.output_bytes as u64)
                    .read_to_end(&mut bytes)?;
            }
            run.output = String::from_utf8_lossy(&bytes).into_owned();
        }
        Ok(run)
    }

    /// `word` as a full path, if it is the path of something in `home`. A word with no dot and no
    /// slash is left alone, as it is more likely a command or a class.
    fn anchored(&self, word: &OsStr, home: &Path) -> OsString {
        let path = home.join(word);
        let looks_like_path = word.to_string_lossy().contains(['.', '/', '\\']);
        let is_named_file = self.named_files().any(|name| home.join(name) == path);
        if looks_like_path && !is_named_file && path.exists() { path.into() } else { word.into() }
    }

    fn cannot_start(&self, cause: &io::Error) -> Error {
        let path = Path::new(&self.command[0]);
        let name = path.to_string_lossy();
        let error = Error::new(format!("cannot start `{name}`: {cause}"));
        match (cause.kind() == io::ErrorKind::NotFound, path.is_file()) {
            (true, true) if path.components().count() == 1 => {
                error.with_help(format!("a program in this folder is `./{name}`"))
            }
            (true, false) if name.contains(' ') => {
                error.with_help("no shell reads the command: leave out the quotes round it")
            }
            (_, true) => {
                error.with_help("compile a source file first, or name its interpreter before it")
            }
            _ => error,
        }
    }
}
