//! Decides which names are variables, and of which scope. It fills in the tree's `variable` and `scope` cells.
//!
//! A name that is left without a variable is a constant, a declaration, a builtin, a member of `self` or a global.
//! The bodies of declarations that are out of place are not resolved: they fail when reached.

use std::mem::replace;
use std::ops::ControlFlow;

use foldhash::{HashMap, HashSet};

use super::declarations::{Declarations, FunctionCode, Global, Side};
use super::walk::{self, Child, is_constant_name};
use super::{Options, UnitKind};
use crate::library::Owner;
use crate::syntax::Span;
use crate::syntax::ast::*;

pub struct Resolution<'a> {
    pub variables: Vec<Variable<'a>>,
    pub scopes: Vec<Scope>,
    /// For each class of the declarations.
    pub classes: Vec<ClassNames<'a>>,
    /// Where each `break` and `next` stands, after the start of the loop or block that it ends. Sorted.
    jumps: Vec<(u32, u32)>,
}

pub struct Variable<'a> {
    pub name: &'a str,
    pub scope: ScopeId,
    /// Its parameter or first assignment. In a loop, it may be read above that.
    pub span: Span,
    pub is_parameter: bool,
    /// Where each mention starts, in order; writes are mentions too.
    pub mentions: Vec<u32>,
    /// Where it is assigned, or is the root of what may be a write in place.
    pub writes: Vec<u32>,
}

pub struct Scope {
    pub kind: ScopeKind,
    /// `None` for the top level and for functions.
    pub parent: Option<ScopeId>,
    /// A function's parameters come first.
    pub variables: Vec<VariableId>,
    /// A parameterless block's `it`, then `_1` to `_9`, where it mentions them.
    pub implicit: [Option<VariableId>; 10],
    /// At most how many of a block's arguments arrive in no variable: patterns, and the gaps below `_9`.
    pub unnamed_parameters: usize,
    /// Whether a function yields or asks `block_given?`.
    pub uses_block: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScopeKind {
    Top,
    Function,
    Class,
    Block { parameterless: bool },
}

#[derive(Default)]
pub struct ClassNames<'a> {
    /// The instance variables that the class mentions, in order.
    pub fields: NameList<'a>,
    /// The constants that it assigns, its class variables and its nested modules.
    pub entries: NameList<'a>,
}

#[derive(Default)]
pub struct NameList<'a> {
    pub names: Vec<&'a str>,
    positions: HashMap<&'a str, usize>,
}

impl<'a> NameList<'a> {
    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    fn add(&mut self, name: &'a str) {
        if *self.positions.entry(name).or_insert(self.names.len()) == self.names.len() {
            self.names.push(name);
        }
    }
}

impl Variable<'_> {
    pub fn mentions_within(&self, span: Span) -> usize {
        count_within(&self.mentions, span)
    }

    pub fn is_written_within(&self, span: Span) -> bool {
        count_within(&self.writes, span) > 0
    }
}

fn count_within(positions: &[u32], span: Span) -> usize {
    let before = |limit| positions.partition_point(|position| *position < limit);
    before(span.end).saturating_sub(before(span.start))
}

impl<'a> Resolution<'a> {
    pub fn variable(&self, id: VariableId) -> &Variable<'a> {
        &self.variables[id.0 as usize]
    }

    pub fn scope(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.0 as usize]
    }

    /// Whether a `break` or `next` within `span` ends the loop or block that starts at `owner`.
    pub fn jumps_within(&self, owner: u32, span: Span) -> bool {
        let first = self.jumps.partition_point(|jump| *jump < (owner, span.start));
        self.jumps.get(first).is_some_and(|jump| *jump < (owner, span.end))
    }
}

pub fn resolve<'a>(body: Body<'a>, declarations: &Declarations<'a>, options: &Options<'a>) -> Resolution<'a> {
    let classes = declarations.classes.iter().map(|_| ClassNames::default()).collect();
    let mut resolver = Resolver {
        found: Resolution { variables: Vec::new(), scopes: Vec::new(), classes, jumps: Vec::new() },
        declarations,
        inputs: options.inputs.iter().copied().collect(),
        visible: HashMap::default(),
        shadowed: Vec::new(),
        assigning: Vec::new(),
        scope: ScopeId(0),
        side: None,
        in_loop: false,
        jump_owner: 0,
    };
    resolver.open_scope(ScopeKind::Top, None);
    for name in options.variables {
        resolver.declare(name, Span::default(), false);
    }
    for node in body {
        match node.kind {
            NodeKind::Class(class) => match declarations.global(class.name.text) {
                Some(Global::Class(index)) => resolver.class(index),
                _ => continue,
            },
            _ => resolver.node(node),
        }
    }
    if options.kind != UnitKind::Module {
        resolver.hide_since(0);
    }
    for function in &declarations.functions {
        resolver.side = function.owner;
        match function.code {
            FunctionCode::Def(def) => resolver.function(def),
            FunctionCode::Getter(accessor) | FunctionCode::Setter(accessor) => resolver.field(accessor.name.text),
        }
    }
    for variable in &mut resolver.found.variables {
        super::sort(&mut variable.mentions);
        super::sort(&mut variable.writes);
    }
    super::sort(&mut resolver.found.jumps);
    resolver.found
}

