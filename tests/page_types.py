"""Prints the OpenAPI document from which the types of static/js are generated. See .ci/types."""

import json

from whysquared.web.app import create_app


def main() -> None:
    document = create_app().openapi()
    for name, schema in document["components"]["schemas"].items():
        # A reply spells out the fields that have defaults. Only a mark leaves some out.
        if "properties" in schema and not name.endswith("Mark"):
            schema["required"] = list(schema["properties"])
    print(json.dumps(document))


if __name__ == "__main__":
    main()
