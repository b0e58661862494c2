//! The keyword arguments that limit a search.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use keygrid::{Budget, OutOfBudget};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// A budget, with its time-out kept where it can be read.
#[derive(Clone)]
pub(crate) struct Limits {
    budget: Budget,
    pub(crate) timeout: Option<Duration>,
}

impl Limits {
    pub(crate) fn from_keywords(keywords: &Bound<PyDict>) -> PyResult<Self> {
        let mut budget = Budget::new();
        let mut timeout = None;
        for (name, value) in keywords {
            match name.extract::<&str>()? {
                "timeout" | "max_states" | "max_memory" if value.is_none() => {}
                "timeout" => {
                    let seconds = Duration::try_from_secs_f64(value.extract()?).map_err(|_| {
                        PyValueError::new_err("timeout must be a finite number of 0 or more")
                    })?;
                    timeout = Some(seconds);
                    budget = budget.with_timeout(seconds);
                }
                "max_states" => budget = budget.with_max_states(value.extract()?),
                "max_memory" => budget = budget.with_max_memory(value.extract()?),
                name => {
                    let message = format!("unexpected keyword argument '{name}'");
                    return Err(PyTypeError::new_err(message));
                }
            }
        }
        Ok(Self { budget, timeout })
    }

    /// The budget of a search that ends when `cancel` is set.
    pub(crate) fn until(&self, cancel: &Arc<AtomicBool>) -> Budget {
        self.budget.clone().with_cancel(cancel.clone())
    }

    /// The budget with another time-out.
    pub(crate) fn within(&self, timeout: Duration) -> Budget {
        self.budget.clone().with_timeout(timeout)
    }
}

/// The keyword whose limit was reached.
pub(crate) fn keyword_of(cause: OutOfBudget) -> &'static str {
    match cause {
        OutOfBudget::States => "max_states",
        OutOfBudget::Memory => "max_memory",
        _ => "timeout",
    }
}
