//! The names known to be variables so far, which decide whether `f [1]` and `f /2` pass arguments.

use foldhash::HashMap;

#[derive(Clone, Copy, Default)]
pub struct Scope {
    /// The first binding that this scope made.
    first_own: usize,
    first_visible: usize,
    has_implicit_params: bool,
}

#[derive(Default)]
pub struct Locals<'a> {
    pub scope: Scope,
    /// Each name bound, in order, with the binding that it hides.
    bindings: Vec<(&'a str, Option<usize>)>,
    latest: HashMap<&'a str, usize>,
}

impl<'a> Locals<'a> {
    /// Returns whether the name is new to the innermost scope.
    pub fn bind(&mut self, name: &'a str) -> bool {
        let is_new = !self.is_own(name);
        if is_new {
            let hidden = self.latest.insert(name, self.bindings.len());
            self.bindings.push((name, hidden));
        }
        is_new
    }

    pub fn is_own(&self, name: &str) -> bool {
        self.latest.get(name).is_some_and(|&binding| binding >= self.scope.first_own)
    }

    pub fn knows(&self, name: &str) -> bool {
        (self.scope.has_implicit_params && matches!(name.as_bytes(), b"it" | [b'_', b'1'..=b'9']))
            || self.latest.get(name).is_some_and(|&binding| binding >= self.scope.first_visible)
    }

    /// Enters a block or a class body, which see the variables around them. Returns what `leave` needs.
    pub fn enter(&mut self, adds_implicit_params: bool) -> Scope {
        let outer = self.scope;
        self.scope.first_own = self.count();
        self.scope.has_implicit_params |= adds_implicit_params;
        outer
    }

    /// Enters a function, which sees nothing but the names of the class body that it is a method of.
    pub fn enter_function(&mut self, is_method: bool) -> Scope {
        let outer = self.scope;
        let first_visible = if is_method { outer.first_own } else { self.count() };
        self.scope = Scope { first_own: self.count(), first_visible, has_implicit_params: false };
        outer
    }

    pub fn leave(&mut self, outer: Scope) {
        self.forget_after(self.scope.first_own);
        self.scope = outer;
    }

    pub fn count(&self) -> usize {
        self.bindings.len()
    }

    pub fn forget_after(&mut self, count: usize) {
        for (name, hidden) in self.bindings.drain(count..).rev() {
            match hidden {
                Some(binding) => self.latest.insert(name, binding),
                None => self.latest.remove(name),
            };
        }
    }
}
