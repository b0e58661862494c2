//! The `Step` that a Python handler is given.

use keygrid::{Outcome, Step};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyRuntimeError, PyTypeError};
use pyo3::prelude::*;
use scoped_tls_hkt::scoped_thread_local;

use super::request::{Dialogue, Reply, Request};
use super::values::{PyDirection, PyItem, PyNumber, PyOutcome, PyTile, to_position};

/// Answers the requests of the handler that is running.
type Server<'a> = dyn FnMut(Request) -> Option<Reply> + 'a;

scoped_thread_local!(static mut SERVER: for<'a> &'a mut Server<'a>);

/// Calls `method` of a handler on `step`, and appends its requests to `dialogue`.
///
/// The requests that `dialogue` holds at first have been performed already, so the handler gets
/// their recorded replies.
pub(super) fn call(
    method: &Bound<PyAny>,
    step: &mut Step,
    dialogue: &mut Dialogue,
) -> PyResult<Outcome> {
    let mut asked = 0;
    let mut server = |request: Request| {
        if asked == dialogue.len() {
            dialogue.push((request.clone(), request.perform(step)));
        }
        let (recorded, reply) = &dialogue[asked];
        asked += 1;
        (*recorded == request).then_some(*reply)
    };
    let result = SERVER.set(&mut server, || method.call1((PyStep,)))?;
    if asked < dialogue.len() {
        return Err(impure());
    }
    match result.extract::<PyOutcome>() {
        Ok(outcome) => Ok(outcome.0),
        Err(_) => {
            let name = method.getattr("__qualname__")?;
            Err(PyTypeError::new_err(format!("{name} must return an Outcome, not {result:?}")))
        }
    }
}

fn impure() -> PyErr {
    PyRuntimeError::new_err(
        "a handler answered one question in two ways; it may depend only on its step",
    )
}

fn ask(py: Python, request: Request) -> PyResult<Py<PyAny>> {
    if !SERVER.is_set() {
        return Err(PyRuntimeError::new_err("a Step can be used only while its handler is called"));
    }
    match SERVER.with(|server| server(request)).ok_or_else(impure)? {
        Reply::Nothing => Ok(py.None()),
        Reply::Bool(yes) => yes.into_py_any(py),
        Reply::Count(count) => count.into_py_any(py),
        Reply::Direction(direction) => PyDirection(direction).into_py_any(py),
        Reply::Position(cell) => (cell.row, cell.column).into_py_any(py),
        Reply::Tile(tile) => PyTile(tile).into_py_any(py),
    }
}

/// One step of one walker: a handler's way to read and change the state.
#[pyclass(name = "Step", module = "keygrid", frozen)]
pub(super) struct PyStep;

#[pymethods]
impl PyStep {
    /// Whether `item` is held at all.
    fn holds(&self, py: Python, item: PyItem) -> PyResult<Py<PyAny>> {
        ask(py, Request::Holds(item.0))
    }

    /// How many of `item` are held: 0 or 1 for a kept key, the value for a slot.
    fn count(&self, py: Python, item: PyItem) -> PyResult<Py<PyAny>> {
        ask(py, Request::Count(item.0))
    }

    /// How many kept keys are held.
    #[getter]
    fn key_count(&self, py: Python) -> PyResult<Py<PyAny>> {
        ask(py, Request::KeyCount)
    }

    /// The value of `number` on this level.
    fn value(&self, py: Python, number: PyNumber) -> PyResult<Py<PyAny>> {
        ask(py, Request::Value(number.0))
    }

    /// The way the walker is moving; `None` if it arrives by a warp.
    #[getter]
    fn direction(&self, py: Python) -> PyResult<Py<PyAny>> {
        ask(py, Request::Direction)
    }

    /// Sets the count of `item`, up to its maximum.
    fn set(&self, py: Python, item: PyItem, count: u32) -> PyResult<Py<PyAny>> {
        ask(py, Request::Set(item.0, count))
    }

    /// Adds `amount` of `item`. Returns False, and adds none, if that passes the carrying limit.
    #[pyo3(signature = (item, amount = 1))]
    fn gain(&self, py: Python, item: PyItem, amount: u32) -> PyResult<Py<PyAny>> {
        ask(py, Request::Gain(item.0, amount))
    }

    /// Uses up `amount` of `item`. Returns False, and uses none, if fewer are held.
    #[pyo3(signature = (item, amount = 1))]
    fn spend(&self, py: Python, item: PyItem, amount: u32) -> PyResult<Py<PyAny>> {
        ask(py, Request::Spend(item.0, amount))
    }

    /// Makes this step cost `cost`, in place of the move's own cost.
    fn set_cost(&self, py: Python, cost: u32) -> PyResult<Py<PyAny>> {
        ask(py, Request::SetCost(cost))
    }

    /// Makes this step cost `extra` more.
    fn add_cost(&self, py: Python, extra: u32) -> PyResult<Py<PyAny>> {
        ask(py, Request::AddCost(extra))
    }

    /// `Outcome.BLOCKED` with a reason, such as "needs a key". Return it.
    fn refuse(&self, py: Python, reason: String) -> PyResult<PyOutcome> {
        ask(py, Request::Refuse(reason)).map(|_| PyOutcome(Outcome::Blocked))
    }

    /// Takes this cell off the map, which leaves floor.
    fn take(&self, py: Python) -> PyResult<Py<PyAny>> {
        ask(py, Request::Take)
    }

    /// Turns this cell into `tile`.
    fn turn_into(&self, py: Python, tile: PyTile) -> PyResult<Py<PyAny>> {
        ask(py, Request::TurnInto(tile.0))
    }

    /// The row and the column of this cell. A handler that reads it is not LOCAL.
    #[getter]
    fn position(&self, py: Python) -> PyResult<Py<PyAny>> {
        ask(py, Request::Position)
    }

    /// The cell one move from this one, if there is one. Not LOCAL.
    fn neighbor(&self, py: Python, direction: PyDirection) -> PyResult<Py<PyAny>> {
        ask(py, Request::Neighbor(direction.0))
    }

    /// The tile now at `position`, if that is on the map. Not LOCAL.
    fn tile_at(&self, py: Python, position: (u32, u32)) -> PyResult<Py<PyAny>> {
        ask(py, Request::TileAt(to_position(position)))
    }

    /// Whether `position` is now plain floor. Not LOCAL.
    fn is_floor(&self, py: Python, position: (u32, u32)) -> PyResult<Py<PyAny>> {
        ask(py, Request::IsFloor(to_position(position)))
    }

    /// Whether a walker stands at `position`. Not LOCAL.
    fn has_walker(&self, py: Python, position: (u32, u32)) -> PyResult<Py<PyAny>> {
        ask(py, Request::HasWalker(to_position(position)))
    }

    /// Turns the cell at `position` into `tile`. Not LOCAL.
    fn set_tile(&self, py: Python, position: (u32, u32), tile: PyTile) -> PyResult<Py<PyAny>> {
        ask(py, Request::SetTile(to_position(position), tile.0))
    }

    /// Turns the cell at `position` into floor. Not LOCAL.
    fn clear(&self, py: Python, position: (u32, u32)) -> PyResult<Py<PyAny>> {
        ask(py, Request::Clear(to_position(position)))
    }
}
