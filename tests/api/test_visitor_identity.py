import jwt
import pytest


async def test_a_signed_in_chat_is_that_customers_alone(company):
    visitor = await company.visitor()
    for token, status in [("", 401), (await company.token("c-2"), 404), (await company.token(), 200)]:
        visitor.headers["X-Deskbell-Identity"] = token
        assert (await visitor.request("GET")).status_code == status
        assert (await visitor.post(text="hello")).status_code == status


@pytest.mark.parametrize("fault", ["expired", "forged", "unsigned", "endless", "rubbish"])
async def test_a_bad_token_is_refused_in_a_way_that_asks_for_another(company, fault):
    claims, secret = {"sub": "c-1", "exp": 2**33}, await company.secret("identity")
    token = {
        "expired": await company.token(seconds=-60),
        "forged": jwt.encode(claims, "x" * 40),
        "unsigned": jwt.encode(claims, None, "none"),
        "endless": jwt.encode({"sub": "c-1"}, secret),
        "rubbish": "a.b.c",
    }[fault]
    response = await company.shop.http.post(
        f"{company.shop.base}/conversations", headers={"X-Deskbell-Identity": token}
    )
    assert (response.status_code, response.json()["type"]) == (401, "identity")


async def test_secrets_are_encrypted_at_rest(company):
    secret = await company.secret("identity")
    async with company.shop.transaction() as tx:
        assert secret.encode() not in await tx.sql.fetchval("SELECT sealed FROM secrets")
