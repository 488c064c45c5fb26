"""The OpenAPI schema as a page. Swagger UI would be the usual choice, but it fails the accessibility checks."""

from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from drf_spectacular.generators import SchemaGenerator

Schema = dict[str, Any]


def api_reference(request: HttpRequest) -> HttpResponse:
    return render(request, "site/api.html", {"operations": _operations()})


@cache
def _operations() -> list[dict[str, Any]]:
    with translation.override("en"):
        schema = SchemaGenerator().get_schema(public=True)
    components = schema["components"]["schemas"]
    return [
        {
            "method": method.upper(),
            "path": path,
            "description": operation.get("description", ""),
            "query": [each["name"] for each in operation.get("parameters", []) if each["in"] == "query"],
            "bodies": [
                (status, *_body(content["content"], components)) if "content" in content else (status, "", [])
                for status, content in [("", operation.get("requestBody")), *operation["responses"].items()]
                if content
            ],
        }
        for path, operations in schema["paths"].items()
        for method, operation in operations.items()
    ]


def _body(content: Schema, components: Schema) -> tuple[str, list[dict[str, Any]]]:
    media_type, described = next(iter(content.items()))
    return media_type, _fields(described["schema"], components)


def _fields(schema: Schema, components: Schema, prefix: str = "") -> list[dict[str, Any]]:
    """Flattened, with names such as `assignments[].id`."""
    schema = _resolved(schema, components)
    if "items" in schema:
        return _fields(schema["items"], components, prefix.removesuffix(".") + "[].")
    fields = []
    for name, field in schema.get("properties", {}).items():
        field = _resolved(field, components)
        fields.append(
            {
                "name": prefix + name,
                "type": " | ".join(field["enum"]) if "enum" in field else field.get("type", "JSON"),
                "required": name in schema.get("required", []),
                "help": "" if "enum" in field else field.get("description", ""),
            }
        )
        fields += _fields(field, components, f"{prefix}{name}.")
    return fields


def _resolved(schema: Schema, components: Schema) -> Schema:
    reference = schema.get("allOf", [schema])[0].get("$ref")
    return components[reference.rsplit("/", 1)[1]] | schema if reference else schema
