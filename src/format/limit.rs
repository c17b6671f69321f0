//! Refuses a list or a text that is too long before memory is set aside for it.
//!
//! A short element on disk can be a large one in memory, so the size of a file is no bound.

use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};
use std::{fmt, marker::PhantomData};

pub(super) fn list<'de, const MOST: usize, T: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    deserializer.deserialize_seq(Limited::<MOST, T>(PhantomData))
}

pub(super) fn optional_list<'de, const MOST: usize, T: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Vec<T>>, D::Error> {
    #[derive(serde::Deserialize)]
    #[serde(bound = "T: Deserialize<'de>")]
    struct Present<const MOST: usize, T>(#[serde(deserialize_with = "list::<MOST, _, _>")] Vec<T>);

    Ok(Option::<Present<MOST, T>>::deserialize(deserializer)?.map(|present| present.0))
}

pub(super) fn bytes<'de, const MOST: usize, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<&'de [u8], D::Error> {
    let bytes = <&[u8]>::deserialize(deserializer)?;
    if bytes.len() > MOST { Err(too_long()) } else { Ok(bytes) }
}

pub(super) fn text<'de, const MOST: usize, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<String, D::Error> {
    let text = str::from_utf8(bytes::<MOST, D>(deserializer)?).map_err(Error::custom)?;
    Ok(text.to_owned())
}

fn too_long<E: Error>() -> E {
    E::custom("past a limit")
}

struct Limited<const MOST: usize, T>(PhantomData<T>);

impl<'de, const MOST: usize, T: Deserialize<'de>> Visitor<'de> for Limited<MOST, T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<Vec<T>, A::Error> {
        let mut list = Vec::with_capacity(elements.size_hint().unwrap_or(0).min(MOST));
        while let Some(element) = elements.next_element()? {
            if list.len() == MOST {
                return Err(too_long());
            }
            list.push(element);
        }
        Ok(list)
    }
}
