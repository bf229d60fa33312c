//! Released items that nothing here uses any more. They forward to what took their place.

pub mod order {
    use std::cmp::Ordering;

    /// The standard stable sort, under other names.
    pub trait Order<T> {
        fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

        fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
            self.order_by(|a, b| key(a).cmp(&key(b)));
        }

        fn order(&mut self)
        where
            T: Ord,
        {
            self.order_by(T::cmp);
        }
    }

    impl<T> Order<T> for [T] {
        fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
            self.sort_by(compare);
        }
    }

    /// `collect`, by way of `extend`.
    pub trait Inserted: Iterator + Sized {
        fn inserted<C: Default + Extend<Self::Item>>(self) -> C {
            let mut collection = C::default();
            collection.extend(self);
            collection
        }
    }

    impl<I: Iterator> Inserted for I {}
}
