from io import BytesIO

from PIL import Image

from tests.support.dashboard import parsed

PASSWORD = "marble otter lantern"
ACCOUNT = "/dashboard/account"


async def submit(client, path, **fields):
    """Posts with the form token of whoever is signed in."""
    token = parsed(await client.get(ACCOUNT)).select_one("[name=form_token]")["value"]
    return await client.post(path, data={"form_token": token} | fields)


async def sign_in(client, email, password=PASSWORD, **more):
    return await client.post("/dashboard/sign-in", data={"email": email, "password": password} | more)


async def is_signed_in(client):
    return (await client.get(ACCOUNT)).status_code == 200


async def everything_stored(runtime, tenant_id=None):
    """Each row that a tenant's transaction can read, as text."""
    async with runtime.database.transaction(tenant_id) as tx:
        tables = (
            "users",
            "sessions",
            "account_emails",
            "emails",
            "invitations",
            "api_keys",
            "audit_entries",
            "webhook_endpoints",
        )
        rows = [row for table in tables for row in await tx.sql.fetch(f"SELECT * FROM {table}")]
    return str([list(row) for row in rows])


def picture(color="red"):
    file, camera = BytesIO(), Image.Exif()
    camera[0x010E] = "taken at home"
    Image.new("RGB", (1200, 600), color).save(file, "JPEG", exif=camera)
    return file.getvalue()
