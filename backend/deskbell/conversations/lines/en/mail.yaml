# Emails to customers, and the pages that their links open. Templates cannot reword these.

mail_confirmed_subject: "Confirmed: {service} at {business}, {when}"
mail_confirmed_heading: Your booking is confirmed
mail_confirmed_opening: Hello {name}, your booking with {business} is confirmed.
mail_requested_subject: "Requested: {service} at {business}, {when}"
mail_requested_heading: We have your request
mail_requested_opening: Hello {name}, this time is kept for you, but it is not confirmed yet. {business} will email you their answer.
mail_declined_subject: "Not possible: {service} at {business}, {when}"
mail_declined_heading: We can't take this booking
mail_declined_opening: Hello {name}, we're sorry, but {business} can't take this booking.
mail_moved_subject: "Moved: {service} at {business}, {when}"
mail_moved_heading: Your booking has moved
mail_moved_opening: Hello {name}, your booking with {business} has moved.
mail_reassigned_subject: "Changed: {service} at {business}, {when}"
mail_reassigned_heading: Someone else will look after you
mail_reassigned_opening: Hello {name}, your booking is now with {staff}. The time is the same.
mail_amended_subject: "Updated: {service} at {business}, {when}"
mail_amended_heading: Your booking is updated
mail_amended_opening: Hello {name}, your booking with {business} is confirmed with these details.
mail_cancelled_subject: "Cancelled: {service} at {business}, {when}"
mail_cancelled_heading: Your booking is cancelled
mail_cancelled_opening: Hello {name}, your booking with {business} is cancelled.
mail_called_off_subject: "Cancelled: {service} at {business}, {when}"
mail_called_off_heading: This class is cancelled
mail_called_off_opening: Hello {name}, we're sorry, but {business} has had to cancel this class.
mail_reminder_subject: "Reminder: {service} at {business}, {when}"
mail_reminder_heading: See you soon
mail_reminder_opening: Hello {name}, this is a reminder of your booking with {business}.
mail_recall_subject: Time for your next {service} at {business}
mail_recall_heading: Time for your next visit
mail_recall_opening: Hello {name}, your last visit to {business} was on {date}, and the next is now due.
mail_offer_subject: "Free now: {service} at {business}, {when}"
mail_offer_heading: A place has come free
mail_offer_opening: Hello {name}, you're next on the waitlist. We're keeping this for you until {until}.
mail_waitlist_joined_heading: You're on the waitlist
mail_waitlist_joined_opening: Hello {name}, if this comes free, we'll hold it for you and email you. It isn't a booking yet.
mail_offer_withdrawn_heading: The time we offered is no longer free
mail_offer_withdrawn_opening: Hello {name}, we're sorry, but we've had to take back our offer. You keep your place on the waitlist.
mail_waitlist_called_off_heading: The class you were waiting for is cancelled
mail_waitlist_called_off_opening: Hello {name}, we're sorry, but {business} has had to cancel it, so you're no longer on its waitlist.
mail_waitlist_closed_heading: Your place on the waitlist has ended
mail_waitlist_closed_opening: Hello {name}, we're sorry, but {business} can no longer offer what you were waiting for.
mail_button_leave: Leave the waitlist
mail_links_subject: Your bookings at {business}
mail_links_heading: Your bookings
mail_links_opening: Here are the links to move or cancel your bookings with {business}.
mail_links_closing: If you didn't ask for this, you can ignore it. Nothing has changed.

mail_button_change: Move or cancel
mail_button_view: View your booking
mail_button_recall: Choose a time
mail_button_offer: Take it or pass it on
mail_reply: Questions? Reply to this email.
mail_reply_or_call: Questions? Reply to this email or call {phone}.
mail_row_arrival: Arrival
mail_row_moved_from: Moved from
mail_row_seats: Seats
mail_between: Between {first} and {last}

link_confirmed: Your booking
link_awaiting_approval: Your request is waiting for an answer
link_awaiting_payment: Your booking is waiting for payment
link_cancelled: This booking is cancelled
link_past: Your visit
link_moved: Your booking has moved.
link_move: Move to another time
link_move_needs_approval: A new time gives up this one, and needs approval from {business} again.
link_cancel: Cancel booking
link_cancel_sure: Yes, cancel this booking
link_cancel_unticked: Tick the box to cancel. Nothing has changed.
link_too_late: It's too late to change this here. Please contact {business}.
link_choose: Choose a time
link_now: "Now: {service}, {when}"
link_for: "{service} for {name}"
link_call: Questions? Call
link_zone: Times are in {zone}.
link_no_times: Nothing is free from {first} to {last}.
link_earlier: Earlier dates
link_later: Later dates
link_take: Confirm this time
link_back: Back to your booking
link_unchosen: Choose a time first. Nothing has changed.
link_taken: That time has just gone. Please choose another.
link_already_booked: You already have your next visit booked.
link_offer_until: We're keeping this for you until {until}.
link_offer_question: Would you like it?
link_offer_yes: Yes, book it
link_offer_no: No, pass it on and take me off the waitlist
link_offer_send: Send my answer
link_offer_unanswered: Choose yes or no. Nothing has changed.
link_offer_lapsed: This offer has run out
link_offer_left: You're off the waitlist
link_waitlist_leave: Yes, take me off the waitlist
link_waitlist_unticked: Tick the box to leave. Nothing has changed.
link_waitlist_closed: This place on the waitlist has ended
link_offer_changed: That offer has changed, and nothing was booked. Here is how things stand now.

page_unavailable: Not available
page_not_found: This link is incomplete or no longer valid.
page_too_often: That was too many attempts. Please try again later.
page_failed: That didn't work. Please go back and try again.
