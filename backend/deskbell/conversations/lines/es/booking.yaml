ask_service: ¿Qué desea reservar?
ask_service_again: Ofrecemos {services}. ¿Qué prefiere?
ask_which_service: ¿A cuál de estos se refiere?
service_noted: '{service}, de acuerdo.'
also_booking: Se añadirá a su reserva del {when}.
also_request: Se añadirá a su solicitud para el {when}.
ask_add: ¿Qué desea añadir?
cannot_add: No es posible incluir {service} en esta cita, pero puede reservarlo aparte después.
ask_mentioned: Ha mencionado {service}. ¿Mantengo su reserva de {chosen} o la cambio?
terms_by_person: '{service} {people}.'
terms_with: 'con {staff}: {duration}, {price}'
seats_noted: 'Plazas: {seats}, anotado.'
attendee_noted: Para {name}, anotado.
ask_attendee: ¿Para quién es? Indíqueme su nombre, por favor.
one_at_a_time: Cada persona necesita su propia reserva, así que vamos de una en una.
party_too_large: Puedo reservar {service} para {most} personas como máximo, así que de momento he anotado una.
ask_next: ¿Reservo lo mismo para la siguiente persona?
ask_next_named: ¿Reservo lo mismo para {name}?
ask_staff: ¿Desea que le atienda alguien en particular?
ask_staff_again: Puede elegir a {staff}, o pulsar «Sin preferencia».
staff_noted: Con {staff}, anotado.
staff_cannot: '{staff} no ofrece {service}, pero puede reservar con {others}.'
nobody_else: Solo {staff} ofrece {service}.
day_noted: Buscaré un hueco {day}.
day_closed: No abrimos {day}, así que buscaré las horas más cercanas.
day_off: "{staff} no trabaja {day}, así que buscaré las horas más cercanas."
service_guessed: "Lo más parecido es {service}."
ask_choice_again: Elija {options}, por favor.
quoted: «{text}»
address_incomplete: No parece una dirección completa.
address_outside: 'No encuentro esa dirección en nuestra zona de servicio: {area}. Si me equivoco, envíeme el código postal.'
answer_too_long: Es demasiado largo. Acórtelo a {length} caracteres, por favor.
answer_required: Necesitamos este dato para hacer la reserva.
consent_refused: Sin eso no podemos reservar, pero alguien del equipo puede comentarlo con usted.
how_to_photo: Pulse «Añadir una foto» y haga o elija una.
note_kept: Lo he añadido como nota.
ask_note: ¿Qué quiere que sepamos?
photo_noted: Gracias por la foto.
ask_contact: ¿Me indica su {missing}?
ask_contact_again: 'Solo necesito su {missing}, por ejemplo: {example}'
contact_name: nombre
contact_email: correo electrónico
contact_phone: número de teléfono
thanks_name: Gracias, {name}.
email_malformed: '{email} no parece una dirección de correo completa.'
phone_malformed: '{phone} no parece un número de teléfono completo.'
ask_email_meant: ¿Quería decir {email}?
offer: Estos son algunos horarios. Elija uno, o escoja otro día.
offer_on_day: Esto es lo que hay libre {day}.
offer_fitting: Estos horarios podrían encajar.
offer_soonest: Estos son los primeros horarios libres.
offer_nearest: No tengo nada libre entonces. Estos son los horarios más cercanos.
offer_nearest_on_day: No tengo nada libre {day}. Estos son los horarios más cercanos.
offer_nearest_closed: No abrimos {day}. Estos son los horarios más cercanos.
offer_nearest_to_time: No es posible {day} a las {time}. Estos son los horarios más cercanos.
offer_nearest_past: Ese momento ya ha pasado. Estos son los próximos horarios libres.
offer_nearest_far: Aceptamos reservas hasta el {day}. Estos son los últimos horarios.
offer_nothing: Lo siento, ahora mismo no hay nada libre para {service}. Quizá alguien del equipo pueda ayudarle.
offer_again: Pulse un horario, o «Elegir un día» para ver más.
offer_class_full: Esa clase está completa. Estas son las más cercanas con plazas.
offer_too_few_seats: En esa clase no quedan {seats} plazas. Estas son las más cercanas que sí las tienen.
offer_waitlist: También puede apuntarse a la lista de espera.
offer_to_move: ¿A cuándo desea cambiar {visit}? Ahora es el {when}.
times_are_windows: Llegaremos dentro de la franja que elija.
when_between: '{day} entre las {first} y las {last}'
waitlist_joined: Está en la lista de espera de {service} para el {when}. Todavía no es una reserva.
waitlist_joined_between: 'Está en la lista de espera de {service}, para cualquier hora entre: {when} – {last}. Todavía no es una reserva.'
waitlist_joined_periods: "Está en la lista de espera de {service}, para las horas que pidió entre: {when} – {last}. Todavía no es una reserva."
waitlist_mail: Si queda una plaza libre, se la guardaremos y escribiremos a {email}.
waitlist_no_mail: No puedo enviar correos, pero el equipo ve su puesto en la lista y sus datos.
waitlist_not_needed: 'No hace falta esperar: hay horarios libres.'
waitlist_pointless: No lo ofrecemos a esa hora, así que no hay lista de espera.
waitlist_full: Lo siento, la lista de espera está completa.
waitlist_still: Todavía no ha quedado nada libre.
waitlist_held: "Ha quedado una plaza libre: {visit} el {when}. Se la guardamos hasta el {until}."
waitlist_taken: Aceptó la plaza que quedó libre para {service}, así que ya no está en esa lista de espera.
waitlist_over: Ya no está en la lista de espera de {service}.
waitlist_left: Le he quitado de la lista de espera de {service}.
waitlist_none: Este chat no tiene ningún puesto en la lista de espera. Si se apuntó de otra forma, alguien del equipo puede consultarlo.
times_zone: 'Zona horaria: {zone}.'
time_lost: Lo siento, ese horario acaba de ocuparse.
ask_confirm: '{visit}, el {when}. ¿Hago la reserva?'
ask_confirm_again: 'Aún no hay nada reservado: {visit}, el {when}. Confirme con el botón, o elija qué cambiar.'
ask_request: '{visit}, el {when}. El equipo debe aprobarlo primero. ¿Envío la solicitud?'
ask_hand_over: '{visit}, el {when}. Ahora mismo no puedo hacer la reserva ni guardarle el horario, pero el equipo sí puede reservarlo. ¿Les envío su solicitud?'
summary_differs: 'Cambios: {changes}.'
row_changed: '{label} ({value})'
row_gone: '{label} (se ha quitado)'
miss_at_summary: Perdone, no le he entendido, así que no he cambiado nada.
summary_changed: Algo ha cambiado desde que le pregunté. Revíselo de nuevo, por favor.
ask_what_to_change: Sin problema, aún no hay nada reservado. ¿Qué desea cambiar?
visit_with: '{service} con {staff}'
visit_for: '{visit} para {name}'
visit_seats: '{visit} ({seats} plazas)'
booked: ¡Reserva confirmada! Le esperamos el {when}.
requested: He enviado su solicitud para el {when}. Le guardamos el horario hasta que {business} responda.
not_booked_yet: 'Aún no hay reserva para {visit}, el {when}, y el horario no queda guardado.'
meeting_link: 'Conéctese aquí cuando sea la hora: {url}'
confirmation_coming: Le enviamos una confirmación a {email}.
request_approved: 'Buenas noticias: su solicitud ha sido aprobada. Tiene reservado: {visit}, el {when}.'
request_declined: Lo siento, su solicitud de {visit} para el {when} no sigue adelante. Puede probar con otro horario.
stands: 'Tiene reservado: {visit}, el {when}.'
stands_requested: Su solicitud de {visit} para el {when} espera la aprobación del equipo.
dropped: Sin problema, no he reservado nada.
dropped_this_one: Sin problema, he descartado esa.
ask_which_to_move: ¿Cuál desea cambiar?
ask_which_to_cancel: ¿Cuál desea cancelar?
ask_move: ¿Cambio {visit} al {when}?
ask_move_request: ¿Solicito cambiar {visit} al {when}? Perderá el horario anterior, y el equipo debe aprobar el nuevo.
ask_move_again: Aún no ha cambiado nada. Confirme para cambiar {visit} al {when}, o elija otro horario.
move_keeps_the_rest: Solo puedo cambiar el horario. Para lo demás, cancele y reserve de nuevo.
ask_cancel: ¿Cancelo {visit} del {when}?
ask_cancel_again: Aún no se ha cancelado nada. Elija si desea cancelar o mantener {visit} del {when}.
moved: 'Cambio hecho: {visit} es ahora el {when}.'
cancelled: 'Reserva cancelada: {visit}, el {when}.'
unchanged: Sin problema, no he cambiado nada.
ask_which_to_amend: ¿Cuál desea corregir?
ask_what_to_amend: ¿Qué desea corregir en {visit}, el {when}?
ask_new_address: ¿Cuál es la dirección correcta, con su código postal?
ask_amend: "Cambios para {visit} el {when}: {changes}. ¿Los aplico?"
ask_amend_again: "Aún no ha cambiado nada. Confirme para aplicar estos cambios: {changes}."
amended: "Hecho. He aplicado estos cambios: {changes}."
nothing_to_amend: Eso es lo que ya consta en su reserva.
too_late_to_amend: Falta muy poco para el {when} y ya no puedo cambiar eso.
seats_have_deposit: Esta reserva tiene un depósito, así que no puedo cambiar sus plazas.
seats_need_approval: Para añadir plazas hace falta la aprobación del equipo.
seats_not_free: Esa clase no tiene sitio para {seats}. El máximo que puedo darle es {most}.
note_added: Lo he añadido como nota a {visit} el {when}.
too_many_notes: Hoy no puedo añadir más notas, pero alguien del equipo sí puede.
too_late_to_move: Falta muy poco para el {when} y ya no puedo cambiar la reserva.
too_late_to_cancel: Falta muy poco para el {when} y ya no puedo cancelar la reserva.
booking_gone: Esa reserva se ha cancelado o ya ha pasado, así que no hay nada que cambiar.
ask_link_email: ¿Con qué correo hizo la reserva? Le enviaré un enlace para verla, cambiarla o cancelarla.
links_sent: Si {email} tiene una reserva próxima, recibirá un enlace para verla, cambiarla o cancelarla.
links_no_mail: No puedo enviar correos, y solo puedo mostrar una reserva en el chat donde se hizo.
change_needs_person: Alguien del equipo puede ayudarle con su reserva. ¿Se lo pido?
correction_needs_person: Alguien del equipo puede corregir su reserva. ¿Se lo pido?
ask_carry_on: Mientras tanto, puedo seguir con su reserva si lo desea.
ask_book_service: ¿Desea reservarlo?
row_service: Servicio
row_staff: Con
row_date: Fecha
row_time: Hora
row_arrival: Llegada
row_length: Duración
row_seats: Plazas
row_for: Para
row_booked_by: Reservado por
row_note: Nota
row_was: En lugar del
row_zone: Zona horaria
row_where: Lugar
row_address: Dirección
row_price: Precio
row_name: Nombre
row_email: Correo
row_phone: Teléfono
where_remote: En línea o por teléfono
photo_attached: Adjunta
agreed: Aceptado
summary_title: Su reserva
summary_title_move: Cambiar su reserva
summary_title_cancel: Cancelar su reserva
summary_title_amend: Corregir su reserva
booked_title: Reserva confirmada
moved_title: Reserva cambiada
cancelled_title: Reserva cancelada
requested_title: Solicitud enviada
chip_book: Reservar una cita
chip_book_another: Hacer otra reserva
chip_book_service: Reservar {service}
chip_carry_on: Seguir con la reserva
chip_anyone: Sin preferencia
chip_skip: Omitir
chip_photo: Añadir una foto
chip_agree: Acepto
chip_days: Elegir un día
chip_confirm: Confirmar reserva
chip_confirm_request: Enviar solicitud
chip_confirm_move: Sí, cambiarla
chip_confirm_cancel: Sí, cancelarla
chip_move_booking: Cambiar la reserva
chip_cancel_booking: Cancelar la reserva
chip_amend_booking: Cambiar datos
chip_confirm_amend: Sí, corregirla
chip_change_name: Mi nombre
chip_change_email: Mi correo electrónico
chip_change_phone: Mi teléfono
chip_book_for: Reservar para {name}
chip_book_other: Reservar para otra persona
chip_for_me: Es para mí
chip_add: Añadir un servicio
chip_add_service: Añadir {service}
chip_remove_service: Quitar {service}
chip_instead: Mejor {service}
chip_seats_more: Una plaza más
chip_seats_fewer: Una plaza menos
chip_waitlist: Apuntarme a la lista de espera
chip_waitlist_leave: Salir de la lista de espera
chip_waitlist_take: Aceptar la plaza
chip_change_attendee: Para quién es
chip_cancel: Dejarlo
chip_email_fix: Sí, {email}
chip_email_keep: No, dejarlo como lo escribí
chip_change: Cambiar algo
chip_change_when: Otro horario
chip_change_service: Otro servicio
chip_change_staff: Otra persona
chip_change_contact: Mis datos
chip_change_address: La dirección
chip_change_note: Añadir una nota
chip_services: Otra cosa
chip_keep: Dejarlo como está
photo_sent: Foto
