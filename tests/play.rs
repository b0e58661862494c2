//! The game on a real terminal, with a plugin that panics.

#![cfg(all(unix, feature = "play"))]

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::process::Command;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, ThreadId};
use std::time::Duration;

use keygrid::{Budget, CellRule, NoParams, Outcome, Registry, Step};

/// Set in the process that plays, to the thread that is to panic.
const VICTIM: &str = "KEYGRID_TEST_VICTIM";

/// The player's first step onto one arms it. It then goes off on the game's thread or on a search's.
struct Mine {
    game: ThreadId,
    hits_game: bool,
    is_armed: AtomicBool,
}

impl CellRule for Mine {
    fn enter(&self, _step: &mut Step) -> Outcome {
        let is_game = thread::current().id() == self.game;
        if is_game && modes(&std::io::stdin()) & libc::ICANON == 0 {
            self.is_armed.store(true, Ordering::SeqCst);
        }
        assert!(
            !(self.is_armed.load(Ordering::SeqCst) && is_game == self.hits_game),
            "a mine went off"
        );
        Outcome::Pass
    }
}

#[allow(unsafe_code)]
fn modes(terminal: &impl AsRawFd) -> libc::tcflag_t {
    // SAFETY: `termios` is plain numbers, and the call only writes to it.
    unsafe {
        let mut modes: libc::termios = std::mem::zeroed();
        assert_eq!(libc::tcgetattr(terminal.as_raw_fd(), &raw mut modes), 0);
        modes.c_lflag
    }
}

/// The end that a user types into and reads from, and the end that a program has.
#[allow(unsafe_code)]
fn terminal() -> (File, File) {
    let (mut user, mut program, mut size) =
        (0, 0, libc::winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 });
    // SAFETY: the pointers are to live values or null, and on success nothing else owns the descriptors.
    unsafe {
        assert_eq!(
            libc::openpty(&raw mut user, &raw mut program, null_mut(), null_mut(), &raw mut size),
            0
        );
        (File::from_raw_fd(user), File::from_raw_fd(program))
    }
}

fn play(victim: &str) {
    // A game that goes on must fail the test, not hang it.
    thread::spawn(|| {
        thread::sleep(Duration::from_secs(60));
        std::process::exit(0);
    });
    let (game, hits_game) = (thread::current().id(), victim == "game");
    let mine =
        move |NoParams, _: &mut _| Ok(Mine { game, hits_game, is_armed: AtomicBool::new(false) });
    let registry = Registry::builtin().with_cell("mine", mine);
    // A step to the right enters one mine, and starts a search that enters the other.
    let rules = registry.parse("format = 1\nextends = 'dungeon'\ncells.m = 'mine'").unwrap();
    keygrid::play::run(&rules.level("!m.@m").unwrap(), &Budget::new()).unwrap();
}

#[test]
fn a_panic_gives_the_terminal_back() {
    if let Ok(victim) = std::env::var(VICTIM) {
        return play(&victim);
    }
    for victim in ["game", "search"] {
        let (mut user, program) = terminal();
        let before = modes(&user);
        let mut game = Command::new(std::env::current_exe().unwrap())
            .args(["--exact", "a_panic_gives_the_terminal_back", "--nocapture"])
            .env(VICTIM, victim)
            .stdin(program.try_clone().unwrap())
            .stdout(program.try_clone().unwrap())
            .stderr(program)
            .spawn()
            .unwrap();
        let (mut screen, mut chunk, mut keys) = (String::new(), [0; 4096], "d".as_bytes());
        // Reading ends once the program has closed its end.
        while let Ok(count @ 1..) = user.read(&mut chunk) {
            screen += &String::from_utf8_lossy(&chunk[..count]);
            if screen.contains("restart") {
                user.write_all(std::mem::take(&mut keys)).unwrap();
            }
        }
        assert!(!game.wait().unwrap().success(), "{victim}: {screen:?}");
        let last = |text: &str| {
            screen.rfind(text).unwrap_or_else(|| panic!("{victim}: no {text:?} in {screen:?}"))
        };
        let (taken, given_back) = (last("\x1b[?1049h"), screen.find("\x1b[?1049l").unwrap());
        assert!(
            taken < given_back && given_back < last("a mine went off"),
            "{victim}: the message is lost: {screen:?}"
        );
        assert!(
            last("\x1b[?25l") < last("\x1b[?25h"),
            "{victim}: the cursor stays hidden: {screen:?}"
        );
        assert_eq!(modes(&user), before, "{victim}");
    }
}
