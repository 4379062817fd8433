//! A whole file: its classes and enums, its functions, and its top level.

use super::*;
use crate::compile::UnitKind;
use crate::compile::declarations::{FunctionCode, Global, Methods};
use crate::compile::price;
use crate::compile::walk::is_declaration;
use crate::syntax::ast::{self, Body, NodeKind, ParamKind, Visibility};
use crate::value::{self, Class, Hash, Method, Table, Value, fresh_id};

/// Fails with the span of a function that is too large to compile.
pub fn generate<'a>(
    source: &str,
    body: Body<'a>,
    declarations: &'a Declarations<'a>,
    names: &'a Resolution<'a>,
    options: &'a Options<'a>,
) -> Result<Parts, Span> {
    let mut out = Emitter::for_source(source.len());
    let mut generator = Generator {
        id: ProgramId(fresh_id()),
        options,
        declarations,
        names,
        entries: declarations.functions.iter().map(|_| out.label()).collect(),
        out,
        homes: vec![Home::Register(Reg(Reg::LIMIT)); names.variables.len()],
        scope_sizes: Vec::new(),
        classes: Vec::new(),
        enums: Vec::new(),
        strings: HashMap::default(),
        type_ids: TypeIds::default(),
        field_checks: HashMap::default(),
        static_count: 0,
        copied_steps: 0,
        frame: Frame::default(),
    };
    generator.measure_scopes();
    made(generator.define_types());
    if options.kind != UnitKind::Script {
        for variable in &names.scope(ScopeId(0)).variables {
            generator.homes[variable.0 as usize] = Home::Static(generator.new_static());
        }
    }

    let mut functions = Vec::with_capacity(declarations.functions.len() + 1);
    for index in 0..declarations.functions.len() {
        functions.push(generator.function(index)?);
    }
    functions.push(generator.top_level(body)?);
    generator.out.link();

    let (globals, exports) = made(generator.globals());
    let session_variables = (options.kind == UnitKind::Session).then(|| generator.session_variables());
    let Generator { id, out: Emitter { mut code, mut origins, regions, .. }, classes, static_count, .. } = generator;
    code.shrink_to_fit();
    origins.shrink_to_fit();
    Ok(Parts {
        id,
        source: source.into(),
        code,
        origins,
        regions,
        functions,
        classes,
        globals,
        exports,
        static_count,
        session_variables,
        has_statements: !body.iter().all(is_declaration),
        has_class_bodies: (0..declarations.classes.len()).any(|class| declarations.has_body(class)),
    })
}

impl<'a> Generator<'a> {
    fn new_static(&mut self) -> Static {
        self.static_count += 1;
        Static(self.static_count - 1)
    }

    fn define_types(&mut self) -> Result<()> {
        for declared in &self.declarations.enums {
            let (mut members, mut symbols) = (Table::new()?, Table::new()?);
            for (index, member) in declared.members.iter().enumerate() {
                members.insert(self.string(member.name.text), self.string(member.symbol))?;
                symbols.insert(self.string(member.symbol), index as u32)?;
            }
            self.enums.push(Object::new(Enum { name: Str::new(declared.name.text)?, members, symbols })?);
        }
        for (index, (declared, names)) in self.declarations.classes.iter().zip(&self.names.classes).enumerate() {
            let (mut fields, mut entries) = (Table::new()?, Table::new()?);
            for (slot, name) in names.fields.names.iter().enumerate() {
                fields.insert(self.string(*name), slot as u32)?;
            }
            for name in &names.entries.names {
                entries.insert(self.string(*name), self.new_static())?;
            }
            let class = Object::new(Class {
                id: fresh_id(),
                name: Str::new(&declared.path)?,
                is_module: declared.syntax.is_module,
                defines_equality: ["==", "!="].iter().any(|name| declared.methods.contains_key(*name)),
                defines_nil_test: declared.methods.contains_key("nil?"),
                program: self.id,
                index: index as u32,
                fields,
                methods: self.method_table(&declared.methods)?,
                class_methods: self.method_table(&declared.class_methods)?,
            })?;
            let extras = self.new_static();
            self.classes.push(ClassLayout { class, entries, extras });
        }
        Ok(())
    }

    fn method_table(&mut self, methods: &'a Methods<'a>) -> Result<Table<Method>> {
        let mut names: Vec<&'a str> = methods.keys().map(|name| &**name).collect();
        crate::compile::sort(&mut names);
        let mut table = Table::new()?;
        for name in names {
            let method = &methods[name];
            let needs_no_arguments = match self.declarations.functions[method.function].code {
                FunctionCode::Def(def) => !def.params.iter().any(is_required),
                code => matches!(code, FunctionCode::Getter(_)),
            };
            let method = Method { function: method.function as u32, visibility: method.visibility, needs_no_arguments };
            table.insert(self.string(name), method)?;
        }
        Ok(table)
    }

