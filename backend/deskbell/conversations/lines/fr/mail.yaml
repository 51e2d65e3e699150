mail_confirmed_subject: 'Réservation confirmée : {service} chez {business}, {when}'
mail_confirmed_heading: Votre réservation est confirmée
mail_confirmed_opening: Bonjour {name}, votre réservation chez {business} est confirmée.
mail_requested_subject: 'Demande reçue : {service} chez {business}, {when}'
mail_requested_heading: Nous avons reçu votre demande
mail_requested_opening: Bonjour {name}, ce créneau vous est gardé, mais il n’est pas encore confirmé. {business} vous répondra par e-mail.
mail_declined_subject: 'Demande non retenue : {service} chez {business}, {when}'
mail_declined_heading: Nous ne pouvons pas accepter cette réservation
mail_declined_opening: Bonjour {name}, nous sommes désolés, mais {business} ne peut pas accepter cette réservation.
mail_moved_subject: 'Réservation déplacée : {service} chez {business}, {when}'
mail_moved_heading: Votre réservation a été déplacée
mail_moved_opening: Bonjour {name}, votre réservation chez {business} a été déplacée.
mail_reassigned_subject: 'Réservation modifiée : {service} chez {business}, {when}'
mail_reassigned_heading: Une autre personne s’occupera de vous
mail_reassigned_opening: Bonjour {name}, votre rendez-vous est désormais avec {staff}. L’horaire ne change pas.
mail_amended_subject: "Mise à jour : {service} chez {business}, {when}"
mail_amended_heading: Votre réservation est mise à jour
mail_amended_opening: Bonjour {name}, votre réservation chez {business} est confirmée avec ces informations.
mail_cancelled_subject: 'Réservation annulée : {service} chez {business}, {when}'
mail_cancelled_heading: Votre réservation est annulée
mail_cancelled_opening: Bonjour {name}, votre réservation chez {business} est annulée.
mail_called_off_subject: 'Cours annulé : {service} chez {business}, {when}'
mail_called_off_heading: Ce cours est annulé
mail_called_off_opening: Bonjour {name}, nous sommes désolés, mais {business} a dû annuler ce cours.
mail_reminder_subject: 'Rappel : {service} chez {business}, {when}'
mail_reminder_heading: À bientôt
mail_reminder_opening: Bonjour {name}, nous vous rappelons votre réservation chez {business}.
mail_recall_subject: 'Il est temps de reprendre rendez-vous chez {business} : {service}'
mail_recall_heading: Il est temps de reprendre rendez-vous
mail_recall_opening: Bonjour {name}, votre dernière visite chez {business} date du {date}, et il est temps de prévoir la suivante.
mail_offer_subject: 'Place disponible : {service} chez {business}, {when}'
mail_offer_heading: Une place s’est libérée
mail_offer_opening: Bonjour {name}, c’est votre tour sur la liste d’attente. Nous vous gardons cette place jusqu’au {until}.
mail_waitlist_joined_heading: Vous êtes sur la liste d’attente
mail_waitlist_joined_opening: Bonjour {name}, si une place se libère, nous vous la garderons et vous écrirons. Ce n’est pas encore une réservation.
mail_offer_withdrawn_heading: Le créneau proposé n’est plus disponible
mail_offer_withdrawn_opening: Bonjour {name}, nous sommes désolés, mais nous avons dû retirer notre offre. Vous gardez votre place sur la liste d’attente.
mail_waitlist_called_off_heading: Le cours que vous attendiez est annulé
mail_waitlist_called_off_opening: Bonjour {name}, nous sommes désolés, mais {business} a dû l’annuler. Vous n’êtes donc plus sur sa liste d’attente.
mail_waitlist_closed_heading: Votre inscription sur la liste d’attente a pris fin
mail_waitlist_closed_opening: Bonjour {name}, nous sommes désolés, mais {business} ne peut plus proposer ce que vous attendiez.
mail_button_leave: Quitter la liste d’attente
mail_links_subject: Vos réservations chez {business}
mail_links_heading: Vos réservations
mail_links_opening: Voici les liens pour déplacer ou annuler vos réservations chez {business}.
mail_links_closing: Si vous n’avez rien demandé, vous pouvez ignorer cet e-mail. Rien n’a changé.
mail_button_change: Déplacer ou annuler
mail_button_view: Voir votre réservation
mail_button_recall: Choisir un créneau
mail_button_offer: Accepter ou laisser la place
mail_reply: Des questions ? Répondez à cet e-mail.
mail_reply_or_call: Des questions ? Répondez à cet e-mail ou appelez le {phone}.
mail_row_arrival: Arrivée
mail_row_moved_from: Ancien horaire
mail_row_seats: Places
mail_between: Entre {first} et {last}
link_confirmed: Votre réservation
link_awaiting_approval: Votre demande attend une réponse
link_awaiting_payment: Votre réservation est en attente de paiement
link_cancelled: Cette réservation est annulée
link_past: Votre rendez-vous
link_moved: Votre réservation a été déplacée.
link_move: Déplacer à un autre créneau
link_move_needs_approval: Un nouveau créneau libère celui-ci, et {business} devra de nouveau donner son accord.
link_cancel: Annuler la réservation
link_cancel_sure: Oui, annuler cette réservation
link_cancel_unticked: Cochez la case pour annuler. Rien n’a changé.
link_too_late: Il est trop tard pour la modifier ici. Veuillez contacter {business}.
link_choose: Choisissez un créneau
link_now: 'Actuellement : {service}, {when}'
link_for: '{service} pour {name}'
link_call: Des questions ? Appelez le
link_zone: 'Fuseau horaire : {zone}.'
link_no_times: Rien n’est libre du {first} au {last}.
link_earlier: Dates précédentes
link_later: Dates suivantes
link_take: Confirmer ce créneau
link_back: Retour à votre réservation
link_unchosen: Choisissez d’abord un créneau. Rien n’a changé.
link_taken: Ce créneau vient d’être pris. Veuillez en choisir un autre.
link_already_booked: Votre prochain rendez-vous est déjà réservé.
link_offer_until: Nous vous gardons cette place jusqu’au {until}.
link_offer_question: La souhaitez-vous ?
link_offer_yes: Oui, la réserver
link_offer_no: Non, la laisser et quitter la liste d’attente
link_offer_send: Envoyer ma réponse
link_offer_unanswered: Choisissez oui ou non. Rien n’a changé.
link_offer_lapsed: Cette offre a expiré
link_offer_left: Vous n’êtes plus sur la liste d’attente
link_waitlist_leave: Oui, me retirer de la liste d’attente
link_waitlist_unticked: Cochez la case pour quitter la liste. Rien n’a changé.
link_waitlist_closed: Cette inscription sur la liste d’attente a pris fin
link_offer_changed: Cette offre a changé et rien n’a été réservé. Voici la situation actuelle.

page_unavailable: Indisponible
page_not_found: Ce lien est incomplet ou n’est plus valable.
page_too_often: Trop de tentatives. Veuillez réessayer plus tard.
page_failed: Cela n’a pas fonctionné. Revenez en arrière et réessayez.
