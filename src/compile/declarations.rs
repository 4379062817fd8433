//! What a file declares. Declarations are hoisted and classes never change, so all of it is known before any code.

use std::borrow::Cow;

use foldhash::HashMap;

use super::walk::is_declaration;
use crate::syntax::ast::*;

#[derive(Default)]
pub struct Declarations<'a> {
    /// The names that the top level declares, in order.
    pub globals: Vec<(&'a str, Global)>,
    by_name: HashMap<&'a str, Global>,
    /// Every function, method and accessor, replaced ones included.
    pub functions: Vec<DeclaredFunction<'a>>,
    /// Every class and module, each after the module that holds it.
    pub classes: Vec<DeclaredClass<'a>>,
    pub enums: Vec<&'a Enum<'a>>,
}

/// A position in one of the lists of `Declarations`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Global {
    Function(usize),
    Class(usize),
    Enum(usize),
}

#[derive(Clone, Copy)]
pub struct DeclaredFunction<'a> {
    pub code: FunctionCode<'a>,
    pub owner: Option<Side>,
}

#[derive(Clone, Copy)]
pub enum FunctionCode<'a> {
    Def(&'a Def<'a>),
    Getter(&'a Accessor<'a>),
    Setter(&'a Accessor<'a>),
}

/// What `self` is: a class (in its body and its `def self.` methods), or one of its instances.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Side {
    pub class: usize,
    pub is_instance: bool,
}

pub struct DeclaredClass<'a> {
    pub syntax: &'a Class<'a>,
    /// With the modules around it: `Geo::Unit`.
    pub path: String,
    pub methods: Methods<'a>,
    pub class_methods: Methods<'a>,
    /// The modules directly inside.
    pub nested: Vec<usize>,
    /// The type that a typed accessor puts on its instance variable.
    field_types: HashMap<&'a str, &'a Type<'a>>,
}

pub type Methods<'a> = HashMap<Cow<'a, str>, DeclaredMethod>;

#[derive(Clone, Copy)]
pub struct DeclaredMethod {
    pub function: usize,
    pub visibility: Visibility,
}

impl<'a> Declarations<'a> {
    pub fn of(body: Body<'a>) -> Self {
        let mut declarations = Self::default();
        for node in body {
            let (name, global) = match &node.kind {
                NodeKind::Def(def) => (def.name, Global::Function(declarations.add(FunctionCode::Def(def), None))),
                NodeKind::Class(class) => (class.name, Global::Class(declarations.add_class(class, ""))),
                NodeKind::Enum(declared) => {
                    declarations.enums.push(declared);
                    (declared.name, Global::Enum(declarations.enums.len() - 1))
                }
                NodeKind::Alias { new, old } => match declarations.global(old.text) {
                    Some(global) => (**new, global),
                    None => continue,
                },
                _ => continue,
            };
            declarations.globals.push((name.text, global));
            declarations.by_name.insert(name.text, global);
        }
        declarations
    }

    pub fn global(&self, name: &str) -> Option<Global> {
        self.by_name.get(name).copied()
    }

    pub fn methods(&self, side: Side) -> &Methods<'a> {
        let class = &self.classes[side.class];
        if side.is_instance { &class.methods } else { &class.class_methods }
    }

    /// The type that every assignment to an instance variable is checked against.
    pub fn field_type(&self, class: usize, field: &str) -> Option<&'a Type<'a>> {
        let class = &self.classes[class];
        let ty = class.field_types.get(field)?;
        let setter = class.methods.get(format!("{field}=").as_str());
        let handwritten =
            setter.is_some_and(|setter| matches!(self.functions[setter.function].code, FunctionCode::Def(_)));
        (!handwritten).then_some(ty)
    }

    /// Whether anything has to run for the class to be ready.
    pub fn has_body(&self, class: usize) -> bool {
        let class = &self.classes[class];
        let runs = |node| !is_declaration(node) || matches!(node.kind, NodeKind::Class(_));
        class.syntax.body.iter().any(runs)
    }

    fn add(&mut self, code: FunctionCode<'a>, owner: Option<Side>) -> usize {
        self.functions.push(DeclaredFunction { code, owner });
        self.functions.len() - 1
    }

    fn add_class(&mut self, syntax: &'a Class<'a>, outer_path: &str) -> usize {
        let class = self.classes.len();
        let path = format!("{outer_path}{}", syntax.name.text);
        let (methods, class_methods, nested, field_types) = Default::default();
        self.classes.push(DeclaredClass { syntax, path, methods, class_methods, nested, field_types });
        syntax.body.iter().for_each(|node| self.add_member(class, node));
        if let Some(initialize) = self.classes[class].methods.get_mut("initialize") {
            initialize.visibility = Visibility::Private;
        }
        class
    }

    fn add_member(&mut self, class: usize, node: &'a Node<'a>) {
        match &node.kind {
            NodeKind::Def(def) => {
                let side = Side { class, is_instance: !def.on_class };
                self.add_method(side, def.name.text.into(), FunctionCode::Def(def), def.visibility);
            }
            NodeKind::Accessors(accessors) => {
                let side = Side { class, is_instance: true };
                for accessor in *accessors {
                    let name = accessor.name.text;
                    if accessor.reads {
                        self.add_method(side, name.into(), FunctionCode::Getter(accessor), accessor.visibility);
                    }
                    if accessor.writes {
                        self.add_method(
                            side,
                            format!("{name}=").into(),
                            FunctionCode::Setter(accessor),
                            accessor.visibility,
                        );
                    }
                    self.classes[class].field_types.extend(accessor.ty.map(|ty| (name, ty)));
                }
            }
            NodeKind::Alias { new, old } => {
                let methods = &mut self.classes[class].methods;
                methods.extend(methods.get(old.text).copied().map(|method| (new.text.into(), method)));
            }
            NodeKind::SetVisibility(visibility, names) => {
                let DeclaredClass { methods, class_methods, .. } = &mut self.classes[class];
                for name in *names {
                    if let Some(method) = methods.get_mut(name.text).or(class_methods.get_mut(name.text)) {
                        method.visibility = *visibility;
                    }
                }
            }
            NodeKind::Class(inner) if inner.is_module => {
                // Paths repeat their parents', so long names are cut to keep the total linear in the source.
                let path = &self.classes[class].path;
                let nested = self.add_class(inner, &format!("{}::", &path[..path.floor_char_boundary(200)]));
                self.classes[class].nested.push(nested);
            }
            _ => {}
        }
    }

    fn add_method(&mut self, side: Side, name: Cow<'a, str>, code: FunctionCode<'a>, visibility: Visibility) {
        let function = self.add(code, Some(side));
        let class = &mut self.classes[side.class];
        let methods = if side.is_instance { &mut class.methods } else { &mut class.class_methods };
        methods.insert(name, DeclaredMethod { function, visibility });
    }
}
