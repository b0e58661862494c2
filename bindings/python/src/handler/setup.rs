//! The `Setup` that a Python handler is built with.

use keygrid::{Error, Quantity, Setup};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use scoped_tls_hkt::scoped_thread_local;

use super::values::{PyItem, PyNumber, PyTile};
use crate::error::to_python;

scoped_thread_local!(static mut SETUP: Setup);

/// Runs `build`, during which the Python object that it is given stands for `setup`.
pub(super) fn lend<T>(setup: &mut Setup, build: impl FnOnce(PySetup) -> T) -> T {
    SETUP.set(setup, || build(PySetup))
}

fn with<T>(call: impl FnOnce(&mut Setup) -> Result<T, Error>) -> PyResult<T> {
    if !SETUP.is_set() {
        return Err(PyRuntimeError::new_err("a Setup can be used only while its handler is built"));
    }
    SETUP.with(call).map_err(to_python)
}

#[derive(FromPyObject)]
enum Written {
    Constant(i64),
    Text(String),
}

/// What a handler sees while it is built: the place to declare the items that it needs.
#[pyclass(name = "Setup", module = "keygrid", frozen)]
pub(super) struct PySetup;

#[pymethods]
impl PySetup {
    /// The glyph that the handler is being built for.
    #[getter]
    fn glyph(&self) -> PyResult<String> {
        with(|setup| Ok(setup.glyph().to_owned()))
    }

    /// The key called `name`. It is a kept key unless the rule file or another handler counts it.
    fn key(&self, name: &str) -> PyResult<PyItem> {
        with(|setup| Ok(PyItem(setup.key(name))))
    }

    /// The counter called `name`.
    fn counter(&self, name: &str) -> PyResult<PyItem> {
        with(|setup| Ok(PyItem(setup.counter(name))))
    }

    /// A number in the state for the handler to remember something in. It starts at 0.
    fn slot(&self, name: &str) -> PyResult<PyItem> {
        with(|setup| Ok(PyItem(setup.slot(name))))
    }

    /// The tile of a glyph, to turn cells into or to look for.
    fn tile(&self, glyph: &str) -> PyResult<PyTile> {
        with(|setup| setup.tile(glyph).map(PyTile))
    }

    /// A numeric parameter as a rule file writes it: a constant, or the name of a header number.
    fn number(&self, written: Written) -> PyResult<PyNumber> {
        let value = match written {
            Written::Constant(number) => serde_json::Value::from(number),
            Written::Text(text) => text.into(),
        };
        with(|setup| {
            let quantity: Quantity =
                serde_json::from_value(value).map_err(|cause| Error::new(cause.to_string()))?;
            setup.number(&quantity).map(PyNumber)
        })
    }
}
