//! Cell handlers that are written in Python.
//!
//! The engine lends a handler its `Setup` and its `Step` only for the length of a call, and Python
//! cannot hold a borrow. So the Python objects of those names hold nothing. Their methods reach the
//! real one through a scoped thread-local variable, and raise an error outside such a call.

mod memo;
mod request;
mod rule;
mod setup;
mod step;
mod values;

pub(crate) use memo::without_memo;
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
pub(crate) use rule::add;

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(property_bits, module)?)?;
    module.add_class::<setup::PySetup>()?;
    module.add_class::<step::PyStep>()?;
    module.add_class::<values::PyDirection>()?;
    module.add_class::<values::PyItem>()?;
    module.add_class::<values::PyNumber>()?;
    module.add_class::<values::PyOutcome>()?;
    module.add_class::<values::PyTile>()
}

/// The bits of the property called `name`.
#[pyfunction]
fn property_bits(name: &str) -> PyResult<u32> {
    let property = keygrid::Properties::from_name(name);
    property.map(|property| property.bits()).ok_or_else(|| PyKeyError::new_err(name.to_owned()))
}
