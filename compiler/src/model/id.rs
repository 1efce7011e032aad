//! Typed indexes into the model's tables, and the methods that add and look up rows.

use std::cmp::Ordering;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use super::Model;

/// The index of a `T` in its table in the [`Model`]. Ids compare in order of declaration.
pub(crate) struct Id<T> {
    index: usize,
    row_type: PhantomData<fn() -> T>,
}

impl<T> Id<T> {
    pub(super) fn new(index: usize) -> Id<T> {
        Id { index, row_type: PhantomData }
    }
}

// These traits are implemented by hand, because deriving them would require them of `T` too.
impl<T> Copy for Id<T> {}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Eq for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<T> Ord for Id<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.index.cmp(&other.index)
    }
}

impl<T> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.index.fmt(formatter)
    }
}

/// A kind of declaration that the [`Model`] has a table for.
pub(crate) trait Row: Sized {
    fn table(model: &Model) -> &Vec<Self>;
    fn table_mut(model: &mut Model) -> &mut Vec<Self>;
}

/// Implements [`Row`] for each type, given the field of the model that is its table.
macro_rules! impl_row {
    ($($row:ty => $table:ident,)*) => {
        $(impl Row for $row {
            fn table(model: &Model) -> &Vec<Self> {
                &model.$table
            }

            fn table_mut(model: &mut Model) -> &mut Vec<Self> {
                &mut model.$table
            }
        })*
    };
}
pub(super) use impl_row;

impl Model {
    /// Returns the id that the next `T` to be added will have.
    pub(crate) fn next_id<T: Row>(&self) -> Id<T> {
        Id::new(T::table(self).len())
    }

    pub(crate) fn add<T: Row>(&mut self, row: T) -> Id<T> {
        let id = self.next_id();
        T::table_mut(self).push(row);
        id
    }

    /// Lists every `T` in order of declaration, so the library's come before the moveset's.
    pub(crate) fn all<'m, T: Row + 'm>(&'m self) -> impl Iterator<Item = (Id<T>, &'m T)> {
        T::table(self).iter().enumerate().map(|(index, row)| (Id::new(index), row))
    }
}

impl<T: Row> Index<Id<T>> for Model {
    type Output = T;

    fn index(&self, id: Id<T>) -> &T {
        &T::table(self)[id.index]
    }
}

impl<T: Row> IndexMut<Id<T>> for Model {
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        &mut T::table_mut(self)[id.index]
    }
}
