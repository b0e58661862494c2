//! The schemas of the fields that are not plain structs.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::{Amounts, Bindings, Directions, Names, Quantity};

pub(in crate::ruleset) struct MovementFields;
pub(in crate::ruleset) struct ReaderFields;
pub(in crate::ruleset) struct AnchorField;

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
    "description": "`[row, column]` counted from 1, or a corner: `\"top-left\"`, `\"top-right\"`, `\"bottom-left\"` or `\"bottom-right\"`.",
    "anyOf": [
        { "enum": ["top-left", "top-right", "bottom-left", "bottom-right"] },
        { "type": "array", "items": { "type": "integer", "minimum": 1 }, "minItems": 2, "maxItems": 2 },
    ],
});
shape!(Quantity, "number", {
    "description": "A whole number, or a header number such as `\"k\"` or `\"t - 1\"`. Of an item, `\"all\"` is as many as the map hands out.",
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
    "description": "`4`, `8`, a direction (`\"up\"`, `\"down-left\"`, or the letters of one move such as `\"UUR\"`), or a list of directions and `[rows, columns]` offsets.",
    "type": ["string", "array", "integer"],
});
