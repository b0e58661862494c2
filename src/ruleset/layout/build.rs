//! Makes a [`Layout`] of the `[input]` table, and refuses one that could not be read.

use super::fields::ListFields;
use super::template::Scope;
use super::{
    Axis, Cases, Count, Element, Field, GridStyle, InputFields, Layout, List, Rewrite, Stencil,
    Template,
};
use crate::error::Error;
use crate::model::Direction;
use crate::rule::{Legend, Properties, Setup};

fn fault<T>(field: &str, message: impl Into<String>) -> Result<T, Error> {
    Err(Error::new(message).in_field(field))
}

impl Layout {
    /// `setup` must know every tile's name, those of [`InputFields::samples`] too.
    ///
    /// `is_open` says whether the rule file leaves the start and the goal to the input. If not, a
    /// bare `{start}` or `{goal}` is a header number.
    pub(in crate::ruleset) fn new(
        fields: &InputFields,
        is_open: [bool; 2],
        setup: &Setup,
    ) -> Result<Self, Error> {
        let list_names = fields.lists.iter().flatten().map(|(name, _)| name.clone()).collect();
        let mut scope = Scope::of_case(is_open, list_names);
        let bare_grid = ["{grid}".into()];
        let mut lines = Vec::new();
        for (index, text) in fields.layout.as_deref().unwrap_or(&bare_grid).iter().enumerate() {
            let blame = |error: Error| error.in_field(index.to_string()).in_field("layout");
            lines.push(Template::parse(text, &mut scope).map_err(blame)?);
        }
        let mut layout = Self {
            cases: fields.cases.unwrap_or_default(),
            style: style(fields, &lines)?,
            floors: floors(&lines),
            lines,
            no_keys: fields.no_keys.as_deref().unwrap_or("0").trim().into(),
            numbers: scope.numbers.clone(),
            space_is_glyph: setup.tiles.contains_key(" "),
            size: fields.size,
            counts_from: fields.counts_from.unwrap_or(1).into(),
            headings: headings(fields).map_err(|error| error.in_field("headings"))?,
            comments: fields.comment.as_deref().unwrap_or_default().to_vec(),
            number_cells: None,
            fill: None,
            lists: Vec::new(),
            rewrites: Vec::new(),
        };
        layout.add_handlers(fields, setup)?;
        for (index, rewrite) in fields.rewrite.iter().flatten().enumerate() {
            let blame = |error: Error| error.in_field(index.to_string()).in_field("rewrite");
            layout.rewrites.push(Rewrite::new(rewrite, setup).map_err(blame)?);
        }
        check_cells(layout.elements(), &scope).map_err(|error| error.in_field("layout"))?;
        layout.check_size()?;
        layout.check_order()?;
        layout.check_fields(setup)?;
        Ok(layout)
    }

    /// Tells the rest of the rule set what the input gives.
    pub(in crate::ruleset) fn declare(&self, setup: &mut Setup) {
        setup.header_numbers.clone_from(&self.numbers);
        setup.input_gives_start = self.gives_cell(0);
        setup.input_gives_goal = self.gives_cell(1);
        setup.input_gives_heading = self.elements().any(|it| matches!(it, Element::Heading(_)));
    }

    fn add_handlers(&mut self, fields: &InputFields, setup: &Setup) -> Result<(), Error> {
        if let Some(bindings) = &fields.values {
            let stencil = Stencil::new(Stencil::NUMBER, bindings, &["value"], self, setup);
            self.number_cells = Some(stencil.map_err(|error| error.in_field("values"))?);
        }
        if let Some(bindings) = &fields.fill {
            let stencil = Stencil::new(Stencil::FILL, bindings, &["cell"], self, setup);
            self.fill = Some(stencil.map_err(|error| error.in_field("fill"))?);
        }
        for (name, list) in fields.lists.iter().flatten() {
            let list = self.list(name, list, setup);
            self.lists.push(list.map_err(|error| error.in_field(name).in_field("lists"))?);
        }
        Ok(())
    }

