"""/api/docs: the OpenAPI document as a page that needs no outside script."""

from collections import defaultdict

from litestar import Response, get

from deskbell.dashboard.rendering import render
from deskbell.web.requests import Request


@get("/api/docs", include_in_schema=False)
async def api_docs_page(request: Request) -> Response[str]:
    schema = request.app.openapi_schema.to_schema()
    groups = defaultdict(list)
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            groups[operation.get("tags", ["Other"])[0]].append((method.upper(), path, operation))
    return render("api_docs.html", groups=groups, shapes=schema["components"]["schemas"])
