use std::fmt;

/// The offset of one move: a step to a neighbour, a diagonal, a leap, or a step between floors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Direction {
    rows: i8,
    columns: i8,
    /// If this is not 0, the other two are.
    floors: i8,
}

impl Direction {
    /// One row up.
    pub const UP: Self = Self { rows: -1, columns: 0, floors: 0 };
    /// One row down.
    pub const DOWN: Self = Self { rows: 1, columns: 0, floors: 0 };
    /// One column left.
    pub const LEFT: Self = Self { rows: 0, columns: -1, floors: 0 };
    /// One column right.
    pub const RIGHT: Self = Self { rows: 0, columns: 1, floors: 0 };
    /// To the same cell of the next floor.
    pub const NEXT_FLOOR: Self = Self { rows: 0, columns: 0, floors: 1 };
    /// To the same cell of the floor before.
    pub const PREVIOUS_FLOOR: Self = Self { rows: 0, columns: 0, floors: -1 };
    /// Up, down, left and right.
    pub const ORTHOGONAL: [Self; 4] = [Self::UP, Self::DOWN, Self::LEFT, Self::RIGHT];
    /// The longest offset along either axis.
    pub(crate) const LONGEST: i32 = 100;

    /// The offset by `rows` down and `columns` right; `None` if it is zero or over 100 either way.
    pub fn new(rows: i32, columns: i32) -> Option<Self> {
        let fits = |length: i32| (-Self::LONGEST..=Self::LONGEST).contains(&length);
        let valid = fits(rows) && fits(columns) && (rows, columns) != (0, 0);
        valid.then_some(Self { rows: rows as i8, columns: columns as i8, floors: 0 })
    }

    /// Rows moved down; negative is up.
    pub fn rows(self) -> i32 {
        self.rows.into()
    }

    /// Columns moved right; negative is left.
    pub fn columns(self) -> i32 {
        self.columns.into()
    }

    /// Floors moved on; negative is back.
    pub fn floors(self) -> i32 {
        self.floors.into()
    }

    /// The move that undoes this one.
    #[must_use]
    pub fn reversed(self) -> Self {
        Self { rows: -self.rows, columns: -self.columns, floors: -self.floors }
    }

    /// The sides of a cell through which this move leaves it: two for a diagonal.
    pub fn sides(self) -> Sides {
        let mut sides = Sides::empty();
        sides.set(Sides::UP, self.rows < 0);
        sides.set(Sides::DOWN, self.rows > 0);
        sides.set(Sides::LEFT, self.columns < 0);
        sides.set(Sides::RIGHT, self.columns > 0);
        sides
    }

    /// The quarter turns from this heading to `other`, rounded up: 0, 1 or 2.
    pub(crate) fn quarter_turns(self, other: Self) -> u32 {
        let along = self.rows() * other.rows() + self.columns() * other.columns();
        let across = self.rows() * other.columns() - self.columns() * other.rows();
        match (along, across) {
            (1.., 0) => 0,
            (0.., _) => 1,
            _ => 2,
        }
    }

    /// Its value in an expression. That of the reverse direction is the negative, and none is 0.
    pub(crate) fn code(self) -> i64 {
        i64::from(self.columns() + 1000 * self.rows() + 1_000_000 * self.floors())
    }

    /// Whether `directions` are just the four of [`Self::ORTHOGONAL`], in any order.
    pub(crate) fn are_orthogonal(directions: &[Self]) -> bool {
        directions.len() == 4
            && Self::ORTHOGONAL.iter().all(|direction| directions.contains(direction))
    }

    /// The sum of a run of the letters `UDLR`, in either case, or one of the signs `+` and `-`.
    pub(crate) fn from_letters(letters: &str) -> Option<Self> {
        match letters {
            "+" => return Some(Self::NEXT_FLOOR),
            "-" => return Some(Self::PREVIOUS_FLOOR),
            _ => {}
        }
        let (mut rows, mut columns) = (0i32, 0i32);
        for letter in letters.chars() {
            let unit = Self::from_letter(letter)?;
            rows = rows.saturating_add(unit.rows());
            columns = columns.saturating_add(unit.columns());
        }
        Self::new(rows, columns)
    }

    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        "UDLR".find(letter.to_ascii_uppercase()).map(|index| Self::ORTHOGONAL[index])
    }

    /// "up", "down-left", or the letters of a leap.
    pub(crate) fn in_words(self) -> String {
        if self.floors != 0 {
            return format!("to the {} floor", if self.floors > 0 { "next" } else { "previous" });
        }
        if self.rows.abs() > 1 || self.columns.abs() > 1 {
            return self.to_string();
        }
        let words: Vec<String> =
            self.sides().iter_names().map(|(name, _)| name.to_lowercase()).collect();
        words.join("-")
    }
}

/// The form that a route uses: `U` for a plain move, `+` or `-` for a change of floor, and `(UR)` or
/// `(UUL)` for any other.
impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let vertical = if self.rows < 0 { "U" } else { "D" };
        let horizontal = if self.columns < 0 { "L" } else { "R" };
        match (self.rows.unsigned_abs().into(), self.columns.unsigned_abs().into()) {
            (0, 0) => f.write_str(if self.floors > 0 { "+" } else { "-" }),
            (1, 0) => f.write_str(vertical),
            (0, 1) => f.write_str(horizontal),
            (rows, columns) => {
                write!(f, "({}{})", vertical.repeat(rows), horizontal.repeat(columns))
            }
        }
    }
}

bitflags::bitflags! {
    /// Some of the four sides of a cell.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Sides: u8 {
        /// The top side.
        const UP = 1;
        /// The bottom side.
        const DOWN = 2;
        /// The left side.
        const LEFT = 4;
        /// The right side.
        const RIGHT = 8;
    }
}
