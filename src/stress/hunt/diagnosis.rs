//! What the standard error of a failed run tells about its cause.

use std::process::ExitStatus;

/// The advice for a program that may want its input in a named file.
pub(super) const NAMED_FILES: &str =
    "if it reads and writes named files, give their names (`--input-file`, `--output-file`)";

/// Words by which the runtimes of common languages announce a failure.
const ANNOUNCEMENTS: &[&str] = &[
    "Exception",
    "Error",
    "error:",
    "panic",
    "Assertion",
    "terminate called",
    "overflowed its stack",
];

/// Words of such an announcement, with the advice that they call for.
const HINTS: &[(&[&str], &str)] = &[
    (&["RecursionError"], "it passed Python's limit on recursion; see `sys.setrecursionlimit`"),
    (
        &["StackOverflow", "stack overflow", "overflowed its stack", "Maximum call stack"],
        "it ran out of stack: either its recursion never ends, or it needs its judge's option for a larger stack",
    ),
    (&["OutOfMemory", "MemoryError", "bad_alloc"], "it ran out of memory"),
    (
        &["OutOfBounds", "IndexError", "out_of_range", "index out of"],
        "it used an index out of range",
    ),
    (&["FileNotFound", "NoSuchFile", "ENOENT"], NAMED_FILES),
    (
        &["ClassNotFound", "NoClassDefFound"],
        "compile it first, and name its class without `.class`",
    ),
];

/// The last line of `errors` that announces a failure. Indented lines are the frames of a trace.
pub(super) fn exception_line(errors: &str) -> Option<&str> {
    errors.lines().rfind(|line| {
        !line.starts_with([' ', '\t']) && ANNOUNCEMENTS.iter().any(|word| line.contains(word))
    })
}

/// The likely cause of a crash that ended with `status` and wrote `errors`.
pub(super) fn hint(status: ExitStatus, errors: &str) -> Option<&'static str> {
    let line = exception_line(errors).unwrap_or_default();
    let known = HINTS.iter().find(|(words, _)| words.iter().any(|word| line.contains(word)));
    known.map(|&(_, hint)| hint).or(is_segmentation_fault(status).then_some(
        "it used memory that is not its own: look for an index out of range, or for a recursion that never ends",
    ))
}

#[cfg(unix)]
fn is_segmentation_fault(status: ExitStatus) -> bool {
    std::os::unix::process::ExitStatusExt::signal(&status) == Some(libc::SIGSEGV)
}

#[cfg(not(unix))]
fn is_segmentation_fault(_: ExitStatus) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exception_is_found_before_and_after_its_frames() {
        let java = "Exception in thread \"main\" java.lang.StackOverflowError";
        let python = "RecursionError: maximum recursion depth exceeded";
        for (errors, line, advice) in [
            (format!("{java}\n\tat Main.onError(Main.java:9)\n"), java, "out of stack"),
            (format!("Traceback:\n  File \"a.py\"\n{python}\n"), python, "setrecursionlimit"),
        ] {
            assert_eq!(exception_line(&errors), Some(line));
            assert!(hint(ExitStatus::default(), &errors).unwrap().contains(advice));
        }
        assert_eq!(exception_line("step 1\nstep 2\n"), None);
    }
}
