use crate::{
    Amounts, Direction, Directions, Error, Item, Names, Number, Properties, Quantity, Setup, Step,
    Usage,
};

/// Conditions of `when`. All that are given must hold.
#[derive(Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[cfg_attr(test, schemars(rename = "condition"))]
pub(super) struct Params {
    /// Items held, at least so many of each.
    holds: Amounts,
    /// Items not held, or fewer than so many of each.
    lacks: Amounts,
    /// Switches that are on.
    on: Names,
    /// Switches that are off.
    off: Names,
    /// The ways that the walker may be moving.
    direction: Option<Directions>,
    /// An expression that is true. A string in place of this table is short for it.
    that: Option<Quantity>,
}

#[cfg(test)]
#[derive(schemars::JsonSchema)]
#[schemars(untagged, inline)]
#[expect(dead_code, reason = "it only describes a field for the schema")]
pub(super) enum TableOrExpression {
    Expression(String),
    Table(Params),
}

/// Reads the table, or the expression that is short for it.
pub(super) fn table_or_expression<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Params, D::Error> {
    use serde::Deserialize;
    use serde::de::value::{MapAccessDeserializer, StrDeserializer};

    struct Either;

    impl<'de> serde::de::Visitor<'de> for Either {
        type Value = Params;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("an expression or a table of conditions")
        }

        fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<Params, E> {
            let that = Some(Quantity::deserialize(StrDeserializer::new(text))?);
            Ok(Params { that, ..Params::default() })
        }

        fn visit_map<A: serde::de::MapAccess<'de>>(self, map: A) -> Result<Params, A::Error> {
            Params::deserialize(MapAccessDeserializer::new(map))
        }
    }

    deserializer.deserialize_any(Either)
}

pub(super) enum Test {
    AtLeast(Item, Number),
    FewerThan(Item, Number),
    Switch(Item, bool),
    Moving(Vec<Direction>),
    /// An expression, with its text.
    True(Number, String),
}

impl Test {
    fn holds(&self, step: &Step) -> bool {
        match *self {
            Self::AtLeast(item, amount) => step.count(item) >= step.value(amount),
            Self::FewerThan(item, amount) => step.count(item) < step.value(amount),
            Self::Switch(slot, on) => step.holds(slot) == on,
            Self::True(expression, _) => step.value(expression) > 0,
            Self::Moving(ref directions) => {
                step.direction().is_some_and(|direction| directions.contains(&direction))
            }
        }
    }

    pub(super) fn explain(&self, step: &Step) -> String {
        let so_many = |item, amount| match step.value(amount) {
            1 => format!("`{}`", step.name_of(item)),
            count => format!("{count} of `{}`", step.name_of(item)),
        };
        match *self {
            Self::AtLeast(item, amount) => format!("needs {}", so_many(item, amount)),
            Self::FewerThan(item, amount) => {
                format!("bars a walker who holds {}", so_many(item, amount))
            }
            Self::Switch(slot, on) => {
                format!("needs `{}` {}", step.name_of(slot), if on { "on" } else { "off" })
            }
            Self::Moving(_) => "it does not lead that way".into(),
            Self::True(_, ref text) => format!("needs `{text}`"),
        }
    }
}

pub(super) struct Condition(Vec<Test>);

impl Condition {
    pub(super) fn new(params: Params, setup: &mut Setup) -> Result<Self, Error> {
        let holds =
            setup.variable_amounts(&params.holds).map_err(|error| error.in_field("holds"))?;
        let lacks =
            setup.variable_amounts(&params.lacks).map_err(|error| error.in_field("lacks"))?;
        let mut tests: Vec<Test> =
            holds.into_iter().map(|(item, amount)| Test::AtLeast(item, amount)).collect();
        tests.extend(lacks.into_iter().map(|(item, amount)| Test::FewerThan(item, amount)));
        tests.extend(params.on.iter().map(|name| Test::Switch(setup.slot(name), true)));
        tests.extend(params.off.iter().map(|name| Test::Switch(setup.slot(name), false)));
        tests.extend(params.direction.map(|directions| Test::Moving(directions.to_vec())));
        if let Some(that) = &params.that {
            let expression = setup.expression(that).map_err(|error| error.in_field("that"))?;
            tests.push(Test::True(expression, that.to_string()));
        }
        Ok(Self(tests))
    }

    pub(super) fn always_holds(&self) -> bool {
        self.0.is_empty()
    }

    /// The first test that fails.
    pub(super) fn unmet(&self, step: &Step) -> Option<&Test> {
        self.0.iter().find(|test| !test.holds(step))
    }

    /// Whether it looks at any item.
    pub(super) fn reads_items(&self) -> bool {
        self.0.iter().any(|test| match *test {
            Test::AtLeast(..) | Test::FewerThan(..) | Test::Switch(..) => true,
            Test::True(number, _) => !number.properties(Usage::Cost).contains(Properties::STEADY),
            Test::Moving(_) => false,
        })
    }

    /// The items without which it fails.
    pub(super) fn required(&self) -> impl Iterator<Item = Item> {
        self.0.iter().filter_map(|test| match *test {
            Test::AtLeast(item, _) | Test::Switch(item, true) => Some(item),
            _ => None,
        })
    }

    pub(super) fn properties(&self) -> Properties {
        self.0.iter().fold(Properties::SIMPLE, |properties, test| match *test {
            Test::AtLeast(_, amount) => properties & amount.properties(Usage::Obstacle),
            Test::FewerThan(_, amount) => {
                (properties - Properties::MONOTONE) & amount.properties(Usage::Condition)
            }
            Test::Switch(_, true) => properties,
            Test::Switch(_, false) => properties - Properties::MONOTONE,
            Test::Moving(_) => properties - Properties::UNDIRECTED,
            Test::True(expression, _) => properties & expression.properties(Usage::Condition),
        })
    }
}
