//! `keygrid render`.

use std::path::{Path, PathBuf};

use super::context::Context;
use super::options::BudgetArgs;
use super::output::{Exit, Failure, save};
use super::progress::Spinner;
use super::source::{LevelArgs, tell_warnings};
use crate::view::{self, Scene, Show, Theme};
use crate::{Error, Level};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  keygrid render examples/museum.txt -o museum.svg
  keygrid render examples/museum.txt --show route -o walk.gif
  keygrid render examples/museum.txt -o museum.html

A page holds every case of the file unless --case picks one.")]
pub(super) struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// The file to write: .svg, .png, .gif or .html
    #[arg(short, long, alias = "output", value_name = "FILE")]
    out: PathBuf,
    /// What to draw on the map [default: rounds if the goal is a count, else findings if the level is faulty, else route]
    #[arg(long, value_name = "WHAT")]
    show: Option<ShowArg>,
    /// The colours of a picture; a page follows the browser
    #[arg(long, default_value = "dark")]
    theme: ThemeArg,
    #[command(flatten)]
    budget: BudgetArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ShowArg {
    Route,
    Rounds,
    Findings,
    Map,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum ThemeArg {
    Dark,
    Light,
}

/// How a picture of one level is made; `None` for the page.
type Painter = Option<fn(&Scene) -> Result<Vec<u8>, Error>>;

pub(super) fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let painter = painter(&args.out)?;
    let mut source = args.level.source.source(context)?;
    source.takes_unfinished = matches!(args.show, None | Some(ShowArg::Map));
    let levels = match (painter, args.level.case) {
        (None, None) => {
            let cases = source.open(&args.level.file)?;
            view::read_for_page(cases).inspect(|levels| levels.iter().for_each(tell_warnings))?
        }
        _ => vec![args.level.pick(&source)?],
    };
    context.refuse_to_overwrite(&args.out)?;
    let spinner = Spinner::new();
    let scene = |(index, level): (usize, _)| {
        let case = args.level.case.map(usize::from).or((levels.len() > 1).then_some(index + 1));
        let scene = Scene::new(level).with_title(title(&args.level.file, level, case));
        let scene =
            scene.with_theme(if args.theme == ThemeArg::Dark { Theme::Dark } else { Theme::Light });
        scene.with_budget(args.budget.budget(&spinner)).with_show(match args.show {
            None if Level::is_unfinished(level) => Show::Map,
            None => Show::Auto,
            Some(ShowArg::Route) => Show::Route,
            Some(ShowArg::Rounds) => Show::Rounds,
            Some(ShowArg::Findings) => Show::Findings,
            Some(ShowArg::Map) => Show::Map,
        })
    };
    let scenes: Vec<Scene> = levels.iter().enumerate().map(scene).collect();
    let bytes = painter
        .map_or_else(|| view::page(&scenes).map(String::into_bytes), |paint| paint(&scenes[0]));
    spinner.clear();
    save(&args.out, &bytes?)?;
    Ok(Exit::Answered)
}

fn painter(output: &Path) -> Result<Painter, Error> {
    match output.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "svg" => Ok(Some(|scene| scene.svg().map(String::into_bytes))),
        "png" => Ok(Some(|scene| scene.png())),
        "gif" => Ok(Some(|scene| scene.gif())),
        "html" | "htm" => Ok(None),
        _ => Err(Error::new(format!(
            "cannot tell what to draw from the name `{}`",
            output.display()
        ))
        .with_help("end it in .svg, .png, .gif or .html")),
    }
}

fn title(file: &Path, level: &Level, case: Option<usize>) -> String {
    let file = file
        .file_name()
        .filter(|&name| name != "-")
        .map_or(level.rules().name().into(), |name| name.to_string_lossy());
    match (level.name(), case) {
        (Some(name), _) if name == file => name.into(),
        (Some(name), _) => format!("{file}: {name}"),
        (None, Some(case)) => format!("{file}, case {case}"),
        (None, None) => file.into(),
    }
}
