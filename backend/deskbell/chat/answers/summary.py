"""Summarizes a conversation from the chat's memory, without an LLM."""

from deskbell.chat.decision import ChatAnswer
from deskbell.chat.state import ChatState
from deskbell.flows.descriptions import describe_bookings


def summary_lines(chat: ChatState) -> list[str]:
    words, flow = chat.words, chat.flow
    lines = []
    for each in chat.memory.questions:
        key = "summary_answered" if each.answer else "summary_open"
        lines.append(words(key, question=each.question, answer=each.answer))
    if chat.case and chat.case.said:
        lines.append(f"{words(f'case_{chat.case.goal}')}: {chat.conversation.case_title}")
    if flow.bookings:
        lines.append(describe_bookings(flow))
    if flow.running and not flow.state.change:
        lines.append(words("summary_booking"))
    if chat.conversation.status == "escalated":
        lines.append(words("summary_escalated"))
    return lines


def summarize_chat(chat: ChatState) -> ChatAnswer:
    lines = "\n".join(f"• {line}" for line in summary_lines(chat))
    text = chat.words("summary" if lines else "summary_empty", lines=lines)
    return ChatAnswer(outcome="summary", text=text)
