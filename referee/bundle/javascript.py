"""JavaScript and TypeScript.

Modules that import and export are written one after another into one scope, in the order in
which they would run, so their bindings stay live and their types stay types. A CommonJS module
becomes a function that is called when it is first required.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from referee.bundle.js_modules import (
    TYPESCRIPT_SUFFIXES,
    UNNAMED,
    Module,
    Reference,
    locate,
    parse_script,
)
from referee.bundle.sources import CannotBundle, Sources, unused_name
from referee.bundle.squeeze import Token, squeeze
from referee.bundle.syntax import BUNDLE, field_text, text_of, walk

_REQUIRE = """\
const arenaModules{any} = {{}}, arenaLoaded{any} = {{}};
function arenaRequire(path{any}){any} {{
    if (!arenaLoaded[path]) {{
        const module = arenaLoaded[path] = {{ exports: {{}} }};
        arenaModules[path].call(module.exports, module, module.exports);
    }}
    return arenaLoaded[path].exports;
}}
"""
_LITERALS = {"string", "template_string", "regex", "template_literal_type"}


class _Binding(NamedTuple):
    module: Module
    #: A name at the module's top; `*` is the module as an object.
    name: str


def bundle_script(sources: Sources) -> str:
    return _Joiner(sources).joined()


def strip_script(text: str, is_typescript: bool) -> str:
    tokens = parse_script(BUNDLE, text, is_typescript).tokens(_LITERALS)
    return squeeze(tokens, wraps=False, needs_line_end=_may_end_statement) + "\n"


def _may_end_statement(last: str, token: Token) -> bool:
    return "\n" in token.gap and last not in "{([,;" and token.text not in "})]"


class _Joiner:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._is_typescript = sources.main.endswith(TYPESCRIPT_SUFFIXES)
        self._modules: dict[str, Module] = {}
        self._in_order: list[Module] = []
        self._names: dict[_Binding, str] = {}
        self._ambient: set[str] = set()
        self._main = self._load(sources.main)

    def joined(self) -> str:
        hoisted = [module for module in self._in_order if not module.is_common_js]
        wrapped = [module for module in self._in_order if module.is_common_js]
        self._choose_names(hoisted)
        if self._in_order == wrapped == [self._main]:
            return self._environment() + self._main.document.edited()
        kind = ": any" * self._is_typescript
        parts = [self._environment()]
        if wrapped:
            parts.append(_REQUIRE.format(any=kind))
        for module in wrapped:
            head = (
                f"arenaModules[{json.dumps(module.path)}] = function (module{kind}, exports{kind})"
            )
            parts.append(f"{head} {{\n{self._with_requires(module)}\n}};\n")
        # The objects come last to be made, when it is known which are used, but must stand first.
        bodies = [self._hoisted(module) for module in hoisted]
        parts += [*self._module_objects(), *bodies]
        if self._main.is_common_js:
            parts.append(f"arenaRequire({json.dumps(self._main.path)});\n")
        text = "".join(parts)
        if self._is_typescript:
            # It stays a module, whose names may hide the global ones.
            return f"{text}export {{}};\n"
        if any(map(_awaits_at_top, hoisted)):
            text = f"(async () => {{\n{text}}})();\n"
        return text if wrapped else f'"use strict";\n{text}'

    def _environment(self) -> str:
        fixed = json.dumps(dict(self._sources.environment))
        scope = "(globalThis as any)." * self._is_typescript
        return f"Object.assign({scope}process.env, {fixed});\n" if fixed != "{}" else ""

    def _load(self, path: str) -> Module:
        if path not in self._modules:
            text = self._sources.text(path)
            text = f"module.exports = {text}" if path.endswith(".json") else text
            self._modules[path] = module = Module(path, text)
            for specifier in [*module.specifiers, *(name for _, name in _requires(module))]:
                if found := locate(self._sources, path, specifier):
                    self._load(found)
            self._in_order.append(module)
        return self._modules[path]

    def _target(self, module: Module, specifier: str) -> Module | None:
        return self._modules.get(locate(self._sources, module.path, specifier) or "")

    def _binding(self, module: Module, name: str) -> _Binding:
        """What a name at the module's top stands for. One from outside is bound where it is."""
        reference = module.imports.get(name)
        return (reference and self._referred(module, reference)) or _Binding(module, name)

    def _referred(self, module: Module, reference: Reference) -> _Binding | None:
        target = self._target(module, reference.specifier)
        if target is None or target.is_common_js:
            return None
        if reference.name == "*":
            return _Binding(target, "*")
        if (binding := self._export(target, reference.name, ())) is None:
            raise CannotBundle(module.path, 1, f"{target.path} has no export {reference.name}")
        return binding

    def _export(self, module: Module, name: str, seen: tuple[Module, ...]) -> _Binding | None:
        exported = module.exports.get(name)
        if isinstance(exported, Reference):
            return self._referred(module, exported)
        if exported is not None:
            return self._binding(module, exported)
        sources = self._star_sources(module, seen)
        return next(filter(None, (self._export(m, name, (*seen, module)) for m in sources)), None)

    def _star_sources(self, module: Module, seen: tuple[Module, ...]) -> list[Module]:
        targets = (self._target(module, specifier) for specifier in module.star_exports)
        return [target for target in targets if target and target not in seen]

    def _exported_names(self, module: Module, seen: tuple[Module, ...] = ()) -> Iterator[str]:
        yield from module.exports
        for source in self._star_sources(module, seen):
            yield from (n for n in self._exported_names(source, (*seen, module)) if n != "default")

    def _choose_names(self, hoisted: list[Module]) -> None:
        """A binding keeps its name unless some module means another thing by it."""
        mentions = {module: set(map(text_of, module.names)) for module in self._in_order}
        self._taken = {name for names in mentions.values() for name in names}
        for module in reversed(hoisted):
            for name in sorted({*module.declared, *module.imports}):
                binding = self._binding(module, name)
                if binding == (module, name):
                    is_kept = name not in self._names.values() and not any(
                        self._would_capture(other, binding, mentions[other])
                        for other in self._in_order
                    )
                    self._names[binding] = name if is_kept else unused_name(name, self._taken)

    def _would_capture(self, other: Module, binding: _Binding, mentions: set[str]) -> bool:
        if binding.name not in mentions or other is binding.module:
            return False
        is_at_top = binding.name in other.declared or binding.name in other.imports
        return other.is_common_js or not is_at_top

    def _name_of(self, binding: _Binding) -> str:
        if binding not in self._names:
            self._names[binding] = unused_name("arenaModule", self._taken)
        return self._names[binding]

    def _hoisted(self, module: Module) -> str:
        for node in module.names:
            name = text_of(node)
            if (name in module.declared or name in module.imports) and not _is_own_field(
                module, node
            ):
                self._rewrite_name(module, node, self._binding(module, name))
        for statement in module.document.root.named_children:
            if statement.type == "import_statement":
                module.document.remove(statement)
            elif statement.type == "export_statement":
                self._unexport(module, statement)
            elif statement.type == "ambient_declaration":
                self._keep_once(module, statement)
        # The last statement may lack its semicolon, and the next begin with a bracket.
        return f"{''.join(self._outside_imports(module))}{self._with_requires(module)}\n;\n"

    def _rewrite_name(self, module: Module, node: Node, binding: _Binding) -> None:
        parent = module.document.parents.get(node)
        if binding.name == "*" and parent and parent.child_count == 3:
            _, dot, member = parent.children
            if dot.type == "." and (found := self._export(binding.module, text_of(member), ())):
                module.document.replace(parent, self._name_of(found))
                return
        if (name := self._name_of(binding)) != text_of(node):
            module.rename(node, name)

    def _unexport(self, module: Module, statement: Node) -> None:
        declaration = statement.child_by_field_name("declaration")
        keywords = [child for child in statement.children if child.type in ("export", "default")]
        if declaration is not None:
            module.document.remove(keywords[0], through=keywords[-1])
        elif len(keywords) == 2:
            name = self._name_of(_Binding(module, UNNAMED))
            module.document.replace(keywords[0], f"const {name} =", through=keywords[1])
            module.document.insert_after(statement, ";" * (text_of(statement)[-1] != ";"))
        else:
            module.document.remove(statement)

    def _keep_once(self, module: Module, statement: Node) -> None:
        names = (node for node in walk(statement) if node.type == "identifier")
        name = text_of(next(names, statement))
        if name in self._ambient and name != "global":
            module.document.remove(statement)
        self._ambient.add(name)

    def _outside_imports(self, module: Module) -> Iterator[str]:
        """Of CommonJS modules, packages and Node's own."""
        for specifier in dict.fromkeys(module.specifiers):
            target = self._target(module, specifier)
            if target and not target.is_common_js:
                continue
            call = _call_for(target) if target else f"require({json.dumps(specifier)})"
            named = {k: v.name for k, v in module.imports.items() if v.specifier == specifier}
            if not named and not (target and target.path.endswith(".d.ts")):
                yield f"{call};\n"
            for local, name in named.items():
                new, is_whole = self._name_of(_Binding(module, local)), name in ("*", "default")
                if self._is_typescript and target is None:
                    clause = f"* as {new}" if is_whole else f"{{ {name} as {new} }}"
                    yield f"import {clause} from {json.dumps(specifier)};\n"
                else:
                    yield f"const {new} = {call}{'' if is_whole else f'.{name}'};\n"

    def _with_requires(self, module: Module) -> str:
        for call, specifier in _requires(module):
            if target := self._target(module, specifier):
                whole = _Binding(target, "*")
                text = _call_for(target) if target.is_common_js else self._name_of(whole)
                module.document.replace(call, text)
        for node in module.names if self._main.is_common_js else ():
            parent = module.document.parents[node] if text_of(node) == "require" else None
            if parent and text_of(parent) == "require.main":
                module.document.replace(parent, f"arenaLoaded[{json.dumps(self._main.path)}]")
        return module.document.edited().strip("\n")

    def _module_objects(self) -> Iterator[str]:
        done: set[_Binding] = set()
        while due := [b for b in self._names if b.name == "*" and b not in done]:
            done.add(whole := due[0])
            getters = (
                f"get {name}() {{ return {self._name_of(binding)}; }}"
                for name in dict.fromkeys(self._exported_names(whole.module))
                if (binding := self._export(whole.module, name, ()))
            )
            yield f"const {self._names[whole]} = {{ {', '.join(getters)} }};\n"


def _call_for(module: Module) -> str:
    return f"arenaRequire({json.dumps(module.path)})"


def _requires(module: Module) -> Iterator[tuple[Node, str]]:
    for node in module.names:
        call = module.document.parents[node] if text_of(node) == "require" else None
        arguments = call and call.child_by_field_name("arguments")
        if call and arguments and [c.type for c in arguments.named_children] == ["string"]:
            yield call, text_of(arguments.named_children[0])[1:-1]


def _is_own_field(module: Module, node: Node) -> bool:
    """In `constructor(private grid)` the parameter also names a field, so it must keep its name."""
    constructor = next(module.document.ancestors(node, _is_constructor), None)
    parameters = constructor and constructor.child_by_field_name("parameters")
    names = (field_text(p, "pattern") for p in parameters.children) if parameters else ()
    return node.type != "type_identifier" and text_of(node) in names


def _is_constructor(node: Node) -> bool:
    return node.type == "method_definition" and field_text(node, "name") == "constructor"


def _awaits_at_top(module: Module) -> bool:
    def is_outside_functions(node: Node) -> bool:
        return "function" not in node.type and node.type != "method_definition"

    return any(node.type == "await" for node in walk(module.document.root, is_outside_functions))
