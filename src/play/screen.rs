//! The game's screen: a heading, the part of the map round the walker, and what there is to know.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};

use super::controls;
use super::game::{Game, Tone};
use crate::model::Position;
use crate::view::{Block, Paint, Rgb, Spot, Status, goal};
use crate::words::{counted, printable};

/// Styles, with or without colour.
#[derive(Clone, Copy)]
struct Pen(bool);

impl Pen {
    fn on(self, ink: Rgb, ground: Rgb) -> Style {
        if self.0 {
            Style::new().fg(Color::Indexed(ink.ansi())).bg(Color::Indexed(ground.ansi())).bold()
        } else {
            Style::new()
        }
    }
}

pub(super) fn draw(game: &Game, colored: bool, frame: &mut Frame) {
    let (pen, level, status) =
        (Pen(colored), game.looks.level, Status::of(&game.looks, game.walk().state()));
    let name = printable(level.name().unwrap_or(level.rules().name())).into_owned();
    let heading = Line::from_iter([
        Span::styled(name, Style::new().bold()),
        format!("  {}", goal(level)).into(),
    ]);
    let (tone, standing) = game.standing();
    let standing = match tone {
        Tone::Plain => Span::styled(standing, Style::new().dim()),
        Tone::Good => Span::styled(standing, pen.on(Rgb::NIGHT, Rgb::GOOD).bold()),
        Tone::Bad => Span::styled(standing, pen.on(Rgb::WHITE, Rgb(0xc01020)).bold()),
    };
    let reply = printable(&game.reply().unwrap_or_default()).into_owned();
    // A space that never breaks keeps each key on the line of its word.
    let key = |(key, does): (String, String)| {
        [
            Span::styled(key, Style::new().bold()),
            Span::styled(format!("\u{a0}{}  ", does.replace(' ', "\u{a0}")), Style::new().dim()),
        ]
    };
    let help = Line::from_iter(controls::help(game).into_iter().flat_map(key));
    let lines = [inventory(game, &status, pen), standing.into(), reply.into(), help];
    let rows = |line: &Line| {
        (1 + line.width().saturating_sub(1) / usize::from(frame.area().width.max(1))).min(3) as u16
    };
    // Two spare rows take most wrapped messages, so that the map does not jump when one comes.
    let below =
        lines.iter().map(rows).sum::<u16>().max(rows(&lines[3]) + 4).min(frame.area().height / 2);
    let [top, map, bottom] =
        Layout::vertical([Constraint::Length(1), Constraint::Fill(1), Constraint::Length(below)])
            .areas(frame.area());
    frame.render_widget(heading, top);
    draw_map(game, &status, pen, map, frame);
    frame.render_widget(Paragraph::new(lines.to_vec()).wrap(Wrap { trim: true }), bottom);
}

fn inventory(game: &Game, status: &Status, pen: Pen) -> Line<'static> {
    let (cost, moves) = (game.walk().cost(), game.moves_made());
    let spent = match game.looks.level.limit {
        Some(limit) => format!(", cost {cost} of {limit}"),
        None if cost != moves as u64 => format!(", cost {cost}"),
        None => String::new(),
    };
    let holding = if status.held.is_empty() && status.notes.is_empty() {
        "holding nothing"
    } else if status.held.is_empty() {
        ""
    } else {
        "holding "
    };
    let held = status.held.iter().flat_map(|held| {
        let text =
            if pen.0 { format!("\u{a0}{}\u{a0}", held.text) } else { format!("[{}]", held.text) };
        [Span::styled(text, pen.on(held.color.ink(), held.color)), " ".into()]
    });
    let lead = Span::from(format!("{}{spent}  {holding}", counted(moves, "move")));
    Line::from_iter([lead].into_iter().chain(held).chain([status.notes.join(", ").into()]))
}

/// The first of `length` cells to show in `room`: centred if they fit, else scrolled to `focus`.
fn scroll(length: i32, ring: i32, room: i32, focus: i32) -> i32 {
    if length + 2 * ring <= room {
        (length - room) / 2
    } else {
        (focus - room / 2).clamp(-ring, length + ring - room)
    }
}

fn draw_map(game: &Game, status: &Status, pen: Pen, area: Rect, frame: &mut Frame) {
    let (level, state) = (game.looks.level, game.walk().state());
    let (grid, ring) = (level.grid(), i32::from(level.topology().has_outside()));
    let aim = game.menu.first().copied().or(game.hint()).and_then(|next| game.target(next));
    let focus: Spot = aim.unwrap_or(game.spot_of(game.walker));
    let left = scroll(grid.width() as i32, ring, i32::from(area.width / 2), focus.0);
    let top = scroll(grid.height() as i32, ring, area.height.into(), focus.1);
    let walkers: Vec<Spot> = (0..state.walkers.len()).map(|walker| game.spot_of(walker)).collect();
    let goal = level.goal.cell();
    for (row, column) in
        (0..area.height).flat_map(|row| (0..area.width / 2).map(move |column| (row, column)))
    {
        let here = (left + i32::from(column), top + i32::from(row));
        let cell = Position::new(here.1 as u32, here.0 as u32);
        let walker = [game.walker]
            .into_iter()
            .chain(0..walkers.len())
            .find(|&walker| walkers[walker] == here);
        let mark = if aim == Some(here) {
            '◂'
        } else if goal == Some(cell) {
            '⚑'
        } else {
            ' '
        };
        let block = match walker {
            Some(walker) => Block::walker(
                (walkers.len() > 1).then_some(walker + 1),
                status.heading.filter(|_| walker == 0),
            ),
            None if grid.contains(cell) => {
                let tile = state.tile_at(grid, cell);
                Block::new(game.looks.of(tile), status.open.contains(&tile), Paint::FLOOR, mark)
            }
            None => continue,
        };
        let style = match walker {
            Some(walker) if walker != game.walker => pen.on(block.ink, Rgb::PLAIN),
            Some(_) if !pen.0 => Style::new().reversed(),
            _ if aim == Some(here) => pen.on(block.ink, block.ground).reversed(),
            _ => pen.on(block.ink, block.ground),
        };
        frame.buffer_mut().set_string(area.x + 2 * column, area.y + row, &block.text, style);
    }
}
