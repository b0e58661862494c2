//! A level, with what can be asked of it beside solving and checking.

use std::sync::Arc;

use keygrid::report::{Diagram, Reporter, verdict_text};
use keygrid::view::{self, Scene, Show, Theme};
use keygrid::{Error, Level, Solver, Verdict};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::{choose, to_python};
use crate::limits::Limits;
use crate::workers;

#[pyclass(frozen, from_py_object, module = "keygrid._native")]
#[derive(Clone)]
pub(crate) struct NativeLevel {
    pub(crate) level: Arc<Level>,
    /// Its number in its input, counted from 1.
    #[pyo3(get)]
    pub(crate) case: usize,
    pub(crate) file: Option<Arc<str>>,
}

/// The fields of a `keygrid.Verdict`, in their order.
type VerdictFields = (&'static str, Option<u64>, Option<u64>, Option<usize>, String);

type Painter = fn(Scene) -> Result<Vec<u8>, Error>;

const PAINTERS: &[(&str, Painter)] = &[
    ("text", |scene| scene.explain().map(String::into_bytes)),
    ("svg", |scene| scene.svg().map(String::into_bytes)),
    ("png", |scene| scene.png()),
    ("gif", |scene| scene.gif()),
    ("html", |scene| view::page(&[scene]).map(String::into_bytes)),
];
const SHOWS: &[(&str, Show)] = &[
    ("auto", Show::Auto),
    ("route", Show::Route),
    ("rounds", Show::Rounds),
    ("findings", Show::Findings),
    ("map", Show::Map),
];
const THEMES: &[(&str, Theme)] = &[("dark", Theme::Dark), ("light", Theme::Light)];

impl NativeLevel {
    pub(crate) fn new(level: Level) -> Self {
        Self { level: level.into(), case: 1, file: None }
    }

    pub(crate) fn reporter(&self) -> Reporter<'_> {
        let reporter = Reporter::new(&self.level).with_case(self.case);
        self.file.as_deref().map_or(reporter, |file| reporter.with_file(file))
    }
}

#[pymethods]
impl NativeLevel {
    #[getter]
    pub(crate) fn height(&self) -> u32 {
        self.level.grid().height()
    }

    #[getter]
    pub(crate) fn width(&self) -> u32 {
        self.level.grid().width()
    }

    #[getter]
    fn name(&self) -> Option<&str> {
        self.level.name()
    }

    #[getter]
    fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.level.warnings().to_vec()
    }

    /// The name of each cell's tile, in reading order.
    fn tile_names(&self) -> Vec<&str> {
        let rules = self.level.rules();
        self.level
            .grid()
            .iter()
            .map(|(_, tile)| rules.tile_name(tile).unwrap_or_default())
            .collect()
    }

    fn replay(&self, route: &str, budget: &Bound<PyDict>) -> PyResult<VerdictFields> {
        let level = self.level.clone();
        let route = level.rules().parse_route(route).map_err(to_python)?;
        let limits = Limits::from_keywords(budget)?;
        workers::run(budget.py(), move |cancel| {
            let verdict = Solver::new().with_budget(limits.until(cancel)).replay(&level, &route);
            let text = verdict_text(&verdict, &route).trim_end().to_owned();
            Ok(match verdict {
                Verdict::Wins { cost, collected, .. } => {
                    ("wins", Some(cost), collected, None, text)
                }
                Verdict::Illegal { index, .. } => ("illegal", None, None, Some(index), text),
                Verdict::Dies { index, .. } => ("dies", None, None, Some(index), text),
                Verdict::Unfinished => ("unfinished", None, None, None, text),
                Verdict::FallsShort { collected, .. } => {
                    ("falls-short", None, Some(collected), None, text)
                }
                _ => ("unknown", None, None, None, text),
            })
        })
    }

    /// The JSON of `keygrid graph`; `None` if the budget ran out.
    fn graph(&self, states: bool, budget: &Bound<PyDict>) -> PyResult<Option<Vec<u8>>> {
        let level = self.level.clone();
        let limits = Limits::from_keywords(budget)?;
        workers::run(budget.py(), move |cancel| {
            let diagram = if states {
                Diagram::of_states(&level, &limits.until(cancel))
            } else {
                Ok(Diagram::of_regions(&level))
            };
            let Ok(diagram) = diagram else { return Ok(None) };
            let mut json = Vec::new();
            diagram.write_json(&mut json).map_err(|cause| Error::new(cause.to_string()))?;
            Ok(Some(json))
        })
    }

    fn draw(
        &self,
        format: &str,
        show: &str,
        theme: &str,
        budget: &Bound<PyDict>,
    ) -> PyResult<Vec<u8>> {
        let level = self.level.clone();
        let paint = choose("format", format, PAINTERS).map_err(to_python)?;
        let show = choose("thing to show", show, SHOWS).map_err(to_python)?;
        let theme = choose("theme", theme, THEMES).map_err(to_python)?;
        let limits = Limits::from_keywords(budget)?;
        workers::run(budget.py(), move |cancel| {
            let scene = Scene::new(&level).with_show(show).with_theme(theme);
            paint(scene.with_budget(limits.until(cancel)))
        })
    }
}
