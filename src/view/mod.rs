//! A level as a scene, drawn for the terminal or as SVG, PNG, GIF or HTML.
