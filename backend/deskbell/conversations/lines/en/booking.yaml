ask_service: What would you like to book?
ask_service_again: We offer {services}. Which would you like?
ask_which_service: Which of these do you mean?
service_noted: "{service}, got it."
also_booking: This will be in addition to your booking on {when}.
also_request: This will be in addition to your request for {when}.
ask_add: What would you like to add?
cannot_add: "{service} can't be part of this visit, but you can book it separately afterwards."
ask_mentioned: You mentioned {service}. Shall I keep your booking as {chosen}, or change it?
terms_by_person: "{service} {people}."
terms_with: "with {staff}: {duration}, {price}"
seats_noted: "{seats} seats, noted."
attendee_noted: For {name}, noted.
ask_attendee: Who is it for? Please give me their name.
one_at_a_time: Each person needs their own booking, so let's do one at a time.
party_too_large: I can book {service} for at most {most} people, so I've put one for now.
ask_next: Shall I book the same for the next person?
ask_next_named: Shall I book the same for {name}?
ask_staff: Is there anyone you'd like to see?
ask_staff_again: You can choose {staff}, or say “anyone”.
staff_noted: With {staff}, noted.
staff_cannot: "{staff} doesn't do {service}, but {others} can."
nobody_else: Only {staff} does {service}.
day_noted: I'll look for a time {day}.
day_closed: We're closed {day}, so I'll look for the nearest times.
day_off: "{staff} isn't in {day}, so I'll look for the nearest times."
service_guessed: "{service} sounds closest."
ask_choice_again: Please choose {options}.
quoted: “{text}”
address_incomplete: That doesn't look like a whole address.
address_outside: I can't find that in the area we cover, which is {area}. If I have that wrong, send me the postal code.
answer_too_long: That's longer than I can keep. Please shorten it to {length} characters.
answer_required: We do need this one to book you in.
consent_refused: We can't book without that, but someone from the team can talk it through with you.
how_to_photo: Tap “Add a photo”, then take one or pick one.
note_kept: I've added that as a note.
ask_note: What would you like us to know?
photo_noted: Thanks for the photo.

ask_contact: What's your {missing}?
ask_contact_again: I just need your {missing}, like this — {example}
contact_name: name
contact_email: email address
contact_phone: phone number
thanks_name: Thanks, {name}.
email_malformed: "{email} doesn't look like a whole email address."
phone_malformed: "{phone} doesn't look like a whole phone number."
ask_email_meant: Did you mean {email}?

offer: Here are some times. Pick one, or tell me what suits you.
offer_on_day: Here's what's free {day}.
offer_fitting: These times would fit.
offer_soonest: These are the soonest times.
offer_nearest: I have nothing free then. These are the nearest times.
offer_nearest_on_day: I have nothing free {day}. These are the nearest times.
offer_nearest_closed: We're closed {day}. These are the nearest times.
offer_nearest_to_time: I can't do {time} {day}. These are the nearest times.
offer_nearest_past: That has already passed. These are the next free times.
offer_nearest_far: We take bookings up to {day}. These are the latest times.
offer_nothing: I'm sorry, there's nothing free for {service} at the moment. Someone from the team may be able to help.
offer_again: You can tap a time, or type one like “Friday at 2”.
offer_class_full: That class is full. These are the nearest with room.
offer_too_few_seats: That class doesn't have {seats} seats left. These are the nearest that do.
offer_waitlist: You can also join the waitlist.
offer_to_move: When would you like to move {visit} to? It's now on {when}.
times_are_windows: We'll arrive within the window you choose.
when_between: "{day} between {first} and {last}"
waitlist_joined: You're on the waitlist for {service} on {when}. That isn't a booking yet.
waitlist_joined_between: You're on the waitlist for {service}, for any time from {when} to {last}. That isn't a booking yet.
waitlist_joined_periods: You're on the waitlist for {service}, for the times you asked for from {when} to {last}. That isn't a booking yet.
waitlist_mail: If a place comes free, we'll hold it for you and email {email}.
waitlist_no_mail: I can't send email, but the team can see your place on the list and your details.
waitlist_not_needed: There's no need to wait, as there are times free.
waitlist_pointless: We don't offer it at that time, so there's nothing to wait for.
waitlist_full: I'm sorry, the waitlist is full.
waitlist_still: Nothing has come free yet.
waitlist_held: "A place has come free: {visit} on {when}. We're keeping it for you until {until}."
waitlist_taken: You took the place that came free for {service}, so you are no longer waiting for it.
waitlist_over: You're no longer on the waitlist for {service}.
waitlist_left: I've taken you off the waitlist for {service}.
waitlist_none: This chat has no place on the waitlist. If you joined it another way, someone from the team can look it up.
times_zone: These are in {zone}.
time_lost: Sorry, that time has just gone.

