mail_confirmed_subject: 'Reserva confirmada: {service} en {business}, {when}'
mail_confirmed_heading: Su reserva está confirmada
mail_confirmed_opening: 'Hola, {name}: su reserva en {business} está confirmada.'
mail_requested_subject: 'Solicitud recibida: {service} en {business}, {when}'
mail_requested_heading: Hemos recibido su solicitud
mail_requested_opening: 'Hola, {name}: le guardamos este horario, pero aún no está confirmado. {business} le responderá por correo.'
mail_declined_subject: 'No es posible: {service} en {business}, {when}'
mail_declined_heading: No podemos aceptar esta reserva
mail_declined_opening: 'Hola, {name}: lo sentimos, pero {business} no puede aceptar esta reserva.'
mail_moved_subject: 'Reserva cambiada: {service} en {business}, {when}'
mail_moved_heading: Su reserva ha cambiado de horario
mail_moved_opening: 'Hola, {name}: su reserva en {business} ha cambiado de horario.'
mail_reassigned_subject: 'Reserva modificada: {service} en {business}, {when}'
mail_reassigned_heading: Le atenderá otra persona
mail_reassigned_opening: 'Hola, {name}: su reserva es ahora con {staff}. El horario no cambia.'
mail_amended_subject: "Actualizada: {service} en {business}, {when}"
mail_amended_heading: Su reserva se ha actualizado
mail_amended_opening: "Hola, {name}: su reserva con {business} está confirmada con estos datos."
mail_cancelled_subject: 'Reserva cancelada: {service} en {business}, {when}'
mail_cancelled_heading: Su reserva está cancelada
mail_cancelled_opening: 'Hola, {name}: su reserva en {business} está cancelada.'
mail_called_off_subject: 'Clase cancelada: {service} en {business}, {when}'
mail_called_off_heading: Esta clase se ha cancelado
mail_called_off_opening: 'Hola, {name}: lo sentimos, pero {business} ha tenido que cancelar esta clase.'
mail_reminder_subject: 'Recordatorio: {service} en {business}, {when}'
mail_reminder_heading: Hasta pronto
mail_reminder_opening: 'Hola, {name}: le recordamos su reserva en {business}.'
mail_recall_subject: 'Es hora de su próxima cita en {business}: {service}'
mail_recall_heading: Es hora de su próxima visita
mail_recall_opening: 'Hola, {name}: su última visita a {business} fue el {date}, y ya le toca la siguiente.'
mail_offer_subject: 'Plaza libre: {service} en {business}, {when}'
mail_offer_heading: Ha quedado una plaza libre
mail_offer_opening: 'Hola, {name}: es su turno en la lista de espera. Le guardamos la plaza hasta el {until}.'
mail_waitlist_joined_heading: Está en la lista de espera
mail_waitlist_joined_opening: "Hola, {name}: si queda libre, se lo guardaremos y le escribiremos. Todavía no es una reserva."
mail_offer_withdrawn_heading: La hora que le ofrecimos ya no está libre
mail_offer_withdrawn_opening: "Hola, {name}: lo sentimos, pero hemos tenido que retirar nuestra oferta. Conserva su puesto en la lista de espera."
mail_waitlist_called_off_heading: La clase que esperaba se ha cancelado
mail_waitlist_called_off_opening: "Hola, {name}: lo sentimos, pero {business} ha tenido que cancelarla, así que ya no está en su lista de espera."
mail_waitlist_closed_heading: Su puesto en la lista de espera ha finalizado
mail_waitlist_closed_opening: "Hola, {name}: lo sentimos, pero {business} ya no puede ofrecer lo que esperaba."
mail_button_leave: Salir de la lista de espera
mail_links_subject: Sus reservas en {business}
mail_links_heading: Sus reservas
mail_links_opening: Estos son los enlaces para cambiar o cancelar sus reservas en {business}.
mail_links_closing: Si no lo ha solicitado, puede ignorar este correo. No ha cambiado nada.
mail_button_change: Cambiar o cancelar
mail_button_view: Ver su reserva
mail_button_recall: Elegir un horario
mail_button_offer: Aceptarla o cederla
mail_reply: ¿Tiene preguntas? Responda a este correo.
mail_reply_or_call: ¿Tiene preguntas? Responda a este correo o llame al {phone}.
mail_row_arrival: Llegada
mail_row_moved_from: Horario anterior
mail_row_seats: Plazas
mail_between: Entre las {first} y las {last}
link_confirmed: Su reserva
link_awaiting_approval: Su solicitud espera respuesta
link_awaiting_payment: Su reserva está pendiente de pago
link_cancelled: Esta reserva está cancelada
link_past: Su visita
link_moved: Su reserva ha cambiado de horario.
link_move: Cambiar a otro horario
link_move_needs_approval: Al elegir otro horario pierde este, y {business} debe aprobarlo de nuevo.
link_cancel: Cancelar la reserva
link_cancel_sure: Sí, cancelar esta reserva
link_cancel_unticked: Marque la casilla para cancelar. No ha cambiado nada.
link_too_late: Ya es tarde para cambiarla aquí. Póngase en contacto con {business}.
link_choose: Elija un horario
link_now: 'Ahora: {service}, {when}'
link_for: '{service} para {name}'
link_call: ¿Tiene preguntas? Llame al
link_zone: 'Zona horaria: {zone}.'
link_no_times: No hay nada libre del {first} al {last}.
link_earlier: Fechas anteriores
link_later: Fechas posteriores
link_take: Confirmar este horario
link_back: Volver a su reserva
link_unchosen: Elija primero un horario. No ha cambiado nada.
link_taken: Ese horario acaba de ocuparse. Elija otro, por favor.
link_already_booked: Ya tiene reservada su próxima visita.
link_offer_until: Le guardamos la plaza hasta el {until}.
link_offer_question: ¿La quiere?
link_offer_yes: Sí, reservarla
link_offer_no: No, cederla y salir de la lista de espera
link_offer_send: Enviar mi respuesta
link_offer_unanswered: Elija sí o no. No ha cambiado nada.
link_offer_lapsed: Esta oferta ha caducado
link_offer_left: Ya no está en la lista de espera
link_waitlist_leave: Sí, quiero salir de la lista de espera
link_waitlist_unticked: Marque la casilla para salir. No ha cambiado nada.
link_waitlist_closed: Este puesto en la lista de espera ha finalizado
link_offer_changed: Esa oferta ha cambiado y no se ha reservado nada. Esta es la situación actual.

page_unavailable: No disponible
page_not_found: Este enlace está incompleto o ya no es válido.
page_too_often: Demasiados intentos. Inténtelo más tarde.
page_failed: No ha funcionado. Vuelva atrás e inténtelo de nuevo.
