row_deposit: Acompte
deposit_terms: '{amount}, à régler maintenant par carte. {policy}'
deposit_policy: Remboursé si vous annulez au moins {hours} à l’avance.
deposit_policy_any_time: Remboursé si vous annulez.
deposit_will_be_refunded: '{amount}, qui sera remboursé'
deposit_will_be_kept: '{amount}, qui ne sera pas remboursé, car le rendez-vous est dans moins de {hours}'
deposit_due: '{amount}, à régler avant {time}. {policy}'
deposit_paid: '{amount}, réglé. {policy}'
deposit_unpaid: '{amount}, non réglé'
deposit_failed: '{amount}, non réglé : la page de paiement n’a pas pu s’ouvrir'
deposit_unknown: '{amount} : le paiement n’a pas pu être vérifié'
deposit_kept: '{amount}, non remboursé : annulation moins de {hours} à l’avance'
deposit_moved_late: '{amount}, non remboursable : réservation déplacée moins de {hours} à l’avance'
deposit_move_forfeits: Votre acompte vaut pour le nouvel horaire, mais ne sera pas remboursé si vous annulez ensuite.
deposit_refunding: '{amount}, remboursement en cours'
deposit_refunded: '{amount}, remboursé'
deposit_refund_failed: '{amount} : le remboursement n’a pas abouti'
chip_pay: Régler l’acompte de {amount}
chip_confirm_deposit: Oui, passer au paiement
to_pay: Veuillez régler l’acompte dans les {minutes} minutes pour terminer. D’ici là, je vous garde {visit} le {when}.
to_pay_again: 'La réservation de {visit} le {when} ne sera faite qu’à réception de l’acompte : {deposit}'
stands_unpaid: Nous vous gardons {visit} le {when}, mais ce n’est réservé qu’une fois l’acompte réglé.
pay_first: Veuillez régler ou annuler cette réservation avant d’en faire une autre.
payment_received: Merci, votre acompte est réglé.
payment_lapsed: 'L’acompte n’a pas été réglé : il n’y a donc pas de réservation pour {visit} le {when}, et j’ai libéré le créneau.'
payment_failed: La page de paiement n’a malheureusement pas pu s’ouvrir. Rien ne vous a été débité, et il n’y a pas de réservation pour {visit} le {when}. J’ai prévenu l’équipe. Vous pouvez réessayer ou demander à parler à quelqu’un.
payment_unknown: 'Je n’ai malheureusement pas pu vérifier votre paiement : il n’y a donc pas de réservation pour {visit} le {when}. J’ai prévenu l’équipe, au cas où vous auriez payé.'
payment_in_vain: Il n’a finalement pas été possible de réserver {visit} le {when}. Votre acompte est en cours de remboursement.
deposit_goes_back: Votre acompte est en cours de remboursement.
booking_closed: Je ne peux malheureusement pas prendre de nouvelles réservations ici pour le moment.
mail_paid_in_vain_subject: 'Non réservé, acompte remboursé : {service}, {when}'
mail_paid_in_vain_heading: Nous remboursons votre acompte
mail_paid_in_vain_opening: Bonjour {name}, nous sommes désolés. Nous avons reçu votre acompte, mais ce créneau ne pouvait plus être réservé. La somme sera recréditée sur votre carte, ce qui peut prendre quelques jours.
link_deposit_for: 'Acompte : {visit}'
link_cancel_forfeits: Si vous annulez maintenant, votre acompte ne sera pas remboursé.
link_pay: Régler l’acompte
link_pay_check: Vérifier à nouveau
link_pay_due_heading: Votre acompte n’est pas encore réglé
link_pay_due: Nous vous gardons ce créneau. Il sera réservé une fois l’acompte réglé.
link_pay_unchecked_heading: Nous vérifions votre paiement
link_pay_unchecked: Le service de paiement ne répond pas pour le moment. Votre créneau reste gardé, et rien ne sera débité deux fois.
link_pay_paid_heading: Merci, c’est réservé
link_pay_paid: Nous avons reçu votre acompte. Vous pouvez fermer cette page.
link_pay_requested_heading: Merci, nous avons reçu votre demande
link_pay_requested: Nous avons reçu votre acompte, et le rembourserons si nous ne pouvons pas accepter votre demande. Vous pouvez fermer cette page.
link_pay_cancelled_heading: Ce n’est pas réservé
link_pay_cancelled: Cette réservation a été annulée. Vous voyez ci-dessous ce qu’il advient de votre acompte.
link_pay_unpaid_heading: Ce créneau ne vous est plus gardé
link_pay_unpaid: L’acompte n’a pas été réglé, rien n’est donc réservé. N’hésitez pas à réserver à nouveau.
link_pay_failed_heading: Nous n’avons pas pu ouvrir la page de paiement
link_pay_failed: Nous sommes désolés. Rien ne vous a été débité, rien n’est réservé, et l’équipe est prévenue. Veuillez réessayer un peu plus tard.
link_pay_unknown_heading: Nous n’avons pas pu vérifier votre paiement
link_pay_unknown: Rien n’est réservé. Si vous avez payé, contactez-nous pour votre remboursement.
