//! Generating inputs, comparing a program against keygrid, and shrinking what it fails on.
