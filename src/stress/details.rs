//! All of a case but its glyphs: header numbers, the numbers in cells, the start and the goal, and
//! the lists. As with [`Promises`](super::promises::Promises), a case is drawn freely and then mended.

use super::case::Size;
use super::paint::around;
use crate::collections::Set;
use crate::model::{Position, Tile};
use crate::random::Random;
use crate::rule::Role;
use crate::ruleset::{Bounds, Case, Count, Element, Limits, List, ListLine, RuleSet, Span};

#[derive(Clone, Debug)]
pub(super) struct Details {
    rules: RuleSet,
    /// The tile on which the start and the goal stand.
    floor: Tile,
    /// The range of each header number.
    pub(super) numbers: Vec<Bounds>,
    pub(super) values: Bounds,
    pub(super) lists: Vec<ListPromises>,
}

#[derive(Clone, Debug)]
pub(super) struct ListPromises {
    count: Count,
    pub(super) numbers: Vec<Bounds>,
    /// Whether no two lines name the same cell, or for a list of borders, the same border.
    is_distinct: bool,
}

impl Details {
    /// What stands in for a top that the rule file leaves open.
    const USUAL_NUMBER: u32 = 1000;
    const USUAL_VALUE: u32 = 99;

    pub(super) fn new(rules: &RuleSet, floor: Tile) -> Self {
        let layout = rules.layout();
        let limits = rules.limits();
        let mut lists = Vec::new();
        for (index, list) in layout.lists.iter().enumerate() {
            let count = layout.elements().find_map(|element| match *element {
                Element::List(at, count) if at == index => Some(count),
                _ => None,
            });
            let bounds = |name| limits.number(&format!("{}.{name}", list.name));
            lists.push(ListPromises {
                count: count.unwrap_or(Count::Any),
                numbers: list.numbers.iter().map(bounds).collect(),
                is_distinct: list.is_between || limits.is_distinct(&list.name),
            });
        }
        Self {
            rules: rules.clone(),
            floor,
            numbers: layout.numbers.iter().map(|name| limits.number(name)).collect(),
            values: limits.values.clone().unwrap_or_default(),
            lists,
        }
    }

    fn span(&self, bounds: &Bounds, case: &Case) -> Span {
        bounds.in_case(case, self.rules.layout())
    }

    /// Draws the header numbers of `case` anew.
    pub(super) fn draw_numbers(&self, case: &mut Case, is_worst: bool, random: &mut Random) {
        for (index, bounds) in self.numbers.iter().enumerate() {
            let span = self.span(bounds, case);
            case.numbers[index] = draw_number(span, case.size(), is_worst, random);
        }
    }

    /// Fills the lists of `case`, with a number of lines on the scale of its area.
    pub(super) fn draw_lists(&self, case: &mut Case, is_worst: bool, random: &mut Random) {
        for list in 0..self.lists.len() {
            let percent = if is_worst { 200 } else { random.one_of([5, 15, 40, 100, 200]) };
            let wanted = (case.grid.area() as u64 * percent / 100).min(u32::MAX.into()) as u32;
            let length = self.length(list, case).clamp(wanted + random.between(0, 2));
            self.extend_list(case, list, length as usize, random);
        }
    }

    /// How many lines the list may have.
    fn length(&self, list: usize, case: &Case) -> Span {
        let span = match self.lists[list].count {
            Count::Fixed(count) => Span::exactly(count as u32),
            Count::Header(number) => self.span(&self.numbers[number], case),
            Count::Any => Span::default(),
        };
        span.up_to(List::MAX_LINES as u32)
    }

    /// Adds lines until there are `length`, or until a map that is nearly full makes that too slow.
    fn extend_list(&self, case: &mut Case, list: usize, length: usize, random: &mut Random) {
        let mut taken: Set<_> = case.lists[list].iter().map(|line| self.site(list, line)).collect();
        for _ in 0..8 * length.saturating_sub(case.lists[list].len()) + 32 {
            if case.lists[list].len() >= length {
                break;
            }
            let line = self.draw_line(case, list, random);
            if self.has_room(case, list, &line)
                && (taken.insert(self.site(list, &line)) || !self.lists[list].is_distinct)
            {
                case.lists[list].push(line);
            }
        }
    }

