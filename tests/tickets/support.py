"""Tickets as the owner's API lists them."""


async def references(shop, query):
    return [each["reference"] for each in await shop.items(f"tickets?{query}")]
