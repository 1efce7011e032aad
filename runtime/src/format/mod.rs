//! Readers for the file formats of earlier releases.
//!
//! Each released format version has a module of frozen types, which must never be edited to follow
//! the engine. A reader decodes a file into those, and [`Upgrade`]s them to today's types. When one
//! of today's types changes, its upgrade stops compiling, and whoever fixes it states the value
//! that the release had. `docs/architecture.md` has the steps for a new version.
//!
//! `v1` has the frozen types of version 1, and `defaults` keeps an old package's default values.

mod defaults;
pub mod v1;

use std::collections::BTreeMap;

use glam::{UVec2, Vec2, Vec4};

/// Converts a stored value to the type that the engine uses today.
pub trait Upgrade {
    type Today;

    fn upgrade(self) -> Self::Today;
}

/// Declares frozen types, each with the conversion that copies its members to today's type by name.
///
/// - `struct Stored => Today { field: Type }` may end with `and { new_field: value }`, for the
///   fields that today's type has gained.
/// - `enum Stored => Today { A, B(name: Type), C { field: Type } }` names each member of a tuple
///   variant, so that the conversion can bind it.
/// - `struct Stored(Type) => Today;` declares a newtype.
///
/// A type that has changed in any other way needs its own `impl Upgrade`.
macro_rules! frozen {
    () => {};
    (
        $(#[$attribute:meta])*
        struct $name:ident => $today:path {
            $($(#[$field_attribute:meta])* $field:ident: $ty:ty),* $(,)?
        }
        and { $($new_field:ident: $value:expr),* $(,)? }
        $($rest:tt)*
    ) => {
        #[derive(serde::Deserialize)]
        $(#[$attribute])*
        pub struct $name {
            $($(#[$field_attribute])* $field: $ty),*
        }

        impl $crate::format::Upgrade for $name {
            type Today = $today;

            fn upgrade(self) -> $today {
                $today { $($field: self.$field.upgrade(),)* $($new_field: $value,)* }
            }
        }

        frozen! { $($rest)* }
    };
    (
        $(#[$attribute:meta])*
        struct $name:ident => $today:path { $($fields:tt)* }
        $($rest:tt)*
    ) => {
        frozen! { $(#[$attribute])* struct $name => $today { $($fields)* } and {} $($rest)* }
    };
    (struct $name:ident($ty:ty) => $today:path; $($rest:tt)*) => {
        #[derive(serde::Deserialize)]
        pub struct $name($ty);

        impl $crate::format::Upgrade for $name {
            type Today = $today;

            fn upgrade(self) -> $today {
                $today(self.0.upgrade())
            }
        }

        frozen! { $($rest)* }
    };
    (
        enum $name:ident => $today:path {
            $(
                $variant:ident
                $(($($member:ident: $member_ty:ty),*))?
                $({ $($field:ident: $ty:ty),* })?
            ),* $(,)?
        }
        $($rest:tt)*
    ) => {
        #[derive(serde::Deserialize)]
        pub enum $name {
            $($variant $(($($member_ty),*))? $({ $($field: $ty),* })?),*
        }

        impl $crate::format::Upgrade for $name {
            type Today = $today;

            fn upgrade(self) -> $today {
                type Today = $today;
                match self {
                    $($name::$variant $(($($member),*))? $({ $($field),* })? => {
                        Today::$variant
                            $(($($member.upgrade()),*))?
                            $({ $($field: $field.upgrade()),* })?
                    })*
                }
            }
        }

        frozen! { $($rest)* }
    };
}

use frozen;

/// Implements [`Upgrade`] as the identity, for types that every version stores in the same way.
macro_rules! unchanged {
    ($($ty:ty),*) => {$(
        impl Upgrade for $ty {
            type Today = $ty;

            fn upgrade(self) -> $ty {
                self
            }
        }
    )*};
}

unchanged!(bool, u8, u16, u32, u64, usize, i32, f32, String, Vec2, UVec2, Vec4);

impl<T: Upgrade> Upgrade for Vec<T> {
    type Today = Vec<T::Today>;

    fn upgrade(self) -> Self::Today {
        self.into_iter().map(T::upgrade).collect()
    }
}

impl<T: Upgrade, const N: usize> Upgrade for [T; N] {
    type Today = [T::Today; N];

    fn upgrade(self) -> Self::Today {
        self.map(T::upgrade)
    }
}

impl<T: Upgrade> Upgrade for Option<T> {
    type Today = Option<T::Today>;

    fn upgrade(self) -> Self::Today {
        self.map(T::upgrade)
    }
}

impl<T: Upgrade> Upgrade for Box<T> {
    type Today = Box<T::Today>;

    fn upgrade(self) -> Self::Today {
        Box::new((*self).upgrade())
    }
}

impl<A: Upgrade, B: Upgrade> Upgrade for (A, B) {
    type Today = (A::Today, B::Today);

    fn upgrade(self) -> Self::Today {
        let (first, second) = self;
        (first.upgrade(), second.upgrade())
    }
}

impl<T: Upgrade> Upgrade for BTreeMap<String, T> {
    type Today = BTreeMap<String, T::Today>;

    fn upgrade(self) -> Self::Today {
        self.into_iter().map(|(name, value)| (name, value.upgrade())).collect()
    }
}
