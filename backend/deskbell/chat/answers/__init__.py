"""Answers to visitors' questions. Start at `knowledge.answer_question`."""
