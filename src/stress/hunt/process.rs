//! One run of the program, which may hang, flood its output, ignore its input or leave children behind.

use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::group::Group;

/// The longest wait between two looks at the process, the clock and the flag.
const GLANCE: Duration = Duration::from_millis(10);
/// How long to wait for the end of output that a process outside the group holds open.
const LINGER: Duration = Duration::from_millis(500);
const KEPT_ERRORS: usize = 4096;

pub(super) enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
    Cancelled,
}

pub(super) struct Run {
    pub(super) ending: Ending,
    pub(super) output: String,
    pub(super) errors: String,
    pub(super) time: Duration,
}

pub(super) fn run(
    command: &mut Command,
    input: String,
    most_output: usize,
    time_limit: Duration,
    cancel: &AtomicBool,
) -> io::Result<Run> {
    let began = Instant::now();
    let mut group =
        Group::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()))?;
    if let Some(mut pipe) = group.leader.stdin.take() {
        // A program need not read its input.
        thread::Builder::new().spawn(move || drop(pipe.write_all(input.as_bytes())))?;
    }
    // Nothing is sent: the channel closes once both streams have.
    let (open, streams) = mpsc::channel();
    let output =
        collect(group.leader.stdout.take(), open.clone(), move |bytes| bytes.len() <= most_output)?;
    let errors = collect(group.leader.stderr.take(), open, |bytes| {
        bytes.drain(..bytes.len().saturating_sub(KEPT_ERRORS));
        true
    })?;
    let has_flooded = || lock(&output).len() > most_output;

    let mut pause = Duration::from_micros(20);
    let cut = loop {
        let is_silent = streams.recv_timeout(GLANCE) == Err(RecvTimeoutError::Disconnected);
        if group.has_ended() || has_flooded() {
            break None;
        } else if cancel.load(Ordering::Relaxed) {
            break Some(Ending::Cancelled);
        } else if began.elapsed() > time_limit {
            break Some(Ending::TimedOut);
        } else if is_silent {
            thread::sleep(pause);
            pause = (pause * 2).min(GLANCE);
        }
    };
    let time = began.elapsed();
    let status = group.stop()?;
    let _ = streams.recv_timeout(LINGER);
    let ending =
        cut.unwrap_or(if has_flooded() { Ending::Flooded } else { Ending::Exited(status) });
    let text = |bytes: &Mutex<Vec<u8>>| String::from_utf8_lossy(&lock(bytes)).into_owned();
    Ok(Run { ending, output: text(&output), errors: text(&errors), time })
}

/// Reads `pipe` on a thread, until it ends or `wants_more` says no. `open` is dropped then.
fn collect(
    pipe: Option<impl Read + Send + 'static>,
    open: Sender<()>,
    wants_more: impl Fn(&mut Vec<u8>) -> bool + Send + 'static,
) -> io::Result<Arc<Mutex<Vec<u8>>>> {
    let collected = Arc::new(Mutex::new(Vec::new()));
    let (bytes, mut pipe) = (collected.clone(), pipe.ok_or(io::ErrorKind::BrokenPipe)?);
    thread::Builder::new().spawn(move || {
        let (_open, mut buffer) = (open, [0; 8192]);
        loop {
            let length = match pipe.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok(0) | Err(_) => break,
                Ok(length) => length,
            };
            let mut bytes = lock(&bytes);
            bytes.extend_from_slice(&buffer[..length]);
            if !wants_more(&mut bytes) {
                break;
            }
        }
    })?;
    Ok(collected)
}

fn lock(bytes: &Mutex<Vec<u8>>) -> MutexGuard<'_, Vec<u8>> {
    bytes.lock().unwrap_or_else(PoisonError::into_inner)
}
