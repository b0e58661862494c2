//! A rule set, and the ways in which it makes levels.

use std::collections::BTreeMap;
use std::panic::resume_unwind;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, PoisonError};

use keygrid::report::{RuleTests, Summary};
use keygrid::stress::{Generator, Guarantee, Style};
use keygrid::{Error, FileSystem, Registry, Route, RuleChooser, RuleSet, Solver};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;

use crate::array::Array;
use crate::error::{call_engine, choose, to_python};
use crate::level::NativeLevel;
use crate::limits::Limits;
use crate::{handler, workers};

/// The rule set for a file of no known type, as on the command line.
const DEFAULT_RULES: &str = "boj9328";

/// Files by path. They stand in for the disk when a pickled object is made again.
type Files = Vec<(PathBuf, PyBackedBytes)>;

/// A file system that notes which files are opened: those that a pickle must hold.
struct Recorder {
    file_system: FileSystem,
    opened: Arc<Mutex<Vec<PathBuf>>>,
}

impl Recorder {
    /// Reads `files`, or the disk if there are none.
    fn new(files: Option<Files>) -> Self {
        let opened = Arc::<Mutex<Vec<PathBuf>>>::default();
        let record = opened.clone();
        let file_system =
            files.map_or_else(FileSystem::disk, FileSystem::in_memory).with_watcher(move |path| {
                record.lock().unwrap_or_else(PoisonError::into_inner).push(path.into())
            });
        Self { file_system, opened }
    }

    fn paths(&self) -> Vec<PathBuf> {
        self.opened.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

#[pyfunction]
pub(crate) fn bundled_rule_sets() -> Vec<String> {
    Registry::builtin().rule_sets().map(str::to_owned).collect()
}

#[pyfunction]
pub(crate) fn rule_set_for_file(py: Python, path: PathBuf) -> PyResult<String> {
    let chooser = RuleChooser::new(Registry::builtin(), DEFAULT_RULES);
    call_engine(py, || Ok(chooser.rules_for(path)?.name().to_owned()))
}

#[pyclass(frozen, module = "keygrid._native")]
pub(crate) struct NativeRules {
    rules: RuleSet,
    /// The rule files that it was read from.
    #[pyo3(get)]
    paths: Vec<PathBuf>,
}

#[pymethods]
impl NativeRules {
    #[new]
    fn new(
        py: Python,
        source: &str,
        is_text: bool,
        handlers: BTreeMap<String, Py<PyAny>>,
        files: Option<Files>,
    ) -> PyResult<Self> {
        let recorder = Recorder::new(files);
        let mut registry = Registry::builtin().with_file_system(recorder.file_system.clone());
        for (name, factory) in handlers {
            registry = handler::add(registry, &name, factory);
        }
        let rules =
            call_engine(
                py,
                || if is_text { registry.parse(source) } else { registry.load(source) },
            )?;
        Ok(Self { rules, paths: recorder.paths() })
    }

    #[getter]
    fn name(&self) -> &str {
        self.rules.name()
    }

    #[getter]
    fn about(&self) -> &str {
        self.rules.about()
    }

    #[getter]
    fn text(&self) -> &str {
        self.rules.text()
    }

    fn summary(&self, py: Python) -> PyResult<String> {
        call_engine(py, || Ok(Summary::new(&self.rules)?.text()))
    }

    fn audit(&self, py: Python) -> PyResult<()> {
        let rules = self.rules.clone();
        workers::run(py, move |_| handler::without_memo(|| keygrid::audit(&rules)))
    }

    fn test(&self, budget: &Bound<PyDict>) -> PyResult<(Option<bool>, String)> {
        let rules = self.rules.clone();
        let limits = Limits::from_keywords(budget)?;
        workers::run(budget.py(), move |cancel| {
            let solver = Solver::new().with_budget(limits.until(cancel));
            let tests = handler::without_memo(|| RuleTests::run(&rules, &solver));
            Ok((tests.passed(), tests.text()))
        })
    }

    fn level_of_text(&self, py: Python, text: &str) -> PyResult<NativeLevel> {
        call_engine(py, || self.rules.level(text)).map(NativeLevel::new)
    }

    fn level_of_array(&self, py: Python, array: Array) -> PyResult<NativeLevel> {
        let builder = array.to_builder(py, &self.rules)?;
        call_engine(py, || builder.build()).map(NativeLevel::new)
    }

    /// The levels of the file at `path`, which reports call `name`, and the files that they need.
    fn read(
        &self,
        py: Python,
        path: PathBuf,
        name: Option<&str>,
        files: Option<Files>,
        start: Option<&str>,
        goal: Option<&str>,
    ) -> PyResult<(Vec<NativeLevel>, Vec<PathBuf>)> {
        let recorder = Recorder::new(files);
        let file: Option<Arc<str>> = name.map(Arc::from);
        let levels = call_engine(py, || {
            // The chooser refuses a map that rules for text would misread.
            let chooser = RuleChooser::new(Registry::builtin(), DEFAULT_RULES);
            let rules = chooser.with_rules(self.rules.clone()).rules_for(&path)?;
            let mut input = recorder.file_system.open(&path)?;
            if let Some(place) = start {
                input = input.with_start(place);
            }
            if let Some(place) = goal {
                input = input.with_goal(place);
            }
            let mut levels = Vec::new();
            for (case, level) in (1..).zip(rules.read(input)) {
                levels.push(NativeLevel { level: level?.into(), case, file: file.clone() });
            }
            Ok(levels)
        })?;
        Ok((levels, recorder.paths()))
    }

    /// Each move of a route, as text.
    fn split_route(&self, text: &str) -> PyResult<Vec<String>> {
        let route = self.rules.parse_route(text).map_err(to_python)?;
        Ok(route.moves().iter().map(|&one| Route::from_iter([one]).to_string()).collect())
    }

    fn generate(
        &self,
        py: Python,
        seed: u64,
        size: Option<(u32, u32)>,
        cases: Option<u32>,
        style: Option<&str>,
        guarantee: &str,
    ) -> PyResult<Option<String>> {
        let mut generator = call_engine(py, || {
            let generator =
                Generator::new(&self.rules)?.with_guarantee(guarantee_named(guarantee)?);
            Ok(match style {
                Some(name) => generator.with_style(style_named(name)?),
                None => generator,
            })
        })?;
        if let Some((height, width)) = size {
            generator = generator.with_size(height, width);
        }
        if let Some(cases) = cases {
            generator = generator.with_cases(cases);
        }
        workers::run(py, move |cancel| {
            // A generator takes no flag, so its watcher unwinds it. Nobody awaits the result then.
            let cancel = cancel.clone();
            let stop_if_cancelled = move |_| {
                if cancel.load(Ordering::Relaxed) {
                    resume_unwind(Box::new(()));
                }
            };
            generator.clone().with_progress(stop_if_cancelled).generate(seed)
        })
    }
}

fn guarantee_named(name: &str) -> Result<Guarantee, Error> {
    let all = [
        ("valid", Guarantee::Valid),
        ("solvable", Guarantee::Solvable),
        ("no-soft-lock", Guarantee::NoSoftLock),
    ];
    choose("guarantee", name, &all)
}

fn style_named(name: &str) -> Result<Style, Error> {
    let all = [
        ("noise", Style::Noise),
        ("maze", Style::Maze),
        ("rooms", Style::Rooms),
        ("chain", Style::Chain),
        ("border", Style::Border),
        ("worst", Style::Worst),
    ];
    choose("style", name, &all)
}
