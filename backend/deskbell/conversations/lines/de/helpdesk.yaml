offer_agent_help: Im Agent-Modus kann ich mit Ihnen nach der Ursache suchen. Soll ich wechseln?
offer_agent_ticket: Im Agent-Modus kann ich mit Ihnen ein Ticket erstellen. Soll ich wechseln?
agent_on: Sie sind im Agent-Modus. Ich kann mit Ihnen ein Problem lösen oder ein Ticket erstellen.
agent_unavailable: Der Agent-Modus ist gerade nicht verfügbar. Sie können weiterhin fragen, buchen oder mit einer Person sprechen.
case_help: Hilfe bei einem Problem
case_ticket: Ticket erstellen
still_on_it: Ich bin noch dabei und melde mich, sobald ich mehr weiß.
cancelled_help: Kein Problem, ich höre hier auf.
cancelled_ticket: Kein Problem, es wurde nichts eingereicht.
ask_problem: Was funktioniert nicht? Wenn Sie eine Fehlermeldung oder einen Code sehen, fügen Sie das hier ein.
ask_problem_more: Können Sie mir mehr sagen? Was haben Sie gemacht, und was genau haben Sie gesehen?
ask_product: Um welches Produkt geht es?
ask_cause: Was davon trifft am ehesten zu?
ask_one_cause: Ist es das hier?
looking_further: Ich suche weiter …
looks_like: 'Das sieht nach einem bekannten Problem aus: {problem}.'
issue_known: 'Das Team weiß bereits davon: {reference}, {title}.'
try_this: Bitte versuchen Sie das und sagen Sie mir, ob es klappt.
ask_solved: Hat das geholfen?
ask_go_ahead: Ich kann das für Sie erledigen. Soll ich?
running_tool: 'In Arbeit: {tool} …'
awaiting_approval: Jemand aus dem Team muss das erst freigeben. Ich habe angefragt und mache danach hier weiter.
approved: 'Freigegeben. In Arbeit: {tool} …'
verifying: 'Ich prüfe, ob es funktioniert hat: {check}'
not_verified: Ich konnte nicht bestätigen, dass es funktioniert hat.
fixed_verified: Das ist behoben, und ich habe es bei uns überprüft.
fixed_said_so: Schön, dass es jetzt funktioniert.
fixed_unconfirmed: Ich konnte es bei uns nicht bestätigen und verlasse mich daher auf Ihre Angabe.
check_still_fails: Unsere Prüfung zeigt das Problem weiterhin, daher gilt es noch nicht als behoben.
check_failed: Sie sagten, dass es funktioniert, aber unsere Prüfung zeigt das Problem weiterhin.
no_fix_yet: Dafür habe ich noch keine Lösung.
detail_noted: Danke, das habe ich notiert.
ask_ticket_or_person: Hier komme ich nicht weiter. Soll ich ein Ticket für das Team entwerfen? Sie können auch mit einer Person sprechen.
already_tried: "Bereits versucht:"
fix_title: Lösungsvorschlag
row_problem: Problem
row_cause: Wahrscheinliche Ursache
row_action: Maßnahme
row_check: So prüfen wir es
follow_the_steps: Folgen Sie diesen Schritten.
check_by_trying: Versuchen Sie es erneut und sagen Sie mir, ob es funktioniert.
ask_link: Das Team weiß vielleicht schon davon. Ist es dasselbe Problem?
linked: Ich habe Ihre Meldung zu {reference} hinzugefügt, damit das Team weiß, dass es auch Sie betrifft.
ask_ticket_details: Seit wann tritt das auf, und was haben Sie schon versucht?
ask_ticket_contact: Wie erreicht das Team Sie? Bitte hinterlassen Sie Ihren Namen und eine E-Mail-Adresse.
ask_ticket_edit: Senden Sie mir die Beschreibung so, wie sie lauten soll.
ask_ticket_context: Was möchten Sie ergänzen?
review_draft: Hier ist Ihr Ticket. Es wird erst eingereicht, wenn Sie „Einreichen“ wählen.
draft_title: Prüfen Sie Ihr Ticket
ticket_untitled: Eine Anfrage aus dem Chat
row_title: Titel
filed: Ich habe es als {reference} eingereicht. Das Team meldet sich.
filed_no_contact: Ich habe es als {reference} eingereicht. Das Team antwortet in diesem Chat.
because_critical: Das klingt ernst.
because_unsafe: Das kann ich von hier aus nicht gefahrlos tun.
because_tool_failed: Etwas, das ich brauchte, hat nicht richtig geantwortet.
because_cannot_do: Das muss ein Mensch beurteilen.
because_defect: Das könnte ein Fehler bei uns sein.
because_runbook_exhausted: Mehr Lösungswege kenne ich nicht.
because_no_knowledge: Dafür habe ich keine Lösung.
because_low_confidence: Ich bin mir der Ursache nicht sicher genug, um eine Lösung vorzuschlagen.
because_unidentified: Ich konnte das nicht eingrenzen.
staff_joined: Jemand aus dem Team ist dem Chat beigetreten.
staff_joined_by_name: '{name} ist dem Chat beigetreten.'
handed_back: Sie sprechen wieder mit dem automatischen Assistenten.
staff_replied_subject: Eine Antwort von {business}
staff_replied: Sie hatten den Chat schon verlassen, als wir geantwortet haben.
staff_replied_closing: Sie können auf diese E-Mail antworten oder zum Chat auf unserer Website zurückkehren.
chip_agent: Zum Agent-Modus
chip_get_help: Hilfe erhalten
chip_create_ticket: Ticket erstellen
chip_cancel_case: Abbrechen
chip_solved: Das hat geholfen
chip_not_it: Trifft nicht zu
chip_failed: Versucht, ohne Erfolg
chip_other: Nein, etwas anderes
chip_unknown: Weiß ich nicht
chip_go: Ja, bitte
chip_decline: Nein, lieber nicht
chip_file_ticket: Einreichen
chip_edit_draft: Erst bearbeiten
chip_saved_draft: Änderungen gespeichert
chip_add_context: Details ergänzen
