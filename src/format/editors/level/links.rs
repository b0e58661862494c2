//! Where each stairway, door and warp with a `link` leads.
//!
//! Each such object is one link, and so is each such tile, since "the same cell on the next floor"
//! differs from tile to tile. A link that leads nowhere is no error: the rest of the game is still
//! checked, and the link is reported as ignored.

use std::collections::{BTreeMap, BTreeSet};

use super::handlers::{AppliedMapping, Matched};
use crate::error::Error;
use crate::format::editors::geometry::MapCell;
use crate::format::editors::map::EditorMap;
use crate::format::editors::mapping::placeholder::fill_link_field;

const MAX_LINKS: usize = 10_000;

/// A cell in the terms of its own room.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RoomCell {
    pub(super) room: usize,
    pub(super) cell: MapCell,
}

/// One object or one tile.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Occurrence {
    /// An object's anchor, or a tile's cell.
    pub(super) at: RoomCell,
    /// Its index among the elements of its room.
    pub(super) element: usize,
}

/// Where each link leads, or why it leads nowhere.
pub(super) type LinkTable = BTreeMap<Occurrence, Result<RoomCell, String>>;

/// A link with its placeholders filled in.
struct LinkRequest {
    from: Occurrence,
    map: Option<String>,
    floor: i32,
    place: Option<String>,
}

pub(super) fn resolve(map: &EditorMap, applied: &AppliedMapping) -> Result<LinkTable, Error> {
    let requests = requests(map, applied)?;
    if requests.is_empty() {
        return Ok(LinkTable::new());
    }
    let resolver = LinkResolver::new(map, applied, &requests);
    Ok(requests.iter().map(|request| (request.from, resolver.arrival(request))).collect())
}

/// The pairs of rooms between which a link or a handler leads.
pub(super) fn passages(
    map: &EditorMap,
    applied: &AppliedMapping,
    links: &LinkTable,
) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    for (from, arrival) in links {
        if let Ok(to) = arrival {
            pairs.push((from.at.room, to.room));
        }
    }
    let targets: BTreeSet<&String> =
        applied.handlers.iter().flat_map(|handler| &handler.targets).collect();
    let mut rooms = BTreeMap::new();
    for (index, room) in map.rooms.iter().enumerate() {
        let labels = room.objects.iter().map(|object| &object.label);
        rooms.extend(labels.filter(|label| targets.contains(label)).map(|label| (label, index)));
    }
    for matched in applied.matches.iter().flatten().flatten() {
        for &number in &matched.handlers {
            for label in &applied.handlers[number].targets {
                pairs.push((matched.element.room, rooms[label]));
            }
        }
    }
    pairs
}

fn requests(map: &EditorMap, applied: &AppliedMapping) -> Result<Vec<LinkRequest>, Error> {
    let is_link = |matched: &Matched| matched.entry.link.is_some();
    let mut requests = Vec::new();
    for (index, (room, matches)) in map.rooms.iter().zip(&applied.matches).enumerate() {
        let mut add = |element: usize, cell: MapCell| {
            let Some(matched) = &matches[element] else { return Ok(()) };
            let Some(link) = &matched.entry.link else { return Ok(()) };
            if requests.len() == MAX_LINKS {
                let message = format!("the map has more links than the limit of {MAX_LINKS}");
                return Err(Error::new(message));
            }
            requests.push(LinkRequest {
                from: Occurrence { at: RoomCell { room: index, cell }, element },
                map: fill_link_field(link.map.as_deref(), matched.element),
                floor: link.floor,
                place: fill_link_field(link.place.as_deref(), matched.element),
            });
            Ok(())
        };
        let mut first = 0;
        for layer in &room.tile_layers {
            if matches[first..][..layer.kinds.len()].iter().flatten().any(is_link) {
                for chunk in &layer.chunks {
                    chunk.each_tile(&room.area, |cell, kind| add(first + kind, cell))?;
                }
            }
            first += layer.kinds.len();
        }
        for (element, object) in (first..).zip(&room.objects) {
            add(element, object.anchor)?;
        }
    }
    Ok(requests)
}

