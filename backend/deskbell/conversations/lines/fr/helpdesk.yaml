offer_agent_help: Je peux chercher une solution avec vous en mode Agent. Dois-je l’activer ?
offer_agent_ticket: Je peux créer un ticket avec vous en mode Agent. Dois-je l’activer ?
agent_on: Vous êtes en mode Agent. Je peux vous aider à résoudre un problème ou créer un ticket.
agent_unavailable: Le mode Agent est indisponible pour le moment. Vous pouvez toujours poser une question, réserver ou parler à quelqu’un.
case_help: Demande d’aide
case_ticket: Création d’un ticket
still_on_it: Je m’en occupe toujours, et je vous préviens dès que j’en sais plus.
cancelled_help: Pas de problème, je m’arrête là.
cancelled_ticket: Pas de problème, rien n’a été envoyé.
ask_problem: Quel est le problème ? Si vous voyez un message ou un code d’erreur, collez-le ici.
ask_problem_more: Pouvez-vous m’en dire plus ? Que faisiez-vous, et qu’avez-vous vu exactement ?
ask_product: De quel produit s’agit-il ?
ask_cause: Lequel de ces cas est le plus proche ?
ask_one_cause: Est-ce celui-ci ?
looking_further: Je poursuis mes recherches…
looks_like: 'Cela ressemble à un problème connu : {problem}.'
issue_known: 'L’équipe est déjà au courant : {reference}, {title}.'
try_this: Essayez ceci, et dites-moi ce que cela donne.
ask_solved: Cela a-t-il résolu le problème ?
ask_go_ahead: Je peux le faire pour vous. Dois-je continuer ?
running_tool: 'En cours : {tool}…'
awaiting_approval: Un membre de l’équipe doit d’abord donner son accord. Je l’ai demandé, et je reprendrai ici dès que ce sera fait.
approved: 'Accord obtenu. En cours : {tool}…'
verifying: 'Je vérifie que cela a fonctionné : {check}'
not_verified: Je n’ai pas pu confirmer que cela a fonctionné.
fixed_verified: C’est résolu, et je l’ai vérifié de notre côté.
fixed_said_so: Tant mieux si cela fonctionne à présent.
fixed_unconfirmed: Je n’ai pas pu le confirmer de notre côté, je me fie donc à ce que vous m’avez dit.
check_still_fails: Notre vérification montre toujours le problème, je ne peux donc pas encore le considérer comme résolu.
check_failed: Vous m’avez dit que cela fonctionne, mais notre vérification montre toujours le problème.
no_fix_yet: Je n’ai pas encore de solution à vous proposer.
detail_noted: Merci, c’est noté.
ask_ticket_or_person: Je ne peux pas aller plus loin. Voulez-vous que je prépare un ticket pour l’équipe ? Vous pouvez aussi parler à quelqu’un.
already_tried: "Déjà essayé :"
fix_title: Solution proposée
row_problem: Problème
row_cause: Cause probable
row_action: Action
row_check: Vérification
follow_the_steps: Suivez ces étapes.
check_by_trying: Réessayez, et dites-moi si cela fonctionne.
ask_link: L’équipe est peut-être déjà au courant. Est-ce le même problème ?
linked: J’ai ajouté votre signalement à {reference}, pour que l’équipe sache que cela vous concerne aussi.
ask_ticket_details: Quand cela a-t-il commencé, et qu’avez-vous déjà essayé ?
ask_ticket_contact: Comment l’équipe peut-elle vous joindre ? Merci de laisser votre nom et une adresse e-mail.
ask_ticket_edit: Envoyez-moi la description telle que vous la souhaitez.
ask_ticket_context: Que souhaitez-vous ajouter ?
review_draft: Voici votre ticket. Rien ne part tant que vous n’avez pas choisi « Envoyer le ticket ».
draft_title: Vérifiez votre ticket
ticket_untitled: Une demande depuis le chat
row_title: Titre
filed: Je l’ai enregistré sous la référence {reference}, et l’équipe vous contactera.
filed_no_contact: Je l’ai enregistré sous la référence {reference}. L’équipe répondra dans cette conversation.
because_critical: Cela semble sérieux.
because_unsafe: Je ne peux pas le faire d’ici en toute sécurité.
because_tool_failed: Un outil dont j’avais besoin n’a pas répondu comme prévu.
because_cannot_do: Cela demande l’avis d’une personne.
because_defect: Le problème vient peut-être de chez nous.
because_runbook_exhausted: J’ai essayé tout ce que je connais.
because_no_knowledge: Je n’ai pas de solution à proposer.
because_low_confidence: Je ne suis pas assez sûr de la cause pour proposer une solution.
because_unidentified: Je n’ai pas réussi à cerner le problème.
staff_joined: Un membre de l’équipe a rejoint la conversation.
staff_joined_by_name: '{name} a rejoint la conversation.'
handed_back: Vous êtes de nouveau avec l’assistant automatique.
staff_replied_subject: '{business} vous a répondu'
staff_replied: Vous aviez quitté la conversation quand nous avons répondu.
staff_replied_closing: Vous pouvez répondre à cet e-mail ou revenir à la conversation sur notre site.
chip_agent: Passer en mode Agent
chip_get_help: Obtenir de l’aide
chip_create_ticket: Créer un ticket
chip_cancel_case: Annuler
chip_solved: C’est résolu
chip_not_it: Ce n’est pas mon cas
chip_failed: Essayé, sans succès
chip_other: Non, autre chose
chip_unknown: Je ne sais pas
chip_go: Allez-y
chip_decline: Non, merci
chip_file_ticket: Envoyer le ticket
chip_edit_draft: Modifier d’abord
chip_saved_draft: Modifications enregistrées
chip_add_context: Ajouter des précisions
