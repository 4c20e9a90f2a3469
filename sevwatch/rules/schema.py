"""The JSON Schema of a rubric file, for editors. A file may be partial, unlike the merged rubric."""

from typing import Any

from sevwatch.rules.spec import RubricSpec

_NAMES = {"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}]}


def rubric_file_schema() -> dict[str, Any]:
    schema: dict[str, Any] = _as_yaml_types_it(RubricSpec.model_json_schema())
    schema["title"] = "Rubric"
    schema["properties"]["extends"] = _NAMES | {
        "description": "Shipped rubrics or files to build on. Without it, `default`; `[]` for none."
    }
    schema["$defs"]["RuleSpec"]["required"] = ["id"]
    del schema["$defs"]["Calendar"]["required"]
    return schema


def _as_yaml_types_it(node: Any) -> Any:
    """Allow what an editor's YAML reader makes of a valid file: `404` a number, `off` false, and `null`."""
    if isinstance(node, list):
        return [_as_yaml_types_it(item) for item in node]
    if not isinstance(node, dict):
        return node
    node = {key: _as_yaml_types_it(value) for key, value in node.items()}
    if "off" in node.get("enum", ()):
        node |= {"enum": [*node["enum"], False], "type": ["string", "boolean"]}
    elif node.get("type") == "string" and "enum" not in node and "examples" not in node:
        node["type"] = ["string", "number", "boolean"]
    if isinstance(node.get("additionalProperties"), dict):
        node["additionalProperties"] = {"anyOf": [node["additionalProperties"], {"type": "null"}]}
    return node
