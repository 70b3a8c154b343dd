//! Values of `problem.toml` that may be written in more than one way. Unlike serde's untagged enums, these keep the
//! message and the line of a mistake within them.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

pub(super) enum TextOr<T> {
    Text(String),
    Table(T),
}

pub(super) enum ListOr<T, U> {
    List(Vec<T>),
    Other(U),
}

/// A list, or one item that stands for a list of it.
pub(super) type OneOrMore<T> = ListOr<T, T>;

struct Reader<T>(PhantomData<T>);

impl<T> OneOrMore<T> {
    pub(super) fn items(&self) -> &[T] {
        match self {
            Self::List(items) => items,
            Self::Other(item) => std::slice::from_ref(item),
        }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for TextOr<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Reader::<Self>(PhantomData))
    }
}

impl<'de, T: Deserialize<'de>, U: Deserialize<'de>> Deserialize<'de> for ListOr<T, U> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Reader::<Self>(PhantomData))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Reader<TextOr<T>> {
    type Value = TextOr<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string in quotes, or a table")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(TextOr::Text(text.to_owned()))
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(table)).map(TextOr::Table)
    }
}

impl<'de, T: Deserialize<'de>, U: Deserialize<'de>> Visitor<'de> for Reader<ListOr<T, U>> {
    type Value = ListOr<T, U>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string in quotes, a table or a list")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        U::deserialize(StrDeserializer::new(text)).map(ListOr::Other)
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
        U::deserialize(MapAccessDeserializer::new(table)).map(ListOr::Other)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list)).map(ListOr::List)
    }
}
