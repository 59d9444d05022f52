"""docs/openapi.yaml as a list of operations, each of which can call a server and check its answer."""

import http.client
import json
import re

import jsonschema
import yaml

from programs import REPOSITORY
from programs.process import PATIENCE_S

JSON = "application/json"
EXAMPLE_ID = "5f0c1e9ab3d2"
FILE = yaml.safe_load((REPOSITORY / "docs/openapi.yaml").read_text())


def resolve(node):
    """Follows references, and closes every object, so that a key which the file leaves out fails a test."""
    if isinstance(node, list):
        return [resolve(item) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        _, section, kind, name = node["$ref"].split("/")
        return resolve(FILE[section][kind][name])
    closed = {"additionalProperties": False} if "properties" in node else {}
    return {**closed, **{key: resolve(value) for key, value in node.items()}}


def validate(value, schema):
    jsonschema.validate(value, schema, jsonschema.Draft202012Validator)


class Operation:
    def __init__(self, method, path, described):
        self.method, self.path, self.name = method.upper(), path, described["operationId"]
        self.pattern = re.sub(r"\{\w+\}", "*", path)
        self.responses = described["responses"]
        body = described.get("requestBody", {}).get("content", {}).get(JSON, {})
        self.body_schema, self.example = body.get("schema"), body.get("example")

    def call(self, server, names, body=None, key=None):
        """Returns the status and the answer, which for a stream is an iterator. A body of bytes goes as it is."""
        connection = http.client.HTTPConnection(server.host, server.port, timeout=PATIENCE_S)
        body = self.example if body is None else body
        if isinstance(body, dict) and body.get("speaker") == EXAMPLE_ID:
            body = body | {"speaker": names["spare"]}
        if isinstance(body, dict) and isinstance(body.get("edit"), str):
            body = body | {"edit": names["edit"]}
        if body is None and self.name == "restoreConfig":
            body = {"version": 1}
        sent = json.dumps(body) if isinstance(body, dict) else body
        headers = {"Authorization": f"Bearer {key or server.key}"}
        connection.request(self.method, self.path.format(**names), sent, headers)
        response = connection.getresponse()
        media_type = response.headers.get_content_type()
        schema = self.responses[str(response.status)]["content"][media_type]["schema"]
        if media_type != JSON:
            return response.status, read_events(response, schema)
        answer = json.load(response)
        connection.close()
        validate(answer, schema)
        return response.status, answer


def read_events(response, schema):
    for line in response:
        if line.startswith(b"event: "):
            event = json.loads(next(response).removeprefix(b"data: "))
            assert line.split()[1].decode() == event["event"]
            validate(event, schema)
            yield event


OPERATIONS = {
    described["operationId"]: Operation(method, path, described)
    for path, methods in resolve(FILE["paths"]).items()
    for method, described in methods.items()
    if method != "parameters"
}


def command_table():
    return "".join(path.read_text() for path in sorted((REPOSITORY / "common/net").glob("commands*.def")))
