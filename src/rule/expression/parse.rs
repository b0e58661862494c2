//! Reads an expression by recursive descent. From the loosest to the tightest, the operators are
//! `or`, `and`, `not`, the comparisons, `+ -`, `* / %` and the minus sign.

use super::tree::{Expression, Operator};
use crate::error::Error;

const MAX_BYTES: usize = 1000;
const MAX_DEPTH: usize = 32;

/// Gives a name its meaning. The flag is set for a name in backquotes, which only an item can have.
type Resolve<'a> = dyn FnMut(&str, bool) -> Result<Expression, Error> + 'a;

/// The tree of `text`, with its constant parts worked out. An error points inside the text.
pub(crate) fn parse(text: &str, resolve: &mut Resolve) -> Result<Expression, Error> {
    if text.len() > MAX_BYTES {
        let message = format!("the expression is longer than the limit of {MAX_BYTES} bytes");
        return Err(Error::new(message));
    }
    let mut parser = Parser { text, offset: 0, depth: 0, resolve };
    let expression = parser.disjunction()?;
    let Some(next) = parser.rest().chars().next() else { return Ok(expression) };
    let error =
        parser.fault(parser.offset, Error::new(format!("expected an operator, not `{next}`")));
    Err(match next {
        '=' => error.with_help("write `==` to compare"),
        '&' | '|' => error.with_help("write `and` and `or`"),
        '<' | '>' => error.with_help("join two comparisons with `and`"),
        _ => error,
    })
}

struct Parser<'a, 'b> {
    text: &'a str,
    offset: usize,
    depth: usize,
    resolve: &'a mut Resolve<'b>,
}

