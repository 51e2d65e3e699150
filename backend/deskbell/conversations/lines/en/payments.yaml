# Deposits: in the chat, in emails (mail_) and on the pages that links open (link_).

row_deposit: Deposit
deposit_terms: "{amount}, paid now by card. {policy}"
deposit_policy: Refunded if you cancel at least {hours} before.
deposit_policy_any_time: Refunded if you cancel.
deposit_will_be_refunded: "{amount}, which will be refunded"
deposit_will_be_kept: "{amount}, which will not be refunded, as the visit is less than {hours} away"

deposit_due: "{amount}, to be paid by {time}. {policy}"
deposit_paid: "{amount}, paid. {policy}"
deposit_unpaid: "{amount}, not paid"
deposit_failed: "{amount}, not paid: the payment page could not be opened"
deposit_unknown: "{amount}: the payment could not be checked"
deposit_kept: "{amount}, not refunded: cancelled less than {hours} before"
deposit_moved_late: "{amount}, not refundable: the booking was moved less than {hours} before"
deposit_move_forfeits: Your deposit counts for the new time, but is not refunded if you then cancel.
deposit_refunding: "{amount}, being refunded"
deposit_refunded: "{amount}, refunded"
deposit_refund_failed: "{amount}: the refund did not go through"

chip_pay: Pay {amount} deposit
chip_confirm_deposit: Yes, continue to payment
to_pay: Please pay the deposit within {minutes} minutes to finish. Until then I'm holding {visit} on {when} for you.
to_pay_again: "{visit} on {when} isn't booked until the deposit has come in: {deposit}"
stands_unpaid: "{visit} on {when} is held for you, but isn't booked until the deposit is paid."
pay_first: To book something else, please pay for this one or cancel it first.
payment_received: Thank you, your deposit is paid.
payment_lapsed: The deposit wasn't paid, so {visit} on {when} isn't booked and I've let the time go.
payment_failed: I'm sorry, the payment page couldn't be opened. You haven't been charged, and {visit} on {when} isn't booked. I've told the team. You can try again, or ask for a person.
payment_unknown: I'm sorry, I couldn't check your payment, so {visit} on {when} isn't booked. I've told the team, in case you did pay.
payment_in_vain: I'm sorry, {visit} on {when} couldn't be booked after all. Your deposit is being refunded.
deposit_goes_back: Your deposit is being refunded.
booking_closed: I'm sorry, I can't take new bookings here at the moment.

mail_paid_in_vain_subject: "Not booked, deposit refunded: {service}, {when}"
mail_paid_in_vain_heading: We're refunding your deposit
mail_paid_in_vain_opening: Hello {name}, we're sorry. We received your deposit, but could no longer book this time. The money is going back to your card, which can take some days.

link_deposit_for: "Deposit: {visit}"
link_cancel_forfeits: If you cancel now, your deposit is not refunded.
link_pay: Pay the deposit
link_pay_check: Check again
link_pay_due_heading: Your deposit isn't paid yet
link_pay_due: We're holding this time for you. It's booked once the deposit is paid.
link_pay_unchecked_heading: We're checking your payment
link_pay_unchecked: The payment service isn't answering just now. Your time stays held, and you won't be charged twice.
link_pay_paid_heading: Thank you, you're booked
link_pay_paid: We've received your deposit. You can close this page.
link_pay_requested_heading: Thank you, your request is in
link_pay_requested: We've received your deposit, and will refund it if we can't accept your request. You can close this page.
link_pay_cancelled_heading: This isn't booked
link_pay_cancelled: This booking was cancelled. What happens to your deposit is shown below.
link_pay_unpaid_heading: This time is no longer held
link_pay_unpaid: The deposit wasn't paid, so nothing is booked. You're welcome to book again.
link_pay_failed_heading: We couldn't open the payment page
link_pay_failed: We're sorry. You haven't been charged, nothing is booked, and the team has been told. Please try booking again in a little while.
link_pay_unknown_heading: We couldn't check your payment
link_pay_unknown: Nothing is booked. If you did pay, please get in touch about your refund.
