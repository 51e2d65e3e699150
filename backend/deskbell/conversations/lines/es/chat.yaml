greeting: ¡Hola! Soy el asistente automático de {business}. Puedo hacerle una reserva, responder preguntas o avisar a alguien del equipo.
greeting_then_book: ¡Hola! Soy el asistente automático de {business}. Vamos a hacer su reserva.
hello: ¡Hola!
youre_welcome: ¡De nada!
okay: Sin problema.
how_can_i_help: ¿En qué puedo ayudarle?
anything_else: ¿Puedo ayudarle en algo más?
noted_for_team: Gracias, lo he añadido a este chat para el equipo.
photo_kept: Gracias, he guardado la foto en este chat.
use_the_buttons: Ahora mismo no puedo leer bien los mensajes escritos, así que use los botones, por favor.
miss_once: Perdone, no le he entendido.
miss_twice: Lo siento, sigo sin entenderlo. Puedo avisar a una persona si le resulta más fácil.
miss_outside_flow: Perdone, no le he entendido. Puede hacerme una pregunta o reservar una cita.
goodbye: ¡Hasta pronto!
about_the_assistant: Soy el asistente automático de {business}, no una persona. Puedo hacer reservas, responder preguntas o avisar a alguien del equipo.
sorry_complaint: Lo siento mucho.
for_the_team: Eso no puedo hacerlo desde aquí.
can_pass_on: Puedo pasárselo al equipo.
glad: ¡Nos alegra saberlo, gracias!
unknown_briefly: No sé la respuesta, lo siento.
no_medical_advice: No puedo dar consejos médicos.
too_dear: Lo entiendo, pero no puedo cambiar un precio.
nearly_there: Ya casi está.
come_back: Sin problema. Aquí estaremos cuando nos necesite.
come_back_to_book: Sin problema. Aún no hay nada reservado, y puede continuar aquí más tarde.
not_listed: No lo veo en nuestra lista. Puede reservar uno de estos servicios, o puedo preguntar al equipo.
which_fits: No sé cuál de estos servicios sería. Elija el que más se acerque, o puedo preguntar al equipo.
no_time_for_approval: No puedo decir cuándo exactamente, lo siento. Lo sabrá en cuanto el equipo responda a su solicitud.
why_details: Es para poder organizar la reserva y avisar si algo cambia.
why_contact: Es para que el equipo pueda avisarle cuando esté resuelto. Puede omitirlo.
details_needed: Sin ese dato no puedo reservar, pero quizá alguien del equipo sí pueda.
pick_the_closest: Basta con elegir lo que más se acerque.
times_to_come: Enseguida muestro las horas libres.
no_time_for_a_reply: No puedo decir cuándo exactamente, lo siento. El equipo tiene este chat y alguien responderá.
take_your_time: Tómese su tiempo.
preview_not_booked: Como esto es una vista previa, no se ha reservado, cobrado ni enviado nada.
not_now: No puedo hacer eso en este momento.
escalated: Se lo he pasado al equipo, y alguien le responderá.
escalated_closed: Se lo he pasado al equipo. Ahora está cerrado, así que le responderán cuando abramos, {day} a las {time}.
escalated_urgent: He avisado al equipo de que es urgente, y alguien le responderá.
escalated_urgent_closed: He avisado al equipo de que es urgente. No abrimos hasta {day} a las {time}, así que la respuesta podría esperar hasta entonces.
escalated_already: El equipo ya tiene este chat, y alguien le responderá.
because_frustrated: Lamento las molestias.
because_not_understood: Lo siento, no consigo entenderle.
call_us: También puede llamarnos al {phone}.
ask_callback: ¿Cómo pueden contactarle? Deje su nombre y un correo o un teléfono, por favor.
ask_callback_again: ¿En qué correo o teléfono pueden contactarle?
callback_noted: Gracias, el equipo le contactará en {contact}.
safety_title: La seguridad es lo primero
fact_hours: "Nuestro horario:\n{hours}"
fact_hours_on: '{day}: {hours}'
fact_open_on: 'Abrimos {day}: {hours}.'
fact_closed_on: No abrimos {day}.
fact_address: Estamos en {address}.
fact_phone: Puede llamarnos al {phone}.
fact_service: '{service} dura {duration} y cuesta {price}.'
fact_service_free: '{service} dura {duration} y es gratis.'
fact_service_on_request: '{service} dura {duration}. Precio a consultar.'
fact_class: '{service} dura {duration} y cuesta {price} por plaza.'
fact_timetable: 'Horario: {times}.'
fact_together: 'En una sola cita: {duration}, {price}.'
fact_from: desde {least}
fact_services: "Esto es lo que ofrecemos:\n{services}"
fact_more: …y {count} más.
fact_staff: Puede reservar con {staff}.
fact_remote: "{service}: en línea o por teléfono."
fact_in_person: "{service}: en persona."
fact_service_area: 'Nuestra zona de servicio: {area}.'
fact_covered: Sí, damos servicio en {place}.
fact_not_covered: 'No encuentro {place} en nuestra zona de servicio: {area}.'
area_codes: los códigos postales que empiezan por {codes}
fact_classes: "Nuestro horario habitual:\n{classes}"
unknown: Lo siento, no sé la respuesta. Puedo preguntar a alguien del equipo.
nothing_more: Es todo lo que tengo sobre eso.
unknown_statement: No sé cómo ayudar con eso, lo siento. Puedo preguntar a alguien del equipo.
unknown_escalated: No lo sé, lo siento, pero el equipo tiene este chat y lo verá.
suggest: No estoy seguro, pero quizá busque algo de esto.
suggest_one: No estoy seguro, pero quizá busque esto.
suggest_or_team: Puede que la respuesta esté aquí abajo. Si no, puedo pasárselo al equipo.
closest_entry: "Lo más parecido que tengo es «{title}»\n{text}"
closest_service: "Lo más parecido en nuestra lista: {fact}"
sounds_like: Parece que necesita {service}. ¿Quiere reservarlo?
phone_is_enough: No pasa nada. El equipo tiene su número y le llamará.
web_answer: 'De la web, no de {business}: {answer}'
web_nothing: No he encontrado nada en la web sobre eso.
web_unavailable: Ahora no puedo buscar en la web. Puede desactivar la búsqueda y preguntarnos a nosotros.
summary: "Esto es lo que llevamos:\n{lines}"
summary_empty: Todavía no hay nada que resumir.
summary_answered: 'Preguntó «{question}»: {answer}'
summary_open: Preguntó «{question}», y no tuve una respuesta segura.
summary_booking: Ha empezado una reserva. Aún no está confirmada.
summary_escalated: El equipo tiene este chat y le responderá.
chip_human: Hablar con una persona
chip_summarize: Resumir

no_such_staff: "No encuentro a nadie que se llame {words} en el equipo."
no_such_day: "El día «{words}» no existe."
one_visit_at_a_time: "Solo puedo reservar una visita cada vez, así que empecemos por la primera. Después podrá reservar las demás, una a una."
unknown_but_bookable: "No sé la respuesta, lo siento. Puedo preguntar al equipo o reservarle {service}."
reopened: "Perdone, lo di por resuelto. Sigamos."
