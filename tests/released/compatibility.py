"""What a program written against one surface would miss in another."""

_AT_MOST = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")
_AT_LEAST = ("minimum", "exclusiveMinimum", "minLength", "minItems")


def breaks(old, new):
    """A line for each promise of `old` that `new` does not keep. Additions are no break."""
    comparison = _Comparison(old["types"], new["types"])
    found = [f"{name} is gone" for name in old["calls"] if name not in new["calls"]]
    for name in old["calls"].keys() & new["calls"].keys():
        found += [name + fault for fault in comparison.faults(old["calls"][name], new["calls"][name], False)]
    return sorted(found)


class _Comparison:
    def __init__(self, old_types, new_types):
        self.old_types = old_types
        self.new_types = new_types
        self.compared = {}

    def faults(self, old, new, sent):
        """`sent` says that the caller gives this value; otherwise the caller gets it."""
        key = (id(old), id(new), sent)
        if key not in self.compared:
            self.compared[key] = []  # A type may refer to itself.
            olds = _alternatives(old, self.old_types)
            news = _alternatives(new, self.new_types)
            if sent:  # All that could be sent is still taken.
                pairings = [[(one, other) for other in news] for one in olds]
            else:  # All that may come was possible before.
                pairings = [[(one, other) for one in olds] for other in news]
            nearest = (min((list(self._faults(*pair, sent)) for pair in p), key=len) for p in pairings)
            self.compared[key] = [fault for faults in nearest for fault in faults]
        return self.compared[key]

    def _faults(self, old, new, sent):
        for key in ("type", "position", "flag", *(["default"] if sent else [])):
            if key in old and old[key] != new.get(key):
                yield f": {key} was {old[key]}, and is {new.get(key)}"
        old_required = set(old.get("required", ()))
        new_required = set(new.get("required", ()))
        if sent:
            yield from (f": {name} has become required" for name in new_required - old_required)
            yield from _narrowings(old, new)
        else:
            yield from (f": {name} may now be missing" for name in old_required - new_required)
        for name, schema in old.get("properties", {}).items():
            if name in new.get("properties", {}):
                yield from (f" > {name}{f}" for f in self.faults(schema, new["properties"][name], sent))
            else:
                yield f" > {name} is gone"
        for part in ("items", "additionalProperties", "takes", "gives"):
            if isinstance(old.get(part), dict):
                inner_sent = sent or part == "takes"
                successor = new.get(part) if isinstance(new.get(part), dict) else _ANYTHING
                yield from self.faults(old[part], successor, inner_sent)


_ANYTHING = {}


def _alternatives(schema, types):
    if "$ref" in schema:
        return _alternatives(types[schema["$ref"].rpartition("/")[2]], types)
    options = schema.get("anyOf") or schema.get("oneOf")
    if not options:
        return [schema]
    shared = {key: schema[key] for key in ("default",) if key in schema}
    return [found | shared for option in options for found in _alternatives(option, types)]


def _narrowings(old, new):
    for key in _AT_MOST:
        if key in new and new[key] < old.get(key, float("inf")):
            yield f": {key} is down to {new[key]}"
    for key in _AT_LEAST:
        if key in new and new[key] > old.get(key, float("-inf")):
            yield f": {key} is up to {new[key]}"
    if (allowed := _choices(new)) and (lost := set(_choices(old) or ["other values"]) - set(allowed)):
        yield f": no longer takes {', '.join(sorted(map(str, lost)))}"


def _choices(schema):
    return [schema["const"]] if "const" in schema else schema.get("enum")
