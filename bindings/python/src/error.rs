//! Carries errors between Rust and Python.
//!
//! The engine gives a handler no way to fail. So the exception of a Python handler unwinds the
//! engine's stack as the payload of a panic, and every call into the engine catches it again.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use pyo3::prelude::*;

pyo3::import_exception!(keygrid._error, Error);

/// `error` as a `keygrid.Error`.
pub(crate) fn to_python(error: keygrid::Error) -> PyErr {
    Error::new_err((
        error.to_string(),
        error.message().to_owned(),
        error.help().map(str::to_owned),
        error.file().map(str::to_owned),
        error.line(),
        error.column(),
    ))
}

/// Leaves the engine, and has the nearest [`call_engine`] raise `exception`.
pub(crate) fn unwind(exception: PyErr) -> ! {
    resume_unwind(Box::new(exception))
}

/// Runs `call` without the GIL. Its error, or the exception of a handler, is raised.
pub(crate) fn call_engine<T: Send>(
    py: Python,
    call: impl FnOnce() -> Result<T, keygrid::Error> + Send,
) -> PyResult<T> {
    match py.detach(|| catch_unwind(AssertUnwindSafe(call))) {
        Ok(result) => result.map_err(to_python),
        Err(payload) => Err(exception_of(payload)),
    }
}

/// The exception that [`unwind`] sent. A real panic goes on.
pub(crate) fn exception_of(payload: Box<dyn Any + Send>) -> PyErr {
    match payload.downcast::<PyErr>() {
        Ok(exception) => *exception,
        Err(panic) => resume_unwind(panic),
    }
}

/// The one of `all` that is called `name`, or an error that lists the names.
pub(crate) fn choose<T: Copy>(
    what: &str,
    name: &str,
    all: &[(&str, T)],
) -> Result<T, keygrid::Error> {
    let found = all.iter().find(|(known, _)| *known == name);
    found.map(|&(_, value)| value).ok_or_else(|| {
        let known = Vec::from_iter(all.iter().map(|&(known, _)| known)).join(", ");
        keygrid::Error::new(format!("unknown {what} `{name}`")).with_help(format!("known: {known}"))
    })
}
