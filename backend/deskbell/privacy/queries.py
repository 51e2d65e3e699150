"""SQL for erasure, retention and closing an account.

Raw: erasure and retention, which match patterns in any table and are shaped for the planner.
"""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

import asyncpg
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, or_, select, update

from deskbell.bookings.queries.bookings import find_bookings
from deskbell.bookings.queries.locks import lock_bookings
from deskbell.bookings.schemas import ACTIVE_STATUSES, Booking
from deskbell.contacts.schemas import ListedContact
from deskbell.contacts.tables import Contact
from deskbell.database.introspection import TableInfo
from deskbell.database.transaction import Transaction
from deskbell.infra.ids import hash_token
from deskbell.privacy.schemas import PossibleConversation
from deskbell.tenants.business import Business
from deskbell.tenants.tables import RetiredSlug, Tenant
from deskbell.tickets.queries import list_reported_ticket_ids, lock_tickets
from deskbell.tickets.reporters import notify_reporters, recount_affected
from deskbell.tickets.tables import Ticket

ERASED_NAME = "Erased customer"
SHARED_TICKET_TITLE = "Erased, but others have reported it too"
RETENTION_BATCH_SIZE = 500

# A pending deposit waits for Stripe. An unsettled one waits for Stripe or for the owner.
_DEPOSIT_PENDING = "(d.watching OR d.status IN ('due', 'refunding'))"
_DEPOSIT_UNSETTLED = f"({_DEPOSIT_PENDING} OR d.status IN ('refund_failed', 'unknown') OR d.dispute = 'open')"
_IS_CANCELLABLE = "(b.status = ANY($2) AND (b.starts_at > $3 OR b.status <> 'confirmed'))"
_FROM_UPCOMING_BOOKINGS = "FROM bookings WHERE status = ANY($1) AND starts_at > $2"

# An id starts with the time at which its row was added.
_FIRST_ID_AT_CUTOFF = (
    "rpad(lpad(to_hex((extract(epoch FROM $1::timestamptz) * 1000)::bigint), 12, '0'), 32, '0')::uuid"
)
# For each table, what is too old at $1. Each may keep those below it, so they go in this order.
EXPIRY_CONDITIONS = {
    "tickets": """updated_at < $1 AND status IN ('resolved', 'closed')
        AND NOT EXISTS (SELECT FROM comments WHERE ticket_id = old.id AND created_at >= $1)""",
    "bookings": f"""starts_at < $1 AND ends_at < $1 AND coalesce(follow_up_at, $1) <= $1
        AND NOT EXISTS (SELECT FROM deposits d WHERE booking_id = old.id AND {_DEPOSIT_UNSETTLED})""",
    "waitlist": "latest < $1",
    "conversations": """updated_at < $1
        AND NOT EXISTS (SELECT FROM tickets WHERE conversation_id = old.id)
        AND NOT EXISTS (SELECT FROM ticket_reports WHERE conversation_id = old.id AND NOT told_finished)
        AND NOT EXISTS (SELECT FROM bookings WHERE conversation_id = old.id AND ends_at >= $1)""",
    # A complaint is what keeps reminders and recalls from its contact.
    "emails": """created_at < $1 AND status <> 'queued' AND NOT (status = 'complained'
        AND EXISTS (SELECT FROM contacts WHERE email_key = lower(old."to")))""",
    "tasks": "done_at < $1",
    "tool_runs": "created_at < $1 AND conversation_id IS NULL",
    "copilot_exchanges": "created_at < $1",
    # An imported regular has an old date, and their visits stayed in the other system.
    "contacts": f"""created_at < $1 AND id < {_FIRST_ID_AT_CUTOFF}
        AND NOT EXISTS (SELECT FROM bookings WHERE contact_id = old.id)
        AND NOT EXISTS (SELECT FROM conversations WHERE contact_id = old.id)
        AND NOT EXISTS (SELECT FROM waitlist WHERE contact_id = old.id)""",
}


