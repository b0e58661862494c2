//! Checks levels from a game's own code, as its tests or its generator would.

use keygrid::check::check;
use keygrid::{Error, RuleSet};

fn main() -> Result<(), Error> {
    let rules = RuleSet::load("dungeon")?;
    for (name, map) in [
        ("crypt", include_str!("dungeons/crypt.txt")),
        ("cellar", include_str!("dungeons/cellar.txt")),
    ] {
        let report = check(&rules.level(map)?);
        println!("{name}: {}", if report.is_sound() { "ship it" } else { "needs work" });
        for finding in &report.findings {
            println!("  {}: {finding}", finding.kind);
            if let Some(route) = &finding.route {
                println!("  to see it, play {route}");
            }
        }
    }
    Ok(())
}