ask_confirm: "{visit} on {when}. Shall I book it?"
ask_confirm_again: "Nothing is booked yet: {visit} on {when}. Say “yes” to go ahead, or tell me what to change."
ask_request: "{visit} on {when}. The team has to approve it first. Shall I send the request?"
ask_hand_over: "{visit} on {when}. I can't book this myself right now, or keep the time, but the team can book it. Shall I send them your request?"
summary_differs: "Changed: {changes}."
row_changed: "{label} to {value}"
row_gone: "{label} to none"
miss_at_summary: Sorry, I didn't catch that, so I've changed nothing.
summary_changed: Something has changed since I asked, so please check again.
ask_what_to_change: No problem, nothing is booked yet. What would you like to change?
visit_with: "{service} with {staff}"
visit_for: "{visit} for {name}"
visit_seats: "{visit} ({seats} seats)"
booked: You're booked! See you on {when}.
requested: I've passed on your request for {when}. The time is kept for you until {business} answers.
not_booked_yet: "{visit} on {when} isn't booked yet, and the time isn't kept for you."
meeting_link: "Join here when it's time: {url}"
confirmation_coming: A confirmation is on its way to {email}.
request_approved: "Good news: your request has been approved. You're booked: {visit} on {when}."
request_declined: Your request for {visit} on {when} won't go ahead, I'm sorry. You're welcome to try another time.
stands: "You're booked: {visit} on {when}."
stands_requested: Your request for {visit} on {when} is waiting for the team's approval.
dropped: No problem, I haven't booked anything.
dropped_this_one: No problem, I've dropped that one.

ask_which_to_move: Which one would you like to move?
ask_which_to_cancel: Which one would you like to cancel?
ask_move: Shall I move {visit} to {when}?
ask_move_request: Shall I ask to move {visit} to {when}? That gives up the old time, and the team has to approve the new one.
ask_move_again: Nothing has moved yet. Say “yes” to move {visit} to {when}, or tell me another time.
move_keeps_the_rest: I can only change the time. For anything else, cancel and book again.
ask_cancel: Shall I cancel {visit} on {when}?
ask_cancel_again: Nothing is cancelled yet. Say “yes” to cancel {visit} on {when}, or “no” to keep it.
moved: "Moved: {visit} is now on {when}."
cancelled: "Cancelled: {visit} on {when}."
unchanged: No problem, I've changed nothing.
ask_which_to_amend: Which one would you like to correct?
ask_what_to_amend: What would you like to correct on {visit}, {when}?
ask_new_address: What should the address be, with its postal code?
ask_amend: For {visit} on {when}, I'll change {changes}. Shall I go ahead?
ask_amend_again: Nothing has changed yet. Say “yes” to change {changes}, or “no” to keep it as it is.
amended: Done. I've changed {changes}.
nothing_to_amend: That's what your booking already says.
too_late_to_amend: It's too close to {when} for me to change that.
seats_have_deposit: This booking has a deposit, so I can't change its seats.
seats_need_approval: More seats need the team's approval.
seats_not_free: That class doesn't have room for {seats}. The most I can give you is {most}.
note_added: I've added that as a note to {visit} on {when}.
too_many_notes: I can't add any more notes today, but someone from the team can.
too_late_to_move: It's too close to {when} for me to move it.
too_late_to_cancel: It's too close to {when} for me to cancel it.
booking_gone: That booking has been cancelled or has passed, so there is nothing to change.
ask_link_email: Which email address did you book with? I'll send it a link to see, move or cancel the booking.
links_sent: If {email} has a booking coming up, a link to see, move or cancel it is on its way there.
links_no_mail: I can't send email, and I can only show a booking in the chat that made it.
change_needs_person: Someone from the team can help with your booking. Shall I ask them?
correction_needs_person: Someone from the team can correct your booking. Shall I ask them?
ask_carry_on: Meanwhile, I can carry on with your booking if you like.
ask_book_service: Would you like to book it?

row_service: Service
row_staff: With
row_date: Date
row_time: Time
row_arrival: Arrival
row_length: Length
row_seats: Seats
row_for: Attendee
row_booked_by: Booked by
row_note: Note
row_was: Instead of
row_zone: Time zone
row_where: Where
row_address: Address
row_price: Price
row_name: Name
row_email: Email
row_phone: Phone
where_remote: Online or by phone
photo_attached: Attached
agreed: Agreed
summary_title: Your booking
summary_title_move: Move your booking
summary_title_cancel: Cancel your booking
summary_title_amend: Correct your booking
booked_title: Booked
moved_title: Moved
cancelled_title: Cancelled
requested_title: Requested

chip_book: Book an appointment
chip_book_another: Book another
chip_book_service: Book {service}
chip_carry_on: Carry on booking
chip_anyone: Anyone
chip_skip: Skip
chip_photo: Add a photo
chip_agree: I agree
chip_days: Pick a day
chip_confirm: Confirm booking
chip_confirm_request: Send request
chip_confirm_move: Yes, move it
chip_confirm_cancel: Yes, cancel it
chip_move_booking: Move booking
chip_cancel_booking: Cancel booking
chip_amend_booking: Change details
chip_confirm_amend: Yes, change it
chip_change_name: My name
chip_change_email: My email address
chip_change_phone: My phone number
chip_book_for: Book for {name}
chip_book_other: Book for someone else
chip_for_me: It's for me
chip_add: Add a service
chip_add_service: Add {service}
chip_remove_service: Remove {service}
chip_instead: "{service} instead"
chip_seats_more: Add a seat
chip_seats_fewer: One seat fewer
chip_waitlist: Join the waitlist
chip_waitlist_leave: Leave the waitlist
chip_waitlist_take: Take the place
chip_change_attendee: Who it's for
chip_cancel: Never mind
chip_email_fix: Yes, {email}
chip_email_keep: No, keep it as I typed
chip_change: Change something
chip_change_when: Another time
chip_change_service: Another service
chip_change_staff: Someone else
chip_change_contact: My details
chip_change_address: The address
chip_change_note: Add a note
chip_services: Something else
chip_keep: Keep it as it is
photo_sent: Photo
