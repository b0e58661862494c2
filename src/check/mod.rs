//! Whether a level can be won, whether it can strand the player, and why.
