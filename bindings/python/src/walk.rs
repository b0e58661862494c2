//! A game in progress.

use std::collections::BTreeMap;

use keygrid::{Error, Fate, Move, Route, Walk};
use pyo3::prelude::*;

use crate::error::call_engine;
use crate::level::NativeLevel;

/// The row and the column of each cell that a move entered.
type Entered = Vec<(u32, u32)>;

#[pyclass(module = "keygrid._native")]
#[derive(Clone)]
pub(crate) struct NativeWalk {
    walk: Walk<'static>,
    made: Vec<Move>,
}

#[pymethods]
impl NativeWalk {
    #[new]
    fn new(level: NativeLevel) -> Self {
        Self { walk: Walk::owning(level.level), made: Vec::new() }
    }

    fn copy(&self) -> Self {
        self.clone()
    }

    /// The cells that the move entered, or why it was refused.
    fn step(&mut self, py: Python, text: &str) -> PyResult<(Entered, Option<String>)> {
        call_engine(py, || {
            let &[next] = self.walk.level().rules().parse_route(text)?.moves() else {
                return Err(Error::new(format!("`{text}` is not exactly one move")));
            };
            Ok(match self.walk.step(next) {
                Ok(cells) => {
                    self.made.push(next);
                    (cells.iter().map(|cell| (cell.row, cell.column)).collect(), None)
                }
                Err(refusal) => (Vec::new(), Some(refusal.reason)),
            })
        })
    }

    fn moves(&self, py: Python) -> PyResult<Vec<String>> {
        let moves = call_engine(py, || Ok(self.walk.moves()))?;
        Ok(moves.into_iter().map(|one| Route::from_iter([one]).to_string()).collect())
    }

    fn remainder(&self, py: Python) -> PyResult<NativeLevel> {
        call_engine(py, || Ok(self.walk.remainder())).map(NativeLevel::new)
    }

    #[getter]
    fn route(&self) -> String {
        Route::from_iter(self.made.iter().copied()).to_string()
    }

    #[getter]
    fn cost(&self) -> u64 {
        self.walk.cost()
    }

    #[getter]
    fn fate(&self) -> &'static str {
        match self.walk.state().fate() {
            Fate::Playing => "playing",
            Fate::Won => "won",
            _ => "dead",
        }
    }

    #[getter]
    fn walkers(&self) -> Vec<Option<(u32, u32)>> {
        self.walk.state().walkers().map(|at| at.map(|cell| (cell.row, cell.column))).collect()
    }

    #[getter]
    fn inventory(&self) -> BTreeMap<&str, u32> {
        let held = self.walk.state().inventory();
        let counts = self.walk.level().rules().items().map(|(item, name)| (name, held.count(item)));
        counts.filter(|&(_, count)| count > 0).collect()
    }
}
