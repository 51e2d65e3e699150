ask_service: Que souhaitez-vous réserver ?
ask_service_again: 'Nous proposons : {services}. Que choisissez-vous ?'
ask_which_service: De quelle prestation s’agit-il ?
service_noted: '{service}, c’est noté.'
also_booking: Cela s’ajoutera à votre réservation du {when}.
also_request: Cela s’ajoutera à votre demande pour le {when}.
ask_add: Que souhaitez-vous ajouter ?
cannot_add: Impossible d’inclure {service} dans ce rendez-vous, mais vous pourrez le réserver séparément.
ask_mentioned: Vous avez mentionné {service}. Dois-je garder {chosen} ou modifier la réservation ?
terms_by_person: '{service} {people}.'
terms_with: 'avec {staff} : {duration}, {price}'
seats_noted: 'Places : {seats}, c’est noté.'
attendee_noted: Pour {name}, c’est noté.
ask_attendee: Pour qui est-ce ? Merci de m’indiquer son nom.
one_at_a_time: Il faut une réservation par personne, faisons-les une par une.
party_too_large: Je peux réserver {service} pour {most} personnes au plus, j’en ai donc noté une pour l’instant.
ask_next: Dois-je réserver la même chose pour la personne suivante ?
ask_next_named: Dois-je réserver la même chose pour {name} ?
ask_staff: Souhaitez-vous voir quelqu’un en particulier ?
ask_staff_again: Vous pouvez choisir {staff}, ou « Sans préférence ».
staff_noted: Avec {staff}, c’est noté.
staff_cannot: '{staff} ne propose pas {service}, mais c’est possible avec {others}.'
nobody_else: '{service} n’est possible qu’avec {staff}.'
day_noted: Je cherche un créneau {day}.
day_closed: Nous sommes fermés {day}, je chercherai donc les horaires les plus proches.
day_off: "{staff} ne travaille pas {day}, je chercherai donc les horaires les plus proches."
service_guessed: "{service} semble le plus proche."
ask_choice_again: Veuillez choisir {options}.
quoted: « {text} »
address_incomplete: Cette adresse semble incomplète.
address_outside: 'Je ne trouve pas cette adresse dans notre zone d’intervention : {area}. Si je me trompe, envoyez-moi le code postal.'
answer_too_long: C’est trop long. Merci de vous limiter à {length} caractères.
answer_required: Nous avons besoin de cette information pour réserver.
consent_refused: Nous ne pouvons pas réserver sans cela, mais un membre de l’équipe peut en parler avec vous.
how_to_photo: Touchez « Ajouter une photo », puis prenez-en ou choisissez-en une.
note_kept: Je l’ai ajouté en remarque.
ask_note: Que souhaitez-vous nous signaler ?
photo_noted: Merci pour la photo.
ask_contact: Pouvez-vous m’indiquer {missing} ?
ask_contact_again: 'Il me faut seulement {missing}, par exemple : {example}'
contact_name: votre nom
contact_email: votre adresse e-mail
contact_phone: votre numéro de téléphone
thanks_name: Merci, {name}.
email_malformed: '{email} ne semble pas être une adresse e-mail complète.'
phone_malformed: '{phone} ne semble pas être un numéro complet.'
ask_email_meant: Vouliez-vous dire {email} ?
offer: Voici quelques créneaux. Choisissez-en un, ou un autre jour.
offer_on_day: Voici les disponibilités {day}.
offer_fitting: Ces créneaux pourraient convenir.
offer_soonest: Voici les premiers créneaux disponibles.
offer_nearest: Je n’ai rien de libre à ce moment-là. Voici les créneaux les plus proches.
offer_nearest_on_day: Je n’ai rien de libre {day}. Voici les créneaux les plus proches.
offer_nearest_closed: Nous sommes fermés {day}. Voici les créneaux les plus proches.
offer_nearest_to_time: Ce n’est pas possible {day} à {time}. Voici les créneaux les plus proches.
offer_nearest_past: Ce moment est déjà passé. Voici les prochains créneaux libres.
offer_nearest_far: Nous prenons les réservations jusqu’au {day}. Voici les derniers créneaux.
offer_nothing: Il n’y a malheureusement rien de libre pour {service} en ce moment. Un membre de l’équipe pourra peut-être vous aider.
offer_again: Sélectionnez un créneau, ou « Choisir un jour » pour en voir d’autres.
offer_class_full: Ce cours est complet. Voici les plus proches où il reste de la place.
offer_too_few_seats: Il ne reste pas {seats} places dans ce cours. Voici les plus proches qui en ont assez.
offer_waitlist: Vous pouvez aussi vous inscrire sur la liste d’attente.
offer_to_move: À quand souhaitez-vous déplacer {visit} ? C’est actuellement le {when}.
times_are_windows: Nous arriverons dans la plage horaire choisie.
when_between: '{day} entre {first} et {last}'
waitlist_joined: Vous êtes sur la liste d’attente pour {service} le {when}. Ce n’est pas encore une réservation.
waitlist_joined_between: 'Vous êtes sur la liste d’attente pour {service}, pour tout créneau de la période : {when} – {last}. Ce n’est pas encore une réservation.'
waitlist_joined_periods: "Vous êtes sur la liste d’attente pour {service}, pour les horaires demandés de la période : {when} – {last}. Ce n’est pas encore une réservation."
waitlist_mail: Si une place se libère, nous vous la garderons et écrirons à {email}.
waitlist_no_mail: Je ne peux pas envoyer d’e-mail, mais l’équipe voit votre place sur la liste et vos coordonnées.
waitlist_not_needed: 'Inutile d’attendre : il reste des créneaux libres.'
waitlist_pointless: Nous ne le proposons pas à cette heure-là, il n’y a donc pas de liste d’attente.
waitlist_full: La liste d’attente est malheureusement complète.
waitlist_still: Rien ne s’est encore libéré.
waitlist_held: "Une place s’est libérée : {visit} le {when}. Nous vous la gardons jusqu’au {until}."
waitlist_taken: Vous avez pris la place libérée pour {service}, vous n’êtes donc plus sur cette liste d’attente.
waitlist_over: Vous n’êtes plus sur la liste d’attente pour {service}.
waitlist_left: J’ai retiré votre nom de la liste d’attente pour {service}.
waitlist_none: Cette conversation n’a aucune place sur la liste d’attente. Si votre inscription a été faite autrement, quelqu’un de l’équipe peut la retrouver.
times_zone: 'Fuseau horaire : {zone}.'
time_lost: Ce créneau vient malheureusement d’être pris.
ask_confirm: '{visit}, le {when}. Puis-je réserver ?'
ask_confirm_again: 'Rien n’est encore réservé : {visit}, le {when}. Confirmez avec le bouton, ou choisissez quoi modifier.'
ask_request: '{visit}, le {when}. L’équipe doit d’abord l’accepter. Puis-je envoyer la demande ?'
ask_hand_over: '{visit}, le {when}. Je ne peux pour le moment ni réserver ni garder ce créneau, mais l’équipe peut le réserver. Puis-je lui envoyer votre demande ?'
summary_differs: 'Modifié : {changes}.'
row_changed: '{label} ({value})'
row_gone: '{label} (retiré)'
miss_at_summary: Pardon, je n’ai pas compris, je n’ai donc rien modifié.
summary_changed: Quelque chose a changé depuis ma question. Merci de vérifier à nouveau.
ask_what_to_change: Pas de problème, rien n’est encore réservé. Que souhaitez-vous modifier ?
visit_with: '{service} avec {staff}'
visit_for: '{visit} pour {name}'
visit_seats: '{visit} ({seats} places)'
booked: C’est réservé ! Nous vous attendons le {when}.
requested: J’ai transmis votre demande pour le {when}. Le créneau vous est gardé jusqu’à la réponse de l’équipe {business}.
not_booked_yet: 'Rien n’est encore réservé pour {visit}, le {when}, et le créneau ne vous est pas gardé.'
meeting_link: 'Connectez-vous ici le moment venu : {url}'
confirmation_coming: Une confirmation vous est envoyée à {email}.
request_approved: 'Bonne nouvelle : votre demande est acceptée. C’est réservé : {visit}, le {when}.'
request_declined: Votre demande pour {visit} le {when} n’a malheureusement pas abouti. N’hésitez pas à essayer un autre créneau.
stands: 'C’est réservé : {visit}, le {when}.'
stands_requested: Votre demande pour {visit} le {when} attend l’accord de l’équipe.
dropped: Pas de problème, je n’ai rien réservé.
dropped_this_one: Pas de problème, j’abandonne celle-ci.
ask_which_to_move: Quelle réservation souhaitez-vous déplacer ?
ask_which_to_cancel: Quelle réservation souhaitez-vous annuler ?
ask_move: Dois-je déplacer {visit} au {when} ?
ask_move_request: Dois-je demander à déplacer {visit} au {when} ? L’ancien créneau sera libéré, et l’équipe devra accepter le nouveau.
ask_move_again: Rien n’a encore été déplacé. Confirmez pour déplacer {visit} au {when}, ou choisissez un autre créneau.
move_keeps_the_rest: Je ne peux modifier que l’horaire. Pour le reste, annulez et réservez à nouveau.
ask_cancel: Dois-je annuler {visit} le {when} ?
ask_cancel_again: Rien n’est encore annulé. Choisissez d’annuler ou de garder {visit} le {when}.
moved: 'C’est déplacé : {visit} aura lieu le {when}.'
cancelled: 'C’est annulé : {visit}, le {when}.'
unchanged: Pas de problème, je n’ai rien modifié.
ask_which_to_amend: Quelle réservation souhaitez-vous corriger ?
ask_what_to_amend: Que souhaitez-vous corriger pour {visit}, le {when} ?
ask_new_address: Quelle est la bonne adresse, avec son code postal ?
ask_amend: "Modifications pour {visit} le {when} : {changes}. Je les applique ?"
ask_amend_again: "Rien n’a encore changé. Confirmez pour appliquer ces modifications : {changes}."
amended: "C’est fait. J’ai appliqué ces modifications : {changes}."
nothing_to_amend: C’est déjà ce qu’indique votre réservation.
too_late_to_amend: Le rendez-vous du {when} est trop proche pour que je modifie cela.
seats_have_deposit: Cette réservation comporte un acompte, je ne peux donc pas en modifier les places.
seats_need_approval: L’ajout de places demande l’accord de l’équipe.
seats_not_free: Ce cours n’a pas de place pour {seats}. Je peux vous en donner {most} au maximum.
note_added: Je l’ai ajouté en note pour {visit} le {when}.
too_many_notes: Je ne peux plus ajouter de notes aujourd’hui, mais quelqu’un de l’équipe le peut.
too_late_to_move: Le rendez-vous du {when} est trop proche pour que je le déplace.
too_late_to_cancel: Le rendez-vous du {when} est trop proche pour que je l’annule.
booking_gone: Cette réservation est annulée ou passée, il n’y a donc rien à modifier.
ask_link_email: Avec quelle adresse e-mail avez-vous réservé ? J’y enverrai un lien pour voir, déplacer ou annuler la réservation.
links_sent: Si une réservation à venir est liée à {email}, un lien pour la voir, la déplacer ou l’annuler y est envoyé.
links_no_mail: Je ne peux pas envoyer d’e-mail, et je ne peux afficher une réservation que dans la conversation où elle a été faite.
change_needs_person: Un membre de l’équipe peut vous aider pour votre réservation. Dois-je le lui demander ?
correction_needs_person: Un membre de l’équipe peut corriger votre réservation. Dois-je le lui demander ?
ask_carry_on: En attendant, je peux poursuivre votre réservation si vous le souhaitez.
ask_book_service: Souhaitez-vous réserver ?
row_service: Prestation
row_staff: Avec
row_date: Date
row_time: Heure
row_arrival: Arrivée
row_length: Durée
row_seats: Places
row_for: Pour
row_booked_by: Réservé par
row_note: Remarque
row_was: Au lieu du
row_zone: Fuseau horaire
row_where: Lieu
row_address: Adresse
row_price: Prix
row_name: Nom
row_email: E-mail
row_phone: Téléphone
where_remote: En ligne ou par téléphone
photo_attached: Jointe
agreed: Accepté
summary_title: Votre réservation
summary_title_move: Déplacer votre réservation
summary_title_cancel: Annuler votre réservation
summary_title_amend: Corriger votre réservation
booked_title: Réservation confirmée
moved_title: Réservation déplacée
cancelled_title: Réservation annulée
requested_title: Demande envoyée
chip_book: Prendre rendez-vous
chip_book_another: Faire une autre réservation
chip_book_service: Réserver {service}
chip_carry_on: Poursuivre la réservation
chip_anyone: Sans préférence
chip_skip: Passer
chip_photo: Ajouter une photo
chip_agree: J’accepte
chip_days: Choisir un jour
chip_confirm: Confirmer la réservation
chip_confirm_request: Envoyer la demande
chip_confirm_move: Oui, la déplacer
chip_confirm_cancel: Oui, l’annuler
chip_move_booking: Déplacer la réservation
chip_cancel_booking: Annuler la réservation
chip_amend_booking: Modifier les détails
chip_confirm_amend: Oui, la modifier
chip_change_name: Mon nom
chip_change_email: Mon adresse e-mail
chip_change_phone: Mon numéro de téléphone
chip_book_for: Réserver pour {name}
chip_book_other: Réserver pour quelqu’un d’autre
chip_for_me: C’est pour moi
chip_add: Ajouter une prestation
chip_add_service: Ajouter {service}
chip_remove_service: Retirer {service}
chip_instead: Plutôt {service}
chip_seats_more: Une place de plus
chip_seats_fewer: Une place de moins
chip_waitlist: M’inscrire sur la liste d’attente
chip_waitlist_leave: Quitter la liste d’attente
chip_waitlist_take: Prendre la place
chip_change_attendee: La personne concernée
chip_cancel: Abandonner
chip_email_fix: Oui, {email}
chip_email_keep: Non, garder ma saisie
chip_change: Modifier quelque chose
chip_change_when: Un autre créneau
chip_change_service: Une autre prestation
chip_change_staff: Quelqu’un d’autre
chip_change_contact: Mes coordonnées
chip_change_address: L’adresse
chip_change_note: Ajouter une note
chip_services: Autre chose
chip_keep: Ne rien changer
photo_sent: Photo