    fn draw_line(&self, case: &Case, list: usize, random: &mut Random) -> ListLine {
        let form = &self.rules.layout().lists[list];
        let anywhere = |random: &mut Random| case.grid.position(random.index(case.grid.area()));
        let beside = |cell: Position, random: &mut Random| {
            random.pick(&Vec::from_iter(around(&case.grid, cell, 1))).unwrap_or(cell)
        };
        // Cells drawn all over the map would seldom have to do with each other, or with the start.
        let mentioned = |random: &mut Random| {
            let lines = &case.lists[list];
            match lines.get(random.index(lines.len() + 1)) {
                Some(line) => line.cells[1],
                None => self.start(case),
            }
        };
        let is_linked = form.has_other && !form.is_between && random.percent(60);
        let cell = if is_linked { mentioned(random) } else { anywhere(random) };
        let other = if form.is_between {
            beside(cell, random)
        } else if is_linked {
            beside(mentioned(random), random)
        } else if form.has_other {
            anywhere(random)
        } else {
            cell
        };
        let spans = self.lists[list].numbers.iter().map(|bounds| self.span(bounds, case));
        let numbers = spans.map(|span| draw_number(span, case.size(), false, random)).collect();
        ListLine { cells: [cell, other], numbers }
    }

    fn start(&self, case: &Case) -> Position {
        let anchored = self.rules.anchors()[0].map(|anchor| anchor.on(&case.grid));
        case.ends[0].or(anchored).filter(|&cell| case.grid.contains(cell)).unwrap_or_default()
    }

    /// What two lines of a distinct list may not share.
    fn site(&self, list: usize, line: &ListLine) -> [Position; 2] {
        let [cell, other] = line.cells;
        match self.rules.layout().lists[list].is_between {
            true => [cell.min(other), cell.max(other)],
            false => [cell; 2],
        }
    }

    /// Whether the cells of `line` are no walls, and lie as its list needs.
    fn has_room(&self, case: &Case, list: usize, line: &ListLine) -> bool {
        let is_wall = |tile| self.rules.legend().tile(tile).description.role == Role::Wall;
        let is_between = self.rules.layout().lists[list].is_between;
        line.cells.iter().all(|&cell| case.grid.get(cell).is_some_and(|tile| !is_wall(tile)))
            && (!is_between || line.is_side_by_side(case.floor_height()))
    }

    /// Whether `case` keeps every promise about its details. That is so if mending changes nothing,
    /// and finds nothing that it cannot mend.
    pub(super) fn hold(&self, case: &Case) -> bool {
        let mut mended = case.clone();
        self.mend(&mut mended, &mut Random::new(0, 0)) && mended == *case
    }

    /// Changes little to keep the promises, and says whether it could. The glyphs stay as they are.
    /// It draws nothing for a case that keeps them.
    pub(super) fn mend(&self, case: &mut Case, random: &mut Random) -> bool {
        for (index, bounds) in self.numbers.iter().enumerate() {
            case.numbers[index] = self.span(bounds, case).clamp_wide(case.numbers[index]);
        }
        if let Count::Header(index) = self.rules.layout().floors {
            case.numbers[index] = case.floors.into();
        }
        self.mend_values(case, random)
            && self.mend_ends(case, random)
            && self.mend_lists(case, random)
    }

