//! Gives names that are made at run time the lifetime of the program.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

/// A copy of `name` that lives as long as the program.
///
/// The names of plugins and of actions are `&'static str`. Use this for one that is known only at
/// run time. Each distinct name is stored once, and is never freed.
#[must_use]
pub fn intern(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = names.get(name) {
        return known;
    }
    let copy: &'static str = Box::leak(name.into());
    names.insert(copy);
    copy
}

#[cfg(test)]
mod tests {
    use super::intern;

    #[test]
    fn a_name_is_stored_once() {
        let first = intern(&String::from("dig"));
        assert_eq!((first, intern("fly")), ("dig", "fly"));
        assert!(std::ptr::eq(first, intern(&String::from("dig"))));
    }
}