async def _fetch_column(tx: Transaction, query: str, *arguments: object) -> list[Any]:
    return [row[0] for row in await tx.sql.fetch(query, *arguments)]


# Finding a person's records


async def list_names_and_phones(tx: Transaction, contact_id: UUID) -> list[asyncpg.Record]:
    query = """SELECT name, phone FROM contacts WHERE id = $1
               UNION SELECT name, phone FROM bookings WHERE contact_id = $1
               UNION SELECT name, phone FROM conversations WHERE contact_id = $1"""
    return await tx.sql.fetch(query, contact_id)


async def list_email_addresses(tx: Transaction, contact_id: UUID) -> list[str]:
    """Includes addresses since corrected on the contact, which their bookings and conversations keep."""
    query = """
        SELECT email_key FROM contacts WHERE id = $1
        UNION SELECT address FROM (
            SELECT lower(email) AS address FROM bookings WHERE contact_id = $1
            UNION SELECT lower(unnest(ARRAY[email, state #>> '{flow, contact, email}'])) FROM conversations
            WHERE contact_id = $1 OFFSET 0
        ) given WHERE address IS NOT NULL AND (SELECT true FROM contacts WHERE email_key = address) IS NULL"""
    return await _fetch_column(tx, query, contact_id)


async def is_shared(tx: Transaction, contact_id: UUID, pattern: str) -> bool:
    """Whether the pattern also matches another customer, a member of staff, a service or the business."""
    query = """
        SELECT EXISTS (SELECT FROM (
            SELECT concat_ws('|', name, phone) FROM contacts WHERE id <> $1
            UNION ALL SELECT concat_ws('|', name, phone) FROM bookings WHERE contact_id <> $1
            UNION ALL SELECT person ->> 'name' FROM calendars
            UNION ALL SELECT service ->> 'name' FROM services
            UNION ALL SELECT concat_ws('|', profile ->> 'name', profile ->> 'phone') FROM profiles
        ) AS others (text) WHERE text ~* $2)"""
    return bool(await tx.sql.fetchval(query, contact_id, pattern))


async def list_unlinked_conversations(
    tx: Transaction, ids: list[UUID]
) -> list[tuple[PossibleConversation, str | None]]:
    """Returns those that have no contact, each with all that its visitor wrote."""
    query = """
        SELECT id, updated_at, name, email, phone, preview, (
            SELECT string_agg(text, E'\n') FROM messages WHERE conversation_id = c.id AND role = 'visitor'
        ) FROM conversations c WHERE id = ANY($1) AND contact_id IS NULL ORDER BY updated_at DESC"""
    return [(PossibleConversation(*columns), text) for *columns, text in await tx.sql.fetch(query, ids)]


async def list_unlinked_bookings(tx: Transaction, ids: list[UUID]) -> list[asyncpg.Record]:
    query = """SELECT id, name, phone, conversation_id FROM bookings
               WHERE id = ANY($1) AND contact_id IS NULL AND status <> 'held'"""
    return await tx.sql.fetch(query, ids)


async def list_contacts_by_id(tx: Transaction, ids: list[UUID]) -> list[ListedContact]:
    query = (
        f"SELECT {', '.join(ListedContact.__struct_fields__)} FROM contacts WHERE id = ANY($1) ORDER BY id"
    )
    return [ListedContact(*row) for row in await tx.sql.fetch(query, ids)]


async def list_conversation_ids(
    tx: Transaction, contact: Contact, candidates: list[UUID] | None = None
) -> list[UUID]:
    """Returns a contact's conversations. Given `candidates`, it looks for their address only among those."""
    query = """SELECT id FROM conversations WHERE contact_id = $1 {} lower(email) = $2 AND contact_id IS NULL
        UNION SELECT conversation_id FROM bookings WHERE contact_id = $1 AND conversation_id IS NOT NULL"""
    if candidates is None:
        return await _fetch_column(tx, query.format("OR"), contact.id, contact.email_key)
    query = query.format("UNION SELECT id FROM conversations WHERE id = ANY($3) AND")
    return await _fetch_column(tx, query, contact.id, contact.email_key, candidates)


