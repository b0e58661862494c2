//! A level as a scene, drawn for the terminal or as SVG, PNG, GIF or HTML.
//!
//! ```
//! use keygrid::view::Scene;
//!
//! let level = keygrid::RuleSet::load("dungeon")?.level("a.@A!")?;
//! let scene = Scene::new(&level).with_title("The first door");
//! assert!(scene.svg()?.starts_with("<svg"));
//! assert!(scene.explain()?.contains("LL"));
//! # Ok::<(), keygrid::Error>(())
//! ```

// Every output is made in the same three steps:
//
// 1. `analysis` asks the solver and the checker about the level.
// 2. `replay` turns a route into a `Timeline` of frames, and `waves` does so for the rounds.
// 3. The output shows those frames. `explain` writes them as text. `picture` makes a `Drawing` of
//    plain shapes, for `svg` and `raster`. `board_data` writes them as JSON, for the page's script.
//
// All outputs take the appearance of a tile from `look`, and the place of a cell from `floor_plan`.
mod analysis;
mod badge;
mod board_data;
mod captions;
mod color;
mod drawing;
mod explain;
mod floor_plan;
mod frame_state;
mod layout;
mod legend;
mod look;
mod map_figures;
mod mark;
mod outline;
mod overlay;
mod page;
mod picture;
#[cfg(feature = "images")]
mod raster;
mod replay;
mod scene;
mod size_limit;
mod sprite;
mod svg;
mod terminal;
mod timeline;
mod track;
mod waves;
mod wrap;

pub use analysis::Show;
pub use color::Theme;
pub use page::{page, read_for_page};
pub use scene::Scene;
#[cfg(feature = "play")]
pub(crate) use {
    captions::{capitalized, goal_heading, move_in_words},
    color::{Paint, Rgb},
    floor_plan::Square,
    look::Looks,
    overlay::Overlays,
    terminal::{TerminalCell, wants_color},
    timeline::Situation,
};