    fn mend_values(&self, case: &mut Case, random: &mut Random) -> bool {
        let Some(stencil) = &self.rules.layout().number_cells else { return true };
        let span = self.span(&self.values, case);
        let is_distinct = self.rules.limits().is_distinct(Limits::VALUES);
        // A number that is a glyph would be read as that glyph.
        let is_glyph = |value: i64| value < 10 && self.rules.tile(&value.to_string()).is_some();
        let fits = |value: i64| span.clamp_wide(value) == value && !is_glyph(value);
        let mut taken = Set::default();
        let mut faulty = Vec::new();
        case.values.resize(case.grid.area(), -1);
        for (index, value) in case.values.iter_mut().enumerate() {
            if case.grid.tile(index) != stencil.sample {
                *value = 0;
            } else if !fits(*value) || (is_distinct && !taken.insert(*value)) {
                faulty.push(index);
            }
        }
        if faulty.is_empty() {
            return true;
        }
        // Few different values make ties, and each value is a tile, of which there can be only so many.
        let variety = match is_distinct {
            true => case.grid.area() as u32 + 10,
            false => random.one_of([3, 10, Self::USUAL_VALUE, Self::USUAL_NUMBER]),
        };
        let top = span.max.unwrap_or(span.min.saturating_add(variety));
        let mut pool: Vec<i64> = match top - span.min <= variety || is_distinct {
            true => (span.min..=top).take(variety as usize + 1).map(i64::from).collect(),
            false => (0..variety).map(|_| random.between(span.min, top).into()).collect(),
        };
        pool.retain(|&value| fits(value) && !taken.contains(&value));
        if is_distinct {
            random.keep(&mut pool, faulty.len());
        }
        for index in faulty {
            match if is_distinct { pool.pop() } else { random.pick(&pool) } {
                Some(value) => case.values[index] = value,
                None => return false,
            }
        }
        true
    }

    fn mend_ends(&self, case: &mut Case, random: &mut Random) -> bool {
        let layout = self.rules.layout();
        let is_distinct = self.rules.limits().is_distinct(Limits::ENDS);
        for end in [0, 1] {
            let taken = case.ends[0].filter(|_| end == 1 && is_distinct);
            let fits = |cell| case.grid.get(cell) == Some(self.floor) && Some(cell) != taken;
            if layout.gives_cell(end) && !case.ends[end].is_some_and(fits) {
                let mut cells = case.grid.find(self.floor);
                cells.retain(|&cell| fits(cell));
                let Some(cell) = random.pick(&cells) else { return false };
                case.ends[end] = Some(cell);
            }
            if layout.has_element(&Element::Heading(end)) && case.headings[end].is_none() {
                case.headings[end] = Some(layout.headings[random.index(layout.headings.len())].1);
            }
        }
        true
    }

    fn mend_lists(&self, case: &mut Case, random: &mut Random) -> bool {
        for (list, promises) in self.lists.iter().enumerate() {
            let mut lines = std::mem::take(&mut case.lists[list]);
            let mut taken = Set::default();
            lines.retain(|line| {
                self.has_room(case, list, line)
                    && (!promises.is_distinct || taken.insert(self.site(list, line)))
            });
            for (index, bounds) in promises.numbers.iter().enumerate() {
                let span = self.span(bounds, case);
                for line in &mut lines {
                    line.numbers[index] = span.clamp_wide(line.numbers[index]);
                }
            }
            let mut length = self.length(list, case).clamp(lines.len() as u32) as usize;
            // Lists that share a count are as long as the first of them.
            let first = self.lists.iter().position(|other| other.count == promises.count);
            if let (Count::Header(_), Some(first)) = (promises.count, first.filter(|&at| at < list))
            {
                length = case.lists[first].len();
            }
            lines.truncate(length);
            case.lists[list] = lines;
            self.extend_list(case, list, length, random);
            if case.lists[list].len() < length {
                return false;
            }
            if let Count::Header(number) = promises.count {
                case.numbers[number] = length as i64;
            }
        }
        true
    }
}

/// Mostly a number on the scale of a route's length, where a deadline starts to bite.
fn draw_number(span: Span, (height, width): Size, is_worst: bool, random: &mut Random) -> i64 {
    let area = height.saturating_mul(width);
    let top = span.max.unwrap_or(span.min.saturating_add(Details::USUAL_NUMBER.max(area)));
    let route = height + width;
    let reach = random.one_of([2, route, route, 2 * route, area, u32::MAX]);
    if is_worst || random.percent(10) {
        return top.into();
    }
    random.between(span.min, span.min.saturating_add(reach).min(top)).into()
}
