//! A solution to BOJ 9328 with one bug, which `docs/stress.md` hunts down.

use std::io::{Read, stdin};

fn documents(rows: &[&[u8]], held: &str) -> usize {
    let (height, width) = (rows.len(), rows[0].len());
    let letter = |glyph: u8| usize::from(glyph.to_ascii_lowercase() - b'a');
    let mut has_key = [false; 26];
    held.bytes().filter(u8::is_ascii_lowercase).for_each(|key| has_key[letter(key)] = true);

    // Positions count a ring of floor round the map.
    let glyph_at = |row: usize, column: usize| {
        rows.get(row.wrapping_sub(1))
            .and_then(|cells| cells.get(column.wrapping_sub(1)))
            .map_or(b'.', |&glyph| glyph)
    };
    let mut seen = vec![vec![false; width + 2]; height + 2];
    let mut waiting: [Vec<(usize, usize)>; 26] = Default::default();
    let (mut stack, mut found) = (vec![(0, 0)], 0);
    while let Some((row, column)) = stack.pop() {
        match glyph_at(row, column) {
            b'*' => continue,
            b'$' => found += 1,
            key @ b'a'..=b'z' => {
                has_key[letter(key)] = true;
                stack.append(&mut waiting[letter(key)]);
            }
            door @ b'A'..=b'Z' if !has_key[letter(door)] => {
                waiting[letter(door)] = vec![(row, column)];
                continue;
            }
            _ => {}
        }
        for next in [
            (row.wrapping_sub(1), column),
            (row + 1, column),
            (row, column.wrapping_sub(1)),
            (row, column + 1),
        ] {
            if next.0 < height + 2 && next.1 < width + 2 && !seen[next.0][next.1] {
                seen[next.0][next.1] = true;
                stack.push(next);
            }
        }
    }
    found
}

fn main() {
    let mut input = String::new();
    stdin().read_to_string(&mut input).unwrap();
    let mut words = input.split_whitespace();
    for _ in 0..words.next().unwrap().parse().unwrap() {
        let height = words.next().unwrap().parse().unwrap();
        let rows: Vec<&[u8]> = words.by_ref().skip(1).take(height).map(str::as_bytes).collect();
        println!("{}", documents(&rows, words.next().unwrap()));
    }
}
