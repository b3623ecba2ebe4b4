//! Borrowed arrays and strings.

use std::borrow::Cow;
use std::marker::PhantomData;

/// A borrowed array. Item `i` starts `i * stride` bytes after `data`. A later revision may append fields to the
/// item, so never index `data` directly.
#[repr(C)]
pub struct Table<'a, T> {
    data: *const T,
    len: usize,
    stride: usize,
    borrow: PhantomData<&'a T>,
}

// SAFETY: a table is a shared borrow of its items, like `&[T]`.
unsafe impl<T: Sync> Sync for Table<'_, T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Send for Table<'_, T> {}

impl<T> Copy for Table<'_, T> {}

impl<T> Clone for Table<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'a, T> Table<'a, T> {
    pub const fn new(items: &'a [T]) -> Self {
        Self { data: items.as_ptr(), len: items.len(), stride: size_of::<T>(), borrow: PhantomData }
    }

    pub fn len(self) -> usize {
        self.len
    }

    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn get(self, index: usize) -> Option<&'a T> {
        // SAFETY: the table borrows `len` items, `stride` bytes apart, for `'a`.
        (index < self.len).then(|| unsafe { &*self.data.byte_add(index * self.stride) })
    }

    /// The item with this id. Panics if there is none.
    #[inline]
    pub fn at(self, id: u32) -> &'a T {
        self.get(id as usize).expect("the id belongs to this table")
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = &'a T> + ExactSizeIterator + Clone {
        (0..self.len as u32).map(move |id| self.at(id))
    }

    /// The items as a slice. For numbers, whose size no revision changes; panics on any other stride.
    #[inline]
    pub fn as_slice(self) -> &'a [T] {
        if self.len == 0 {
            return &[];
        }
        assert_eq!(self.stride, size_of::<T>(), "the items are not contiguous");
        // SAFETY: the items are contiguous and borrowed for `'a`.
        unsafe { std::slice::from_raw_parts(self.data, self.len) }
    }
}

/// Borrowed UTF-8 with no terminator. `data` may be null when `len` is 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Text<'a> {
    data: *const u8,
    len: usize,
    borrow: PhantomData<&'a str>,
}

// SAFETY: a text is a shared borrow of bytes, like `&str`.
unsafe impl Sync for Text<'_> {}
// SAFETY: as above.
unsafe impl Send for Text<'_> {}

impl<'a> Text<'a> {
    pub const fn new(text: &'a str) -> Self {
        Self { data: text.as_ptr(), len: text.len(), borrow: PhantomData }
    }

    pub fn read(self) -> Cow<'a, str> {
        String::from_utf8_lossy(Table { data: self.data, len: self.len, stride: 1, borrow: PhantomData }.as_slice())
    }
}
