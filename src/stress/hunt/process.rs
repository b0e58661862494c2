//! One run of the program, which may hang, flood its output, ignore its input or leave children behind.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::group::Group;

/// The longest wait between two looks at the process, the clock and the flag.
const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// If two looks are further apart than this, we were suspended (by Ctrl-Z, say). The program may
/// have been waiting on its pipes meanwhile, so the rest of that time is not charged to it.
const MAX_CHARGE_PER_POLL: Duration = Duration::from_millis(100);
/// How long to wait for the end of output that a process outside the group holds open.
const LINGER: Duration = Duration::from_millis(500);
/// Enough of standard error to hold Java's longest stack trace, which names its exception first.
const KEPT_ERRORS: usize = 256 << 10;

pub(super) enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
    Cancelled,
}

pub(super) struct Run {
    pub(super) ending: Ending,
    pub(super) output: String,
    /// The end of its standard error.
    pub(super) errors: String,
    pub(super) time: Duration,
    /// Whether it was given something on standard input, and read none of it.
    pub(super) ignored_stdin: bool,
}

/// What one run may use.
pub(super) struct Allowance<'a> {
    pub(super) time: Duration,
    pub(super) stack_bytes: u64,
    pub(super) output_bytes: usize,
    /// A file that the program writes, which is held to `output_bytes` too.
    pub(super) output_file: Option<&'a Path>,
    pub(super) cancel: &'a AtomicBool,
}

pub(super) fn run(mut command: Command, input: String, allowance: &Allowance) -> io::Result<Run> {
    let mut last_poll = Instant::now();
    // Keeping the reading end lets us count what the program has left in the pipe.
    let (mut unread, mut writer) = io::pipe()?;
    command.stdin(unread.try_clone()?).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut group = Group::spawn(command, allowance.stack_bytes)?;
    let input_bytes = input.len() as u64;
    thread::Builder::new().spawn(move || drop(writer.write_all(input.as_bytes())))?;

    // Nothing is sent: the channel closes once both streams have.
    let (open, streams) = mpsc::channel();
    let max_output = allowance.output_bytes;
    let output =
        collect(group.leader.stdout.take(), open.clone(), move |bytes| bytes.len() <= max_output)?;
    let errors = collect(group.leader.stderr.take(), open, |bytes| {
        if bytes.len() > 2 * KEPT_ERRORS {
            bytes.drain(..bytes.len() - KEPT_ERRORS);
        }
        true
    })?;
    let has_flooded = || {
        let file = allowance.output_file.and_then(|path| path.metadata().ok());
        lock(&output).len() > max_output || file.is_some_and(|file| file.len() > max_output as u64)
    };

    let mut time = Duration::ZERO;
    let mut pause = Duration::from_micros(20);
    let cut = loop {
        let is_silent = streams.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Disconnected);
        let now = Instant::now();
        time += (now - last_poll).min(MAX_CHARGE_PER_POLL);
        last_poll = now;
        if group.has_ended() || has_flooded() {
            break None;
        } else if allowance.cancel.load(Ordering::Relaxed) {
            break Some(Ending::Cancelled);
        } else if time > allowance.time {
            break Some(Ending::TimedOut);
        } else if is_silent {
            thread::sleep(pause);
            pause = (pause * 2).min(POLL_INTERVAL);
        }
    };
    let status = group.stop()?;
    let _ = streams.recv_timeout(LINGER);
    let unread_bytes = io::copy(&mut unread, &mut io::sink())?;
    let text = |bytes: &Mutex<Vec<u8>>| String::from_utf8_lossy(&lock(bytes)).into_owned();
    Ok(Run {
        ending: cut.unwrap_or(if has_flooded() { Ending::Flooded } else { Ending::Exited(status) }),
        output: text(&output),
        errors: text(&errors),
        time,
        ignored_stdin: input_bytes > 0 && unread_bytes == input_bytes,
    })
}

/// Reads `pipe` on a thread, until it ends or `wants_more` says no. `open` is dropped then.
fn collect(
    pipe: Option<impl Read + Send + 'static>,
    open: Sender<()>,
    wants_more: impl Fn(&mut Vec<u8>) -> bool + Send + 'static,
) -> io::Result<Arc<Mutex<Vec<u8>>>> {
    let collected = Arc::new(Mutex::new(Vec::new()));
    let bytes = collected.clone();
    let mut pipe = pipe.ok_or(io::ErrorKind::BrokenPipe)?;
    thread::Builder::new().spawn(move || {
        let _open = open;
        let mut buffer = [0; 8192];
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
