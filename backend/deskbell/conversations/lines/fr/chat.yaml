greeting: Bonjour ! Je suis l’assistant automatique de l’équipe {business}. Je peux prendre votre rendez-vous, répondre à vos questions ou prévenir quelqu’un.
greeting_then_book: Bonjour ! Je suis l’assistant automatique de l’équipe {business}. Prenons votre rendez-vous.
hello: Bonjour !
youre_welcome: Je vous en prie !
okay: Pas de problème.
how_can_i_help: Comment puis-je vous aider ?
anything_else: Puis-je vous aider pour autre chose ?
noted_for_team: Merci, je l’ai ajouté à cette conversation pour l’équipe.
photo_kept: Merci, j’ai joint la photo à cette conversation.
use_the_buttons: Je ne peux pas bien lire les messages écrits pour le moment, merci d’utiliser les boutons.
miss_once: Pardon, je n’ai pas compris.
miss_twice: Désolé, je n’ai toujours pas compris. Je peux prévenir quelqu’un si c’est plus simple.
miss_outside_flow: Pardon, je n’ai pas compris. Vous pouvez me poser une question ou prendre rendez-vous.
goodbye: À bientôt !
about_the_assistant: Je suis l’assistant automatique de {business}, pas une personne. Je peux prendre un rendez-vous, répondre à vos questions ou prévenir quelqu’un de l’équipe.
sorry_complaint: J’en suis désolé.
for_the_team: Je ne peux pas faire cela d’ici.
can_pass_on: Je peux transmettre à l’équipe.
glad: Cela fait plaisir, merci !
unknown_briefly: Je ne connais pas la réponse, désolé.
no_medical_advice: Je ne peux pas donner d’avis médical.
too_dear: Je comprends, mais je ne peux pas modifier un prix.
nearly_there: Nous y sommes presque.
come_back: Pas de problème. Nous restons à votre disposition.
come_back_to_book: Pas de problème. Rien n’est encore réservé, et vous pourrez reprendre ici plus tard.
not_listed: Je ne le vois pas dans notre liste. Vous pouvez réserver l’une de ces prestations, ou je peux demander à l’équipe.
which_fits: Je ne sais pas laquelle de ces prestations conviendrait. Choisissez la plus proche, ou je peux demander à l’équipe.
no_time_for_approval: Je ne peux pas dire quand exactement, désolé. Vous le saurez dès que l’équipe aura répondu à votre demande.
why_details: C’est pour organiser votre rendez-vous et vous joindre en cas de changement.
why_contact: C’est pour que l’équipe puisse vous prévenir une fois le problème réglé. Vous pouvez passer.
details_needed: Je ne peux pas réserver sans cela, mais quelqu’un de l’équipe le pourra peut-être.
pick_the_closest: Choisissez simplement ce qui s’en rapproche le plus.
times_to_come: Je vous montre les disponibilités dans un instant.
no_time_for_a_reply: Je ne peux pas dire quand exactement, désolé. L’équipe a cette conversation et quelqu’un vous répondra.
take_your_time: Prenez votre temps.
preview_not_booked: Comme il s’agit d’un aperçu, rien n’a été réservé, débité ni envoyé.
not_now: Je ne peux pas le faire à ce stade.
escalated: J’ai transmis à l’équipe, quelqu’un reviendra vers vous.
escalated_closed: 'J’ai transmis à l’équipe. Nous sommes fermés : quelqu’un reviendra vers vous après l’ouverture, {day} à {time}.'
escalated_urgent: J’ai signalé l’urgence à l’équipe, quelqu’un reviendra vers vous.
escalated_urgent_closed: 'J’ai signalé l’urgence à l’équipe. Nous rouvrons {day} à {time} : la réponse devra peut-être attendre jusque-là.'
escalated_already: L’équipe a déjà cette conversation, quelqu’un reviendra vers vous.
because_frustrated: Veuillez m’excuser pour ce désagrément.
because_not_understood: Veuillez m’excuser, je n’arrive pas à comprendre.
call_us: Vous pouvez aussi nous appeler au {phone}.
ask_callback: Comment vous joindre ? Merci de laisser votre nom et une adresse e-mail ou un numéro de téléphone.
ask_callback_again: À quelle adresse e-mail ou à quel numéro peut-on vous joindre ?
callback_noted: 'Merci, l’équipe vous contactera ici : {contact}.'
safety_title: La sécurité avant tout
fact_hours: "Nos horaires :\n{hours}"
fact_hours_on: '{day} : {hours}'
fact_open_on: 'Nous sommes ouverts {day} : {hours}.'
fact_closed_on: Nous sommes fermés {day}.
fact_address: 'Notre adresse : {address}.'
fact_phone: Vous pouvez nous appeler au {phone}.
fact_service: '{service} dure {duration} et coûte {price}.'
fact_service_free: '{service} dure {duration}, et c’est gratuit.'
fact_service_on_request: '{service} dure {duration}. Le prix est sur demande.'
fact_class: '{service} dure {duration} et coûte {price} par place.'
fact_timetable: 'Horaires : {times}.'
fact_together: 'En un seul rendez-vous : {duration}, {price}.'
fact_from: à partir de {least}
fact_services: "Voici ce que nous proposons :\n{services}"
fact_more: …et {count} de plus.
fact_staff: Vous pouvez réserver avec {staff}.
fact_remote: "{service} : en ligne ou par téléphone."
fact_in_person: "{service} : en personne."
fact_service_area: 'Notre zone d’intervention : {area}.'
fact_covered: Oui, nous desservons {place}.
fact_not_covered: 'Je ne trouve pas {place} dans notre zone d’intervention : {area}.'
area_codes: les codes postaux commençant par {codes}
fact_classes: "Notre planning habituel :\n{classes}"
unknown: Je n’ai malheureusement pas la réponse. Je peux demander à un membre de l’équipe.
nothing_more: C’est tout ce que j’ai à ce sujet.
unknown_statement: Je ne sais pas comment vous aider sur ce point, désolé. Je peux demander à quelqu’un de l’équipe.
unknown_escalated: Je ne sais pas, désolé, mais l’équipe a cette conversation et le verra.
suggest: Je n’en suis pas sûr, mais l’une de ces réponses pourrait vous aider.
suggest_one: Je n’en suis pas sûr, mais ceci pourrait vous aider.
suggest_or_team: La réponse se trouve peut-être ci-dessous. Sinon, je peux transmettre à l’équipe.
closest_entry: "Ce que j’ai de plus proche : « {title} »\n{text}"
closest_service: "Le plus proche dans notre liste : {fact}"
sounds_like: Cela ressemble à {service}. Souhaitez-vous réserver ?
phone_is_enough: Ce n’est pas grave. L’équipe a votre numéro et vous appellera.
web_answer: 'Trouvé sur le web, et non chez {business} : {answer}'
web_nothing: Je n’ai rien trouvé sur le web à ce sujet.
web_unavailable: Je ne peux pas chercher sur le web pour le moment. Vous pouvez désactiver la recherche et nous poser la question.
summary: "Voici où nous en sommes :\n{lines}"
summary_empty: Il n’y a encore rien à résumer.
summary_answered: 'Vous avez demandé « {question} » : {answer}'
summary_open: Vous avez demandé « {question} », et je n’avais pas de réponse sûre.
summary_booking: Vous avez commencé une réservation. Elle n’est pas encore confirmée.
summary_escalated: L’équipe a cette conversation et reviendra vers vous.
chip_human: Parler à quelqu’un
chip_summarize: Résumer

no_such_staff: "Je ne trouve personne du nom de {words} dans l'équipe."
no_such_day: "Le jour « {words} » n'existe pas."
one_visit_at_a_time: "Je ne peux réserver qu'une visite à la fois, commençons donc par la première. Vous pourrez ensuite réserver les autres, une par une."
unknown_but_bookable: "Je ne connais pas la réponse, désolé. Je peux demander à l'équipe, ou vous réserver {service}."
reopened: "Désolé, je croyais que c'était réglé. Continuons."
