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

mod color;
mod drawing;
mod explain;
mod flood;
mod look;
mod page;
mod path;
mod picture;
mod poster;
#[cfg(feature = "images")]
mod raster;
mod reel;
mod scene;
mod sprite;
mod stage;
mod story;
mod svg;
mod terminal;
mod track;
mod words;

pub use color::Theme;
pub use page::{page, read_for_page};
pub use scene::{Scene, Show};
#[cfg(feature = "play")]
pub(crate) use {
    color::{Paint, Rgb},
    look::Looks,
    reel::{Spot, Status, spot},
    story::goal,
    terminal::{Block, wants_color},
    words::capitalized,
};