/// A cell that a link may lead to.
#[derive(Clone, Copy)]
struct LinkTarget {
    occurrence: Occurrence,
    /// More than 1 for a kind of tile that occurs several times.
    count: usize,
}

/// Indices of all that links look for.
struct LinkResolver<'a> {
    map: &'a EditorMap,
    /// The rooms that have no files, by their names in lower case.
    by_name: BTreeMap<String, usize>,
    /// The rooms of each world and floor.
    by_floor: BTreeMap<(usize, i64), Vec<usize>>,
    /// For each place that a link names, in lower case, what is called so.
    places: BTreeMap<String, Vec<LinkTarget>>,
    /// The links from one room that name another as their map.
    between: BTreeMap<(usize, usize), Vec<LinkTarget>>,
    starts: BTreeMap<usize, Vec<LinkTarget>>,
}

impl<'a> LinkResolver<'a> {
    fn new(map: &'a EditorMap, applied: &AppliedMapping, requests: &[LinkRequest]) -> Self {
        let places = requests.iter().filter_map(|request| request.place.as_ref());
        let mut resolver = Self {
            map,
            by_name: BTreeMap::new(),
            by_floor: BTreeMap::new(),
            places: places.map(|place| (place.to_lowercase(), Vec::new())).collect(),
            between: BTreeMap::new(),
            starts: BTreeMap::new(),
        };
        for (room, matches) in applied.matches.iter().enumerate() {
            resolver.add_room(room, matches);
        }
        for request in requests {
            let from = request.from.at.room;
            if let Some(Ok(to)) = request.map.as_ref().map(|name| resolver.room_called(name, from))
            {
                let arrival = LinkTarget { occurrence: request.from, count: 1 };
                resolver.between.entry((from, to)).or_default().push(arrival);
            }
        }
        resolver
    }

    fn add_room(&mut self, index: usize, matches: &[Option<Matched>]) {
        let map = self.map;
        let room = &map.rooms[index];
        if let (None, Some(name)) = (&room.file, &room.name) {
            self.by_name.entry(name.to_lowercase()).or_insert(index);
        }
        if let Some(placement) = &room.placement {
            self.by_floor.entry((placement.world, placement.floor)).or_default().push(index);
        }
        for (number, (element, matched)) in map.elements_of(index).zip(matches).enumerate() {
            let at = RoomCell { room: index, cell: element.cell };
            let arrival =
                LinkTarget { occurrence: Occurrence { at, element: number }, count: element.count };
            let names = element.thing.names().chain(element.object.map(|object| &*object.id));
            for name in names.map(str::to_lowercase).collect::<BTreeSet<_>>() {
                if let Some(called_so) = self.places.get_mut(&name) {
                    called_so.push(arrival);
                }
            }
            if matched.as_ref().is_some_and(|matched| matched.entry.start) {
                self.starts.entry(index).or_default().push(arrival);
            }
        }
    }

    /// The room that the room `from` calls `name`.
    fn room_called(&self, name: &str, from: usize) -> Result<usize, String> {
        if let Some(by_path) = self.map.rooms[from].linked_files.get(name) {
            return by_path.clone();
        }
        let missing = || format!("there is no {} `{name}`", self.map.dialect.room_noun);
        self.by_name.get(&name.to_lowercase()).copied().ok_or_else(missing)
    }

    fn arrival(&self, request: &LinkRequest) -> Result<RoomCell, String> {
        let from = request.from.at;
        let arrival = match (&request.map, request.floor, &request.place) {
            (Some(name), _, place) => {
                let room = self.room_called(name, from.room)?;
                match place {
                    Some(place) => self.find(place, &[room], request.from)?,
                    None => self.entrance(room, from.room, name)?,
                }
            }
            (None, 0, None) => return Err("it does not say where it leads".into()),
            (None, 0, Some(place)) => self.find_nearby(place, request.from)?,
            (None, floors, Some(place)) => {
                self.find(place, self.floor(from.room, floors)?, request.from)?
            }
            (None, floors, None) => self.same_cell(from, self.floor(from.room, floors)?)?,
        };
        if !self.map.rooms[arrival.room].area.contains(arrival.cell) {
            let (x, y) = arrival.cell;
            return Err(format!("it would arrive at x {x}, y {y}, which is off the map"));
        }
        Ok(arrival)
    }

