//! The two usual solvers, for a bordered vault with distinct keys and up to four walkers.

use std::collections::VecDeque;

use pathfinding::prelude::dijkstra;

/// A key or a door, and what lies on the shortest way to it.
struct Way {
    glyph: u8,
    /// Its number among the places.
    place: u8,
    length: u64,
    needs: u32,
}

fn bit(glyph: u8) -> u32 {
    if glyph.is_ascii_alphabetic() { 1 << (glyph.to_ascii_lowercase() - b'a') } else { 0 }
}

/// The ways from each start, key and door that `is_place`, by breadth-first search.
fn ways(cells: &[u8], is_place: fn(&u8) -> bool, goes_on: bool) -> Vec<Vec<Way>> {
    let stride = cells.iter().position(|&cell| cell == b'\n').unwrap() + 1;
    let starts = (0..cells.len()).filter(|&cell| cells[cell] == b'@');
    let places: Vec<usize> =
        starts.chain((0..cells.len()).filter(|&cell| is_place(&cells[cell]))).collect();
    let from = |&source: &usize| {
        let (mut seen, mut queue, mut ways) =
            (vec![false; cells.len()], VecDeque::from([(source, 0, 0)]), Vec::new());
        seen[source] = true;
        while let Some((cell, length, mut needs)) = queue.pop_front() {
            let glyph = cells[cell];
            if cell != source && is_place(&glyph) {
                let place = places.iter().position(|&place| place == cell).unwrap() as u8;
                ways.push(Way { glyph, place, length, needs });
                if !goes_on {
                    continue;
                }
            }
            needs |= bit(glyph);
            for next in [cell - stride, cell + stride, cell - 1, cell + 1] {
                if cells[next] != b'#' && !std::mem::replace(&mut seen[next], true) {
                    queue.push_back((next, length + 1, needs));
                }
            }
        }
        ways
    };
    places.iter().map(from).collect()
}

/// Dijkstra's search over the walkers' places and the keys held.
fn search(text: &str, ways: &[Vec<Way>], is_open: impl Fn(&Way, u32) -> bool) -> Option<u64> {
    let all: u32 = text.bytes().filter(u8::is_ascii_lowercase).map(bit).sum();
    let walkers = text.matches('@').count();
    let successors = |&(places, held): &([u8; 4], u32)| {
        let is_open = &is_open;
        (0..walkers).flat_map(move |walker| {
            ways[usize::from(places[walker])].iter().filter(move |way| is_open(way, held)).map(
                move |way| {
                    let mut places = places;
                    places[walker] = way.place;
                    ((places, held | bit(way.glyph)), way.length)
                },
            )
        })
    };
    dijkstra(&([0, 1, 2, 3], 0), successors, |&(_, held)| held == all).map(|(_, length)| length)
}

/// Keeps one path for each pair of keys.
pub(crate) fn by_pairs_of_keys(text: &str) -> Option<u64> {
    let ways = ways(text.as_bytes(), u8::is_ascii_lowercase, true);
    search(text, &ways, |way, held| way.needs & !held == 0 && bit(way.glyph) & held == 0)
}

/// Stops at every key and door.
pub(crate) fn by_keys_and_doors(text: &str) -> Option<u64> {
    let ways = ways(text.as_bytes(), u8::is_ascii_alphabetic, false);
    search(text, &ways, |way, held| way.glyph.is_ascii_lowercase() || bit(way.glyph) & held != 0)
}
