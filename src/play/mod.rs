//! The game in the terminal.

mod controls;
mod game;
mod messages;
mod outlook;
mod screen;
#[cfg(test)]
mod tests;

use std::io::{self, IsTerminal};
use std::time::Duration;

use ratatui::crossterm::cursor::Show;
use ratatui::crossterm::event::{self, Event, KeyEventKind};
use ratatui::crossterm::execute;

use crate::budget::Budget;
use crate::error::Error;
use crate::ruleset::Level;
use crate::view::wants_color;
use game::Game;

/// How often to look whether a search has ended.
const POLL_INTERVAL: Duration = Duration::from_millis(30);

/// Lets the user play `level` until they quit. Each search for a hint or a dead end gets `budget`,
/// on a thread of its own.
///
/// The terminal is restored on return and on a panic.
///
/// # Errors
/// If standard output is not a terminal, or the terminal fails.
pub fn run(level: &Level, budget: &Budget) -> Result<(), Error> {
    if !io::stdout().is_terminal() {
        return Err(Error::new("playing needs a terminal")
            .with_help("`keygrid replay` walks a route without one"));
    }
    let result = event_loop(Game::new(level, budget.clone()));
    restore_terminal();
    result.map_err(|cause| Error::new(format!("the terminal failed: {cause}")))
}

/// Gives back the terminal that [`run`] took over.
pub(crate) fn restore_terminal() {
    // A terminal that is gone needs no restoring.
    let _ = ratatui::try_restore();
    let _ = execute!(io::stdout(), Show);
}

fn event_loop(mut game: Game) -> io::Result<()> {
    let mut terminal = ratatui::try_init()?;
    let is_colored = wants_color();
    loop {
        terminal.draw(|frame| screen::draw(&game, is_colored, frame))?;
        while !game.poll_searches() && !event::poll(POLL_INTERVAL)? {}
        // Keys that came in a burst are all played before the next picture.
        while event::poll(Duration::ZERO)? {
            if let Event::Key(key) = event::read()?
                && key.kind != KeyEventKind::Release
                && controls::press(&mut game, key).is_break()
            {
                return Ok(());
            }
        }
    }
}
