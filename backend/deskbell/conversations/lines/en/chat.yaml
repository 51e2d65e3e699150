# Every line may also use {business}.

greeting: Hi! I'm the automated assistant at {business}. I can book you in, answer questions or fetch someone from the team.
greeting_then_book: Hi! I'm the automated assistant at {business}. Let's get you booked in.
hello: Hello!
youre_welcome: You're welcome!
okay: No problem.
how_can_i_help: How can I help?
anything_else: Is there anything else I can help with?
noted_for_team: Thanks, I've added that to this chat for the team.
photo_kept: Thanks, I've kept the photo with this chat.
use_the_buttons: I can't read typed messages properly just now, so please use the buttons.
miss_once: Sorry, I didn't catch that.
miss_twice: Sorry, I still didn't follow. I can get you a person if that's easier.
miss_outside_flow: Sorry, I didn't catch that. You can ask me a question, or book an appointment.
goodbye: Bye for now!
about_the_assistant: I'm the automated assistant at {business}, not a person. I can book you in, answer questions or fetch someone from the team.
sorry_complaint: I'm sorry to hear that.
for_the_team: That's not something I can do from here.
can_pass_on: I can pass it on to the team.
glad: That's lovely to hear, thank you!
unknown_briefly: I don't know the answer to that, sorry.
no_medical_advice: I can't give medical advice.
too_dear: I understand, but I can't change a price.
nearly_there: Nearly there.
come_back: No problem. We're here when you need us.
come_back_to_book: No problem. Nothing is booked yet, and you can carry on here later.
not_listed: I don't see that on our list. You can book one of these, or I can ask the team.
which_fits: I'm not sure which of these that would be. Pick the closest, or I can ask the team.
no_time_for_approval: I can't say exactly when, sorry. You'll hear as soon as the team has answered your request.
why_details: It's so that we can arrange your booking, and reach you if anything changes.
why_contact: It's so that the team can tell you when it's sorted. You can skip it.
details_needed: I can't book without it, but someone from the team may be able to.
pick_the_closest: Just pick whichever is closest.
times_to_come: I'll show you the free times in a moment.
no_time_for_a_reply: I can't say exactly when, sorry. The team has this chat, and someone will follow up.
take_your_time: Take your time.
preview_not_booked: As this is a preview, nothing was really booked, charged or sent.
not_now: I can't do that at this point.

escalated: I've passed this to the team, and someone will follow up.
escalated_closed: I've passed this to the team. We're closed right now, so someone will follow up after we open {day} at {time}.
escalated_urgent: I've flagged this to the team as urgent, and someone will follow up.
escalated_urgent_closed: I've flagged this to the team as urgent. We're closed until {time} {day}, so a reply may have to wait until then.
escalated_already: The team already has this chat, and someone will follow up.
because_frustrated: I'm sorry this has been frustrating.
because_not_understood: I'm sorry, I'm not getting this right.
call_us: You can also call us on {phone}.
ask_callback: How can they reach you? Please leave your name and an email address or phone number.
ask_callback_again: What email address or phone number can they reach you at?
callback_noted: Thanks, the team will reach you at {contact}.
safety_title: Safety first

fact_hours: "Our opening hours:\n{hours}"
fact_hours_on: "{day}: {hours}"
fact_open_on: We're open {day}, {hours}.
fact_closed_on: We're closed {day}.
fact_address: You'll find us at {address}.
fact_phone: You can call us on {phone}.
fact_service: "{service} takes {duration} and costs {price}."
fact_service_free: "{service} takes {duration} and is free."
fact_service_on_request: "{service} takes {duration}. The price is on request."
fact_class: "{service} takes {duration} and costs {price} a seat."
fact_timetable: It's on {times}.
fact_together: "In one visit: {duration}, {price}."
fact_from: from {least}
fact_services: "Here's what we offer:\n{services}"
fact_more: …and {count} more.
fact_staff: You can book with {staff}.
fact_remote: "{service}: online or by phone."
fact_in_person: "{service}: in person."
fact_service_area: We cover {area}.
fact_covered: Yes, we cover {place}.
fact_not_covered: I can't find {place} in the area we cover, which is {area}.
area_codes: postal codes starting with {codes}
fact_classes: "Our usual timetable has:\n{classes}"
unknown: I don't know the answer to that, sorry. I can ask someone from the team.
nothing_more: That's all I have on that.
unknown_statement: I don't know how to help with that, sorry. I can ask someone from the team.
unknown_escalated: I don't know that, sorry, but the team has this chat and will see it.
suggest: I'm not sure, but one of these may be what you're after.
suggest_one: I'm not sure, but this may be what you're after.
suggest_or_team: The answer may be below. If not, I can pass this on to the team.
closest_entry: "The closest I have is “{title}”\n{text}"
closest_service: "The closest on our list: {fact}"
sounds_like: That sounds like {service}. Would you like to book it?
phone_is_enough: That's fine. The team has your number, and will ring you.
web_answer: "From the web, not from {business}: {answer}"
web_nothing: I found nothing on the web about that.
web_unavailable: I can't search the web just now. You could switch it off and ask what we know.
summary: "Here's where we've got to:\n{lines}"
summary_empty: There's nothing to summarize yet.
summary_answered: You asked “{question}” — {answer}
summary_open: You asked “{question}”, and I had no sure answer.
summary_booking: You've started a booking. It isn't confirmed yet.
summary_escalated: The team has this chat, and will follow up.

chip_human: Talk to a person
chip_summarize: Summarize

no_such_staff: "I can't find anyone called {words} on our team."
no_such_day: "There's no such day as “{words}”."
one_visit_at_a_time: "I can only book one visit at a time, so let's do the first. Choose “Book another” afterwards for each of the rest."
unknown_but_bookable: "I don't know the answer to that, sorry. I can ask the team, or book you in for {service}."
reopened: "Sorry, I took that to be fixed. Let's carry on."
