//! Objects that never change once made, each holding one Rust value.

use std::marker::PhantomData;
use std::ops::Deref;

use super::*;

/// What an `Object` can hold. Each implementor has a kind of its own, which is why the trait is sealed.
pub trait Payload: sealed::Sealed {
    const KIND: Kind;
}

mod sealed {
    pub trait Sealed {}
}

#[repr(C)]
struct Counted<T> {
    owners: u32,
    payload: T,
}

#[repr(transparent)]
pub struct Object<T>(Value, PhantomData<T>);

impl<T: Payload> Object<T> {
    #[inline(always)]
    pub fn new(payload: T) -> Result<Self> {
        const { assert!(align_of::<T>() <= align_of::<u64>()) };
        let object = heap::allocate::<Counted<T>>(size_of::<Counted<T>>() as u64)?;
        // SAFETY: the memory is fresh, and has this type's size and alignment.
        unsafe { object.write(Counted { owners: 1, payload }) };
        Ok(Self(Value::from_object(T::KIND, object), PhantomData))
    }
}

impl Object<Money> {
    /// The same currency's amount of `cents`, in this very object if nothing else owns it.
    #[inline(always)]
    pub fn into_amount(self, cents: i64) -> Result<Self> {
        if self.0.owners() != 1 {
            return Self::new(Money { cents, ..*self });
        }
        // SAFETY: this is the only owner, so nobody sees the change.
        unsafe { (*self.0.object::<Counted<Money>>()).payload.cents = cents };
        Ok(self)
    }
}

impl<T> Clone for Object<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<T> Deref for Object<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: this word keeps the object alive, and a shared payload is never written.
        unsafe { &(*self.0.object::<Counted<T>>()).payload }
    }
}

// SAFETY: only `Object::<T>::new` makes objects of the kind `T::KIND`.
unsafe impl<T: Payload> Typed for Object<T> {
    const KIND: Kind = T::KIND;
}

macro_rules! payloads {
    ($($kind:ident => $payload:ty,)*) => {
        $(
            impl sealed::Sealed for $payload {}
            impl Payload for $payload {
                const KIND: Kind = Kind::$kind;
            }
        )*

        #[inline(never)]
        pub(super) unsafe fn destroy(kind: Kind, object: *mut u8) {
            // SAFETY: the caller has the last reference to an object of this kind.
            unsafe {
                let size = match kind {
                    $(Kind::$kind => {
                        object.cast::<Counted<$payload>>().drop_in_place();
                        size_of::<Counted<$payload>>()
                    })*
                    _ => unreachable!("the other kinds have objects of their own"),
                };
                heap::free(object, size);
            }
        }
    };
}

payloads! {
    Int => LargeInt,
    Float => ExtremeFloat,
    Range => Range,
    Regex => Regex,
    Match => Match,
    Money => Money,
    Duration => Duration,
    Time => Time,
    Class => Class,
    Enum => Enum,
    EnumMember => EnumMember,
    Type => Type,
    Error => Failure,
    Namespace => Namespace,
    Function => Function,
}

impl Value {
    /// Puts `payload` in an object: `Value::new(Range { .. })`.
    #[inline(never)]
    pub fn new<T: Payload>(payload: T) -> Result<Value> {
        Ok(Object::new(payload)?.into())
    }
}
