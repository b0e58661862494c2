//! A solver of BOJ 9328 with the fault that its argument names. `tests/stress.rs` compiles it.

use std::io::{Read, Write};
use std::process::Command;
use std::time::Duration;

/// What a careless program keeps from one case to the next.
#[derive(Default)]
struct Memory {
    keys: [bool; 26],
    waiting: [Vec<(usize, usize)>; 26],
}

fn documents(rows: &[&[u8]], held: &str, memory: &mut Memory, fault: &str) -> usize {
    let (height, width) = (rows.len(), rows[0].len());
    let letter = |glyph: u8| usize::from(glyph.to_ascii_lowercase() - b'a');
    if fault != "keeps-keys" {
        memory.keys = [false; 26];
    }
    if fault != "keeps-doors" {
        memory.waiting = Default::default();
    }
    held.bytes().filter(u8::is_ascii_lowercase).for_each(|key| memory.keys[letter(key)] = true);
    let (mut seen, mut stack, mut found) = (vec![false; height * width], Vec::new(), 0);
    for (row, column) in (0..height).flat_map(|row| (0..width).map(move |column| (row, column))) {
        let glyph = rows[row][column];
        let is_missed = match fault {
            "floor-only" => glyph != b'.',
            "border-door" => glyph.is_ascii_uppercase() && !memory.keys[letter(glyph)],
            _ => false,
        };
        if (row == 0 || column == 0 || row + 1 == height || column + 1 == width) && !is_missed {
            seen[row * width + column] = fault != "counts-twice";
            stack.push((row, column));
        }
    }
    while let Some((row, column)) = stack.pop() {
        match rows.get(row).and_then(|cells| cells.get(column)).copied().unwrap_or(b'*') {
            b'*' => continue,
            b'$' => found += 1,
            b'q' if fault == "one-letter" => {}
            key @ b'a'..=b'z' => {
                memory.keys[letter(key)] = true;
                stack.append(&mut memory.waiting[letter(key)]);
            }
            door @ b'A'..=b'Z' if !memory.keys[letter(door)] => {
                memory.waiting[letter(door)].push((row, column));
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
            if next.0 < height
                && next.1 < width
                && !std::mem::replace(&mut seen[next.0 * width + next.1], true)
            {
                stack.push(next);
            }
        }
    }
    found
}

fn sleep() -> ! {
    std::thread::sleep(Duration::from_secs(60));
    std::process::exit(0)
}

/// Takes a kilobyte of stack for each level.
fn recurse(depth: u32) -> u8 {
    let frame = std::hint::black_box([1u8; 1024]);
    if depth == 0 { 0 } else { recurse(depth - 1) ^ std::hint::black_box(&frame)[0] }
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let fault = arguments[1].as_str();
    match fault {
        "deaf" => return,
        "no-class" => {
            eprintln!("Error: Could not find or load main class Main");
            std::process::exit(1)
        }
        "recurses" => _ = recurse(30_000),
        // Too slow on the first input only, as after Ctrl-Z.
        "hangs-once" if std::fs::create_dir("was-slow").is_ok() => sleep(),
        "slow-once" if std::fs::create_dir("was-slow").is_ok() => {
            std::thread::sleep(Duration::from_millis(1500))
        }
        "sleeps" => sleep(),
        "floods" => while std::io::stdout().write_all(&[b'1'; 4096]).is_ok() {},
        "forks" => {
            let child = Command::new(&arguments[0]).arg("sleeps").spawn().unwrap();
            let mut list =
                std::fs::OpenOptions::new().create(true).append(true).open("children").unwrap();
            writeln!(list, "{}", child.id()).unwrap();
        }
        _ => {}
    }
    let mut input = String::new();
    let uses_files = arguments.get(2).is_some_and(|argument| argument == "files");
    if uses_files {
        input = std::fs::read_to_string("keys.in").expect("FileNotFound");
    } else {
        std::io::stdin().read_to_string(&mut input).unwrap();
    }
    let (mut words, mut memory, mut output) =
        (input.split_whitespace(), Memory::default(), String::new());
    for _ in 0..words.next().unwrap().parse().unwrap() {
        let height = words.next().unwrap().parse().unwrap();
        let rows: Vec<&[u8]> = words.by_ref().skip(1).take(height).map(str::as_bytes).collect();
        let found = documents(&rows, words.next().unwrap(), &mut memory, fault);
        match fault {
            "largest" if height == 100 && rows[0].len() == 100 => output += "-1\n",
            "crashes" if found > 0 => panic!("\x1b[2Jout of cheese"),
            "throws" if found > 0 => {
                eprintln!("Exception in thread \"main\" java.lang.StackOverflowError");
                eprint!("{}", "\tat Main.flood(Main.java:18)\n".repeat(1024));
                std::process::exit(1)
            }
            "hangs" if found > 0 => sleep(),
            // Wrong at once on the first input, and then never done.
            "stalls" if std::fs::create_dir("failed").is_ok() => output += "-1\n",
            "stalls" => {
                std::fs::write("draft", std::process::id().to_string()).unwrap();
                std::fs::rename("draft", "children").unwrap();
                sleep()
            }
            "loose" => output += &format!("  {found} \r\n\n"),
            _ => output += &format!("{found}\n"),
        }
    }
    if uses_files { std::fs::write("keys.out", output).unwrap() } else { print!("{output}") }
}
