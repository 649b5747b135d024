"""The API's description, for programs and for people, made from the endpoints and their Structs."""

from typing import Any

import msgspec
from flask import Response

from namesakes import __version__
from namesakes.web import csrf, responses
from namesakes.web.api.endpoints import ENDPOINTS, Endpoint
from namesakes.web.links import Links
from namesakes.web.parameters import FACET_PREFIX, Parameter
from namesakes.web.site import Site

_TEXT = {"type": "string"}
_TYPES = {"number": "integer", "flag": "boolean"}
_BEARER = {"type": "http", "scheme": "bearer"}
_NOTE = (
    "Where `lang` is taken, so is any field that was indexed with `--facet`, "
    f"as `{FACET_PREFIX}NAME=VALUE`. A repeated filter matches any of its values."
)


def reference(site: Site) -> Response:
    return responses.page(site, "api", endpoints=ENDPOINTS, note=_NOTE)


def document(site: Site) -> Response:
    types = [responses.Problem, *(t for e in ENDPOINTS for t in (e.returns, e.body) if t)]
    schemas, components = msgspec.json.schema_components(
        types, ref_template="#/components/schemas/{name}"
    )
    content = {t: {"application/json": {"schema": s}} for t, s in zip(types, schemas, strict=True)}
    return responses.json(
        {
            "openapi": "3.1.0",
            "info": {"title": "namesakes", "version": __version__, "description": _NOTE},
            "servers": [{"url": Links(site.name)("results").rstrip("/") or "/"}],
            "paths": {e.path: {e.method.lower(): _operation(e, content)} for e in ENDPOINTS},
            "components": {"schemas": components, "securitySchemes": {"adminToken": _BEARER}},
        }
    )


def _operation(endpoint: Endpoint, content: dict[Any, Any]) -> dict[str, Any]:
    operation: dict[str, Any] = {
        "operationId": endpoint.name,
        "summary": endpoint.summary,
        "parameters": [_parameter(parameter) for parameter in endpoint.parameters],
        "responses": {
            "200": {"description": "Done.", "content": content[endpoint.returns]},
            "default": {"description": "Refused.", "content": content[responses.Problem]},
        },
    }
    if endpoint.body:
        operation["requestBody"] = {"required": True, "content": content[endpoint.body]}
    if endpoint.restricted:
        operation["description"] = "Only for those who may make corrections."
        operation["security"] = [{}, {"adminToken": []}]  # a local user needs none
        if endpoint.body:
            header = {"name": csrf.HEADER, "in": "header", "required": True, "schema": _TEXT}
            operation["parameters"].append(header)
    return operation


def _parameter(parameter: Parameter) -> dict[str, Any]:
    schema: dict[str, Any] = {"type": _TYPES.get(parameter.kind, "string")}
    if parameter.choices:
        schema["enum"] = parameter.choices
    if parameter.kind in ("list", "facet"):
        schema = {"type": "array", "items": schema}
    return {
        "name": parameter.name,
        "in": "query",
        "description": parameter.description,
        "required": parameter.required,
        "schema": schema,
    }
