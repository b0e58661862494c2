//! The solution told in the terminal. Marks beside the symbols say all that the colours say.

mod findings;
mod legs;
mod rounds;
mod writer;

use super::analysis::{Analysis, SceneContent, Show};
use super::look::Looks;
use super::replay::replay;
use crate::budget::Meter;
use writer::ExplanationWriter;

pub(super) fn explanation(content: &SceneContent, is_colored: bool) -> String {
    let level = content.level;
    let looks = Looks::new(level);
    let analysis = Analysis::new(content, Show::Auto);
    let mut out = ExplanationWriter::new(&looks, is_colored);
    out.paragraph(&analysis.headline(level));
    let route = content.played.or(analysis.route().filter(|_| level.goal.most.is_none()));
    let meter = &mut Meter::new(&content.budget);
    // The rounds also stand in for a route that is too long to show.
    match route.and_then(|route| replay(&looks, route, meter).ok()) {
        Some(timeline) => legs::write(&mut out, &timeline),
        None => rounds::write(&mut out, &analysis.rounds),
    }
    findings::write(&mut out, &analysis.findings);
    out.text
}
