import csv
import io
import re

import asyncpg

from tests.support.shop import checked


async def whole_database(urls, tenant_id=None):
    """Every row of every table as text, read past row-level security. Or those that name one business."""
    sql = await asyncpg.connect(urls.owner)
    try:
        await sql.execute("SET bytea_output = escape")
        tables = await sql.fetch("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        query = "SELECT r::text FROM {} r WHERE strpos(replace(r::text, '-', ''), $1) > 0"
        wanted = tenant_id.hex if tenant_id else ""
        rows = {name: [row[0] for row in await sql.fetch(query.format(name), wanted)] for (name,) in tables}
    finally:
        await sql.close()
    return {name: found for name, found in rows.items() if found}


async def tables_with(urls, pattern):
    rows = await whole_database(urls)
    return {name for name, found in rows.items() if re.search(pattern, "\n".join(found), re.IGNORECASE)}


async def contact_id(shop, email):
    return next(each["id"] for each in await shop.items("contacts") if each["email"] == email)


async def erase(shop, email):
    response = await shop.admin("DELETE", f"contacts/{await contact_id(shop, email)}")
    assert response.status_code == 204, response.text


async def send_file(shop, path, content, **query):
    headers = {"Authorization": f"Bearer {shop.key}"}
    address = f"{shop.base}/admin/data/imports/{path}"
    return await shop.http.post(address, content=content, params=query, headers=headers)


async def imported(shop, path, content, **query):
    """The text of each row, by outcome and number."""
    report = checked(await send_file(shop, path, content, **query))
    return {
        outcome: {each["row"]: each["text"] for each in group["rows"]}
        for outcome, group in report["outcomes"].items()
    }


async def exported(shop, what):
    response = await shop.admin("GET", f"data/exports/{what}")
    assert response.status_code == 200, response.text
    return response.content


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))
