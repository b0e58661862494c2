//! Turns a path through the nodes into a game, by giving each of its choices to a guide.

use super::Nodes;
use crate::check::reduced::guide::{Aim, Guide};
use crate::check::search::{Plan, WIN};
use crate::model::{Fate, Move, Position, State};

/// A game that a guide has played.
pub(in crate::check::reduced) struct Playthrough {
    pub(in crate::check::reduced) moves: Vec<Move>,
    pub(in crate::check::reduced) state: State,
    pub(in crate::check::reduced) checkpoint: Option<Position>,
}

impl Nodes<'_> {
    /// Plays `plan` so that the player is as well off as its nodes are, up to the last choice. That
    /// one is made with as little as will do, unless the plan has cells to avoid.
    pub(in crate::check::reduced) fn play(&mut self, plan: &Plan) -> Option<Playthrough> {
        // Fetching only what is needed makes a shorter route, and mostly strands nothing.
        if plan.avoided.is_empty()
            && let Some((game, before, checkpoint)) = self.play_once(plan, false)
        {
            let last_node = plan.edges.last().map(|&(node, _)| node);
            if game.state.fate == Fate::Won
                || Some(self.real_node_of(before, checkpoint)) == last_node
            {
                return Some(game);
            }
        }
        self.play_once(plan, true).map(|(game, ..)| game)
    }

    /// The game, with its state and checkpoint as it sets about the last choice. A player who
    /// `is_careful` fetches everything before each choice that could strand something.
    fn play_once(
        &mut self,
        plan: &Plan,
        is_careful: bool,
    ) -> Option<(Playthrough, State, Option<Position>)> {
        let mut stages = Vec::new();
        let mut is_to_win = plan.wins_in.is_some();
        for (number, &(node, index)) in (1..).zip(&plan.edges) {
            let choice = self.choices(node)[index];
            let is_last = number == plan.edges.len() && plan.wins_in.is_none();
            let fetches_all = is_careful
                && (!is_last || !plan.avoided.is_empty())
                && !self.stranded_by(node, choice).is_empty();
            let aim = match self.map.end(choice.attempt.exit) {
                Some(lock) if choice.opens_lock => Aim::Open(lock),
                _ => Aim::Commit { attempt: choice.attempt, wins: choice.to == WIN },
            };
            is_to_win |= choice.to == WIN;
            stages.push((node, aim, fetches_all));
        }
        if let Some(node) = plan.wins_in {
            let mut regions = self.nodes[node as usize].area.members.iter().map(|spot| spot.region);
            stages.push((
                node,
                Aim::Finish(regions.find(|&region| self.map.is_finish(region))),
                false,
            ));
        }

        let worlds: Vec<u32> =
            stages.iter().map(|&(node, ..)| self.nodes[node as usize].world.0).collect();
        let mut world = self.map.level.start.clone();
        world.walkers.truncate(1);
        let mut guide = Guide::new(&mut self.flood, plan.avoided);
        let mut before = (guide.state.clone(), None);
        for (index, (&(_, aim, fetches_all), id)) in stages.iter().zip(worlds).enumerate() {
            if index + 1 == stages.len() {
                before = (guide.state.clone(), guide.checkpoint);
            }
            self.worlds.load(id, &mut world);
            if fetches_all {
                guide.fetch_all(&world);
            }
            guide.pursue(aim, &world)?;
        }
        let Guide { moves, state, checkpoint, .. } = guide;
        ((state.fate == Fate::Won) == is_to_win).then_some((
            Playthrough { moves, state, checkpoint },
            before.0,
            before.1,
        ))
    }
}
