//! Remembers what a Python handler did, so that it is asked each distinct question only once.
//!
//! A handler is pure, so its next request depends only on the replies that it has had so far. Its
//! behaviour is therefore a decision tree: each inner node is a request, each edge a reply, and each
//! leaf an outcome. To answer a step, we walk down the part of the tree that is known, and perform
//! each request on the real step. The engine thus sees exactly the reads and writes that the handler
//! itself would make. Python is called only where the walk leaves the known part.
//!
//! A walk costs one look-up for each request. The children of a node form a digital search tree on
//! the bits of their replies. Nodes are only ever added, so that threads read without a lock.

use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use keygrid::{Outcome, Step};

use super::request::{Dialogue, Reply, Request};

/// A tree stops growing at this size, which is about 100 MB.
const MAX_NODES: usize = 1 << 20;
/// Longer dialogues are not kept, which bounds the recursion here.
const MAX_DEPTH: usize = 256;

thread_local!(static IS_BYPASSED: Cell<bool> = const { Cell::new(false) });

/// Runs `call` with every question put to Python. An audit needs that, as the tree would hide a
/// handler that answers one question in two ways. `call` should be all that its thread does, since
/// the setting stays if it unwinds.
pub(crate) fn without_memo<T>(call: impl FnOnce() -> T) -> T {
    let before = IS_BYPASSED.replace(true);
    let result = call();
    IS_BYPASSED.set(before);
    result
}

#[derive(Default)]
pub(super) struct Memo {
    root: Slot,
    nodes: AtomicUsize,
}

type Slot = OnceLock<Box<Node>>;

struct Node {
    /// The reply that leads here. For the root it is [`Reply::Nothing`].
    reply: Reply,
    next: Next,
    children: Slot,
    /// The nodes for other replies to the same request, by the next bit of their key.
    siblings: [Slot; 2],
}

enum Next {
    Ask(Request),
    Return(Outcome),
}

impl Memo {
    /// Does to `step` what the handler would do. If that is not known to the end, the error holds
    /// the requests that have been performed already.
    #[inline]
    pub(super) fn recall(&self, step: &mut Step) -> Result<Outcome, Dialogue> {
        if IS_BYPASSED.get() {
            Err(Dialogue::new())
        } else {
            follow(&self.root, Reply::Nothing, step)
        }
    }

    /// Adds the path of one whole call.
    pub(super) fn remember(&self, dialogue: Dialogue, outcome: Outcome) {
        if IS_BYPASSED.get()
            || dialogue.len() > MAX_DEPTH
            || self.nodes.load(Ordering::Relaxed) > MAX_NODES
        {
            return;
        }
        let mut slot = &self.root;
        let mut last_reply = Reply::Nothing;
        for (request, reply) in dialogue {
            slot = &self.insert(slot, last_reply, || Next::Ask(request.clone())).children;
            last_reply = reply;
        }
        self.insert(slot, last_reply, || Next::Return(outcome));
    }

    fn insert<'a>(&self, first: &'a Slot, reply: Reply, next: impl Fn() -> Next) -> &'a Node {
        loop {
            let node = find(first, reply).get_or_init(|| {
                self.nodes.fetch_add(1, Ordering::Relaxed);
                let siblings = Default::default();
                Box::new(Node { reply, next: next(), children: Slot::new(), siblings })
            });
            // Another thread may have filled the slot for another reply.
            if node.reply == reply {
                return node;
            }
        }
    }
}

fn follow(first: &Slot, reply: Reply, step: &mut Step) -> Result<Outcome, Dialogue> {
    let node = find(first, reply).get().ok_or_else(Dialogue::new)?;
    match &node.next {
        Next::Return(outcome) => Ok(*outcome),
        Next::Ask(request) => {
            let reply = request.perform(step);
            follow(&node.children, reply, step).map_err(|mut performed| {
                performed.insert(0, (request.clone(), reply));
                performed
            })
        }
    }
}

/// The slot among some siblings that holds the node for `reply`, or the empty one where it belongs.
#[inline]
fn find(mut slot: &Slot, reply: Reply) -> &Slot {
    // Replies with equal keys are told apart by comparison, so a key need not be unique.
    let mut key = match reply {
        Reply::Count(count) => count,
        Reply::Position(cell) => cell.row << 16 ^ cell.column,
        _ => 0,
    };
    while let Some(node) = slot.get()
        && node.reply != reply
    {
        slot = &node.siblings[key as usize & 1];
        key >>= 1;
    }
    slot
}
