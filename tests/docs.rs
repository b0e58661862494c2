//! Runs the commands in the README and the manual, and checks their links.
//!
//! In a `console` block each `$ ` line runs under bash, in a scratch folder with copies of
//! `examples` and `rules`, and must print the lines below it; `...` stands for any text, and alone
//! on a line for any lines. A block opened with `file=NAME` is written to that file first.

#![cfg(feature = "cli")]

mod common;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<PathBuf> {
    let manual =
        fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    manual
        .filter(|path| path.extension().is_some_and(|end| end == "md"))
        .chain([Path::new(ROOT).join("README.md")])
        .collect()
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy_folder(&from, &to);
        } else {
            fs::copy(from, to).unwrap();
        }
    }
}

fn line_matches(pattern: &str, line: &str) -> bool {
    match pattern.split_once("...") {
        None => pattern.trim_end() == line.trim_end(),
        Some((head, tail)) => line.strip_prefix(head).is_some_and(|rest| {
            (0..=rest.len()).filter_map(|at| rest.get(at..)).any(|rest| line_matches(tail, rest))
        }),
    }
}

fn lines_match(patterns: &[&str], lines: &[&str]) -> bool {
    match (patterns, lines) {
        ([], _) => lines.iter().all(|line| line.trim().is_empty()),
        (["...", rest @ ..], _) => {
            (0..=lines.len()).any(|skipped| lines_match(rest, &lines[skipped..]))
        }
        ([pattern, patterns @ ..], [line, lines @ ..]) => {
            line_matches(pattern, line) && lines_match(patterns, lines)
        }
        (_, []) => patterns.iter().all(|pattern| pattern.is_empty()),
    }
}

/// Runs a page's commands, and returns how many there were and a report on each that missed.
fn follow(page: &Path) -> (usize, Vec<String>) {
    let (folder, text) =
        (tempfile::tempdir().unwrap(), fs::read_to_string(page).unwrap().replace("\r\n", "\n"));
    ["examples", "rules"]
        .iter()
        .for_each(|name| copy_folder(&Path::new(ROOT).join(name), &folder.path().join(name)));
    let own = Path::new(common::KEYGRID).parent().unwrap().into();
    let search_path = std::env::join_paths(
        [own].into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())),
    )
    .unwrap();
    let (mut count, mut misses) = (0, Vec::new());
    for (opening, body) in
        text.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
    {
        if let Some((_, name)) = opening.split_once("file=") {
            let file = folder.path().join(name.trim());
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, format!("{body}\n")).unwrap();
        }
        for exchange in format!("\n{body}").split("\n$ ").skip(1).filter(|_| opening == "console") {
            let lines: Vec<&str> = exchange.lines().collect();
            let mut bash = Command::new("bash");
            bash.args(["-c", &format!("exec 2>&1; {}", lines[0])])
                .current_dir(folder.path())
                .env("PATH", &search_path);
            let printed = common::run(&mut bash, "").out;
            count += 1;
            if !lines_match(&lines[1..], &printed.lines().collect::<Vec<_>>()) {
                misses.push(format!(
                    "{}:\n$ {exchange}\n--- but it printed:\n{printed}",
                    page.display()
                ));
            }
        }
    }
    (count, misses)
}

#[cfg(unix)]
#[test]
fn every_command_prints_what_its_page_says() {
    let (counts, misses): (Vec<usize>, Vec<Vec<String>>) =
        pages().iter().map(|page| follow(page)).unzip();
    assert!(misses.concat().is_empty(), "{}", misses.concat().join("\n"));
    assert!(counts.iter().sum::<usize>() > 20);
}

#[test]
fn every_link_leads_to_a_file_and_the_readme_lists_every_page() {
    let readme = fs::read_to_string(Path::new(ROOT).join("README.md")).unwrap();
    for page in pages() {
        let (text, name) =
            (fs::read_to_string(&page).unwrap(), page.file_name().unwrap().to_string_lossy());
        assert!(
            name == "README.md" || readme.contains(&format!("(docs/{name})")),
            "the README does not list {name}"
        );
        let prose: String =
            text.split("\n```").step_by(2).flat_map(|prose| prose.split('`').step_by(2)).collect();
        for target in prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(
                target.starts_with("http") || page.with_file_name(target).exists(),
                "{name} links to {target}"
            );
        }
    }
}
