offer_agent_help: Puedo ayudarle a resolverlo en el modo Agente. ¿Lo activo?
offer_agent_ticket: Puedo crear un ticket con usted en el modo Agente. ¿Lo activo?
agent_on: Está en el modo Agente. Puedo ayudarle a resolver un problema o crear un ticket.
agent_unavailable: El modo Agente no está disponible ahora. Aún puede preguntar, reservar o hablar con una persona.
case_help: Ayuda con un problema
case_ticket: Creación de un ticket
still_on_it: Sigo en ello, y le avisaré en cuanto sepa más.
cancelled_help: Sin problema, lo dejo aquí.
cancelled_ticket: Sin problema, no se ha enviado nada.
ask_problem: ¿Qué problema tiene? Si ve un mensaje o código de error, péguelo aquí.
ask_problem_more: ¿Puede contarme algo más? ¿Qué estaba haciendo y qué vio exactamente?
ask_product: ¿De qué producto se trata?
ask_cause: ¿Cuál de estos se parece más?
ask_one_cause: ¿Es este?
looking_further: Sigo buscando…
looks_like: 'Parece un problema conocido: {problem}.'
issue_known: 'El equipo ya está al tanto: {reference}, {title}.'
try_this: Pruebe esto y dígame qué tal, por favor.
ask_solved: ¿Se ha resuelto?
ask_go_ahead: Puedo hacerlo por usted. ¿Sigo adelante?
running_tool: 'En curso: {tool}…'
awaiting_approval: Alguien del equipo debe aprobarlo primero. Ya lo he pedido, y seguiré aquí en cuanto lo aprueben.
approved: 'Aprobado. En curso: {tool}…'
verifying: 'Estoy comprobando que ha funcionado: {check}'
not_verified: No he podido confirmar que haya funcionado.
fixed_verified: Está resuelto, y lo he comprobado por nuestra parte.
fixed_said_so: Me alegra que ya funcione.
fixed_unconfirmed: No he podido confirmarlo por nuestra parte, así que me guío por lo que me ha dicho.
check_still_fails: Nuestra comprobación sigue mostrando el problema, así que aún no puedo darlo por resuelto.
check_failed: Me ha dicho que funciona, pero nuestra comprobación sigue mostrando el problema.
no_fix_yet: Todavía no tengo una solución que ofrecerle.
detail_noted: Gracias, tomo nota.
ask_ticket_or_person: Hasta aquí puedo llegar. ¿Preparo un borrador de ticket para el equipo? También puede hablar con una persona.
already_tried: "Ya se ha probado:"
fix_title: Solución propuesta
row_problem: Problema
row_cause: Causa probable
row_action: Acción
row_check: Cómo lo sabremos
follow_the_steps: Siga estos pasos.
check_by_trying: Inténtelo de nuevo y dígame si funciona.
ask_link: Puede que el equipo ya esté al tanto. ¿Es el mismo problema?
linked: He añadido su aviso a {reference}, para que el equipo sepa que también le afecta.
ask_ticket_details: ¿Cuándo empezó y qué ha probado hasta ahora?
ask_ticket_contact: ¿Cómo puede contactarle el equipo? Deje su nombre y un correo, por favor.
ask_ticket_edit: Envíeme la descripción tal como desea que quede.
ask_ticket_context: ¿Qué desea añadir?
review_draft: Este es su ticket. No se envía hasta que pulse «Enviar el ticket».
draft_title: Revise su ticket
ticket_untitled: Una solicitud desde el chat
row_title: Título
filed: Lo he registrado como {reference}, y el equipo se pondrá en contacto.
filed_no_contact: Lo he registrado como {reference}. El equipo responderá en este chat.
because_critical: Parece grave.
because_unsafe: No puedo hacerlo de forma segura desde aquí.
because_tool_failed: Algo que necesitaba no ha respondido como debía.
because_cannot_do: Eso debe valorarlo una persona.
because_defect: Puede que sea un fallo nuestro.
because_runbook_exhausted: Eso es todo lo que sé probar.
because_no_knowledge: No tengo una solución para esto.
because_low_confidence: No tengo tan clara la causa como para proponer una solución.
because_unidentified: No he logrado dar con la causa.
staff_joined: Alguien del equipo se ha unido a este chat.
staff_joined_by_name: '{name} se ha unido a este chat.'
handed_back: Vuelve a hablar con el asistente automático.
staff_replied_subject: Una respuesta de {business}
staff_replied: Ya había salido del chat cuando respondimos.
staff_replied_closing: Puede responder a este correo o volver al chat de nuestra web.
chip_agent: Pasar al modo Agente
chip_get_help: Obtener ayuda
chip_create_ticket: Crear un ticket
chip_cancel_case: Cancelar
chip_solved: Se ha resuelto
chip_not_it: No es mi caso
chip_failed: Lo probé, sin éxito
chip_other: No, es otra cosa
chip_unknown: No lo sé
chip_go: Adelante
chip_decline: No, gracias
chip_file_ticket: Enviar el ticket
chip_edit_draft: Editar antes
chip_saved_draft: He guardado mis cambios
chip_add_context: Añadir más detalles
