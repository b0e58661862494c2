//! What can be reached where nothing is ever lost, and routes that get there.
