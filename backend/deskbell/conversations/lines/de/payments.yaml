row_deposit: Anzahlung
deposit_terms: '{amount}, jetzt per Karte zu zahlen. {policy}'
deposit_policy: Wird erstattet, wenn Sie mindestens {hours} vorher stornieren.
deposit_policy_any_time: Wird erstattet, wenn Sie stornieren.
deposit_will_be_refunded: '{amount}, wird erstattet'
deposit_will_be_kept: '{amount}, wird nicht erstattet, da der Termin in weniger als {hours} beginnt'
deposit_due: '{amount}, zu zahlen bis {time}. {policy}'
deposit_paid: '{amount}, bezahlt. {policy}'
deposit_unpaid: '{amount}, nicht bezahlt'
deposit_failed: '{amount}, nicht bezahlt: Die Zahlungsseite ließ sich nicht öffnen'
deposit_unknown: '{amount}: Die Zahlung ließ sich nicht prüfen'
deposit_kept: '{amount}, nicht erstattet: weniger als {hours} vorher storniert'
deposit_moved_late: '{amount}, nicht erstattbar: Die Buchung wurde weniger als {hours} vorher verschoben'
deposit_move_forfeits: Ihre Anzahlung gilt für den neuen Termin, wird aber nicht erstattet, wenn Sie danach stornieren.
deposit_refunding: '{amount}, wird gerade erstattet'
deposit_refunded: '{amount}, erstattet'
deposit_refund_failed: '{amount}: Die Erstattung ist fehlgeschlagen'
chip_pay: '{amount} anzahlen'
chip_confirm_deposit: Ja, weiter zur Zahlung
to_pay: Bitte leisten Sie die Anzahlung innerhalb von {minutes} Minuten. So lange halte ich {visit} am {when} für Sie frei.
to_pay_again: '{visit} am {when} ist erst gebucht, wenn die Anzahlung eingegangen ist: {deposit}'
stands_unpaid: '{visit} am {when} ist für Sie vorgemerkt, aber erst mit der Anzahlung gebucht.'
pay_first: Bitte bezahlen oder stornieren Sie diesen Termin, bevor Sie einen weiteren buchen.
payment_received: Vielen Dank, Ihre Anzahlung ist eingegangen.
payment_lapsed: Die Anzahlung ist nicht eingegangen. {visit} am {when} ist daher nicht gebucht, und ich habe den Termin freigegeben.
payment_failed: Die Zahlungsseite ließ sich leider nicht öffnen. Es wurde nichts abgebucht, und {visit} am {when} ist nicht gebucht. Ich habe das Team informiert. Sie können es erneut versuchen oder mit einer Person sprechen.
payment_unknown: Ich konnte Ihre Zahlung leider nicht prüfen, daher ist {visit} am {when} nicht gebucht. Ich habe das Team informiert, falls Sie doch bezahlt haben.
payment_in_vain: '{visit} am {when} ließ sich leider doch nicht buchen. Ihre Anzahlung wird erstattet.'
deposit_goes_back: Ihre Anzahlung wird erstattet.
booking_closed: Ich kann hier zurzeit leider keine neuen Buchungen annehmen.
mail_paid_in_vain_subject: 'Nicht gebucht, Anzahlung erstattet: {service}, {when}'
mail_paid_in_vain_heading: Wir erstatten Ihre Anzahlung
mail_paid_in_vain_opening: Guten Tag {name}, es tut uns leid. Ihre Anzahlung ist eingegangen, aber wir konnten diesen Termin nicht mehr buchen. Das Geld geht zurück auf Ihre Karte, was einige Tage dauern kann.
link_deposit_for: 'Anzahlung: {visit}'
link_cancel_forfeits: Wenn Sie jetzt stornieren, wird Ihre Anzahlung nicht erstattet.
link_pay: Anzahlung leisten
link_pay_check: Erneut prüfen
link_pay_due_heading: Ihre Anzahlung steht noch aus
link_pay_due: Wir halten diesen Termin für Sie frei. Mit der Anzahlung ist er gebucht.
link_pay_unchecked_heading: Wir prüfen Ihre Zahlung
link_pay_unchecked: Der Zahlungsdienst antwortet gerade nicht. Ihr Termin bleibt reserviert, und es wird nichts doppelt abgebucht.
link_pay_paid_heading: Vielen Dank, Ihr Termin ist gebucht
link_pay_paid: Ihre Anzahlung ist eingegangen. Sie können diese Seite schließen.
link_pay_requested_heading: Vielen Dank, Ihre Anfrage ist eingegangen
link_pay_requested: Ihre Anzahlung ist eingegangen. Wir erstatten sie, falls wir Ihre Anfrage nicht annehmen können. Sie können diese Seite schließen.
link_pay_cancelled_heading: Das ist nicht gebucht
link_pay_cancelled: Diese Buchung wurde storniert. Was mit Ihrer Anzahlung geschieht, steht unten.
link_pay_unpaid_heading: Dieser Termin ist nicht mehr reserviert
link_pay_unpaid: Die Anzahlung ist nicht eingegangen, daher ist nichts gebucht. Sie können gern erneut buchen.
link_pay_failed_heading: Wir konnten die Zahlungsseite nicht öffnen
link_pay_failed: Es tut uns leid. Es wurde nichts abgebucht, nichts ist gebucht, und das Team ist informiert. Bitte versuchen Sie es etwas später erneut.
link_pay_unknown_heading: Wir konnten Ihre Zahlung nicht prüfen
link_pay_unknown: Es ist nichts gebucht. Falls Sie bezahlt haben, melden Sie sich bitte wegen der Erstattung.