async def list_messages_matching(
    tx: Transaction, pattern: str, candidates: list[UUID] | None
) -> list[asyncpg.Record]:
    """Joins no conversations: without statistics, PostgreSQL would read all messages once for each."""
    query = "SELECT conversation_id, text FROM messages WHERE role = 'visitor' AND text ~* $1"
    if candidates is None:
        return await tx.sql.fetch(query, pattern)
    return await tx.sql.fetch(f"{query} AND conversation_id = ANY($2)", pattern, candidates)


async def filter_anonymous_conversations(tx: Transaction, ids: Sequence[UUID | None]) -> list[UUID]:
    query = "SELECT id FROM conversations WHERE id = ANY($1) AND contact_id IS NULL AND email IS NULL"
    return await _fetch_column(tx, query, ids)


async def list_booking_ids(tx: Transaction, contact_id: UUID, unlinked: list[UUID]) -> list[UUID]:
    query = "SELECT id FROM bookings WHERE contact_id = $1 OR id = ANY($2)"
    return await _fetch_column(tx, query, contact_id, unlinked)


async def list_waitlist_ids(tx: Transaction, contact_id: UUID) -> list[UUID]:
    return await _fetch_column(tx, "SELECT id FROM waitlist WHERE contact_id = $1", contact_id)


async def list_ticket_ids(tx: Transaction, conversation_ids: Sequence[UUID]) -> list[UUID]:
    return await _fetch_column(tx, "SELECT id FROM tickets WHERE conversation_id = ANY($1)", conversation_ids)


async def list_report_ids(tx: Transaction, conversation_ids: Sequence[UUID]) -> list[UUID]:
    query = "SELECT id FROM ticket_reports WHERE conversation_id = ANY($1)"
    return await _fetch_column(tx, query, conversation_ids)


async def list_github_issue_urls(tx: Transaction, ticket_ids: list[UUID]) -> list[str]:
    query = "SELECT url FROM ticket_mirrors WHERE ticket_id = ANY($1) AND url IS NOT NULL"
    return await _fetch_column(tx, query, ticket_ids)


async def list_other_booking_names(tx: Transaction, contact: Contact) -> list[str]:
    query = "SELECT DISTINCT name FROM bookings WHERE contact_id = $1 AND lower(name) <> lower($2) ORDER BY 1"
    return await _fetch_column(tx, query, contact.id, contact.name or "")


async def list_entries_matching(tx: Transaction, pattern: str) -> list[asyncpg.Record]:
    query = "SELECT id, title, content::text FROM entries WHERE $1 <> '' AND content::text ~* $1 LIMIT 100"
    return await tx.sql.fetch(query, pattern)


async def list_bookings_to_cancel(
    tx: Transaction, business: Business, ids: Sequence[UUID], now: datetime
) -> list[Booking]:
    where = f"b.id = ANY($1) AND {_IS_CANCELLABLE} ORDER BY b.starts_at"
    return await find_bookings(tx, business, where, ids, ACTIVE_STATUSES, now)


async def list_unsettled_bookings(
    tx: Transaction, business: Business, ids: Sequence[UUID], now: datetime
) -> list[Booking]:
    where = f"""b.id = ANY($1) AND NOT {_IS_CANCELLABLE} AND EXISTS (
        SELECT FROM deposits d WHERE booking_id = b.id AND {_DEPOSIT_UNSETTLED}) ORDER BY b.starts_at"""
    return await find_bookings(tx, business, where, ids, ACTIVE_STATUSES, now)


# Erasing them


def _text_columns(table: TableInfo) -> str:
    texts = [name for name, kind in table.types.items() if kind in ("text", "varchar", "jsonb", "_text")]
    return ", ".join(f'"{name}"' for name in texts if name not in table.key)


