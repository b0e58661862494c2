//! The signs by which files are told apart.

/// A sign by which a [`RuleChooser`](crate::RuleChooser) tells which rule set reads a file.
///
/// Add one with [`Registry::with_file_type`](crate::Registry::with_file_type).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileType {
    /// The file has this extension, given without the dot, in either case.
    Extension(&'static str),
    /// The file is a `.json` whose outermost object has all of these fields. It is read only as
    /// far as it takes to find them.
    JsonFields(&'static [&'static str]),
}
