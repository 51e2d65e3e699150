greeting: Guten Tag! Ich bin der automatische Assistent von {business}. Ich kann Termine buchen, Fragen beantworten oder jemanden aus dem Team holen.
greeting_then_book: Guten Tag! Ich bin der automatische Assistent von {business}. Buchen wir Ihren Termin.
hello: Guten Tag!
youre_welcome: Gern geschehen!
okay: Kein Problem.
how_can_i_help: Wie kann ich Ihnen helfen?
anything_else: Kann ich sonst noch etwas für Sie tun?
noted_for_team: Danke, ich habe das für das Team in diesem Chat vermerkt.
photo_kept: Danke, ich habe das Foto in diesem Chat gespeichert.
use_the_buttons: Ich kann getippte Nachrichten gerade nicht richtig lesen. Bitte nutzen Sie die Schaltflächen.
miss_once: Das habe ich leider nicht verstanden.
miss_twice: Entschuldigung, ich habe es noch immer nicht verstanden. Ich kann jemanden holen, wenn das einfacher ist.
miss_outside_flow: Das habe ich leider nicht verstanden. Sie können mir eine Frage stellen oder einen Termin buchen.
goodbye: Bis bald!
about_the_assistant: Ich bin der automatische Assistent von {business}, kein Mensch. Ich kann Termine buchen, Fragen beantworten oder jemanden aus dem Team holen.
sorry_complaint: Das tut mir leid.
for_the_team: Das kann ich von hier aus nicht erledigen.
can_pass_on: Ich kann das ans Team weitergeben.
glad: Das freut uns, vielen Dank!
unknown_briefly: Das weiß ich leider nicht.
no_medical_advice: Medizinischen Rat kann ich nicht geben.
too_dear: Das verstehe ich, aber Preise kann ich nicht ändern.
nearly_there: Gleich geschafft.
come_back: Kein Problem. Wir sind da, wenn Sie uns brauchen.
come_back_to_book: Kein Problem. Noch ist nichts gebucht, und Sie können hier später weitermachen.
not_listed: Das finde ich nicht auf unserer Liste. Sie können eine dieser Leistungen buchen, oder ich frage das Team.
which_fits: Ich weiß nicht, welche dieser Leistungen das wäre. Wählen Sie die passendste, oder ich frage das Team.
no_time_for_approval: Wann genau, kann ich leider nicht sagen. Sie erfahren es, sobald das Team Ihre Anfrage beantwortet hat.
why_details: Damit wir Ihren Termin planen und Sie bei Änderungen erreichen können.
why_contact: Damit das Team Ihnen Bescheid geben kann, wenn es erledigt ist. Sie können das überspringen.
details_needed: Ohne diese Angabe kann ich nicht buchen, aber vielleicht jemand aus dem Team.
pick_the_closest: Wählen Sie einfach, was am ehesten passt.
times_to_come: Die freien Zeiten zeige ich Ihnen gleich.
no_time_for_a_reply: Wann genau, kann ich leider nicht sagen. Das Team hat diesen Chat, und jemand meldet sich.
take_your_time: Lassen Sie sich Zeit.
preview_not_booked: Da dies eine Vorschau ist, wurde nichts gebucht, abgebucht oder gesendet.
not_now: Das geht an dieser Stelle leider nicht.
escalated: Ich habe das ans Team weitergegeben. Jemand meldet sich bei Ihnen.
escalated_closed: Ich habe das ans Team weitergegeben. Wir haben gerade geschlossen. Jemand meldet sich, nachdem wir {day} um {time} öffnen.
escalated_urgent: Ich habe das dem Team als dringend gemeldet. Jemand meldet sich bei Ihnen.
escalated_urgent_closed: Ich habe das dem Team als dringend gemeldet. Wir öffnen erst {day} um {time}, eine Antwort kann also bis dahin dauern.
escalated_already: Das Team hat diesen Chat bereits. Jemand meldet sich bei Ihnen.
because_frustrated: Entschuldigen Sie bitte den Ärger.
because_not_understood: Entschuldigung, ich komme hier nicht weiter.
call_us: Sie können uns auch unter {phone} anrufen.
ask_callback: Wie sind Sie zu erreichen? Bitte hinterlassen Sie Ihren Namen und eine E-Mail-Adresse oder Telefonnummer.
ask_callback_again: Unter welcher E-Mail-Adresse oder Telefonnummer sind Sie zu erreichen?
callback_noted: Danke, das Team meldet sich unter {contact}.
safety_title: Sicherheit geht vor
fact_hours: "Unsere Öffnungszeiten:\n{hours}"
fact_hours_on: '{day}: {hours}'
fact_open_on: 'Wir haben {day} geöffnet: {hours}.'
fact_closed_on: Wir haben {day} geschlossen.
fact_address: 'Sie finden uns hier: {address}.'
fact_phone: Sie erreichen uns unter {phone}.
fact_service: '{service} dauert {duration} und kostet {price}.'
fact_service_free: '{service} dauert {duration} und ist kostenlos.'
fact_service_on_request: '{service} dauert {duration}. Den Preis nennen wir auf Anfrage.'
fact_class: '{service} dauert {duration} und kostet {price} pro Platz.'
fact_timetable: 'Termine: {times}.'
fact_together: 'In einem Termin: {duration}, {price}.'
fact_from: ab {least}
fact_services: "Das bieten wir an:\n{services}"
fact_more: … und {count} weitere.
fact_staff: Sie können bei {staff} buchen.
fact_remote: "{service}: online oder per Telefon."
fact_in_person: "{service}: persönlich."
fact_service_area: 'Unser Einsatzgebiet: {area}.'
fact_covered: Ja, {place} liegt in unserem Einsatzgebiet.
fact_not_covered: 'Ich finde {place} nicht in unserem Einsatzgebiet: {area}.'
area_codes: Postleitzahlen, die mit {codes} beginnen
fact_classes: "Unser üblicher Kursplan:\n{classes}"
unknown: Das weiß ich leider nicht. Ich kann jemanden aus dem Team fragen.
nothing_more: Mehr habe ich dazu nicht.
unknown_statement: Dabei weiß ich leider nicht weiter. Ich kann jemanden aus dem Team fragen.
unknown_escalated: Das weiß ich leider nicht, aber das Team hat diesen Chat und wird es sehen.
suggest: Ich bin nicht sicher, aber vielleicht ist hier das Richtige dabei.
suggest_one: Ich bin nicht sicher, aber vielleicht suchen Sie das hier.
suggest_or_team: Vielleicht steht die Antwort hier unten. Wenn nicht, kann ich das ans Team weitergeben.
closest_entry: "Am ehesten passt „{title}“\n{text}"
closest_service: "Am ehesten aus unserer Liste: {fact}"
sounds_like: Das klingt nach {service}. Möchten Sie das buchen?
phone_is_enough: Das macht nichts. Das Team hat Ihre Nummer und ruft Sie an.
web_answer: 'Aus dem Web, nicht von {business}: {answer}'
web_nothing: Dazu habe ich im Web nichts gefunden.
web_unavailable: Ich kann gerade nicht im Web suchen. Sie können die Suche ausschalten und uns direkt fragen.
summary: "Das ist der Stand:\n{lines}"
summary_empty: Es gibt noch nichts zusammenzufassen.
summary_answered: Sie fragten „{question}“ – {answer}
summary_open: Sie fragten „{question}“, und ich hatte keine sichere Antwort.
summary_booking: Sie haben eine Buchung begonnen. Sie ist noch nicht bestätigt.
summary_escalated: Das Team hat diesen Chat und meldet sich.
chip_human: Mit einer Person sprechen
chip_summarize: Zusammenfassen

no_such_staff: "Ich finde niemanden namens {words} in unserem Team."
no_such_day: "Den Tag „{words}“ gibt es nicht."
one_visit_at_a_time: "Ich kann nur einen Termin auf einmal buchen, also beginnen wir mit dem ersten. Die übrigen können Sie danach einzeln buchen."
unknown_but_bookable: "Das weiß ich leider nicht. Ich kann das Team fragen oder {service} für Sie buchen."
reopened: "Entschuldigung, ich hielt das für gelöst. Machen wir weiter."
