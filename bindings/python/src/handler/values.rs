//! The small values that a handler deals in.

use keygrid::{Direction, Item, Number, Outcome, Position, Tile};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// A key, a counter or a slot, from `Setup`.
#[pyclass(name = "Item", module = "keygrid", frozen, eq, hash, from_py_object)]
#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) struct PyItem(pub(super) Item);

/// A kind of cell, from `Setup.tile`.
#[pyclass(name = "Tile", module = "keygrid", frozen, eq, hash, from_py_object)]
#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) struct PyTile(pub(super) Tile);

/// A number that may differ from level to level, from `Setup.number`. `Step.value` reads it.
#[pyclass(name = "Number", module = "keygrid", frozen, from_py_object)]
#[derive(Clone, Copy)]
pub(super) struct PyNumber(pub(super) Number);

/// The offset of one move.
#[pyclass(name = "Direction", module = "keygrid", frozen, eq, hash, from_py_object)]
#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) struct PyDirection(pub(super) Direction);

#[pymethods]
impl PyDirection {
    #[classattr]
    const UP: Self = Self(Direction::UP);
    #[classattr]
    const DOWN: Self = Self(Direction::DOWN);
    #[classattr]
    const LEFT: Self = Self(Direction::LEFT);
    #[classattr]
    const RIGHT: Self = Self(Direction::RIGHT);

    #[new]
    fn new(rows: i32, columns: i32) -> PyResult<Self> {
        let fault = || PyValueError::new_err("a direction is not zero, and at most 100 either way");
        Direction::new(rows, columns).map(Self).ok_or_else(fault)
    }

    /// The rows moved down; negative is up.
    #[getter]
    fn rows(&self) -> i32 {
        self.0.rows()
    }

    /// The columns moved right; negative is left.
    #[getter]
    fn columns(&self) -> i32 {
        self.0.columns()
    }

    /// The move that undoes this one.
    fn reversed(&self) -> Self {
        Self(self.0.reversed())
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Direction {}>", self.0)
    }
}

/// A handler's answer to a step.
#[pyclass(name = "Outcome", module = "keygrid", frozen, eq, hash, from_py_object)]
#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) struct PyOutcome(pub(super) Outcome);

#[pymethods]
impl PyOutcome {
    #[classattr]
    const PASS: Self = Self(Outcome::Pass);
    #[classattr]
    const BLOCKED: Self = Self(Outcome::Blocked);
    #[classattr]
    const DIE: Self = Self(Outcome::Die);
    #[classattr]
    const EXIT: Self = Self(Outcome::Exit);

    /// The walker must step on, at the usual cost of a move, unless that step is refused.
    #[staticmethod]
    fn slide(direction: PyDirection) -> Self {
        Self(Outcome::Slide(direction.0))
    }

    /// As `slide`, but the further step is free.
    #[staticmethod]
    fn carry(direction: PyDirection) -> Self {
        Self(Outcome::Carry(direction.0))
    }

    /// The walker is sent to a cell for free, and enters it with no direction.
    #[staticmethod]
    fn warp(position: (u32, u32)) -> Self {
        Self(Outcome::Warp(to_position(position)))
    }

    fn __repr__(&self) -> String {
        format!("<Outcome {:?}>", self.0)
    }
}

pub(super) fn to_position((row, column): (u32, u32)) -> Position {
    Position::new(row, column)
}