    pub(super) fn global_value(&self, global: Global) -> Value {
        match global {
            Global::Function(index) => {
                made(Value::new(value::Function::Script { program: self.id, index: index as u32 }))
            }
            Global::Class(class) => self.classes[class].class.clone().into(),
            Global::Enum(index) => self.enums[index].clone().into(),
        }
    }

    fn globals(&mut self) -> Result<(Hash, Hash)> {
        let (mut globals, mut exports) = (Hash::with_capacity(self.declarations.globals.len())?, Hash::new()?);
        for &(name, global) in &self.declarations.globals {
            let is_exported = match global {
                Global::Function(index) => match self.declarations.functions[index].code {
                    FunctionCode::Def(def) => def.visibility != Visibility::Private,
                    _ => false,
                },
                Global::Class(_) => false,
                Global::Enum(_) => true,
            };
            let (name, value) = (self.string(name), self.global_value(global));
            if is_exported && self.options.kind == UnitKind::Module {
                exports.insert(name.clone(), value.clone())?;
            }
            globals.insert(name, value)?;
        }
        Ok((globals, exports))
    }

    fn session_variables(&mut self) -> Vec<(Str, Static)> {
        let lasting = self.names.scope(ScopeId(0)).variables.iter().filter_map(|id| {
            let variable = self.names.variable(*id);
            // The name that a `rescue` binds is mentioned without ever being assigned, and ends with its clause.
            let is_rescued_error = variable.mentions.first() == Some(&variable.span.start)
                && variable.writes.first() != Some(&variable.span.start)
                && variable.span != Span::default();
            match self.homes[id.0 as usize] {
                Home::Static(slot) if !is_rescued_error => Some((made(Str::new(variable.name)), slot)),
                _ => None,
            }
        });
        lasting.collect()
    }

    fn top_level(&mut self, body: Body<'a>) -> Result<Function, Span> {
        let span = body.first().map_or(Span::default(), |first| first.span);
        let index = self.declarations.functions.len();
        let entry = self.begin_function(index, None, ScopeId(0), 1, span);
        let classes_only = Src::borrowed(Reg(0));

        let class_of = |node: &ast::Node| match node.kind {
            NodeKind::Class(class) => match self.declarations.global(class.name.text) {
                Some(Global::Class(class)) if self.declarations.has_body(class) => Some(class),
                _ => None,
            },
            _ => None,
        };
        let classes: Vec<_> = body.iter().map(class_of).collect();
        let last_statement = body.iter().rposition(|node| !is_declaration(node));
        let last_class = classes.iter().rposition(Option::is_some);
        let result = self.ending_register();

        // Class bodies are strung together by jumps, which are taken when nothing else is to run.
        let mut next_class = self.out.label();
        if last_class.is_some() {
            self.load(Value::NIL, result, span);
            self.jump_on(classes_only, true, next_class, span);
        }
        for (position, (node, class)) in body.iter().zip(classes).enumerate() {
            if let Some(class) = class {
                self.out.bind(next_class);
                self.class_body(class);
                next_class = self.out.label();
                self.jump_on(classes_only, true, next_class, node.span);
            } else if Some(position) == last_statement {
                self.expression(node, if last_class.is_none() { Dest::Return } else { Dest::Reg(result) });
            } else if !is_declaration(node) {
                self.expression(node, Dest::Discard);
            }
        }
        self.out.bind(next_class);
        if body.iter().all(is_declaration) {
            self.load(Value::NIL, result, span);
        }
        self.end_function(entry, price::of(body, 0), span)?;
        Ok(Function {
            name: "<script>".into(),
            entry,
            params: Vec::new(),
            owner: None,
            block: None,
            returns: None,
            accessor: None,
            signature: Span::default(),
            variables: std::mem::take(&mut self.frame.variable_names),
        })
    }

    /// A class body runs in the top level's frame, whose variables it can see.
    fn class_body(&mut self, class: usize) {
        let declared = &self.declarations.classes[class];
        let span = declared.syntax.name.span;
        self.charge(price::of(declared.syntax.body, 0), span);
        for &nested in &declared.nested {
            self.class_body(nested);
            self.scoped(|this| {
                let module = this.temporary();
                this.load(this.global_value(Global::Class(nested)), module, span);
                let slot = this.entry_of(class, this.declarations.classes[nested].syntax.name.text);
                this.set_static(slot.expect("a nested module is an entry"), Src::taken(module), span);
            });
        }
        self.frame.side = Some(Side { class, is_instance: false });
        self.out.open_region(RegionKind::ClassBody { class: class as u32 });
        self.within_scope(declared.syntax.scope.get(), &[], |this, variables| {
            for node in declared.syntax.body {
                if !is_declaration(node) || matches!(node.kind, NodeKind::Class(inner) if !inner.is_module) {
                    this.expression(node, Dest::Discard);
                }
            }
            this.clear(variables, span);
        });
        self.out.close_region();
        self.frame.side = None;
    }
}

pub(super) fn is_required(param: &ast::Param) -> bool {
    matches!(param.kind, ParamKind::Positional | ParamKind::Keyword) && param.default.is_none()
}