struct Resolver<'a, 'd> {
    found: Resolution<'a>,
    declarations: &'d Declarations<'a>,
    inputs: HashSet<&'a str>,
    visible: HashMap<&'a str, Option<VariableId>>,
    /// What each declaration hid, to be restored when its scope ends.
    shadowed: Vec<(&'a str, Option<VariableId>)>,
    /// The variables whose assigned value is being resolved.
    assigning: Vec<Option<VariableId>>,
    scope: ScopeId,
    side: Option<Side>,
    in_loop: bool,
    /// Where the innermost loop or block starts.
    jump_owner: u32,
}

impl<'a> Resolver<'a, '_> {
    fn open_scope(&mut self, kind: ScopeKind, parent: Option<ScopeId>) {
        self.scope = ScopeId(self.found.scopes.len() as u32);
        self.found.scopes.push(Scope {
            kind,
            parent,
            variables: Vec::new(),
            implicit: [None; 10],
            unnamed_parameters: 0,
            uses_block: false,
        });
    }

    fn scoped(&mut self, kind: ScopeKind, resolve: impl FnOnce(&mut Self)) -> ScopeId {
        let (outer, hidden, in_loop) = (self.scope, self.shadowed.len(), std::mem::take(&mut self.in_loop));
        self.open_scope(kind, (kind != ScopeKind::Function).then_some(outer));
        resolve(self);
        self.hide_since(hidden);
        self.in_loop = in_loop;
        replace(&mut self.scope, outer)
    }

    fn hide_since(&mut self, count: usize) {
        for (name, hidden) in self.shadowed.drain(count..).rev() {
            self.visible.insert(name, hidden);
        }
    }

