row_deposit: Anticipo
deposit_terms: '{amount}, a pagar ahora con tarjeta. {policy}'
deposit_policy: Se reembolsa si cancela con al menos {hours} de antelación.
deposit_policy_any_time: Se reembolsa si cancela.
deposit_will_be_refunded: '{amount}, que se reembolsará'
deposit_will_be_kept: '{amount}, que no se reembolsará, pues la cita es en menos de {hours}'
deposit_due: '{amount}, a pagar antes de las {time}. {policy}'
deposit_paid: '{amount}, pagado. {policy}'
deposit_unpaid: '{amount}, sin pagar'
deposit_failed: '{amount}, sin pagar: no se pudo abrir la página de pago'
deposit_unknown: '{amount}: no se pudo comprobar el pago'
deposit_kept: '{amount}, no reembolsado: se canceló con menos de {hours} de antelación'
deposit_moved_late: '{amount}, no reembolsable: la reserva se cambió con menos de {hours} de antelación'
deposit_move_forfeits: Su anticipo vale para la nueva hora, pero no se reembolsa si después cancela.
deposit_refunding: '{amount}, reembolso en curso'
deposit_refunded: '{amount}, reembolsado'
deposit_refund_failed: '{amount}: no se pudo hacer el reembolso'
chip_pay: Pagar el anticipo de {amount}
chip_confirm_deposit: Sí, continuar al pago
to_pay: Pague el anticipo en los próximos {minutes} minutos para terminar. Hasta entonces le guardo {visit} el {when}.
to_pay_again: 'No hay reserva de {visit} el {when} hasta que llegue el anticipo: {deposit}'
stands_unpaid: Le guardamos {visit} el {when}, pero no hay reserva hasta que se pague el anticipo.
pay_first: Pague o cancele esa reserva antes de hacer otra, por favor.
payment_received: Gracias, su anticipo está pagado.
payment_lapsed: No se pagó el anticipo, así que no hay reserva de {visit} el {when} y he liberado el horario.
payment_failed: Lo siento, no se pudo abrir la página de pago. No se le ha cobrado nada, y no hay reserva de {visit} el {when}. He avisado al equipo. Puede intentarlo de nuevo o hablar con una persona.
payment_unknown: Lo siento, no he podido comprobar su pago, así que no hay reserva de {visit} el {when}. He avisado al equipo por si ya ha pagado.
payment_in_vain: Lo siento, al final no se pudo reservar {visit} el {when}. Le estamos reembolsando el anticipo.
deposit_goes_back: Le estamos devolviendo el anticipo.
booking_closed: Lo siento, ahora mismo no puedo aceptar nuevas reservas aquí.
mail_paid_in_vain_subject: 'Sin reserva, anticipo reembolsado: {service}, {when}'
mail_paid_in_vain_heading: Le reembolsamos su anticipo
mail_paid_in_vain_opening: 'Hola, {name}: lo sentimos. Recibimos su anticipo, pero ya no pudimos reservar este horario. El dinero volverá a su tarjeta, lo que puede tardar unos días.'
link_deposit_for: 'Anticipo: {visit}'
link_cancel_forfeits: Si cancela ahora, no se le reembolsará el anticipo.
link_pay: Pagar el anticipo
link_pay_check: Comprobar de nuevo
link_pay_due_heading: Su anticipo aún no está pagado
link_pay_due: Le guardamos este horario. Quedará reservado cuando se pague el anticipo.
link_pay_unchecked_heading: Estamos comprobando su pago
link_pay_unchecked: El servicio de pago no responde ahora. Le seguimos guardando el horario, y no se le cobrará dos veces.
link_pay_paid_heading: Gracias, su reserva está confirmada
link_pay_paid: Hemos recibido su anticipo. Puede cerrar esta página.
link_pay_requested_heading: Gracias, hemos recibido su solicitud
link_pay_requested: Hemos recibido su anticipo, y se lo reembolsaremos si no podemos aceptar su solicitud. Puede cerrar esta página.
link_pay_cancelled_heading: No hay reserva
link_pay_cancelled: Esta reserva se canceló. Abajo se indica qué ocurre con su anticipo.
link_pay_unpaid_heading: Ya no le guardamos este horario
link_pay_unpaid: No se pagó el anticipo, así que no hay nada reservado. Puede reservar de nuevo cuando quiera.
link_pay_failed_heading: No pudimos abrir la página de pago
link_pay_failed: Lo sentimos. No se le ha cobrado nada, no hay nada reservado y el equipo está avisado. Intente reservar de nuevo dentro de un rato.
link_pay_unknown_heading: No pudimos comprobar su pago
link_pay_unknown: No hay nada reservado. Si ha pagado, contáctenos para el reembolso.
