//! Converts Rust's values to the parameters of a statement, and the columns of a row back to Rust's values.

use std::borrow::Cow;

/// A null parameter has a type too, which PostgreSQL needs.
#[derive(Debug, Clone)]
pub(crate) enum Value<'a> {
    Integer(Option<i64>),
    Real(Option<f64>),
    Text(Option<Cow<'a, str>>),
    Bytes(Option<Cow<'a, [u8]>>),
}

/// Lists the parameters of a statement.
macro_rules! values {
    ($($value:expr),*) => { &[$($crate::db::Value::from($value)),*] };
}
pub(crate) use values;

/// Writes a part of a statement once for each of `count` items, so that one statement can deal with them all. Each `?`
/// in the `template` becomes the next parameter, from the number `first` on.
pub(crate) fn numbered(template: &str, count: usize, first: usize) -> Vec<String> {
    let mut numbers = first..;
    let mut fill = |piece: &str| match piece.strip_suffix('?') {
        Some(start) => format!("{start}${}", numbers.next().unwrap_or_default()),
        None => piece.to_owned(),
    };
    (0..count).map(|_| template.split_inclusive('?').map(&mut fill).collect()).collect()
}

/// The columns of a row that have not been read yet.
pub(crate) type Columns<'r> = &'r mut dyn Iterator<Item = Value<'static>>;

/// Reads a value from one or more columns, and gives `None` if they have other types.
pub(crate) trait FromRow: Sized {
    fn from_row(columns: Columns) -> Option<Self>;
}

macro_rules! scalar {
    ($variant:ident, $borrowed:ty, $owned:ty) => {
        impl<'a> From<Option<$borrowed>> for Value<'a> {
            fn from(value: Option<$borrowed>) -> Self {
                Self::$variant(value.map(Into::into))
            }
        }

        impl<'a> From<$borrowed> for Value<'a> {
            fn from(value: $borrowed) -> Self {
                Some(value).into()
            }
        }

        impl FromRow for Option<$owned> {
            fn from_row(columns: Columns) -> Option<Self> {
                match columns.next()? {
                    Value::$variant(Some(value)) => Some(Some(value.into())),
                    Value::Integer(None) | Value::Real(None) | Value::Text(None) | Value::Bytes(None) => {
                        Some(None)
                    }
                    _ => None,
                }
            }
        }

        impl FromRow for $owned {
            fn from_row(columns: Columns) -> Option<Self> {
                Option::<$owned>::from_row(columns)?
            }
        }
    };
}

scalar!(Integer, i64, i64);
scalar!(Real, f64, f64);
scalar!(Text, &'a str, String);
scalar!(Bytes, &'a [u8], Vec<u8>);

impl<'a> From<&'a String> for Value<'a> {
    fn from(text: &'a String) -> Self {
        text.as_str().into()
    }
}

impl FromRow for bool {
    fn from_row(columns: Columns) -> Option<Self> {
        Some(i64::from_row(columns)? != 0)
    }
}

macro_rules! tuples {
    ($(($($part:ident),*)),*) => {$(
        impl<$($part: FromRow),*> FromRow for ($($part,)*) {
            fn from_row(columns: Columns) -> Option<Self> {
                Some(($($part::from_row(columns)?,)*))
            }
        }
    )*};
}

tuples!((A, B), (A, B, C), (A, B, C, D));

/// Declares structs whose fields are a row's columns, in order.
macro_rules! row {
    ($($(#[$about:meta])* $visibility:vis struct $name:ident {
        $($(#[$field_about:meta])* $field_visibility:vis $field:ident: $type:ty,)*
    })*) => {$(
        $(#[$about])*
        $visibility struct $name { $($(#[$field_about])* $field_visibility $field: $type,)* }

        impl $crate::db::FromRow for $name {
            fn from_row(columns: &mut dyn Iterator<Item = $crate::db::Value<'static>>) -> Option<Self> {
                Some(Self { $($field: $crate::db::FromRow::from_row(columns)?,)* })
            }
        }
    )*};
}
pub(crate) use row;

/// Declares an enum whose variants are stored, and sent in forms, by their names.
macro_rules! named {
    ($(#[$about:meta])* $visibility:vis enum $name:ident { $($(#[$own:meta])* $variant:ident = $text:literal,)* }) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        $(#[$about])*
        $visibility enum $name { $($(#[$own])* $variant,)* }

        impl $name {
            $visibility const ALL: &[Self] = &[$(Self::$variant),*];

            $visibility fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }

            $visibility fn called(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|variant| variant.name() == name)
            }
        }

        impl $crate::db::FromRow for $name {
            fn from_row(columns: &mut dyn Iterator<Item = $crate::db::Value<'static>>) -> Option<Self> {
                Self::called(&<String as $crate::db::FromRow>::from_row(columns)?)
            }
        }
    };
}
pub(crate) use named;
