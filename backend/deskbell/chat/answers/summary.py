"""Summarizes a conversation from the chat's memory, without an LLM."""

from deskbell.chat.decision import ChatAnswer
from deskbell.chat.state import ChatState
from deskbell.flows.descriptions import describe_bookings


def summary_lines(chat: ChatState) -> list[str]:
    words, flow = chat.words, chat.flow
    lines = [
        words(
            "summary_answered" if asked.answer else "summary_open",
            question=asked.question,
            answer=asked.answer,
        )
        for asked in chat.memory.questions
    ]
    if chat.case and chat.case.said:
        lines.append(f"{words(f'case_{chat.case.goal}')}: {chat.conversation.case_title}")
    if flow.bookings:
        lines.append(describe_bookings(flow, words))
    if flow.running and not flow.state.change:
        lines.append(words("summary_booking"))
    if chat.conversation.status == "escalated":
        lines.append(words("summary_escalated"))
    return lines


def summarize_chat(chat: ChatState) -> ChatAnswer:
    lines = "\n".join(f"• {line}" for line in summary_lines(chat))
    return ChatAnswer(
        outcome="summary", text=chat.words("summary" if lines else "summary_empty", lines=lines)
    )
