//! The shapes of the fields that are not plain structs, for the schema and the reference.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::{Amounts, Bindings, Directions, Names, Quantity};

pub(super) struct MovementFields;
pub(super) struct ReaderFields;
pub(super) struct SpotField;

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

shape!(MovementFields, "movement", { "type": "object" });
shape!(ReaderFields, "reader", { "type": "object" });
shape!(Bindings, "handlers", {});
shape!(SpotField, "place", { "type": ["string", "array"] });
shape!(Quantity, "number", { "type": ["integer", "string"] });
shape!(Names, "names", { "type": ["string", "array"] });
shape!(Amounts, "amounts", { "type": ["string", "array", "object"] });
shape!(Directions, "directions", { "type": ["string", "array", "integer"] });