async def lock_rows_matching(tx: Transaction, table: TableInfo, pattern: str) -> list[tuple[object, Any]]:
    """Returns the ctid and text columns of each row whose text matches."""
    if not (columns := _text_columns(table)):
        return []
    query = f"""SELECT ctid, (SELECT to_json(part)::text FROM (SELECT {columns}) part) FROM {table.name}
                WHERE concat_ws('|', {columns}) ~* $1 FOR NO KEY UPDATE"""
    return [(ctid, json.loads(values)) for ctid, values in await tx.sql.fetch(query, pattern)]


async def update_text_columns(tx: Transaction, table: TableInfo, ctid: object, values: object) -> None:
    columns = _text_columns(table)
    query = f"""UPDATE {table.name} SET ({columns}) =
                (SELECT {columns} FROM json_populate_record(NULL::{table.name}, $2::text::json))
                WHERE ctid = $1"""
    await tx.sql.execute(query, ctid, json.dumps(values))


async def delete_outdated_vectors(tx: Transaction) -> None:
    await tx.sql.execute("""
        UPDATE unanswered_questions SET vector = NULL WHERE model IS NULL AND vector IS NOT NULL;
        DELETE FROM ticket_vectors WHERE ticket_id IN (SELECT id FROM tickets WHERE embedded_with = '')""")


async def reset_borrowed_addresses(tx: Transaction, contact_id: UUID, addresses: list[str]) -> None:
    """Gives other contacts who typed one of these addresses their own back, for replies."""
    query = """UPDATE conversations c
               SET version = version + 1, email = (SELECT email FROM contacts WHERE id = c.contact_id)
               WHERE lower(email) = ANY($2) AND contact_id <> $1"""
    await tx.sql.execute(query, contact_id, addresses)


async def lock_for_erasure(tx: Transaction, conversation_ids: Sequence[UUID]) -> None:
    """Locks conversations and then bookings, in the order that a chat turn does."""
    query = "SELECT FROM conversations WHERE id = ANY($1) ORDER BY id FOR UPDATE"
    await tx.sql.execute(query, conversation_ids)
    await lock_bookings(tx)


async def delete_copilot_exchanges(tx: Transaction, record_ids: list[UUID], ticket_ids: list[UUID]) -> None:
    """Deletes the exchanges that name these records, because their cards hold copies of them."""
    query = r"SELECT '\mT-' || number || '\M' FROM tickets WHERE id = ANY($1)"
    references = await _fetch_column(tx, query, ticket_ids)
    query = """DELETE FROM copilot_exchanges WHERE answer::text ~* $1
               OR id IN (SELECT exchange_id FROM copilot_plans WHERE plan::text ~* $1)"""
    await tx.sql.execute(query, "|".join([*map(str, record_ids), *references]))


async def delete_holds(
    tx: Transaction, conversation_ids: Sequence[UUID], waitlist_ids: Sequence[UUID]
) -> None:
    query = """DELETE FROM bookings WHERE status = 'held'
        AND (conversation_id = ANY($1) OR id IN (SELECT booking_id FROM waitlist WHERE id = ANY($2)))"""
    await tx.sql.execute(query, conversation_ids, waitlist_ids)


async def anonymize_bookings(tx: Transaction, ids: Sequence[UUID]) -> None:
    query = """UPDATE bookings SET name = $2, email = NULL, phone = NULL, timezone = NULL, language = NULL,
               answers = '[]', follow_up_at = NULL, conversation_id = NULL, contact_id = NULL,
               client_hash = NULL WHERE id = ANY($1)"""
    await tx.sql.execute(query, ids, ERASED_NAME)


async def delete_emails(tx: Transaction, *, to: Sequence[str] = (), about: Sequence[UUID] = ()) -> None:
    """An owner who has tried the chat with their own address keeps the notifications about other people."""
    query = """DELETE FROM emails WHERE about = ANY($2) OR booking_id = ANY($2)
               OR lower("to") = ANY($1) AND text NOT LIKE '%/dashboard/%'
               OR substring(text FROM '/dashboard/[^/]+/[a-z]+/([0-9a-f-]{36})') = ANY($2::uuid[]::text[])"""
    await tx.sql.execute(query, to, about)


