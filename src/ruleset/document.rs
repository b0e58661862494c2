//! The text of one rule file: parsing it, and finding a field's place in it.

use std::borrow::Cow;
use std::ops::Range;
use std::path::PathBuf;

use toml::Table;
use toml::de::{DeTable, DeValue};

use super::decode::decode;
use super::file::{FORMAT, RuleFile, spell_out};
use crate::error::Error;
use crate::input::FileSystem;
use crate::words::fence_mark;

const MAX_BYTES: usize = 4 << 20;

pub(super) struct Document {
    /// What errors call it.
    pub(super) label: String,
    pub(super) path: Option<PathBuf>,
    pub(super) text: Cow<'static, str>,
}

impl Document {
    pub(super) fn new(label: impl Into<String>, text: impl Into<Cow<'static, str>>) -> Self {
        Self { label: label.into(), path: None, text: unfenced(text.into()) }
    }

    pub(super) fn open(file_system: &FileSystem, path: PathBuf) -> Result<Self, Error> {
        let mut input = file_system.open(&path)?;
        let mut text = input.read_text(MAX_BYTES)?;
        if !text.contains('\n') {
            text = text.replace('\r', "\n");
        }
        Ok(Self { path: Some(path), ..Self::new(input.name(), text) })
    }

    pub(super) fn parse(&self) -> Result<RuleFile, Error> {
        let table = self.text.parse::<Table>().map_err(|fault| self.syntax_error(&fault))?;
        Self::fields(table).map_err(|error| self.locate(error))
    }

    pub(super) fn fields(mut table: Table) -> Result<RuleFile, Error> {
        // The version comes first: a newer file may hold fields that would only confuse.
        match table.get("format").map(toml::Value::as_integer) {
            Some(Some(FORMAT)) => {}
            Some(Some(newer)) if newer > FORMAT => {
                let error = Error::new(format!(
                    "this file has format {newer}, and this keygrid reads format {FORMAT}"
                ));
                return Err(error.with_help("use a newer keygrid").in_field("format"));
            }
            Some(_) => {
                return Err(
                    Error::new(format!("`format` must be the number {FORMAT}")).in_field("format")
                );
            }
            None => {
                return Err(Error::new("`format` is missing")
                    .with_help(format!("start the file with `format = {FORMAT}`")));
            }
        }
        spell_out(&mut table);
        decode(table)
    }

    fn syntax_error(&self, fault: &toml::de::Error) -> Error {
        let span = fault.span().unwrap_or_default();
        let culprit = self.text.get(span.clone()).unwrap_or_default();
        let line =
            self.text.get(span.start..).and_then(|rest| rest.lines().next()).unwrap_or_default();
        let error = match fault.message() {
            "duplicate key" => {
                Error::new(format!("{culprit} is given twice")).with_help("keep one of the two")
            }
            message if line.contains(['“', '”', '‘', '’', '\u{a0}']) => Error::new(message)
                .with_help("TOML takes plain quotes and spaces, not typographic ones"),
            message if self.text.lines().any(is_fence) => Error::new(message).with_help(
                "if this was copied from Markdown, keep only what is between the fences",
            ),
            message => Error::new(message),
        };
        error.at_offset(&self.text, span.start).in_file(&self.label)
    }

    /// How many steps of the way to the error's field this file holds, and where the last one is.
    pub(super) fn find(&self, error: &Error) -> (usize, Range<usize>) {
        let (field, blames_name) = error.field();
        let Ok(root) = DeTable::parse(&self.text) else { return (0, 0..0) };
        let (root, mut found) = (DeValue::Table(root.into_inner()), (0, 0..0));
        let mut value = &root;
        for step in field {
            let (span, inner) = match value {
                DeValue::Table(table) => {
                    match table.iter().find(|(name, _)| name.get_ref() == step) {
                        Some((name, inner)) if blames_name => (name.span(), inner),
                        Some((_, inner)) => (inner.span(), inner),
                        None => break,
                    }
                }
                DeValue::Array(list) => {
                    match step.parse().ok().and_then(|index: usize| list.get(index)) {
                        Some(inner) => (inner.span(), inner),
                        None => break,
                    }
                }
                _ => break,
            };
            (value, found) = (inner.get_ref(), (found.0 + 1, span));
        }
        found
    }

    pub(super) fn locate(&self, error: Error) -> Error {
        match self.find(&error) {
            (0, _) => error.in_file(&self.label),
            (_, span) => {
                let offset = span.start + error.offset_in(self.text.get(span).unwrap_or_default());
                error.at_offset(&self.text, offset).in_file(&self.label)
            }
        }
    }
}

fn is_fence(line: &str) -> bool {
    fence_mark(line).is_some()
}

/// `text` without a Markdown fence that encloses all of it. Its lines keep their numbers.
fn unfenced(text: Cow<'static, str>) -> Cow<'static, str> {
    let above = &text[..text.len() - text.trim_start().len()];
    let Some((opening, rest)) = text.trim().split_once('\n') else { return text };
    match rest.rsplit_once('\n') {
        Some((inside, closing)) if is_fence(opening) && is_fence(closing) => {
            format!("{above}\n{inside}\n").into()
        }
        _ => text,
    }
}