    fn enclosing_scopes(&self) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(self.scope), |scope| self.found.scope(*scope).parent)
    }

    fn new_variable(&mut self, name: &'a str, span: Span, scope: ScopeId, is_parameter: bool) -> VariableId {
        let id = VariableId(self.found.variables.len() as u32);
        self.found.variables.push(Variable {
            name,
            scope,
            span,
            is_parameter,
            mentions: Vec::with_capacity(8),
            writes: Vec::new(),
        });
        self.found.scopes[scope.0 as usize].variables.push(id);
        id
    }

    fn reveal(&mut self, name: &'a str, variable: VariableId) -> VariableId {
        self.shadowed.push((name, self.visible.insert(name, Some(variable)).flatten()));
        variable
    }

    fn declare(&mut self, name: &'a str, span: Span, is_parameter: bool) -> VariableId {
        let variable = self.new_variable(name, span, self.scope, is_parameter);
        self.reveal(name, variable)
    }

    fn visible(&self, name: &str) -> Option<VariableId> {
        let variable = (*self.visible.get(name)?)?;
        // A class's constant hides a top-level variable of its name.
        let is_outer = self.found.variable(variable).scope == ScopeId(0);
        let is_entry = |side: Side| self.found.classes[side.class].entries.position(name).is_some();
        (!(is_outer && is_constant_name(name) && self.side.is_some_and(is_entry))).then_some(variable)
    }

    fn bind(&mut self, name: &Name, variable: Option<VariableId>) {
        name.variable.set(variable);
        if let Some(variable) = variable {
            self.found.variables[variable.0 as usize].mentions.push(name.span.start);
        }
    }

    fn note_write(&mut self, name: &Name) {
        if let Some(variable) = name.variable.get() {
            self.found.variables[variable.0 as usize].writes.push(name.span.start);
        }
    }

    fn parameter(&mut self, name: &'a Name<'a>) {
        let variable = self.declare(name.text, name.span, true);
        self.bind(name, Some(variable));
    }

    fn read(&mut self, name: &'a Name<'a>) {
        if name.text == "block_given?" {
            return self.note_block_use();
        }
        let visible = self.visible(name.text);
        let variable = self.implicit_parameter(name, visible).or(visible);
        self.bind(name, variable);
    }

    fn implicit_parameter(&mut self, name: &'a Name<'a>, visible: Option<VariableId>) -> Option<VariableId> {
        let position = implicit_position(name.text)?;
        let parameterless = ScopeKind::Block { parameterless: true };
        let block = self.enclosing_scopes().find(|scope| self.found.scope(*scope).kind == parameterless)?;
        if visible.is_some_and(|visible| position == 0 || self.found.variable(visible).scope.0 >= block.0) {
            return None;
        }
        let known = self.found.scope(block).implicit[position];
        let variable = known.unwrap_or_else(|| self.new_variable(name.text, name.span, block, true));
        self.found.scopes[block.0 as usize].implicit[position] = Some(variable);
        Some(variable)
    }

    fn assigns_constant(&self, name: &str) -> Option<Side> {
        let is_local = self.visible(name).is_some_and(|variable| self.found.variable(variable).scope != ScopeId(0));
        self.side.filter(|side| !side.is_instance && is_constant_name(name) && !is_local)
    }

    fn assign(&mut self, name: &'a Name<'a>) {
        if let Some(side) = self.assigns_constant(name.text) {
            return self.found.classes[side.class].entries.add(name.text);
        }
        let variable = self.visible(name.text).unwrap_or_else(|| {
            // A name that the block assigns is not an implicit parameter after all.
            let implicit = &mut self.found.scopes[self.scope.0 as usize].implicit;
            match implicit_position(name.text).and_then(|position| implicit[position].take()) {
                Some(variable) => self.reveal(name.text, variable),
                None => self.declare(name.text, name.span, false),
            }
        });
        self.bind(name, Some(variable));
        self.note_write(name);
    }

    fn note_block_use(&mut self) {
        if let Some(function) = self.enclosing_scopes().last() {
            self.found.scopes[function.0 as usize].uses_block = true;
        }
    }

    fn field(&mut self, name: &'a str) {
        if let Some(side) = self.side.filter(|side| side.is_instance) {
            self.found.classes[side.class].fields.add(name);
        }
    }

    fn class(&mut self, class: usize) {
        let declared = &self.declarations.classes[class];
        for nested in &declared.nested {
            self.found.classes[class].entries.add(self.declarations.classes[*nested].syntax.name.text);
            self.class(*nested);
        }
        self.side = Some(Side { class, is_instance: false });
        declared.syntax.scope.set(self.scoped(ScopeKind::Class, |resolver| resolver.body(declared.syntax.body)));
        self.side = None;
    }

    fn function(&mut self, def: &'a Def<'a>) {
        def.scope.set(self.scoped(ScopeKind::Function, |resolver| {
            // Parameters take the first slots, though each becomes visible only after its own default.
            let scope = resolver.scope;
            let first = resolver.found.variables.len() as u32;
            for Param { name, .. } in def.params {
                resolver.new_variable(name.text, name.span, scope, true);
            }
            for (param, variable) in def.params.iter().zip((first..).map(VariableId)) {
                param.default.iter().for_each(|default| resolver.node(default));
                resolver.reveal(param.name.text, variable);
                resolver.bind(&param.name, Some(variable));
                if param.stores_field {
                    resolver.field(param.name.text);
                }
            }
            resolver.body(def.body);
        }));
    }

    fn body(&mut self, body: Body<'a>) {
        body.iter().for_each(|node| self.node(node));
    }

    fn node(&mut self, node: &'a Node<'a>) {
        match &node.kind {
            NodeKind::Name(name) => self.read(name),
            NodeKind::Field(name) => self.field(name),
            NodeKind::ClassVariable(name) => {
                self.side.into_iter().for_each(|side| self.found.classes[side.class].entries.add(name))
            }
            NodeKind::Call(call) => {
                if call.name.text == "block_given?" {
                    self.note_block_use();
                } else {
                    let variable =
                        self.visible(call.name.text).filter(|variable| !self.assigning.contains(&Some(*variable)));
                    self.bind(&call.name, variable);
                }
                self.children(node);
            }
            NodeKind::Yield(_) => {
                self.note_block_use();
                self.children(node);
            }
            NodeKind::Assign { target: target @ Target::Name(name, _), value }
            | NodeKind::Update { target: target @ Target::Name(name, _), value, .. } => {
                self.target(target);
                self.assigning.push(name.variable.get());
                self.node(value);
                self.assigning.pop();
            }
            NodeKind::Chain { head, links } => {
                self.children(node);
                let writes =
                    |link: &Link| matches!(link.kind, LinkKind::Member { call, .. } if walk::may_write(call.name.text));
                if links.iter().any(writes) {
                    self.write_through(head);
                }
            }
            NodeKind::Binary { first, rest } => {
                self.children(node);
                if rest[0].op == BinaryOp::Append {
                    self.write_through(first);
                }
            }
            NodeKind::While { .. } | NodeKind::For { .. } => {
                let outer = (replace(&mut self.in_loop, true), self.jump_owner);
                if !outer.0 {
                    self.hoist(node);
                }
                if let NodeKind::For { target, source, body, .. } = node.kind {
                    // The source is evaluated before the loop starts, so a jump in it ends an outer one.
                    self.node(source);
                    self.jump_owner = node.span.start;
                    self.target(target);
                    self.body(body);
                } else {
                    self.jump_owner = node.span.start;
                    self.children(node);
                }
                (self.in_loop, self.jump_owner) = outer;
            }
            NodeKind::Break(_) | NodeKind::Next(_) => {
                self.found.jumps.push((self.jump_owner, node.span.start));
                self.children(node);
            }
            NodeKind::Begin(begin) => {
                self.body(begin.body);
                begin.rescues.iter().for_each(|rescue| self.rescue(rescue));
                begin.otherwise.iter().chain(&begin.ensure).for_each(|body| self.body(body));
            }
            _ => self.children(node),
        }
    }

    fn children(&mut self, node: &'a Node<'a>) {
        let _ = walk::children(node, &mut |child| {
            match child {
                Child::Node(node) => self.node(node),
                Child::Branch(body) | Child::Repeated(body) => self.body(body),
                Child::Block(block) => self.block(block),
                Child::Target(target) => self.target(target),
            }
            ControlFlow::Continue(())
        });
    }

    fn write_through(&mut self, mut place: &'a Node<'a>) {
        loop {
            match &place.kind {
                NodeKind::Chain { head, .. } | NodeKind::Binary { first: head, .. } => place = head,
                NodeKind::Name(name) => return self.note_write(name),
                _ => return,
            }
        }
    }

    fn target(&mut self, target: &'a Target<'a>) {
        walk::leaves(target, &mut |leaf| match leaf {
            Target::Name(name, _) => self.assign(name),
            Target::Place(place) => {
                self.node(place);
                self.write_through(place);
            }
            Target::List(..) | Target::Rest(_) => {}
        });
    }

    fn block(&mut self, block: &'a Block<'a>) {
        let outer = replace(&mut self.jump_owner, block.span.start);
        block.scope.set(self.scoped(ScopeKind::Block { parameterless: block.params.is_none() }, |resolver| {
            for param in block.params.unwrap_or_default() {
                walk::leaves(param, &mut |leaf| {
                    if let Target::Name(name, _) = leaf {
                        resolver.parameter(name);
                    }
                });
            }
            resolver.body(block.body);
            let scope = &mut resolver.found.scopes[resolver.scope.0 as usize];
            let patterns = block.params.unwrap_or_default().iter().filter(|param| matches!(param, Target::List(..)));
            // A block that runs in line is handed its item even if it has no parameter.
            scope.unnamed_parameters =
                patterns.count() + scope.implicit.iter().rposition(Option::is_some).unwrap_or(0) + 1;
        }));
        self.jump_owner = outer;
    }

    /// The error's name is bound for the clause alone, while the names that the clause assigns outlive it.
    fn rescue(&mut self, rescue: &'a Rescue<'a>) {
        let Some(name) = &rescue.binding else { return self.body(rescue.body) };
        let variable = self.new_variable(name.text, name.span, self.scope, false);
        let outer = self.visible.insert(name.text, Some(variable)).flatten();
        self.bind(name, Some(variable));
        self.body(rescue.body);
        self.visible.insert(name.text, outer);
    }

    /// Declares the names that a loop assigns, so that a later pass can read one above its assignment.
    fn hoist(&mut self, node: &'a Node<'a>) {
        let _ = walk::children(node, &mut |child| {
            match child {
                Child::Node(node) => self.hoist(node),
                Child::Branch(body) | Child::Repeated(body) => body.iter().for_each(|node| self.hoist(node)),
                Child::Block(_) => {}
                Child::Target(target) => walk::leaves(target, &mut |leaf| {
                    if let Target::Name(name, _) = leaf
                        && self.visible(name.text).is_none()
                        && !self.means_something_else(name.text)
                    {
                        self.declare(name.text, name.span, false);
                    }
                }),
            }
            ControlFlow::Continue(())
        });
    }

    fn means_something_else(&self, name: &str) -> bool {
        self.declarations.global(name).is_some()
            || self.side.is_some_and(|side| self.declarations.methods(side).contains_key(name))
            || self.assigns_constant(name).is_some()
            || self.inputs.contains(name)
            || implicit_position(name).is_some()
            || Owner::Global.find(name.as_bytes()).is_some()
            || Owner::namespace(name.as_bytes()).is_some()
    }
}

/// 0 for `it`, and 1 to 9 for `_1` to `_9`.
fn implicit_position(name: &str) -> Option<usize> {
    match name.as_bytes() {
        b"it" => Some(0),
        [b'_', digit @ b'1'..=b'9'] => Some(usize::from(digit - b'0')),
        _ => None,
    }
}
