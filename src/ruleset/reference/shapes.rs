//! The schemas of the fields that are not plain structs.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::{Amounts, Bindings, Directions, Names, Quantity};

pub(in crate::ruleset) struct MovementFields;
pub(in crate::ruleset) struct ReaderFields;
pub(in crate::ruleset) struct AnchorField;
pub(in crate::ruleset) struct AreaField;
pub(in crate::ruleset) struct ConditionField;

macro_rules! shape {
    ($type:ty, $name:literal, $schema:tt) => {
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                $name.into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    };
}

// The first three are filled in from the registry's plugins.
shape!(MovementFields, "movement", {});
shape!(ReaderFields, "reader", {});
shape!(Bindings, "handlers", {});
shape!(AnchorField, "place", {
    "description": "A corner: `\"top-left\"`, `\"top-right\"`, `\"bottom-left\"` or `\"bottom-right\"`. Or `[row, column]` or `[floor, row, column]`, as numbers counted from 1. Or the first or last cell of a glyph in reading order, as in `{ first = \".\" }`.",
    "anyOf": [
        { "enum": ["top-left", "top-right", "bottom-left", "bottom-right"] },
        { "type": "array", "items": { "type": ["integer", "string"], "minimum": 1 }, "minItems": 2, "maxItems": 3 },
        { "type": "object", "propertyNames": { "enum": ["first", "last"] }, "minProperties": 1, "maxProperties": 1 },
    ],
});
shape!(AreaField, "area", {
    "description": "Glyphs, for all their cells and those that have one `under` them, or one place.",
    "type": ["string", "array", "object"],
});
shape!(ConditionField, "test", {
    "description": "An expression, or a table of the conditions of `when`.",
    "type": ["string", "object"],
});
shape!(Quantity, "number", {
    "description": "A whole number, or an expression such as `\"k\"` or `\"2 * t - 1\"`. Of an item, `\"all\"` is as many as the map hands out.",
    "type": ["integer", "string"],
});
shape!(Names, "names", {
    "description": "A name, a range such as `\"a-f\"`, or a list of those.",
    "type": ["string", "array"],
});
shape!(Amounts, "amounts", {
    "description": "Names, for one of each, or a table of names and numbers such as `{ coins = 3 }`.",
    "type": ["string", "array", "object"],
});
shape!(Directions, "directions", {
    "description": "`4`, `8`, `6` (four and the two nearest floors), `\"knight\"`, a square such as `{ within = 2 }`, a direction (`\"up\"`, `\"down-left\"`, `\"next-floor\"`, `\"previous-floor\"`, or the letters of one move such as `\"UUR\"`), or a list of those and of `[rows, columns]` offsets.",
    "type": ["string", "array", "integer", "object"],
});
