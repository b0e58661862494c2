use super::output::{Exit, Failure};
use crate::{Error, Registry};

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: Args, _: &Registry) -> Result<Exit, Failure> {
    Err(Error::new("this subcommand is not built yet").into())
}
