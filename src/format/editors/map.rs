//! What a map holds, whichever editor saved it. Lengths are in cells.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::shape::{Area, Cell, Shape};

pub(super) struct Map {
    pub(super) rooms: Vec<Room>,
    /// What the editor calls an object: "object" or "entity".
    pub(super) object_noun: &'static str,
    /// Each object's label, by id.
    labels: BTreeMap<String, String>,
    /// The names of the objects that refer to each id.
    referrers: BTreeMap<String, BTreeSet<String>>,
}

/// A Tiled map, or one level of an LDtk project.
#[derive(Default)]
pub(super) struct Room {
    pub(super) name: Option<String>,
    pub(super) area: Area,
    /// Whether it goes on beyond `area`, which then only bounds what is drawn.
    pub(super) is_infinite: bool,
    pub(super) placement: Option<Placement>,
    pub(super) sheets: Vec<Sheet>,
    pub(super) objects: Vec<Object>,
}

/// Where a room lies in a world.
pub(super) struct Placement {
    /// The world and the depth in it. Only rooms of one plane can adjoin.
    pub(super) plane: (usize, i32),
    pub(super) pixels: Area,
    pub(super) corner: Cell,
}

/// A layer of tiles.
pub(super) struct Sheet {
    /// Each kind of tile in it, with how often it occurs.
    pub(super) kinds: Vec<(Thing, usize)>,
    pub(super) patches: Vec<Patch>,
}

/// A rectangle of tiles: 0 for none, or else 1 more than an index of the sheet's kinds.
pub(super) struct Patch {
    pub(super) corner: (f64, f64),
    /// How many cells wide a tile is.
    pub(super) scale: f64,
    pub(super) width: usize,
    pub(super) tiles: Vec<u32>,
}

pub(super) struct Object {
    /// What the editor and references call it. Old Tiled maps have none.
    pub(super) id: String,
    /// What people are told: unique in the map.
    pub(super) label: String,
    pub(super) thing: Thing,
    pub(super) shape: Shape,
    /// The one cell that stands for it.
    pub(super) anchor: Cell,
}

#[derive(Clone, Default)]
pub(super) struct Layer {
    pub(super) name: String,
    /// Its name and class, and those of the groups around it.
    pub(super) names: Vec<String>,
    pub(super) is_hidden: bool,
    pub(super) properties: Vec<Arc<Properties>>,
}

/// All that a mapping can ask of a tile or an object.
#[derive(Clone, Default)]
pub(super) struct Thing {
    pub(super) layer: Arc<Layer>,
    pub(super) class: String,
    pub(super) name: String,
    pub(super) tags: Vec<String>,
    pub(super) tileset: String,
    /// Its id in its tileset, or its IntGrid value.
    pub(super) tile: Option<u32>,
    /// Some of the letters `h`, `v` and `d`.
    pub(super) flip: &'static str,
    pub(super) is_hidden: bool,
    /// Its own first, then those that it inherits.
    pub(super) properties: Vec<Arc<Properties>>,
}

/// Names with their values: none if unset, several for a list.
pub(super) type Properties = Vec<(String, Vec<Value>)>;

#[derive(Clone)]
pub(super) enum Value {
    Text(String),
    /// An object's id.
    Reference(String),
}

impl Map {
    pub(super) fn new(mut rooms: Vec<Room>, object_noun: &'static str) -> Self {
        let (mut labels, mut referrers) =
            (BTreeMap::new(), BTreeMap::<String, BTreeSet<String>>::new());
        let mut uses = BTreeMap::<String, usize>::new();
        for object in rooms.iter_mut().flat_map(|room| &mut room.objects) {
            let count =
                *uses.entry(object.label.clone()).and_modify(|count| *count += 1).or_insert(1);
            if count > 1 {
                object.label = format!("{} ({count})", object.label);
            }
            labels.entry(object.id.clone()).or_insert_with(|| object.label.clone());
            for (_, id) in object.thing.references() {
                let names = object.thing.names().chain([object_noun]).map(String::from);
                referrers.entry(id.into()).or_default().extend(names);
            }
        }
        Self { rooms, object_noun, labels, referrers }
    }

    /// A value as text. A reference reads as its object's label.
    pub(super) fn text(&self, value: &Value) -> String {
        match value {
            Value::Text(text) => text.clone(),
            Value::Reference(id) => self
                .labels
                .get(id)
                .cloned()
                .unwrap_or_else(|| format!("missing {} {id}", self.object_noun)),
        }
    }

