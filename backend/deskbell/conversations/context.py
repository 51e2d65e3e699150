"""`ConversationContext`, which tools work with during a turn, and which collects the replies."""

from dataclasses import dataclass, field
from datetime import datetime

from msgspec.structs import replace

from deskbell.conversations.schemas import Attachments, Card, Chip, Conversation, NewMessage
from deskbell.conversations.wording import Wording
from deskbell.database.transaction import Transaction
from deskbell.infra.settings import Settings
from deskbell.tenants.business import Business
from deskbell.tools.policy import CallerRights, ToolCallRecord
from deskbell.tools.queries import record_tool_run
from deskbell.tools.registry import ToolRegistry


@dataclass(kw_only=True)
class ConversationContext:
    tx: Transaction
    settings: Settings
    business: Business
    conversation: Conversation
    words: Wording
    now: datetime
    client: str | None
    """The visitor's IP address, for rate limits. None lifts them."""
    tools: ToolRegistry
    rights: CallerRights
    text: str = ""
    """What the visitor has just said, which is not stored yet."""
    replies: list[NewMessage] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    calls: list[str] = field(default_factory=list)

    async def audit(self, use: ToolCallRecord) -> None:
        await record_tool_run(self.tx, use, self.conversation.id)

    def remark(self, key: str, /, **values: object) -> None:
        """Adds a line to the opening of the next reply."""
        if (line := self.words(key, **values)) not in self.remarks:
            self.remarks.append(line)

    def reply(self, text: str = "", chips: tuple[Chip, ...] = (), card: Card | None = None) -> None:
        """Adds a reply that opens with the remarks. With no text at all, its chips go under the last one."""
        whole = " ".join(filter(None, [*self.remarks, text]))
        self.remarks.clear()
        if whole:
            self.replies.append(
                NewMessage(role="assistant", text=whole, attachments=Attachments(chips, card))
            )
        elif self.replies and chips:
            last = self.replies[-1]
            self.replies[-1] = replace(last, attachments=replace(last.attachments, chips=chips))

    def warn(self, title: str, text: str) -> None:
        notice = Attachments(card=Card("notice", title))
        self.replies.append(NewMessage(role="assistant", text=text, attachments=notice))
