//! The bundled handlers and the bundled movement. They use the public API and nothing more.

pub(crate) mod block;
pub(crate) mod conveyor;
pub(crate) mod document;
pub(crate) mod door;
pub(crate) mod empty;
pub(crate) mod exit;
pub(crate) mod gate;
pub(crate) mod ice;
pub(crate) mod key;
pub(crate) mod marker;
pub(crate) mod one_way;
pub(crate) mod pit;
pub(crate) mod switch;
pub(crate) mod teleporter;
pub(crate) mod walking;
pub(crate) mod wall;
pub(crate) mod when;
