//! keygrid as a WebAssembly module. `../src/protocol.ts` describes the requests and the replies.
//!
//! The host writes a request in JSON into the buffer that [`request_buffer`] returns, and calls
//! [`answer`]. That calls the host's `reply` once for each part of the answer, as soon as the part
//! is known. Nothing is kept between requests, so the host cancels one by dropping the instance.

mod analysis;
mod game;
mod painting;
mod project;

use std::cell::RefCell;

use keygrid::report::{RuleTests, Summary};
use keygrid::view::{Scene, Theme};
use keygrid::{Error, RuleChooser};
use serde::{Deserialize, Serialize};
use serde_json::json;

use painting::Change;
use project::Project;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    fn reply(text: *const u8, length: usize);
}

thread_local! {
    static REQUEST: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Question {
    /// The summary of the rules, and then how their examples fare.
    Rules,
    Analysis,
    Change(Change),
    Game {
        route: String,
    },
    Outlook {
        route: String,
    },
    /// The level with no search.
    Map,
    Picture {
        dark: bool,
    },
    /// The bundled rule set for the level's kind of file.
    Reader,
    /// A rule file that maps what an editor's map holds.
    Draft,
}

/// Returns a buffer of `length` bytes for the next request.
#[unsafe(no_mangle)]
pub extern "C" fn request_buffer(length: usize) -> *mut u8 {
    REQUEST.with_borrow_mut(|request| {
        request.resize(length, 0);
        request.as_mut_ptr()
    })
}

/// Answers the request in the buffer.
#[unsafe(no_mangle)]
pub extern "C" fn answer() {
    // The trap that follows a panic carries no message.
    std::panic::set_hook(Box::new(|panic| send_error(&Error::new(panic.to_string()))));
    let answered = match serde_json::from_slice(&REQUEST.take()) {
        Ok((project, question)) => ask(&project, question),
        Err(error) => Err(Error::new(format!("the request cannot be read: {error}"))),
    };
    if let Err(error) = answered {
        send_error(&error);
    }
}

fn ask(project: &Project, question: Question) -> Result<(), Error> {
    match question {
        Question::Rules => {
            let rules = project.rules()?;
            send_json("summary", &Summary::new(&rules)?.json());
            let tests = RuleTests::run(&rules, &project.solver());
            send("tests", &json!({"passed": tests.passed(), "text": tests.text()}));
        }
        Question::Analysis => analysis::analyze(project)?,
        Question::Change(change) => send("text", &painting::apply(project, &change)?),
        Question::Game { route } => game::describe(&project.level()?, &route)?,
        Question::Outlook { route } => game::look_ahead(project, &route)?,
        Question::Map => analysis::send_map(&project.level()?)?,
        Question::Picture { dark } => {
            let level = project.level()?;
            let theme = if dark { Theme::Dark } else { Theme::Light };
            let scene = Scene::new(&level).with_title(project.title(&level)).with_theme(theme);
            send("text", &scene.with_budget(project.budget()).svg()?);
        }
        Question::Reader => {
            let chooser = RuleChooser::new(project.registry(), "boj9328");
            send("text", &chooser.rules_for(&project.level_file)?.name());
        }
        Question::Draft => {
            send("text", &project.registry().draft_rule_file("rules", &project.level_file)?);
        }
    }
    Ok(())
}

/// Hands the host an object with one field.
fn send(field: &str, value: &impl Serialize) {
    send_json(field, &serde_json::to_string(value).expect("plain data"));
}

fn send_json(field: &str, json: &str) {
    let text = format!("{{\"{field}\":{json}}}");
    // SAFETY: The host only reads these bytes, and is done with them when it returns.
    unsafe { reply(text.as_ptr(), text.len()) }
}

fn send_error(error: &Error) {
    let fault = json!({
        "message": error.message(),
        "help": error.help(),
        "file": error.file(),
        "line": error.line(),
        "column": error.column(),
    });
    send("error", &fault);
}
