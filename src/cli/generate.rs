//! `keygrid gen`.

use super::context::Context;
use super::options::InputArgs;
use super::output::{Exit, Failure, print, tell};
use super::progress::Spinner;
use super::source::RulesArg;
use crate::stress::{Generator, Guarantee, Style};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  keygrid gen --seed 7 --size 5x12 --cases 3
  keygrid gen --style worst --cases 100 > slow.txt
  keygrid gen --rules dungeon --size 9x21 --style rooms --no-soft-lock

By default it makes one case of up to 12x24, or of the largest size for --style worst.")]
pub(super) struct Args {
    #[command(flatten)]
    rules: RulesArg,
    #[command(flatten)]
    inputs: InputArgs,
    /// The shape of the grids [default: any but worst, case by case]
    #[arg(long, value_enum)]
    style: Option<StyleArg>,
    /// Only levels that are proved solvable
    #[arg(long)]
    solvable: bool,
    /// Only levels that are proved solvable and never strand the player
    #[arg(long)]
    no_soft_lock: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum StyleArg {
    /// Every cell drawn on its own
    Noise,
    /// Winding corridors with a few loops
    Maze,
    /// Rooms, with doors in their doorways
    Rooms,
    /// Doors along the way, each with its key behind the one before
    #[value(alias = "chains")]
    Chain,
    /// Doors, keys and goals on the border and in the corners
    Border,
    /// What takes programs longest
    Worst,
}

impl From<StyleArg> for Style {
    fn from(style: StyleArg) -> Self {
        match style {
            StyleArg::Noise => Self::Noise,
            StyleArg::Maze => Self::Maze,
            StyleArg::Rooms => Self::Rooms,
            StyleArg::Chain => Self::Chain,
            StyleArg::Border => Self::Border,
            StyleArg::Worst => Self::Worst,
        }
    }
}

pub(super) fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let spinner = Spinner::new();
    let shown = spinner.clone();
    let guarantee = match (args.no_soft_lock, args.solvable) {
        (true, _) => Guarantee::NoSoftLock,
        (false, true) => Guarantee::Solvable,
        (false, false) => Guarantee::Valid,
    };
    let mut generator = Generator::new(&args.rules.load(context)?)?
        .with_guarantee(guarantee)
        .with_progress(move |drawn| shown.show(|| format!("drawing grid {drawn}")));
    if let Some((height, width)) = args.inputs.size {
        generator = generator.with_size(height, width);
    }
    if let Some(cases) = args.inputs.cases {
        generator = generator.with_cases(cases);
    }
    if let Some(style) = args.style {
        generator = generator.with_style(style.into());
    }
    let input = generator.generate(args.inputs.seed);
    spinner.clear();
    let Some(input) = input? else {
        tell(
            "gave up: no level drawn could be proved as asked; try another --size, --style or --seed",
        );
        return Ok(Exit::OutOfBudget);
    };
    print(&input)?;
    Ok(Exit::Answered)
}
