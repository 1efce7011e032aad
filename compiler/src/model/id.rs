//! Typed indexes into the model's tables.

use std::cmp::Ordering;
use std::fmt;
use std::marker::PhantomData;

pub(crate) struct Id<T>(pub(super) usize, PhantomData<fn() -> T>);

impl<T> Id<T> {
    pub(super) fn new(index: usize) -> Id<T> {
        Id(index, PhantomData)
    }
}

// Deriving these would ask the same of `T`.
impl<T> Copy for Id<T> {}
impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<T> Eq for Id<T> {}
impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}
impl<T> Ord for Id<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}
impl<T> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Makes a struct of tables that an [`Id`] of any of their types can index.
macro_rules! tables {
    (
        $(#[$doc:meta])* pub(crate) struct $model:ident { $($table:ident: $row:ty,)* }
        and { $($(#[$field_doc:meta])* $field:ident: $ty:ty,)* }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default)]
        pub(crate) struct $model {
            $($table: Vec<$row>,)*
            $($(#[$field_doc])* pub(crate) $field: $ty,)*
        }

        pub(crate) trait Row: Sized {
            fn table(model: &$model) -> &Vec<Self>;
            fn table_mut(model: &mut $model) -> &mut Vec<Self>;
        }

        $(impl Row for $row {
            fn table(model: &$model) -> &Vec<Self> {
                &model.$table
            }
            fn table_mut(model: &mut $model) -> &mut Vec<Self> {
                &mut model.$table
            }
        })*
    };
}
pub(super) use tables;

use super::{Model, Row};

impl Model {
    /// The id that the next one added will have.
    pub(crate) fn next_id<T: Row>(&self) -> Id<T> {
        Id::new(T::table(self).len())
    }

    pub(crate) fn add<T: Row>(&mut self, row: T) -> Id<T> {
        T::table_mut(self).push(row);
        Id::new(T::table(self).len() - 1)
    }

    /// In the order that they were declared.
    pub(crate) fn all<'m, T: Row + 'm>(&'m self) -> impl Iterator<Item = (Id<T>, &'m T)> {
        T::table(self).iter().enumerate().map(|(index, row)| (Id::new(index), row))
    }
}

impl<T: Row> std::ops::Index<Id<T>> for Model {
    type Output = T;

    fn index(&self, id: Id<T>) -> &T {
        &T::table(self)[id.0]
    }
}

impl<T: Row> std::ops::IndexMut<Id<T>> for Model {
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        &mut T::table_mut(self)[id.0]
    }
}
