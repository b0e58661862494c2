//! Flags that mean the same in every subcommand that has them.

use std::num::NonZero;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::progress::Spinner;
use crate::{Budget, Error};

#[derive(clap::Args)]
#[command(next_help_heading = "Budget, for each case")]
pub(super) struct BudgetArgs {
    /// Give up past this many states, such as 5M
    #[arg(long, value_name = "N", value_parser = count)]
    max_states: Option<u64>,
    /// Give up past this much memory, such as 512M or 8G [default: 2G]
    #[arg(long, value_name = "SIZE", value_parser = memory)]
    max_memory: Option<u64>,
    /// Give up after this many seconds
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
}

impl BudgetArgs {
    /// The budget, with long searches shown on `spinner`.
    pub(super) fn budget(&self, spinner: &Spinner) -> Budget {
        let spinner = spinner.clone();
        self.unwatched().with_progress(move |progress| spinner.show_search(progress))
    }

    pub(super) fn unwatched(&self) -> Budget {
        let mut budget = Budget::default();
        if let Some(states) = self.max_states {
            budget = budget.with_max_states(states);
        }
        if let Some(bytes) = self.max_memory {
            budget = budget.with_max_memory(bytes);
        }
        if let Some(timeout) = self.timeout {
            budget = budget.with_timeout(timeout);
        }
        budget
    }
}

#[derive(clap::Args)]
pub(super) struct JobsArg {
    /// Use at most this many threads [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub(super) jobs: Option<NonZero<usize>>,
}

// What `gen` and `stress` generate.
#[derive(clap::Args)]
pub(super) struct InputArgs {
    /// Picks the inputs, alike on every machine
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(super) seed: u64,
    /// The rows and columns of a full-size grid: gen makes those, and stress works up to them
    #[arg(long, value_name = "HxW", value_parser = grid_size)]
    pub(super) size: Option<(u32, u32)>,
    /// The cases of a full-size input: gen makes that many, and stress works up to them
    #[arg(long, value_name = "N", value_parser = cases)]
    pub(super) cases: Option<u32>,
}

/// One of `names`, which the help and the completions then list.
pub(super) fn one_of<T>(
    names: impl Iterator<Item = &'static str>,
) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = Error> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse::<T>())
}

fn grid_size(text: &str) -> Result<(u32, u32), String> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(height, width)| side(height).zip(side(width)));
    size.ok_or_else(|| "expected rows and columns, such as 10x20".into())
}

fn cases(text: &str) -> Result<u32, String> {
    text.parse()
        .ok()
        .filter(|&count| count > 0)
        .ok_or_else(|| "expected a whole number of 1 or more".into())
}

/// Splits `1.5G` into its number and the power of its unit.
fn scaled(text: &str) -> Option<(f64, Option<i32>)> {
    let text = text.trim().to_ascii_uppercase().replace('_', "");
    let digits = text.trim_end_matches(char::is_alphabetic);
    let power = match text[digits.len()..].trim_end_matches("IB").trim_end_matches('B') {
        "" if digits.len() == text.len() => None,
        unit => Some(["", "K", "M", "G", "T"].iter().position(|&known| known == unit)? as i32),
    };
    Some((digits.trim().parse().ok().filter(|&number| number >= 0.0)?, power))
}

pub(super) fn count(text: &str) -> Result<u64, String> {
    match scaled(text) {
        Some((number, power)) if power != Some(0) => {
            Ok((number * 1000f64.powi(power.unwrap_or(0))).round() as u64)
        }
        _ => Err("expected a count such as 250000, 250K or 5M".into()),
    }
}

fn memory(text: &str) -> Result<u64, String> {
    match scaled(text) {
        Some((number, Some(power))) => Ok((number * 1024f64.powi(power)) as u64),
        // A smaller bare number is more likely meant as megabytes than as bytes.
        Some((number, None)) if number >= 65536.0 => Ok(number as u64),
        _ => Err("expected a size with its unit, such as 512M or 8G".into()),
    }
}

pub(super) fn seconds(text: &str) -> Result<Duration, String> {
    let (number, unit) =
        text.strip_suffix("ms").map_or((text.trim_end_matches('s'), 1.0), |number| (number, 1e-3));
    let seconds = number.trim().parse::<f64>().ok().filter(|&number| number > 0.0 && number < 1e9);
    seconds
        .map(|seconds| Duration::from_secs_f64(seconds * unit))
        .ok_or_else(|| "expected a positive number of seconds, such as 2.5".into())
}
