//! Looks for a handler that breaks a promise of its own.

use super::showcase::showcase;
use crate::error::Error;
use crate::model::{Direction, Inventory, Item, Tile};
use crate::random::Random;
use crate::rule::{Board, Outcome, Probe, Properties, Reads, Reply, Writes};
use crate::ruleset::RuleSet;
use crate::words::listed;

const INVENTORIES_PER_TILE: usize = 300;

/// Tries every handler of `rules` on some hundreds of inventories, in every direction, and holds it
/// to the [`Properties`] that it declares. The trials are the same in every run.
///
/// Call it from a test. Passing is good evidence, not proof. For tiles that a reader defines, audit
/// [`Level::rules`](crate::Level::rules).
///
/// # Errors
/// Names the first promise found broken, with the inventory that shows it.
pub fn audit(rules: &RuleSet) -> Result<(), Error> {
    let level = showcase(rules)?;
    let (board, mut random) = (&level.board, Random::new(0, 0));
    let mut ways = rules.movement().directions().to_vec();
    ways.extend(
        Direction::ORTHOGONAL.iter().filter(|way| !rules.movement().directions().contains(way)),
    );
    for (tile, info) in board.legend.bound().filter(|(_, info)| !info.properties.is_empty()) {
        for round in 0..INVENTORIES_PER_TILE {
            let empty = board.legend.empty_inventory();
            let less = if round % 8 == 0 {
                empty
            } else {
                enlarged(board, &empty, &info.items, &mut random)
            };
            let more = enlarged(board, &less, &info.items, &mut random);
            if let Some((promise, how, held)) = broken_promise(board, tile, &ways, [&less, &more]) {
                let held = held
                    .iter()
                    .map(|(item, count)| format!("{count} of `{}`", board.legend.item(item).name));
                let held = Some(listed(held, "and"))
                    .filter(|held| !held.is_empty())
                    .unwrap_or("nothing".into());
                let (handler, name) = (&info.handler, &info.name);
                let error = Error::new(format!(
                    "the handler `{handler}` of `{name}` declares {promise}, but {how}"
                ));
                return Err(error.with_help(format!(
                    "seen with a walker who holds {held}; drop {promise} from its properties"
                )));
            }
        }
    }
    Ok(())
}

/// `inventory` with more of a few items or of many, the handler's `own` most often.
fn enlarged(board: &Board, inventory: &Inventory, own: &[Item], random: &mut Random) -> Inventory {
    let (mut larger, all) = (inventory.clone(), board.legend.items().map(|info| info.item));
    let share = random.one_of([1, 8, 50, 98]);
    let others: Vec<Item> = all.take(256).filter(|_| random.percent(share)).collect();
    for (index, &item) in own.iter().chain(&others).enumerate() {
        let most = random.one_of([1, 1, 1, 3, 12, 1000]);
        let extra = random.between(u32::from(index >= own.len()), most);
        larger.set(item, larger.count(item).saturating_add(extra).min(board.capacity(item)));
    }
    larger
}

#[derive(Clone, Copy, PartialEq)]
enum Call {
    Enter(Option<Direction>),
    Leave(Direction),
    Jump,
}

/// One call of a handler.
struct Trial<'a> {
    call: Call,
    before: &'a Inventory,
    after: Inventory,
    reply: Reply,
}

impl<'a> Trial<'a> {
    fn new(board: &Board, tile: Tile, call: Call, before: &'a Inventory) -> Self {
        let mut probe = Probe::new(board, before.clone());
        let reply = match call {
            Call::Enter(way) => probe.enter(tile, way),
            Call::Leave(way) => probe.leave(tile, way),
            Call::Jump => probe.jump(tile),
        };
        Self {
            call,
            before,
            after: if reply.gets_through() { probe.inventory() } else { before }.clone(),
            reply,
        }
    }

    fn result(&self) -> (Outcome, Option<(u32, Writes)>, &Inventory) {
        (
            self.reply.outcome,
            self.reply.gets_through().then_some((self.reply.cost, self.reply.writes)),
            &self.after,
        )
    }

    fn does_nothing(&self) -> bool {
        self.result() == (Outcome::Pass, Some((1, Writes::empty())), self.before)
    }

    fn moves_walker_on(&self) -> bool {
        matches!(self.reply.outcome, Outcome::Slide(_) | Outcome::Carry(_) | Outcome::Warp(_))
    }

    fn lowers(&self, kept: bool) -> bool {
        !self.after.covers(self.before)
            && self
                .before
                .iter()
                .any(|(item, count)| item.is_kept_key() == kept && self.after.count(item) < count)
    }