    fn list(&self, name: &str, fields: &ListFields, setup: &Setup) -> Result<List, Error> {
        let mut scope = Scope::of_list();
        let in_line = |error: Error| error.in_field("line");
        let line = Template::parse(&fields.line, &mut scope).map_err(in_line)?;
        let [has_cell, has_other] = check_cells(line.elements.iter(), &scope).map_err(in_line)?;
        let (field, bindings) = match (&fields.put, &fields.between) {
            (Some(bindings), None) => ("put", bindings),
            (None, Some(bindings)) => ("between", bindings),
            _ => return Err(Error::new("a list takes either `put` or `between`")),
        };
        let is_between = fields.between.is_some();
        if !has_cell {
            return fault("line", "the line of a list needs a `{cell}`");
        }
        if is_between && !has_other {
            return fault("line", "`between` needs a second cell, `{other}`, in the line");
        }
        let mut known: Vec<&str> = scope.numbers.iter().map(String::as_str).collect();
        known.extend(&scope.cell_names()[..1 + usize::from(has_other)]);
        let handlers = Stencil::new(&Stencil::name_for_list(name), bindings, &known, self, setup)
            .map_err(|error| error.in_field(field))?;
        Ok(List {
            name: name.into(),
            line,
            numbers: scope.numbers,
            has_other,
            is_between,
            handlers,
        })
    }

    /// The map's size must be given at most once, and be known before anything that needs it.
    fn check_size(&self) -> Result<(), Error> {
        let once = "the height and the width can each be given once, before the grid";
        let mut is_known = [self.size.is_some(); 2];
        let mut grids = 0;
        for element in self.elements() {
            let gives = match element {
                Element::Number(Field::Height, _) => [true, false],
                Element::Number(Field::Width, _) => [false, true],
                Element::Number(Field::Size, _) => [true, true],
                Element::Grid(_) => {
                    grids += 1;
                    is_known = [true; 2];
                    continue;
                }
                Element::List(..) if grids == 0 && (is_known != [true; 2] || self.has_floors()) => {
                    return fault("layout", "a list must come after the grid, or after its size");
                }
                _ => continue,
            };
            for side in [0, 1] {
                if gives[side] && std::mem::replace(&mut is_known[side], true) {
                    return fault("layout", once);
                }
            }
        }
        let key_lines = self.elements().filter(|element| **element == Element::Keys).count();
        if grids > 1 || key_lines > 1 {
            fault("layout", "the layout can have one \"{grid}\" and one \"{keys}\" at most")
        } else if is_known != [true; 2] || self.lines.is_empty() {
            fault("layout", "the layout needs a \"{grid}\", or else the height and the width")
        } else if self.size.is_some_and(|size| size.contains(&0)) {
            fault("size", "a grid has at least one row and one column")
        } else {
            Ok(())
        }
    }

    /// Lines that nothing counts can only end where the case does.
    fn check_order(&self) -> Result<(), Error> {
        for (index, line) in self.lines.iter().enumerate() {
            let is_last = index + 1 == self.lines.len();
            let count = match line.elements[..] {
                [Element::List(_, count)] => count,
                [Element::Grid(_)] if self.style.is_array() => continue,
                [Element::Grid(_)] if !is_last && !self.knows_height() => {
                    return fault("layout", "nothing can follow a grid whose height is not given");
                }
                [Element::Grid(count)] => count,
                _ => continue,
            };
            if count == Count::Any && !(is_last && self.cases == Cases::Single) {
                return fault("layout", "lines counted by `any` must end an input of one case");
            }
        }
        if self.cases == Cases::ZeroTerminated && self.lines[0].plain_numbers().is_none() {
            return fault("cases", "zero-terminated cases must start with a line of numbers");
        }
        for (index, list) in self.lists.iter().enumerate() {
            let is_it =
                |element: &&Element| matches!(element, Element::List(at, _) if *at == index);
            if self.elements().filter(is_it).count() != 1 {
                let name = &list.name;
                let message = format!("the layout must have the list `{name}` once");
                let error = Error::new(message).with_help(format!("write {{COUNT * {name}}}"));
                return Err(error.in_field("layout"));
            }
        }
        Ok(())
    }