    /// The rooms that lie so many `floors` above `room`, of which there is at least one.
    fn floor(&self, room: usize, floors: i32) -> Result<&[usize], String> {
        let placement = self.map.rooms[room].placement.as_ref();
        let key = placement.map(|own| (own.world, own.floor + i64::from(floors)));
        match key.and_then(|key| self.by_floor.get(&key)) {
            Some(rooms) => Ok(rooms),
            None => Err(format!(
                "there is no such floor {}",
                if floors > 0 { "above" } else { "below" }
            )),
        }
    }

    /// The cell of one of `rooms` that lies straight above or below `from`.
    fn same_cell(&self, from: RoomCell, rooms: &[usize]) -> Result<RoomCell, String> {
        let corner = |room: usize| {
            self.map.rooms[room].placement.as_ref().map_or((0, 0), |placement| placement.corner)
        };
        let x = from.cell.0 + corner(from.room).0;
        let y = from.cell.1 + corner(from.room).1;
        for &room in rooms {
            let cell = (x - corner(room).0, y - corner(room).1);
            if self.map.rooms[room].area.contains(cell) {
                return Ok(RoomCell { room, cell });
            }
        }
        Err("the floor that it leads to does not reach so far".into())
    }

    /// Where a link from the room `from` that names no place enters `room`, which it calls `name`.
    fn entrance(&self, room: usize, from: usize, name: &str) -> Result<RoomCell, String> {
        let choices = self.between.get(&(room, from)).or_else(|| self.starts.get(&room));
        match choices.map(Vec::as_slice) {
            Some([LinkTarget { occurrence, count: 1 }]) => Ok(occurrence.at),
            Some(_) => Err(format!("it names no place in `{name}`, which has several ways in")),
            None => {
                Err(format!("it names no place in `{name}`, which has no link back and no start"))
            }
        }
    }

    /// Looks for `place` in the link's own room, and then in all if references can leave a room.
    fn find_nearby(&self, place: &str, link: Occurrence) -> Result<RoomCell, String> {
        let is_here =
            self.called(place, link).any(|other| other.occurrence.at.room == link.at.room);
        if is_here || !self.map.dialect.has_global_ids || as_cell(place).is_some() {
            return self.find(place, &[link.at.room], link);
        }
        only(self.called(place, link), place)
    }

    /// Looks for `place` in `rooms`, which are in ascending order.
    fn find(&self, place: &str, rooms: &[usize], link: Occurrence) -> Result<RoomCell, String> {
        let is_in_rooms =
            |other: &LinkTarget| rooms.binary_search(&other.occurrence.at.room).is_ok();
        match (as_cell(place), rooms) {
            (Some(cell), &[room]) => Ok(RoomCell { room, cell }),
            (Some(_), _) => Err(format!("several levels of that floor have a cell {place}")),
            (None, _) => only(self.called(place, link).filter(is_in_rooms), place),
        }
    }

    /// All that is called `place`, but for `link` itself.
    fn called(&self, place: &str, link: Occurrence) -> impl Iterator<Item = LinkTarget> {
        let all = self.places[&place.to_lowercase()].iter().copied();
        all.filter(move |other| other.occurrence != link || other.count > 1)
    }
}

/// The one of `arrivals`, which are all called `place`.
fn only(mut arrivals: impl Iterator<Item = LinkTarget>, place: &str) -> Result<RoomCell, String> {
    match (arrivals.next(), arrivals.next()) {
        (Some(LinkTarget { occurrence, count: 1 }), None) => Ok(occurrence.at),
        (Some(_), _) => Err(format!("several places are called `{place}`")),
        (None, _) => Err(format!("no place is called `{place}`")),
    }
}

/// The cell of a place that is written as `X,Y`.
fn as_cell(place: &str) -> Option<MapCell> {
    let (x, y) = place.split_once(',')?;
    Some((x.trim().parse().ok()?, y.trim().parse().ok()?))
}
