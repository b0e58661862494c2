//! Runs the built `keygrid` as a user would.

// Each test file uses its own part of this.
#![allow(dead_code, unreachable_pub)]

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

pub const KEYGRID: &str = env!("CARGO_BIN_EXE_keygrid");

#[derive(Debug, PartialEq, Eq)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

/// Runs keygrid in the root of the project.
pub fn keygrid(args: &[&str], input: impl AsRef<[u8]>) -> Run {
    keygrid_in(Path::new(env!("CARGO_MANIFEST_DIR")), args, input)
}

pub fn keygrid_in(folder: &Path, args: &[&str], input: impl AsRef<[u8]>) -> Run {
    run(Command::new(KEYGRID).current_dir(folder).args(args), input)
}

pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Run {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    // A program may stop reading early, which is no failure of the test.
    let feeder = std::thread::spawn(move || drop(stdin.write_all(&input)));
    let output = child.wait_with_output().unwrap();
    feeder.join().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        code: output.status.code().expect("ended by a signal"),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

/// The vector paths that this processor has. Those that it lacks are named on standard error.
pub fn vector_paths() -> Vec<&'static str> {
    if cfg!(target_arch = "aarch64") {
        return vec!["portable", "neon"];
    }
    #[cfg(target_arch = "x86_64")]
    let has_avx2 = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2");
    #[cfg(not(target_arch = "x86_64"))]
    let has_avx2 = false;
    if has_avx2 {
        return vec!["portable", "avx2", "pext"];
    }
    // The test harness would hide what `eprintln!` writes.
    std::io::stderr().write_all(b"not tested: this processor lacks avx2 and pext\n").unwrap();
    vec!["portable"]
}

/// Runs keygrid on the vector `path`, and fails unless that is the path that ran.
pub fn keygrid_on_vector_path(path: &str, args: &[&str], input: impl AsRef<[u8]>) -> Run {
    let mut run = run(Command::new(KEYGRID).args(args).env("KEYGRID_VECTORS", path), input);
    let rest = run.err.strip_prefix(&format!("vectors: {path}\n"));
    run.err = rest.unwrap_or_else(|| panic!("{path} did not run: {}", run.err)).to_owned();
    run
}