    /// Whether `other` had the same effect on every item: it added as much, or raised it to as much.
    fn has_effect_of(&self, other: &Self, board: &Board) -> bool {
        let inventories = [self.before, &self.after, other.before, &other.after];
        let is_idle = self.after == *self.before && other.after == *other.before;
        is_idle
            || inventories.into_iter().flat_map(Inventory::iter).all(|(item, _)| {
                let [before, after, from, to] = inventories.map(|held| i64::from(held.count(item)));
                after == (before + to - from).min(board.capacity(item).into())
                    || (to >= from && after == before.max(to))
            })
    }
}

/// A promise that `tile` breaks on two inventories, the second at least the first: its name, how, and on which.
fn broken_promise<'a>(
    board: &Board,
    tile: Tile,
    ways: &[Direction],
    held: [&'a Inventory; 2],
) -> Option<(&'static str, &'static str, &'a Inventory)> {
    let promised = board.legend.tile(tile).properties;
    // A carrying limit voids the promises about what more items lead to, and no strategy relies on them then.
    let is_unlimited = board.legend.carry_limit.is_none();
    let named = board.legend.tile(tile).items.iter().fold(0, |all, item| all | item.fingerprint());
    let walks = ways.iter().flat_map(|&way| [Call::Enter(Some(way)), Call::Leave(way)]);
    let undirected = held.map(|held| Trial::new(board, tile, Call::Enter(None), held));
    walks.chain([Call::Enter(None), Call::Jump]).find_map(|call| {
        let [less, more] = held.map(|held| Trial::new(board, tile, call, held));
        let (reply, enters) = (less.reply, matches!(call, Call::Enter(_)));
        let both_pass = is_unlimited && reply.gets_through() && more.reply.gets_through();
        let faults = [
            (
                "LOCAL",
                reply.reads.contains(Reads::SURROUNDINGS),
                "it looks at its position or at other cells",
            ),
            ("LOCAL", reply.writes.contains(Writes::OTHER_CELL), "it changes another cell"),
            ("LOCAL", matches!(reply.outcome, Outcome::Warp(_)), "it warps the walker"),
            (
                "LOCAL",
                less.result() != Trial::new(board, tile, call, less.before).result(),
                "it answers one question in two ways",
            ),
            ("STAYS", reply.gets_through() && !reply.writes.is_empty(), "it changes a cell"),
            ("UNDIRECTED", less.moves_walker_on(), "it moves the walker on"),
            (
                "UNDIRECTED",
                enters && less.result() != undirected[0].result(),
                "the direction changes its answer",
            ),
            (
                "UNDIRECTED",
                matches!(less.call, Call::Leave(_)) && !less.does_nothing(),
                "leaving it is not free",
            ),
            ("UNDIRECTED", call == Call::Jump && reply.gets_through(), "it offers a jump"),
            ("KEEPS_KEYS", less.lowers(true), "it takes a kept key away"),
            ("KEEPS_COUNTS", less.lowers(false), "it lowers a counter or a slot"),
            ("MONOTONE", less.moves_walker_on(), "it moves the walker on"),
            ("NAMED_ITEMS", is_unlimited && reply.asked & !named != 0, "it reads other items"),
            ("PUSHABLE", reply.asked != 0, "it reads an item"),
            ("PUSHABLE", less.moves_walker_on(), "it moves the walker on"),
            ("PUSHABLE", call == Call::Jump && reply.gets_through(), "it offers a jump"),
            ("FLOOR", enters && !less.does_nothing(), "entering it does something"),
            ("WALL", enters && reply.outcome != Outcome::Blocked, "it lets the walker in"),
            (
                "PICKUP",
                enters && (reply.outcome, reply.cost) != (Outcome::Pass, 1),
                "it does not let the walker in at the usual cost",
            ),
            ("PICKUP", enters && is_unlimited && reply.writes != Writes::TAKEN, "it is not taken"),
        ];
        let comparisons = [
            (
                "MONOTONE",
                is_unlimited && reply.gets_through() && more.reply.outcome != reply.outcome,
                "a walker who holds less gets through, but this one is stopped or treated differently",
            ),
            (
                "MONOTONE",
                both_pass && more.reply.cost > reply.cost,
                "a walker who holds less pays less",
            ),
            (
                "MONOTONE",
                both_pass && !more.after.covers(&less.after),
                "a walker who holds less can come out with more",
            ),
            (
                "STEADY",
                both_pass && (more.reply.cost, more.reply.writes) != (reply.cost, reply.writes),
                "what is held changes its cost or its cell",
            ),
            (
                "STEADY",
                both_pass && !more.has_effect_of(&less, board),
                "what is held changes what it gives or takes",
            ),
        ];
        let all = faults
            .into_iter()
            .map(|fault| (fault, less.before))
            .chain(comparisons.into_iter().map(|fault| (fault, more.before)));
        let is_promised =
            |name| Properties::from_name(name).is_some_and(|property| promised.contains(property));
        all.into_iter()
            .find(|&((name, is_broken, _), _)| is_broken && is_promised(name))
            .map(|((name, _, how), held)| (name, how, held))
    })
}
