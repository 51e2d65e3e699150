ask_service: Was möchten Sie buchen?
ask_service_again: Wir bieten {services} an. Was darf es sein?
ask_which_service: Was davon meinen Sie?
service_noted: '{service}, gern.'
also_booking: Das kommt zu Ihrem Termin am {when} hinzu.
also_request: Das kommt zu Ihrer Anfrage für {when} hinzu.
ask_add: Was möchten Sie hinzufügen?
cannot_add: '{service} lässt sich nicht mit diesem Termin verbinden, Sie können es aber danach einzeln buchen.'
ask_mentioned: Sie haben {service} erwähnt. Soll es bei {chosen} bleiben, oder soll ich die Buchung ändern?
terms_by_person: '{service} {people}.'
terms_with: 'bei {staff}: {duration}, {price}'
seats_noted: 'Plätze: {seats}, ist notiert.'
attendee_noted: Für {name}, ist notiert.
ask_attendee: Für wen ist der Termin? Bitte nennen Sie mir den Namen.
one_at_a_time: Jede Person braucht eine eigene Buchung, also machen wir eine nach der anderen.
party_too_large: Ich kann {service} für höchstens {most} Personen buchen und habe vorerst eine eingetragen.
ask_next: Soll ich dasselbe für die nächste Person buchen?
ask_next_named: Soll ich dasselbe für {name} buchen?
ask_staff: Möchten Sie zu einer bestimmten Person?
ask_staff_again: Sie können {staff} wählen oder „Keine Präferenz“.
staff_noted: Bei {staff}, ist notiert.
staff_cannot: '{staff} bietet {service} nicht an, aber bei {others} ist es möglich.'
nobody_else: '{service} gibt es nur bei {staff}.'
day_noted: Ich suche {day} nach einem Termin.
day_closed: Wir haben {day} geschlossen, daher suche ich die nächstgelegenen Zeiten.
day_off: "{staff} ist {day} nicht da, daher suche ich die nächstgelegenen Zeiten."
service_guessed: "{service} passt wohl am besten."
ask_choice_again: Bitte wählen Sie {options}.
quoted: „{text}“
address_incomplete: Die Adresse scheint nicht vollständig zu sein.
address_outside: 'Ich finde das nicht in unserem Einsatzgebiet: {area}. Falls ich mich irre, senden Sie mir bitte die Postleitzahl.'
answer_too_long: Das ist leider zu lang. Bitte kürzen Sie es auf {length} Zeichen.
answer_required: Diese Angabe brauchen wir für die Buchung.
consent_refused: Ohne das können wir nicht buchen, aber jemand aus dem Team kann es mit Ihnen besprechen.
how_to_photo: Tippen Sie auf „Foto hinzufügen“ und machen oder wählen Sie eines.
note_kept: Ich habe das als Hinweis vermerkt.
ask_note: Was sollen wir wissen?
photo_noted: Danke für das Foto.
ask_contact: Bitte nennen Sie mir {missing}.
ask_contact_again: 'Ich brauche nur {missing}, zum Beispiel: {example}'
contact_name: Ihren Namen
contact_email: Ihre E-Mail-Adresse
contact_phone: Ihre Telefonnummer
thanks_name: Vielen Dank, {name}.
email_malformed: '{email} scheint keine vollständige E-Mail-Adresse zu sein.'
phone_malformed: '{phone} scheint keine vollständige Telefonnummer zu sein.'
ask_email_meant: Meinten Sie {email}?
offer: Hier sind einige Termine. Wählen Sie einen davon oder einen anderen Tag.
offer_on_day: Diese Termine sind {day} frei.
offer_fitting: Diese Termine würden passen.
offer_soonest: Das sind die frühesten Termine.
offer_nearest: Da ist leider nichts frei. Das sind die nächstgelegenen Termine.
offer_nearest_on_day: Leider ist {day} nichts frei. Das sind die nächstgelegenen Termine.
offer_nearest_closed: Wir haben {day} geschlossen. Das sind die nächstgelegenen Termine.
offer_nearest_to_time: Leider geht es {day} um {time} nicht. Das sind die nächstgelegenen Termine.
offer_nearest_past: Das liegt in der Vergangenheit. Das sind die nächsten freien Termine.
offer_nearest_far: Wir nehmen Buchungen bis {day} an. Das sind die spätesten Termine.
offer_nothing: Für {service} ist zurzeit leider nichts frei. Vielleicht kann jemand aus dem Team helfen.
offer_again: Tippen Sie auf einen Termin oder auf „Tag wählen“, um weitere zu sehen.
offer_class_full: Dieser Kurs ist ausgebucht. In diesen ist noch Platz.
offer_too_few_seats: In diesem Kurs sind keine {seats} Plätze mehr frei. In diesen schon.
offer_waitlist: Sie können sich auch auf die Warteliste setzen lassen.
offer_to_move: Auf wann möchten Sie {visit} verschieben? Der Termin ist jetzt am {when}.
times_are_windows: Wir kommen innerhalb des gewählten Zeitfensters.
when_between: '{day} zwischen {first} und {last} Uhr'
waitlist_joined: Sie stehen auf der Warteliste für {service} am {when}. Das ist noch keine Buchung.
waitlist_joined_between: Sie stehen auf der Warteliste für {service}, für jeden Termin von {when} bis {last}. Das ist noch keine Buchung.
waitlist_joined_periods: Sie stehen auf der Warteliste für {service}, für Ihre Wunschzeiten von {when} bis {last}. Das ist noch keine Buchung.
waitlist_mail: Wird ein Platz frei, reservieren wir ihn für Sie und schreiben an {email}.
waitlist_no_mail: Ich kann keine E-Mails senden, aber das Team sieht Ihren Listenplatz und Ihre Angaben.
waitlist_not_needed: Sie müssen nicht warten, es sind noch Termine frei.
waitlist_pointless: Zu dieser Zeit bieten wir das nicht an, daher gibt es keine Warteliste.
waitlist_full: Die Warteliste ist leider voll.
waitlist_still: Bisher ist nichts frei geworden.
waitlist_held: "Ein Platz ist frei geworden: {visit} am {when}. Wir reservieren ihn für Sie bis {until}."
waitlist_taken: Sie haben den frei gewordenen Platz für {service} angenommen und stehen nicht mehr auf dieser Warteliste.
waitlist_over: Sie stehen nicht mehr auf der Warteliste für {service}.
waitlist_left: Ich habe Sie von der Warteliste für {service} genommen.
waitlist_none: Dieser Chat hat keinen Platz auf der Warteliste. Wenn Sie sich anders eingetragen haben, kann jemand aus dem Team nachsehen.
times_zone: 'Zeitzone: {zone}.'
time_lost: Dieser Termin wurde leider gerade vergeben.
ask_confirm: '{visit} am {when}. Soll ich das buchen?'
ask_confirm_again: 'Noch ist nichts gebucht: {visit} am {when}. Bestätigen Sie mit der Schaltfläche, oder wählen Sie, was Sie ändern möchten.'
ask_request: '{visit} am {when}. Das Team muss erst zustimmen. Soll ich die Anfrage senden?'
ask_hand_over: '{visit} am {when}. Ich kann diesen Termin gerade weder selbst buchen noch reservieren, aber das Team kann ihn buchen. Soll ich Ihre Anfrage weiterleiten?'
summary_differs: 'Geändert: {changes}.'
row_changed: '{label} ({value})'
row_gone: '{label} (entfällt)'
miss_at_summary: Das habe ich leider nicht verstanden und deshalb nichts geändert.
summary_changed: Seit meiner Frage hat sich etwas geändert. Bitte prüfen Sie es noch einmal.
ask_what_to_change: Kein Problem, noch ist nichts gebucht. Was möchten Sie ändern?
visit_with: '{service} bei {staff}'
visit_for: '{visit} für {name}'
visit_seats: '{visit} ({seats} Plätze)'
booked: Ihr Termin ist gebucht! Wir sehen uns am {when}.
requested: Ich habe Ihre Anfrage für {when} weitergeleitet. Der Termin bleibt für Sie reserviert, bis {business} antwortet.
not_booked_yet: '{visit} am {when} ist noch nicht gebucht, und der Termin ist nicht für Sie reserviert.'
meeting_link: 'Nehmen Sie zum Termin hier teil: {url}'
confirmation_coming: Eine Bestätigung ist unterwegs an {email}.
request_approved: 'Gute Nachricht: Ihre Anfrage wurde angenommen. Gebucht ist: {visit} am {when}.'
request_declined: Ihre Anfrage für {visit} am {when} kommt leider nicht zustande. Versuchen Sie gern einen anderen Termin.
stands: 'Gebucht ist: {visit} am {when}.'
stands_requested: Ihre Anfrage für {visit} am {when} wartet auf die Zusage des Teams.
dropped: Kein Problem, ich habe nichts gebucht.
dropped_this_one: Kein Problem, diese Buchung habe ich verworfen.
ask_which_to_move: Welchen Termin möchten Sie verschieben?
ask_which_to_cancel: Welchen Termin möchten Sie stornieren?
ask_move: Soll ich {visit} auf {when} verschieben?
ask_move_request: Soll ich anfragen, {visit} auf {when} zu verschieben? Der alte Termin entfällt dann, und das Team muss dem neuen zustimmen.
ask_move_again: Noch ist nichts verschoben. Bestätigen Sie, um {visit} auf {when} zu verschieben, oder wählen Sie einen anderen Termin.
move_keeps_the_rest: Ich kann nur die Zeit ändern. Für alles andere stornieren Sie bitte und buchen neu.
ask_cancel: Soll ich {visit} am {when} stornieren?
ask_cancel_again: Noch ist nichts storniert. Wählen Sie, ob Sie {visit} am {when} stornieren oder behalten möchten.
moved: 'Verschoben: {visit} ist jetzt am {when}.'
cancelled: 'Storniert: {visit} am {when}.'
unchanged: Kein Problem, ich habe nichts geändert.
ask_which_to_amend: Welche Buchung möchten Sie korrigieren?
ask_what_to_amend: Was möchten Sie bei {visit} am {when} korrigieren?
ask_new_address: Wie lautet die richtige Adresse mit Postleitzahl?
ask_amend: "Änderungen für {visit} am {when}: {changes}. Soll ich sie übernehmen?"
ask_amend_again: "Noch ist nichts geändert. Bestätigen Sie, um diese Änderungen zu übernehmen: {changes}."
amended: "Erledigt. Ich habe diese Änderungen übernommen: {changes}."
nothing_to_amend: So steht es bereits in Ihrer Buchung.
too_late_to_amend: Der Termin am {when} ist zu nah, als dass ich das noch ändern könnte.
seats_have_deposit: Für diese Buchung gibt es eine Anzahlung, daher kann ich die Plätze nicht ändern.
seats_need_approval: Weitere Plätze muss das Team bestätigen.
seats_not_free: In diesem Kurs ist kein Platz für {seats}. Ich kann Ihnen höchstens {most} geben.
note_added: Ich habe das als Notiz zu {visit} am {when} hinzugefügt.
too_many_notes: Ich kann heute keine weiteren Notizen hinzufügen, aber jemand aus dem Team kann das.
too_late_to_move: Der Termin am {when} ist zu nah, als dass ich ihn noch verschieben könnte.
too_late_to_cancel: Der Termin am {when} ist zu nah, als dass ich ihn noch stornieren könnte.
booking_gone: Dieser Termin ist storniert oder vorbei, es gibt also nichts zu ändern.
ask_link_email: Mit welcher E-Mail-Adresse haben Sie gebucht? Ich sende dorthin einen Link zum Ansehen, Verschieben oder Stornieren.
links_sent: Falls es für {email} einen anstehenden Termin gibt, ist ein Link zum Ansehen, Verschieben oder Stornieren unterwegs.
links_no_mail: Ich kann keine E-Mails senden und eine Buchung nur in dem Chat zeigen, in dem sie entstanden ist.
change_needs_person: Jemand aus dem Team kann bei Ihrer Buchung helfen. Soll ich nachfragen?
correction_needs_person: Jemand aus dem Team kann Ihre Buchung korrigieren. Soll ich nachfragen?
ask_carry_on: Inzwischen kann ich gern mit Ihrer Buchung weitermachen.
ask_book_service: Möchten Sie das buchen?
row_service: Leistung
row_staff: Bei
row_date: Datum
row_time: Uhrzeit
row_arrival: Ankunft
row_length: Dauer
row_seats: Plätze
row_for: Für
row_booked_by: Gebucht von
row_note: Hinweis
row_was: Statt
row_zone: Zeitzone
row_where: Ort
row_address: Adresse
row_price: Preis
row_name: Name
row_email: E-Mail
row_phone: Telefon
where_remote: Online oder telefonisch
photo_attached: Angehängt
agreed: Zugestimmt
summary_title: Ihre Buchung
summary_title_move: Termin verschieben
summary_title_cancel: Termin stornieren
summary_title_amend: Buchung korrigieren
booked_title: Gebucht
moved_title: Verschoben
cancelled_title: Storniert
requested_title: Angefragt
chip_book: Termin buchen
chip_book_another: Weiteren Termin buchen
chip_book_service: '{service} buchen'
chip_carry_on: Buchung fortsetzen
chip_anyone: Keine Präferenz
chip_skip: Überspringen
chip_photo: Foto hinzufügen
chip_agree: Ich stimme zu
chip_days: Tag wählen
chip_confirm: Buchung bestätigen
chip_confirm_request: Anfrage senden
chip_confirm_move: Ja, verschieben
chip_confirm_cancel: Ja, stornieren
chip_move_booking: Termin verschieben
chip_cancel_booking: Termin stornieren
chip_amend_booking: Angaben ändern
chip_confirm_amend: Ja, ändern
chip_change_name: Mein Name
chip_change_email: Meine E-Mail-Adresse
chip_change_phone: Meine Telefonnummer
chip_book_for: Für {name} buchen
chip_book_other: Für jemand anderen buchen
chip_for_me: Für mich selbst
chip_add: Leistung hinzufügen
chip_add_service: '{service} hinzufügen'
chip_remove_service: '{service} entfernen'
chip_instead: Stattdessen {service}
chip_seats_more: Ein Platz mehr
chip_seats_fewer: Ein Platz weniger
chip_waitlist: Auf die Warteliste
chip_waitlist_leave: Warteliste verlassen
chip_waitlist_take: Platz annehmen
chip_change_attendee: Für wen es ist
chip_cancel: Abbrechen
chip_email_fix: Ja, {email}
chip_email_keep: Nein, so lassen
chip_change: Etwas ändern
chip_change_when: Andere Zeit
chip_change_service: Andere Leistung
chip_change_staff: Andere Person
chip_change_contact: Meine Angaben
chip_change_address: Die Adresse
chip_change_note: Notiz hinzufügen
chip_services: Etwas anderes
chip_keep: So lassen
photo_sent: Foto
