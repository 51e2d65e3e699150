mail_confirmed_subject: 'Bestätigt: {service} bei {business}, {when}'
mail_confirmed_heading: Ihr Termin ist bestätigt
mail_confirmed_opening: Guten Tag {name}, Ihr Termin bei {business} ist bestätigt.
mail_requested_subject: 'Angefragt: {service} bei {business}, {when}'
mail_requested_heading: Wir haben Ihre Anfrage erhalten
mail_requested_opening: Guten Tag {name}, dieser Termin ist für Sie reserviert, aber noch nicht bestätigt. {business} antwortet Ihnen per E-Mail.
mail_declined_subject: 'Nicht möglich: {service} bei {business}, {when}'
mail_declined_heading: Wir können diese Buchung nicht annehmen
mail_declined_opening: Guten Tag {name}, leider kann {business} diese Buchung nicht annehmen.
mail_moved_subject: 'Verschoben: {service} bei {business}, {when}'
mail_moved_heading: Ihr Termin wurde verschoben
mail_moved_opening: Guten Tag {name}, Ihr Termin bei {business} wurde verschoben.
mail_reassigned_subject: 'Geändert: {service} bei {business}, {when}'
mail_reassigned_heading: Jemand anderes ist für Sie da
mail_reassigned_opening: Guten Tag {name}, Ihr Termin ist jetzt bei {staff}. Die Zeit bleibt gleich.
mail_amended_subject: "Aktualisiert: {service} bei {business}, {when}"
mail_amended_heading: Ihre Buchung wurde aktualisiert
mail_amended_opening: Guten Tag {name}, Ihre Buchung bei {business} ist mit diesen Angaben bestätigt.
mail_cancelled_subject: 'Storniert: {service} bei {business}, {when}'
mail_cancelled_heading: Ihr Termin ist storniert
mail_cancelled_opening: Guten Tag {name}, Ihr Termin bei {business} ist storniert.
mail_called_off_subject: 'Abgesagt: {service} bei {business}, {when}'
mail_called_off_heading: Dieser Kurs fällt aus
mail_called_off_opening: Guten Tag {name}, leider musste {business} diesen Kurs absagen.
mail_reminder_subject: 'Erinnerung: {service} bei {business}, {when}'
mail_reminder_heading: Bis bald
mail_reminder_opening: Guten Tag {name}, wir möchten Sie an Ihren Termin bei {business} erinnern.
mail_recall_subject: 'Zeit für Ihren nächsten Termin bei {business}: {service}'
mail_recall_heading: Zeit für Ihren nächsten Besuch
mail_recall_opening: Guten Tag {name}, Ihr letzter Besuch bei {business} war am {date}, und nun steht der nächste an.
mail_offer_subject: 'Jetzt frei: {service} bei {business}, {when}'
mail_offer_heading: Ein Platz ist frei geworden
mail_offer_opening: Guten Tag {name}, Sie sind auf der Warteliste an der Reihe. Wir halten den Platz bis {until} für Sie frei.
mail_waitlist_joined_heading: Sie stehen auf der Warteliste
mail_waitlist_joined_opening: Guten Tag {name}, wenn dieser Termin frei wird, halten wir ihn für Sie frei und schreiben Ihnen. Das ist noch keine Buchung.
mail_offer_withdrawn_heading: Der angebotene Termin ist nicht mehr frei
mail_offer_withdrawn_opening: Guten Tag {name}, leider mussten wir unser Angebot zurückziehen. Sie behalten Ihren Platz auf der Warteliste.
mail_waitlist_called_off_heading: Der Kurs, auf den Sie gewartet haben, fällt aus
mail_waitlist_called_off_opening: Guten Tag {name}, leider musste {business} ihn absagen. Sie stehen daher nicht mehr auf seiner Warteliste.
mail_waitlist_closed_heading: Ihr Platz auf der Warteliste ist entfallen
mail_waitlist_closed_opening: Guten Tag {name}, leider kann {business} nicht mehr anbieten, worauf Sie gewartet haben.
mail_button_leave: Warteliste verlassen
mail_links_subject: Ihre Termine bei {business}
mail_links_heading: Ihre Termine
mail_links_opening: Mit diesen Links können Sie Ihre Termine bei {business} verschieben oder stornieren.
mail_links_closing: Falls Sie das nicht angefordert haben, können Sie diese E-Mail ignorieren. Es wurde nichts geändert.
mail_button_change: Verschieben oder stornieren
mail_button_view: Buchung ansehen
mail_button_recall: Termin wählen
mail_button_offer: Annehmen oder weitergeben
mail_reply: Fragen? Antworten Sie auf diese E-Mail.
mail_reply_or_call: Fragen? Antworten Sie auf diese E-Mail oder rufen Sie {phone} an.
mail_row_arrival: Ankunft
mail_row_moved_from: Bisheriger Termin
mail_row_seats: Plätze
mail_between: Zwischen {first} und {last}
link_confirmed: Ihre Buchung
link_awaiting_approval: Ihre Anfrage wartet auf eine Antwort
link_awaiting_payment: Ihre Buchung wartet auf die Zahlung
link_cancelled: Diese Buchung ist storniert
link_past: Ihr Besuch
link_moved: Ihr Termin wurde verschoben.
link_move: Auf einen anderen Termin verschieben
link_move_needs_approval: Mit einem neuen Termin entfällt dieser, und {business} muss erneut zustimmen.
link_cancel: Buchung stornieren
link_cancel_sure: Ja, diese Buchung stornieren
link_cancel_unticked: Setzen Sie zum Stornieren das Häkchen. Es wurde nichts geändert.
link_too_late: Für eine Änderung hier ist es zu spät. Bitte wenden Sie sich an {business}.
link_choose: Wählen Sie einen Termin
link_now: 'Bisher: {service}, {when}'
link_for: '{service} für {name}'
link_call: 'Fragen? Rufen Sie an:'
link_zone: 'Zeitzone: {zone}.'
link_no_times: Von {first} bis {last} ist nichts frei.
link_earlier: Frühere Tage
link_later: Spätere Tage
link_take: Diesen Termin bestätigen
link_back: Zurück zu Ihrer Buchung
link_unchosen: Wählen Sie zuerst einen Termin. Es wurde nichts geändert.
link_taken: Dieser Termin wurde gerade vergeben. Bitte wählen Sie einen anderen.
link_already_booked: Ihr nächster Termin ist bereits gebucht.
link_offer_until: Wir halten den Platz bis {until} für Sie frei.
link_offer_question: Möchten Sie ihn haben?
link_offer_yes: Ja, buchen
link_offer_no: Nein, weitergeben und mich von der Warteliste nehmen
link_offer_send: Antwort senden
link_offer_unanswered: Wählen Sie Ja oder Nein. Es wurde nichts geändert.
link_offer_lapsed: Dieses Angebot ist abgelaufen
link_offer_left: Sie stehen nicht mehr auf der Warteliste
link_waitlist_leave: Ja, bitte von der Warteliste nehmen
link_waitlist_unticked: Setzen Sie das Häkchen, um die Liste zu verlassen. Es wurde nichts geändert.
link_waitlist_closed: Dieser Platz auf der Warteliste besteht nicht mehr
link_offer_changed: Das Angebot hat sich geändert, und es wurde nichts gebucht. Dies ist der aktuelle Stand.

page_unavailable: Nicht verfügbar
page_not_found: Dieser Link ist unvollständig oder nicht mehr gültig.
page_too_often: Das waren zu viele Versuche. Bitte versuchen Sie es später erneut.
page_failed: Das hat nicht geklappt. Bitte gehen Sie zurück und versuchen Sie es erneut.
