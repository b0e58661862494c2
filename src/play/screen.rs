//! The game's screen: a heading, the part of the map round the walker, and what there is to know.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};

use super::controls;
use super::game::Game;
use super::messages::{self, Tone};
use crate::view::{Overlays, Paint, Rgb, Situation, Square, TerminalCell, goal_heading};
use crate::words::{counted, printable};

/// A space at which no line breaks.
const GLUE: &str = "\u{a0}";

/// `ink` on `ground`, or no style at all on a terminal without colour.
fn style(is_colored: bool, ink: Rgb, ground: Rgb) -> Style {
    if !is_colored {
        return Style::new();
    }
    Style::new().fg(Color::Indexed(ink.ansi())).bg(Color::Indexed(ground.ansi())).bold()
}

pub(super) fn draw(game: &Game, is_colored: bool, frame: &mut Frame) {
    let level = game.looks.level;
    let situation = Situation::of(&game.looks, &mut game.walk().clone());
    let name = printable(level.name().unwrap_or(level.rules().name())).into_owned();
    let mut heading = Line::from(Span::styled(name, Style::new().bold()));
    if let Some(floor) = game.looks.plan.floor_name(game.shown_floor()) {
        let count = game.looks.plan.floor_count();
        heading.push_span(format!("  {floor} ({}/{count})", game.shown_floor() + 1));
    }
    heading.push_span(format!("  {}", goal_heading(level)));
    let (tone, status) = messages::status(game);
    let status_style = match tone {
        Tone::Plain => Style::new().dim(),
        Tone::Good => style(is_colored, Rgb::NIGHT, Rgb::GOOD).bold(),
        Tone::Bad => style(is_colored, Rgb::WHITE, Rgb::DANGER).bold(),
    };
    let reply = printable(&messages::reply(game).unwrap_or_default()).into_owned();
    let mut help = Line::default();
    for (key, does) in controls::help(game) {
        help.push_span(Span::styled(key, Style::new().bold()));
        let does = format!("{GLUE}{}  ", does.replace(' ', GLUE));
        help.push_span(Span::styled(does, Style::new().dim()));
    }

    let screen = frame.area();
    let rows = |line: &Line| line.width().div_ceil(screen.width.max(1).into()).clamp(1, 3) as u16;
    // Spare rows take most wrapped messages, so that the map does not jump when one comes.
    let fewest_rows = rows(&help) + 4;
    let inventory = inventory(game, &situation, is_colored);
    let lines = vec![inventory, Span::styled(status, status_style).into(), reply.into(), help];
    let text_rows = lines.iter().map(rows).sum::<u16>().max(fewest_rows).min(screen.height / 2);
    let parts = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(text_rows)];
    let [top, map, bottom] = Layout::vertical(parts).areas(screen);
    frame.render_widget(heading, top);
    draw_map(game, &situation, is_colored, map, frame);
    frame.render_widget(Paragraph::new(lines).wrap(Wrap { trim: true }), bottom);
}

/// The moves made, what is held, and the situation's notes.
fn inventory(game: &Game, situation: &Situation, is_colored: bool) -> Line<'static> {
    let cost = game.walk().cost();
    let spent = match game.looks.level.limit {
        Some(limit) => format!(", cost {cost} of {limit}"),
        None if cost != game.moves_made() as u64 => format!(", cost {cost}"),
        None => String::new(),
    };
    let mut line = Line::from(format!("{}{spent}  ", counted(game.moves_made(), "move")));
    let held = game.looks.held(game.walk().state().inventory());
    if !held.is_empty() {
        line.push_span("holding ");
    } else if situation.notes.is_empty() {
        line.push_span("holding nothing");
    }
    for item in held {
        let (open, close) = if is_colored { (GLUE, GLUE) } else { ("[", "]") };
        let chip = style(is_colored, item.color.ink(), item.color);
        line.push_span(Span::styled(format!("{open}{}{close}", item.text), chip));
        line.push_span(" ");
    }
    line.push_span(situation.notes.join(", "));
    line
}

/// Which of `length` cells to show first in `room`. They are centred if they fit with a `margin`
/// on each side, and else scrolled to `focus`.
fn scroll(length: i32, margin: i32, room: i32, focus: i32) -> i32 {
    if length + 2 * margin <= room {
        (length - room) / 2
    } else {
        (focus - room / 2).clamp(-margin, length + margin - room)
    }
}

/// Draws one floor.
fn draw_map(game: &Game, situation: &Situation, is_colored: bool, area: Rect, frame: &mut Frame) {
    let level = game.looks.level;
    let plan = &game.looks.plan;
    let state = game.walk().state();
    let floor = plan.floor(game.shown_floor());
    let margin = i32::from(level.topology().has_outside() && game.shown_floor() == 0);
    let aim = game.aim();
    let in_view = aim.filter(|&aim| floor.grown(margin).contains(aim));
    let focus = in_view.unwrap_or(game.square_of(game.walker));
    // Another floor is scrolled as the walker's own is.
    let focus_floor = plan.floor(plan.cell(focus).map_or(0, |cell| plan.floor_of(cell)));
    let overlays = Overlays::new(&game.looks, state.time());
    let goals = game.looks.goal_cells();
    let columns = area.width / 2;
    let left = floor.left + scroll(floor.width, margin, columns.into(), focus.0 - focus_floor.left);
    let top =
        floor.top + scroll(floor.height, margin, area.height.into(), focus.1 - focus_floor.top);
    let walkers: Vec<Square> =
        (0..state.walkers.len()).map(|index| game.square_of(index)).collect();

    let draw_square = |square: Square| {
        let mut chosen_first = [game.walker].into_iter().chain(0..walkers.len());
        if let Some(walker) = chosen_first.find(|&walker| walkers[walker] == square) {
            let number = (walkers.len() > 1).then_some(walker + 1);
            let drawn = TerminalCell::walker(number, situation.heading.filter(|_| walker == 0));
            let style = match walker == game.walker {
                true if is_colored => style(true, drawn.ink, drawn.ground),
                true => Style::new().reversed(),
                false => style(is_colored, drawn.ink, Rgb::PLAIN),
            };
            return Some((drawn.text, style));
        }
        let cell = plan.cell(square)?;
        let is_aim = aim == Some(square);
        let mark = match goals.binary_search(&cell) {
            _ if is_aim => '◂',
            Ok(_) => '⚑',
            Err(_) => ' ',
        };
        let tile = state.tile_at(level.grid(), cell);
        let overlay = overlays.at(cell);
        let is_open = situation.is_open(tile);
        let drawn =
            TerminalCell::on_map(&game.looks, (cell, tile), &overlay, is_open, Paint::FLOOR, mark);
        let style = style(is_colored, drawn.ink, drawn.ground);
        Some((drawn.text, if is_aim { style.reversed() } else { style }))
    };
    for row in 0..area.height {
        for column in 0..columns {
            let square = (left + i32::from(column), top + i32::from(row));
            if floor.grown(margin).contains(square)
                && let Some((text, style)) = draw_square(square)
            {
                frame.buffer_mut().set_string(area.x + 2 * column, area.y + row, text, style);
            }
        }
    }
}