    fn check_fields(&self, setup: &Setup) -> Result<(), Error> {
        let is_glyph = |c: char| setup.tiles.contains_key(&c.to_string());
        if self.no_keys.is_empty() {
            fault("no-keys", "`no-keys` cannot be blank, as blank lines are skipped")
        } else if self.counts_from > 1 {
            fault("counts-from", "rows and columns count from 0 or from 1")
        } else if self.comments.iter().any(|start| start.chars().all(is_glyph)) {
            fault("comment", "a row could start as this comment does")
        } else if self.fill.is_some() && self.has_grid() {
            fault("fill", "`fill` is for a layout with no \"{grid}\"")
        } else if self.number_cells.is_some() && (self.space_is_glyph || !self.has_grid()) {
            fault("values", "`values` needs a \"{grid}\" in which a space is no glyph")
        } else {
            Ok(())
        }
    }

    /// Taking a thing changes its whole cell, so a border that was taken would take the cell's other
    /// borders with it.
    pub(in crate::ruleset) fn check_borders(&self, legend: &Legend) -> Result<(), Error> {
        for list in self.lists.iter().filter(|list| list.is_between) {
            if !legend.tile(list.handlers.sample).properties.contains(Properties::STAYS) {
                let error = Error::new("what stands between two cells cannot be taken")
                    .with_help("give a key or a door `stays = true`");
                return Err(error.in_field("between").in_field(&list.name).in_field("lists"));
            }
        }
        Ok(())
    }
}

fn floors(lines: &[Template]) -> Count {
    let mut elements = lines.iter().flat_map(|line| &line.elements);
    let count = elements.find_map(|element| match element {
        Element::Grid(count) => Some(*count),
        _ => None,
    });
    count.unwrap_or(Count::Fixed(1))
}

fn style(fields: &InputFields, lines: &[Template]) -> Result<GridStyle, Error> {
    let shares_line = lines.iter().any(|line| {
        line.elements.len() > 1
            && line.elements.iter().any(|element| matches!(element, Element::Grid(_)))
    });
    let usual = if shares_line { GridStyle::Nested } else { GridStyle::Plain };
    match fields.grid.unwrap_or(usual) {
        style if shares_line && !style.is_array() => {
            fault("grid", "a grid that shares its line must be \"json\" or \"nested\"")
        }
        GridStyle::Plain if fields.values.is_some() => Ok(GridStyle::Spaced),
        GridStyle::Json if fields.values.is_some() => Ok(GridStyle::Nested),
        style => Ok(style),
    }
}

fn headings(fields: &InputFields) -> Result<Vec<(String, Direction)>, Error> {
    let Some(table) = &fields.headings else {
        let directions = [Direction::UP, Direction::DOWN, Direction::LEFT, Direction::RIGHT];
        return Ok(["U", "D", "L", "R"].map(String::from).into_iter().zip(directions).collect());
    };
    let mut headings = Vec::new();
    for (code, directions) in table {
        let is_code = !code.is_empty() && !code.contains(|c: char| c.is_whitespace() || c == ',');
        match directions[..] {
            [direction] if is_code => headings.push((code.clone(), direction)),
            _ => return fault(code, "expected a code of one word, and one direction for it"),
        }
    }
    if headings.is_empty() { Err(Error::new("no heading is given")) } else { Ok(headings) }
}

/// Says which of the two cells of `scope` the elements give, after checking that each is given
/// whole and once.
fn check_cells<'a>(
    elements: impl Iterator<Item = &'a Element> + Clone,
    scope: &Scope,
) -> Result<[bool; 2], Error> {
    let mut is_given = [false; 2];
    for (index, name) in scope.cell_names().into_iter().enumerate() {
        let count = |axis| {
            let gives = |element: &&Element| match element {
                Element::Cell(cell) => *cell == index,
                Element::Number(field, _) => *field == Field::Coordinate(index, axis),
                _ => false,
            };
            elements.clone().filter(gives).count()
        };
        let headings = elements.clone().filter(|element| **element == Element::Heading(index));
        match (count(Axis::Floor), count(Axis::Row), count(Axis::Column), headings.count()) {
            (0, 0, 0, 0 | 1) => {}
            (0 | 1, 1, 1, 0 | 1) => is_given[index] = true,
            _ => return Err(Error::new(format!("`{name}` needs one row and one column"))),
        }
    }
    Ok(is_given)
}