    /// The names of the objects that refer to `object`.
    pub(super) fn referrers(&self, object: &Object) -> impl Iterator<Item = &str> {
        self.referrers.get(&object.id).into_iter().flatten().map(String::as_str)
    }
}

impl Room {
    /// Each kind of tile and then each object, with how often it occurs.
    pub(super) fn things(&self) -> impl Iterator<Item = (&Thing, Option<&Object>, usize)> {
        let tiles = self
            .sheets
            .iter()
            .flat_map(|sheet| &sheet.kinds)
            .map(|(thing, count)| (thing, None, *count));
        tiles.chain(self.objects.iter().map(|object| (&object.thing, Some(object), 1)))
    }
}

impl Sheet {
    /// Numbers the editor's own ids in `patches`, of which 0 is no tile, and asks what each is.
    pub(super) fn new<E>(
        mut patches: Vec<Patch>,
        mut kind: impl FnMut(u32) -> Result<Thing, E>,
    ) -> Result<Self, E> {
        let (mut numbers, mut kinds) = (foldhash::HashMap::<u32, u32>::default(), Vec::new());
        for run in patches
            .iter_mut()
            .flat_map(|patch| patch.tiles.chunk_by_mut(u32::eq))
            .filter(|run| run[0] != 0)
        {
            let number = *numbers.entry(run[0]).or_insert(kinds.len() as u32 + 1);
            if number as usize > kinds.len() {
                kinds.push((kind(run[0])?, 0));
            }
            kinds[number as usize - 1].1 += run.len();
            run.fill(number);
        }
        Ok(Self { kinds, patches })
    }
}

impl Patch {
    pub(super) fn height(&self) -> usize {
        self.tiles.len().checked_div(self.width).unwrap_or(0)
    }
}

impl Object {
    /// The bytes of names and points that it shares with nothing else.
    pub(super) fn own_bytes(&self) -> usize {
        self.label.len() + self.thing.own_bytes() + size_of_val(self.shape.points())
    }
}

impl Thing {
    /// The bytes of names that it shares with nothing else.
    pub(super) fn own_bytes(&self) -> usize {
        let tags: usize = self.tags.iter().map(|tag| size_of::<String>() + tag.len()).sum();
        self.class.len() + self.name.len() + self.tileset.len() + tags
    }

    /// Every property that it has, those that are overridden included.
    fn all_properties(&self) -> impl Iterator<Item = &(String, Vec<Value>)> {
        self.properties
            .iter()
            .chain(&self.layer.properties)
            .flat_map(|properties| properties.iter())
    }

    /// The values of the property called `name`, in any letter case.
    pub(super) fn property(&self, name: &str) -> &[Value] {
        let is_named = |other: &str| match name.is_ascii() {
            true => other.eq_ignore_ascii_case(name),
            false => other.to_lowercase() == name.to_lowercase(),
        };
        self.all_properties().find(|(other, _)| is_named(other)).map_or(&[], |(_, values)| values)
    }

    /// The properties that are in force, each once.
    pub(super) fn properties(&self) -> impl Iterator<Item = (&str, &[Value])> {
        let mut seen = BTreeSet::new();
        let in_force =
            self.all_properties().filter(move |(name, _)| seen.insert(name.to_lowercase()));
        in_force.map(|(name, values)| (name.as_str(), &values[..]))
    }

    /// Each reference that it holds: the property's name and the object's id.
    pub(super) fn references(&self) -> impl Iterator<Item = (&str, &str)> {
        self.properties().flat_map(|(name, values)| {
            values.iter().filter_map(move |value| {
                if let Value::Reference(id) = value { Some((name, &**id)) } else { None }
            })
        })
    }

    /// All that it is called: its class, name and tags, and its properties `class`, `type` and `name`.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let written = ["class", "type", "name"].into_iter().flat_map(|name| self.property(name));
        let written = written
            .filter_map(|value| if let Value::Text(text) = value { Some(text) } else { None });
        let names = [&self.class, &self.name].into_iter().chain(written).chain(&self.tags);
        names.map(|name| name.trim()).filter(|name| !name.is_empty())
    }
}

impl Value {
    /// A JSON string, number or boolean. An empty string is no value, and 1.0 is 1.
    pub(super) fn from_json(value: &serde_json::Value) -> Option<Self> {
        match value {
            serde_json::Value::String(text) => (!text.is_empty()).then(|| text.clone()),
            serde_json::Value::Number(number) if number.is_f64() => {
                number.as_f64().map(|number| number.to_string())
            }
            serde_json::Value::Number(_) | serde_json::Value::Bool(_) => Some(value.to_string()),
            _ => None,
        }
        .map(Self::Text)
    }
}
