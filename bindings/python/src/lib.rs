//! The native half of the Python package. It converts values and calls the library's public API.
//!
//! The classes that users meet, and their documentation, are in `python/keygrid`. `_native.pyi`
//! there gives the types of everything here.

mod array;
mod error;
mod handler;
mod level;
mod limits;
mod rules;
mod search;
mod walk;
mod workers;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the command line, and returns its exit code.
#[pyfunction]
fn run_command_line(py: Python, args: Vec<OsString>) -> u8 {
    py.detach(|| keygrid::cli::run_with_args(keygrid::Registry::builtin(), args))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<level::NativeLevel>()?;
    module.add_class::<rules::NativeRules>()?;
    module.add_class::<walk::NativeWalk>()?;
    module.add_function(wrap_pyfunction!(run_command_line, module)?)?;
    module.add_function(wrap_pyfunction!(rules::bundled_rule_sets, module)?)?;
    module.add_function(wrap_pyfunction!(rules::rule_set_for_file, module)?)?;
    module.add_function(wrap_pyfunction!(search::solve, module)?)?;
    module.add_function(wrap_pyfunction!(search::check, module)?)?;
    handler::register(module)
}
