"""The `data` that Discord's client sends for what a user types, picks or fills in.

Whatever the client wouldn't let a user do is a mistake in the test, and raises LookupError.
"""

from tests.standin.message import Attachment
from tests.standin.people import User

_BUTTON, _TEXT_INPUT, _LABEL, _RADIO_GROUP, _CHECKBOX = 2, 4, 18, 21, 23


def command_data(commands, path, values, focused=None):
    """`path` is like "combat start". The options' types come from the commands as synced."""
    name, *subcommands = path.split()
    spec = command = _named(commands, name)
    data = level = {"id": command["id"], "name": name, "type": 1}
    for name in subcommands:
        spec = _named(spec.get("options", ()), name)
        level["options"] = [{"name": name, "type": spec["type"]}]
        level = level["options"][0]

    specs = spec.get("options", ())
    missing = [o["name"] for o in specs if o.get("required") and o["name"] not in values]
    if missing and not focused:
        raise LookupError(f"/{path} needs {missing}")
    level["options"] = [
        {"name": name, "type": _named(specs, name)["type"], "value": _wire(value)}
        | ({"focused": True} if name == focused else {})
        for name, value in values.items()
    ]
    return data | _resolved(values.values())


def button_data(message, label):
    for control in message.controls:
        if control.get("label") == label and not control.get("disabled"):
            return {"component_type": _BUTTON, "custom_id": control["custom_id"]}
    raise LookupError(f"No {label!r} button on {message}")


def select_data(message, values, placeholder=None):
    for control in message.controls:
        is_select = control["type"] != _BUTTON and not control.get("disabled")
        if is_select and placeholder in (None, control.get("placeholder")):
            return {
                "component_type": control["type"],
                "custom_id": control["custom_id"],
                "values": [_pick(control, value) for value in values],
            } | _resolved(values)
    raise LookupError(f"No such select on {message}")


def modal_data(modal, values):
    """`values` go by label or custom_id. Other fields keep what the bot put in them."""
    unused = dict(values)

    def fill(field, label):
        value = unused.pop(label, unused.pop(field["custom_id"], _prefilled(field)))
        key = "values" if isinstance(value, list) else "value"
        return {"type": field["type"], "custom_id": field["custom_id"], key: value}

    filled = []
    for part in modal["components"]:
        if part["type"] == _LABEL:
            filled.append({"type": _LABEL, "component": fill(part["component"], part["label"])})
        elif "components" in part:
            fields = [fill(field, field.get("label")) for field in part["components"]]
            filled.append({"type": part["type"], "components": fields})
    if unused:
        raise LookupError(f"The modal has no {list(unused)}")
    return {"custom_id": modal["custom_id"], "components": filled}


def _prefilled(field):
    if field["type"] == _TEXT_INPUT:
        return field.get("value") or ""
    if field["type"] == _CHECKBOX:
        return field.get("default", False)
    chosen = [option["value"] for option in field.get("options", ()) if option.get("default")]
    return next(iter(chosen), None) if field["type"] == _RADIO_GROUP else chosen


def _named(specs, name):
    for spec in specs:
        if spec["name"] == name:
            return spec
    raise LookupError(f"No {name!r} among {[spec['name'] for spec in specs]}")


def _pick(select, choice):
    if "options" not in select:
        return _wire(choice)
    for option in select["options"]:
        if choice in (option["value"], option["label"]):
            return option["value"]
    raise LookupError(f"No {choice!r} among {[option['label'] for option in select['options']]}")


def _wire(value):
    return str(value.id) if isinstance(value, User | Attachment) else value


def _resolved(values):
    resolved = {}
    for value in values:
        if isinstance(value, User):
            resolved.setdefault("users", {})[str(value.id)] = value.payload()
            resolved.setdefault("members", {})[str(value.id)] = value.member_payload()
        elif isinstance(value, Attachment):
            resolved.setdefault("attachments", {})[str(value.id)] = value.payload()
    return {"resolved": resolved} if resolved else {}