async def delete_webhook_deliveries(tx: Transaction, record_ids: list[UUID]) -> None:
    await tx.sql.execute("DELETE FROM webhook_deliveries WHERE subject = ANY($1)", record_ids)


async def delete_draft_entries(tx: Transaction, ticket_ids: list[UUID]) -> None:
    query = """DELETE FROM entries WHERE status = 'draft'
               AND id IN (SELECT entry_id FROM tickets WHERE id = ANY($1))"""
    await tx.sql.execute(query, ticket_ids)


async def delete_tickets(tx: Transaction, ids: Sequence[UUID]) -> None:
    """Leaves an empty ticket in place of the newest, or its number would be given out again."""
    await lock_tickets(tx)
    newest = await tx.sql.fetchrow("SELECT id, number FROM tickets ORDER BY number DESC LIMIT 1")
    await tx.sql.execute("DELETE FROM tickets WHERE id = ANY($1)", ids)
    await tx.sql.execute("DELETE FROM tasks WHERE page = ANY($1)", [f"tickets/{each}" for each in ids])
    if newest and newest["id"] in ids:
        number = newest["number"]
        await tx.save(
            Ticket(tenant_id=tx.tenant_id, number=number, origin="staff", title="Erased", status="closed")
        )


async def erase_tickets(tx: Transaction, ids: Sequence[UUID], conversation_ids: Sequence[UUID]) -> None:
    """Deletes the tickets of these chats. One that others have reported too stays theirs, emptied."""
    await lock_tickets(tx)
    query = """
        SELECT id, number, status, priority, assignee, milestone, parent_number, affected, created_at
        FROM tickets t WHERE id = ANY($1) AND EXISTS (
            SELECT FROM ticket_reports WHERE ticket_id = t.id AND conversation_id <> ALL($2))"""
    for row in await tx.sql.fetch(query, ids, conversation_ids):
        kept = dict(row)
        id_, number = kept.pop("id"), row["number"]
        # A new row, so that comments, the vector and whatever else hangs on the old one go with it.
        children = await _fetch_column(
            tx, "UPDATE tickets SET parent_number = NULL WHERE parent_number = $1 RETURNING id", number
        )
        await tx.sql.execute("UPDATE tickets SET number = -number WHERE id = $1", id_)
        successor = Ticket(tenant_id=tx.tenant_id, origin="visitor", title=SHARED_TICKET_TITLE, **kept)
        await tx.save(successor)
        await tx.sql.execute(
            "UPDATE ticket_reports SET ticket_id = $2 WHERE ticket_id = $1", id_, successor.id
        )
        await tx.sql.execute("UPDATE tickets SET parent_number = $2 WHERE id = ANY($1)", children, number)
        await notify_reporters(tx, successor)  # A job that is still queued names the old row.
    await delete_tickets(tx, ids)


async def delete_conversations(tx: Transaction, ids: Sequence[UUID]) -> None:
    """Messages, photos, notes, cases, reports, tool runs, unanswered questions and wordings go with them."""
    reported = await list_reported_ticket_ids(tx, ids)
    await tx.sql.execute("DELETE FROM conversations WHERE id = ANY($1)", ids)
    await recount_affected(tx, reported)
    tx.notify(tx.tenant_id, *ids[:100])  # A notification holds about twice as many.


async def delete_contacts(tx: Transaction, ids: Sequence[UUID]) -> None:
    await tx.sql.execute("DELETE FROM contacts WHERE id = ANY($1)", ids)


# Retention


async def list_tenants_with_retention(tx: Transaction) -> Sequence[UUID]:
    return await tx.all(select(Tenant.id).where(col(Tenant.keep_months).is_not(None)))


async def get_retention_months(tx: Transaction) -> int | None:
    """Returns None if the business keeps everything."""
    return await tx.first(select(col(Tenant.keep_months)).filter_by(id=tx.tenant_id))


