//! A Python object as a [`CellRule`].

use keygrid::{CellRule, Description, Error, Outcome, Properties, Registry, Setup, Step};
use pyo3::prelude::*;
use serde_json::Value;

use super::memo::Memo;
use super::request::Dialogue;
use super::values::PyItem;
use super::{setup, step};
use crate::error::{self, unwind};

/// Adds the handler `name`, which `factory` builds from a `Setup` and its parameters in JSON.
pub(crate) fn add(registry: Registry, name: &str, factory: Py<PyAny>) -> Registry {
    registry.with_cell(keygrid::intern(name), move |params: Value, setup| {
        Python::attach(|py| match build(factory.bind(py), &params, setup) {
            Ok(built) => PythonRule::new(built),
            // The engine gives this error its place in the rule file.
            Err(exception) if exception.is_instance_of::<error::Error>(py) => {
                Err(to_rust(exception.value(py)).unwrap_or_else(|other| unwind(other)))
            }
            Err(exception) => unwind(exception),
        })
    })
}

fn build(factory: &Bound<PyAny>, params: &Value, setup: &mut Setup) -> PyResult<Built> {
    setup::lend(setup, |setup| factory.call1((setup, params.to_string())))?.extract()
}

fn to_rust(exception: &Bound<PyAny>) -> PyResult<Error> {
    let error = Error::new(exception.getattr("message")?.extract::<String>()?);
    Ok(match exception.getattr("help")?.extract::<Option<String>>()? {
        Some(help) => error.with_help(help),
        None => error,
    })
}

/// The attributes of a `keygrid._handler.Built`.
#[derive(FromPyObject)]
struct Built {
    enter: Py<PyAny>,
    leave: Option<Py<PyAny>>,
    properties: u32,
    role: String,
    name: Option<String>,
    color: Option<String>,
    symbol: Option<char>,
    gives: Vec<(PyItem, u32)>,
    needs: Vec<PyItem>,
}

struct PythonRule {
    enter: Method,
    leave: Option<Method>,
    properties: Properties,
    description: Description,
}

/// A bound method, with a memo if its handler is local.
struct Method {
    function: Py<PyAny>,
    memo: Option<Memo>,
}

impl PythonRule {
    fn new(built: Built) -> Result<Self, Error> {
        let role = serde_json::from_value(built.role.into())
            .map_err(|cause| Error::new(format!("the handler's role is wrong: {cause}")))?;
        let mut description = Description::new(role);
        description.name = built.name;
        description.color = built.color;
        description.symbol = built.symbol;
        description.gives =
            built.gives.iter().map(|&(item, count)| (item.0, count.into())).collect();
        description.needs = built.needs.iter().map(|item| item.0).collect();

        let properties = Properties::from_bits_truncate(built.properties);
        let is_local = properties.contains(Properties::LOCAL);
        let method = |function| Method { function, memo: is_local.then(Memo::default) };
        Ok(Self {
            enter: method(built.enter),
            leave: built.leave.map(method),
            properties,
            description,
        })
    }
}

impl Method {
    #[inline]
    fn call(&self, step: &mut Step) -> Outcome {
        match &self.memo {
            Some(memo) => memo.recall(step).unwrap_or_else(|done| self.call_python(step, done)),
            None => self.call_python(step, Dialogue::new()),
        }
    }

    #[inline(never)]
    fn call_python(&self, step: &mut Step, mut dialogue: Dialogue) -> Outcome {
        let result = Python::attach(|py| step::call(self.function.bind(py), step, &mut dialogue));
        let outcome = result.unwrap_or_else(|exception| unwind(exception));
        if let Some(memo) = &self.memo {
            memo.remember(dialogue, outcome);
        }
        outcome
    }
}

impl CellRule for PythonRule {
    fn enter(&self, step: &mut Step) -> Outcome {
        self.enter.call(step)
    }

    fn leave(&self, step: &mut Step) -> Outcome {
        self.leave.as_ref().map_or(Outcome::Pass, |leave| leave.call(step))
    }

    fn properties(&self) -> Properties {
        self.properties
    }

    fn describe(&self) -> Description {
        self.description.clone()
    }
}