type Parsed = Result<Expression, Error>;

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl<'a> Parser<'a, '_> {
    fn disjunction(&mut self) -> Parsed {
        self.logical("or", Operator::Max, Self::conjunction)
    }

    fn conjunction(&mut self) -> Parsed {
        self.logical("and", Operator::Min, Self::negation)
    }

    /// Operands joined by `word`, which is `operator` over their truth values.
    fn logical(
        &mut self,
        word: &str,
        operator: Operator,
        operand: fn(&mut Self) -> Parsed,
    ) -> Parsed {
        let mut left = operand(self)?;
        while let Some(at) = self.take(word) {
            let right = operand(self)?;
            let joined = self.join(at, operator, left, right)?;
            left = self.join(at, Operator::Less, Expression::Constant(0), joined)?;
        }
        Ok(left)
    }

    fn negation(&mut self) -> Parsed {
        let Some(at) = self.take("not") else { return self.comparison() };
        let operand = self.nested(Self::negation)?;
        self.join(at, Operator::LessOrEqual, operand, Expression::Constant(0))
    }

    fn comparison(&mut self) -> Parsed {
        let left = self.sum()?;
        for (sign, operator) in [
            ("==", Operator::Equal),
            ("!=", Operator::NotEqual),
            ("<=", Operator::LessOrEqual),
            (">=", Operator::LessOrEqual),
            ("<", Operator::Less),
            (">", Operator::Less),
        ] {
            if let Some(at) = self.take(sign) {
                let right = self.sum()?;
                let (left, right) =
                    if sign.starts_with('>') { (right, left) } else { (left, right) };
                return self.join(at, operator, left, right);
            }
        }
        Ok(left)
    }

    fn sum(&mut self) -> Parsed {
        self.chain(&[("+", Operator::Add), ("-", Operator::Subtract)], Self::product)
    }

    fn product(&mut self) -> Parsed {
        let signs =
            [("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)];
        self.chain(&signs, Self::atom)
    }

    /// Operands joined from left to right by any of `signs`.
    fn chain(&mut self, signs: &[(&str, Operator)], operand: fn(&mut Self) -> Parsed) -> Parsed {
        let mut left = operand(self)?;
        while let Some((at, operator)) =
            signs.iter().find_map(|&(sign, operator)| Some((self.take(sign)?, operator)))
        {
            let right = operand(self)?;
            left = self.join(at, operator, left, right)?;
        }
        Ok(left)
    }

    fn atom(&mut self) -> Parsed {
        for (sign, operator) in [("-", Operator::Subtract), ("+", Operator::Add)] {
            if let Some(at) = self.take(sign) {
                let operand = self.nested(Self::atom)?;
                return self.join(at, operator, Expression::Constant(0), operand);
            }
        }
        if self.take("(").is_some() {
            let inside = self.nested(Self::disjunction)?;
            return self.expect(")").map(|()| inside);
        }
        if let Some(at) = self.take("`") {
            let Some((name, _)) = self.text[self.offset..].split_once('`') else {
                return Err(self.fault(at, Error::new("this backquote is never closed")));
            };
            self.offset += name.len() + 1;
            return (self.resolve)(name, true).map_err(|error| self.fault(at, error));
        }
        let rest = self.rest();
        let at = self.offset;
        let word = &rest[..rest.find(|c| !is_in_name(c)).unwrap_or(rest.len())];
        self.offset += word.len();
        let atom = match word.chars().next() {
            None => Err(Error::new("expected a number, a name or `(`")),
            Some('0'..='9') => word
                .parse()
                .map(Expression::Constant)
                .map_err(|_| Error::new(format!("`{word}` is not a whole number of 64 bits"))),
            Some(_) if self.take("(").is_some() => return self.call(at, word),
            Some(_) => (self.resolve)(word, false),
        };
        atom.map_err(|error| self.fault(at, error))
    }

    /// The arguments of the function called `name`, after their opening parenthesis.
    fn call(&mut self, at: usize, name: &str) -> Parsed {
        let operator = match name {
            "min" => Operator::Min,
            "max" => Operator::Max,
            "abs" => Operator::Distance,
            _ => {
                return Err(self.fault(at, Error::unknown("function", name, ["min", "max", "abs"])));
            }
        };
        let mut result = self.nested(Self::disjunction)?;
        if operator == Operator::Distance {
            result = self.join(at, operator, result, Expression::Constant(0))?;
        } else {
            while self.take(",").is_some() {
                let next = self.nested(Self::disjunction)?;
                result = self.join(at, operator, result, next)?;
            }
        }
        self.expect(")").map(|()| result)
    }

    fn nested(&mut self, inside: fn(&mut Self) -> Parsed) -> Parsed {
        if self.depth == MAX_DEPTH {
            let message = format!("the expression is nested deeper than the limit of {MAX_DEPTH}");
            return Err(self.fault(self.offset, Error::new(message)));
        }
        self.depth += 1;
        let expression = inside(self);
        self.depth -= 1;
        expression
    }

    /// Applies the operator that is written at the offset `at`.
    fn join(&self, at: usize, operator: Operator, left: Expression, right: Expression) -> Parsed {
        let divides = matches!(operator, Operator::Divide | Operator::Remainder);
        match (&left, &right) {
            (_, Expression::Constant(0)) if divides => {
                Err(self.fault(at, Error::new("division by zero")))
            }
            (&Expression::Constant(left), &Expression::Constant(right)) => operator
                .apply(left, right)
                .map(Expression::Constant)
                .ok_or_else(|| self.fault(at, Error::new("this overflows 64 bits"))),
            _ => Ok(Expression::binary(operator, left, right)),
        }
    }

    /// Skips blanks and returns what is left. Braces count as blanks, so that a header number can
    /// be written as it is in the layout.
    fn rest(&mut self) -> &'a str {
        let is_blank = |c: char| c.is_whitespace() || matches!(c, '{' | '}');
        let rest = self.text[self.offset..].trim_start_matches(is_blank);
        self.offset = self.text.len() - rest.len();
        rest
    }

    /// Takes `token` if it comes next, and returns its offset.
    fn take(&mut self, token: &str) -> Option<usize> {
        let after = self.rest().strip_prefix(token)?;
        if token.starts_with(is_in_name) && after.starts_with(is_in_name) {
            return None;
        }
        self.offset += token.len();
        Some(self.offset - token.len())
    }

    fn expect(&mut self, token: &str) -> Result<(), Error> {
        match self.take(token) {
            Some(_) => Ok(()),
            None => Err(self.fault(self.offset, Error::new(format!("expected `{token}`")))),
        }
    }

    fn fault(&self, at: usize, error: Error) -> Error {
        error.in_string(self.text, at)
    }
}
