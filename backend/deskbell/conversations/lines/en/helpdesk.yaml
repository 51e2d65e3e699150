offer_agent_help: I can troubleshoot that with you in Agent mode. Shall I switch?
offer_agent_ticket: I can create a ticket with you in Agent mode. Shall I switch?
agent_on: You're in Agent mode. I can troubleshoot a problem with you, or create a ticket.
agent_unavailable: Agent mode isn't available just now. You can still ask a question, book, or talk to a person.
case_help: Getting help
case_ticket: Creating a ticket
still_on_it: I'm still on it, and will tell you as soon as I know more.
cancelled_help: No problem, I've stopped there.
cancelled_ticket: No problem, nothing has been filed.

ask_problem: What's going wrong? If you see an error message or code, paste it here.
ask_problem_more: Can you tell me a bit more? What were you doing, and what exactly did you see?
ask_product: Which product is this about?
ask_cause: Which of these is closest?
ask_one_cause: Is it this one?
looking_further: Looking further…
looks_like: "This looks like a problem we know: {problem}."
issue_known: "The team already knows about this: {reference}, {title}."
try_this: Please try this, and tell me how it goes.
ask_solved: Did that solve it?
ask_go_ahead: I can do this for you. Shall I go ahead?
running_tool: "Working on it: {tool}…"
awaiting_approval: Someone on the team has to approve this first. I've asked them, and will carry on here once they have.
approved: "Approved. Working on it: {tool}…"
verifying: "I'm checking that it worked: {check}"
not_verified: I couldn't confirm that it worked.
fixed_verified: That's fixed, and I've confirmed it on our side.
fixed_said_so: Good to hear that it works now.
fixed_unconfirmed: I couldn't confirm it on our side, so I'm going by what you've told me.
check_still_fails: Our check still shows the problem, so I can't call it fixed yet.
check_failed: You said that it works, but our check still shows the problem.
no_fix_yet: I have no fix to offer for it yet.
detail_noted: Thanks, I've noted that.
ask_ticket_or_person: That's as far as I can take it. Shall I draft a ticket for the team? Or you can talk to a person.
already_tried: "Already tried:"
fix_title: Suggested fix
row_problem: Problem
row_cause: Likely cause
row_action: Action
row_check: How we'll know
follow_the_steps: Follow these steps.
check_by_trying: Try again, and tell me whether it works.

ask_link: The team may already know about this. Is it the same problem?
linked: I've added your report to {reference}, so the team knows that it affects you too.
ask_ticket_details: When did it start, and what have you tried so far?
ask_ticket_contact: How can the team reach you? Please leave your name and an email address.
ask_ticket_edit: Send me the description as you'd like it to read.
ask_ticket_context: What would you like to add?
review_draft: Here's your ticket. Nothing is filed until you choose File it.
draft_title: Review your ticket
ticket_untitled: A request from the chat
row_title: Title
filed: I've filed it as {reference}, and the team will be in touch.
filed_no_contact: I've filed it as {reference}. The team will reply in this chat.

because_critical: This sounds serious.
because_unsafe: I can't safely do that from here.
because_tool_failed: Something that I needed didn't respond as it should.
because_cannot_do: That needs a person's judgement.
because_defect: This may be a fault on our side.
because_runbook_exhausted: That's everything that I know to try.
because_no_knowledge: I don't have a fix for this.
because_low_confidence: I'm not sure enough of the cause to suggest a fix.
because_unidentified: I haven't been able to pin this down.

staff_joined: Someone from the team has joined this chat.
staff_joined_by_name: '{name} has joined this chat.'
handed_back: You're back with the automated assistant.
staff_replied_subject: A reply from {business}
staff_replied: You had left the chat when we replied.
staff_replied_closing: You can answer this email, or go back to the chat on our website.

chip_agent: Switch to Agent
chip_get_help: Get help
chip_create_ticket: Create a ticket
chip_cancel_case: Cancel
chip_solved: That solved it
chip_not_it: Doesn't apply
chip_failed: Tried it, no luck
chip_other: No, something else
chip_unknown: I don't know
chip_go: Go ahead
chip_decline: No, don't
chip_file_ticket: File it
chip_edit_draft: Edit first
chip_saved_draft: Saved my changes
chip_add_context: Add more context