async def delete_expired_batch(tx: Transaction, table: str, now: datetime) -> bool:
    """Deletes one batch of the rows that are past the retention period. Returns whether it was full."""
    query = "SELECT $2::timestamptz - keep_months * interval '1 month' FROM tenants WHERE id = $1"
    if not (cutoff := await tx.sql.fetchval(query, tx.tenant_id, now)):
        return False
    if table == "bookings":
        await lock_bookings(tx)
    query = f"SELECT id FROM {table} old WHERE {EXPIRY_CONDITIONS[table]} LIMIT $2 FOR UPDATE SKIP LOCKED"
    if not (ids := await _fetch_column(tx, query, cutoff, RETENTION_BATCH_SIZE)):
        return False
    if table == "tickets":
        await delete_tickets(tx, ids)
    elif table == "conversations":
        await delete_conversations(tx, ids)
    else:
        await tx.sql.execute(f"DELETE FROM {table} WHERE id = ANY($1)", ids)
    return len(ids) == RETENTION_BATCH_SIZE


# Closing an account


async def count_upcoming_bookings(tx: Transaction, now: datetime) -> int:
    return int(await tx.sql.fetchval(f"SELECT count(*) {_FROM_UPCOMING_BOOKINGS}", ACTIVE_STATUSES, now))


async def list_upcoming_booking_ids(tx: Transaction, now: datetime, limit: int) -> list[UUID]:
    query = f"SELECT id {_FROM_UPCOMING_BOOKINGS} ORDER BY starts_at LIMIT $3"
    return await _fetch_column(tx, query, ACTIVE_STATUSES, now, limit)


async def update_deletion_date(tx: Transaction, due: datetime | None, now: datetime) -> bool:
    """Returns False, and changes nothing, if the present date has passed."""
    not_due = or_(col(Tenant.deleted_from).is_(None), col(Tenant.deleted_from) > now)
    query = update(Tenant).filter_by(id=tx.tenant_id).where(not_due)
    return bool(await tx.execute(query.values(deleted_from=due)))


async def list_tenants_to_delete(tx: Transaction, now: datetime) -> Sequence[UUID]:
    return await tx.all(select(Tenant.id).where(col(Tenant.deleted_from) <= now))


async def has_calendar_links_or_pending_deposits(tx: Transaction) -> bool:
    query = f"""SELECT EXISTS (SELECT FROM calendar_links)
                OR EXISTS (SELECT FROM deposits d WHERE {_DEPOSIT_PENDING})"""
    return bool(await tx.sql.fetchval(query))


async def list_unsettled_deposits(tx: Transaction) -> list[asyncpg.Record]:
    query = f"SELECT amount, currency, coalesce(payment_id, label) FROM deposits d WHERE {_DEPOSIT_UNSETTLED}"
    return await tx.sql.fetch(f"{query} ORDER BY id")


async def delete_business(tx: Transaction, business: Business) -> None:
    """Also retires its slug, and deletes its rate counts, queued jobs and users with no other business."""
    await tx.execute(
        insert(RetiredSlug).values(fingerprint=hash_token(business.slug)).on_conflict_do_nothing()
    )
    users = """DELETE FROM users WHERE NOT is_operator
               AND id IN (SELECT user_id FROM memberships WHERE tenant_id = $1)
               AND NOT EXISTS (SELECT FROM memberships WHERE user_id = id AND tenant_id <> $1)"""
    await tx.sql.execute(users, business.id)
    await tx.sql.execute("DELETE FROM tenants WHERE id = $1", business.id)
    await tx.sql.execute("DELETE FROM rate_counts WHERE strpos(key, $1) > 0", business.id.hex)
    jobs = "DELETE FROM pgqueuer WHERE substring(payload FOR 16) = $1 AND status <> 'picked'"
    await tx.sql.execute(jobs, business.id.bytes)


async def is_slug_retired(tx: Transaction, slug: str) -> bool:
    """Whether a deleted business had the slug. Its website's widget must not become a stranger's."""
    return bool(await tx.first(select(RetiredSlug).filter_by(fingerprint=hash_token(slug))))
