# The stock templates' texts, by their English.
texts:
  "Vehicle": "Véhicule"
  "What's the vehicle? Its make, model and year are enough.":
    "De quel véhicule s’agit-il ? La marque, le modèle et l’année suffisent."
  "Symptom": "Symptôme"
  "Have you noticed anything, such as a noise, a smell or a warning light?":
    "Avez-vous remarqué quelque chose, comme un bruit, une odeur ou un voyant ?"
  "What does your vehicle need?": "De quoi votre véhicule a-t-il besoin ?"
  "Book my car in": "Prendre rendez-vous au garage"
  "You're booked! Please bring the vehicle on {when}.":
    "C’est réservé ! Merci d’amener le véhicule le {when}."
  "What do you charge?": "Quels sont vos tarifs ?"
  "When are you open?": "Quand êtes-vous ouverts ?"
  "Don't drive it. If you are on the road, stop somewhere safe, switch on the hazard lights and call for recovery.":
    "Ne roulez pas. Si vous êtes sur la route, arrêtez-vous en lieu sûr, allumez les feux de détresse et appelez une dépanneuse."
  "Switch off the engine and get everyone well away from the vehicle and the traffic. If there is smoke or fire, call your local emergency number.":
    "Coupez le moteur et éloignez tout le monde du véhicule et de la circulation. En cas de fumée ou de feu, appelez le numéro d’urgence."
  "Topic": "Sujet"
  "In a sentence or two, what would you like help with?":
    "En une ou deux phrases, sur quoi souhaitez-vous de l’aide ?"
  "Team size": "Taille de l’équipe"
  "How many people work in your organisation?": "Combien de personnes travaillent dans votre organisation ?"
  "Just me": "Moi uniquement"
  "Up to 50": "Jusqu’à 50"
  "More than 50": "Plus de 50"
  "Which kind of meeting would you like?": "Quel type de rendez-vous souhaitez-vous ?"
  "Book a call": "Réserver un appel"
  "You're booked! Speak to you on {when}.": "C’est réservé ! Nous nous parlerons le {when}."
  "What do you offer?": "Que proposez-vous ?"
  "If anyone is in danger, call your local emergency number now. Please don't wait for a reply here.":
    "Si quelqu’un est en danger, appelez immédiatement le numéro d’urgence. N’attendez pas de réponse ici."
  "Patient": "Patient"
  "Is this for a new patient, or someone we've seen before?":
    "Est-ce pour un nouveau patient, ou pour une personne déjà venue ?"
  "New patient": "Nouveau patient"
  "Please come ten minutes early, with a list of any medicines taken.":
    "Merci de venir dix minutes en avance, avec la liste des médicaments pris."
  "Been before": "Déjà patient"
  "Pain": "Douleur"
  "Is there any pain or swelling at the moment?": "Y a-t-il une douleur ou un gonflement en ce moment ?"
  "No pain": "Aucune douleur"
  "Some pain": "Légère douleur"
  "Severe pain or swelling": "Forte douleur ou gonflement"
  "I can't give medical advice, so I'm alerting the team. If it becomes hard to breathe or swallow, call your local emergency number.":
    "Je ne peux pas donner d’avis médical, j’alerte donc l’équipe. S’il devient difficile de respirer ou d’avaler, appelez le numéro d’urgence."
  "What kind of appointment do you need?": "De quel type de rendez-vous avez-vous besoin ?"
  "What's the patient's name?": "Quel est le nom du patient ?"
  "Patient's name": "Nom du patient"
  "What are your prices?": "Quels sont vos prix ?"
  "Call your local emergency number or go to an emergency department now. Please don't wait for a reply here.":
    "Appelez immédiatement le numéro d’urgence ou allez aux urgences. N’attendez pas de réponse ici."
  "Waiver": "Décharge"
  "One last thing: everyone you book for takes part at their own risk, and will tell the teacher about any injury, condition or pregnancy. Do you agree?":
    "Une dernière chose : chaque personne pour qui vous réservez participe à ses propres risques, et signalera au professeur toute blessure, maladie ou grossesse. Acceptez-vous ?"
  "Which class would you like?": "Quel cours souhaitez-vous ?"
  "Book a class": "Réserver un cours"
  "Here are the next classes. Pick one, or tell me what suits you.":
    "Voici les prochains cours. Choisissez-en un, ou un autre jour."
  "It isn't on {day}. These are the nearest classes.":
    "Il n’y a pas de cours {day}. Voici les plus proches."
  "Teacher": "Professeur"
  "What is your timetable?": "Quel est le planning des cours ?"
  "Where are you?": "Où êtes-vous situés ?"
  "Stop exercising and call your local emergency number now. Please don't wait for a reply here.":
    "Arrêtez l’exercice et appelez immédiatement le numéro d’urgence. N’attendez pas de réponse ici."
  "What are your opening hours?": "Quels sont vos horaires ?"
  "What would you like to have done?": "Quelle prestation souhaitez-vous ?"
  "Do you have a favourite stylist?": "Avez-vous une préférence pour la personne qui vous coiffe ?"
  "Stylist": "Avec"
  "What else would you like to have done?": "Quelle autre prestation souhaitez-vous ?"
  "Rinse off any product with plenty of cool water. If there is swelling, trouble breathing or product in an eye, call your local emergency number now. Please don't wait for a reply here.":
    "Rincez tout produit abondamment à l’eau fraîche. En cas de gonflement, de gêne respiratoire ou de produit dans l’œil, appelez immédiatement le numéro d’urgence. N’attendez pas de réponse ici."
  "What would you like to cover on the call?": "Que souhaitez-vous aborder pendant l’appel ?"
  "Hi! I'm the automated assistant at {business}. I can answer questions, help you fix a problem, or book a call with the team.":
    "Bonjour ! Je suis l’assistant automatique de l’équipe {business}. Je peux répondre à vos questions, vous aider à résoudre un problème ou réserver un appel."
  "Urgency": "Urgence"
  "How urgent is it?": "Quel est le degré d’urgence ?"
  "Emergency": "C’est une urgence"
  "If water is escaping, turn it off at the main valve and keep away from wet sockets and switches.":
    "Si de l'eau s'échappe, fermez le robinet d'arrêt général et ne touchez pas aux prises ni aux interrupteurs mouillés."
  "Keep everyone away from anything that looks unsafe. If anyone is in danger, call your local emergency number.":
    "Tenez tout le monde à l’écart de ce qui semble dangereux. Si quelqu’un est en danger, appelez le numéro d’urgence local."
  "If the heating is off, keep one room warm and check on anyone very young, old or unwell. Never heat a room with an oven or a barbecue.":
    "Si le chauffage est en panne, gardez une pièce au chaud et veillez sur les bébés et les personnes âgées ou malades. Ne chauffez jamais une pièce avec un four ou un barbecue."
  "Don't touch anything damaged, hot or wet. Switch off the power at the mains only if that is safe and dry.":
    "Ne touchez à rien d’abîmé, de chaud ou de mouillé. Coupez le courant au disjoncteur seulement si c’est sans danger et au sec."
  "In the next few days": "Dans les prochains jours"
  "No rush": "Rien ne presse"
  "Address": "Adresse"
  "What's the address of the job, with its postal code?":
    "Quelle est l’adresse de l’intervention, avec le code postal ?"
  "Photo": "Photo"
  "A photo helps us bring the right parts. Would you like to add one?":
    "Une photo nous aide à apporter les bonnes pièces. Souhaitez-vous en ajouter une ?"
  "What do you need help with?": "Pour quoi avez-vous besoin d’aide ?"
  "We can help with {services}. Which is closest?":
    "Nous pouvons intervenir pour : {services}. Qu’est-ce qui s’en rapproche le plus ?"
  "Book a visit": "Réserver une intervention"
  "You're booked! We'll be with you on {when}.": "C’est réservé ! Nous viendrons le {when}."
  "Which areas do you cover?": "Où intervenez-vous ?"
  "If you smell gas, leave the building now and leave the door open. Don't touch switches or light anything. From outside, call your gas emergency line or your local emergency number.":
    "Si vous sentez le gaz, quittez immédiatement le bâtiment en laissant la porte ouverte. Ne touchez à aucun interrupteur et n’allumez rien. Une fois dehors, appelez le service d’urgence gaz ou le numéro d’urgence."
  "If a carbon monoxide alarm is sounding, or anyone feels dizzy or sick, get everyone into fresh air now and call your local emergency number. Don't go back in until you are told it is safe.":
    "Si un détecteur de monoxyde de carbone sonne, ou si quelqu’un a des vertiges ou des nausées, faites sortir tout le monde à l’air libre et appelez immédiatement le numéro d’urgence. Ne rentrez pas avant qu’on vous dise que c’est sans danger."
  "Keep away from it. Switch off the power at the mains only if that is safe and dry. If there is smoke or fire, or anyone is hurt, get out and call your local emergency number.":
    "Ne vous approchez pas. Coupez le courant au disjoncteur seulement si c’est sans danger et au sec. En cas de fumée, de feu ou de blessé, sortez et appelez le numéro d’urgence."

# Heard wherever a template listens for the English phrase, with or without accents.
phrases:
  brakes failed: [freins ont lâché, plus de freins]
  brakes don't work: [freins ne marchent, freins ne fonctionnent, ne freine plus]
  pedal goes to the floor: [pédale va au plancher]
  steering failed: [direction a lâché, direction bloquée]
  on fire: [en feu, pris feu, incendie]
  smoke coming: [de la fumée]
  fuel leak: [fuite d'essence, fuite de carburant]
  smell petrol: [odeur d'essence, sent l'essence]
  chest pain: [douleur à la poitrine, douleur dans la poitrine, douleur thoracique, mal à la poitrine]
  can't breathe: [pas respirer, plus respirer, pas à respirer, plus à respirer, ne respire plus]
  kill myself: [me tuer, me suicider]
  end my life: [fin à mes jours]
  suicidal: [suicidaire, suicidaires, suicide]
  hard to breathe: [mal à respirer]
  can't swallow: [pas avaler, plus avaler, pas à avaler, plus à avaler]
  hard to swallow: [mal à avaler]
  won't stop bleeding: [n'arrête pas de saigner, saignement ne s'arrête pas]
  broken jaw: [mâchoire cassée]
  overdose: [surdose]
  fainted: [évanoui, évanouie]
  collapsed: [effondré, effondrée]
  unconscious: [inconscient, inconsciente, perdu connaissance]
  allergic reaction: [réaction allergique]
  chemical burn: [brûlure chimique]
  scalp is burning: [cuir chevelu brûle, cuir chevelu me brûle]
  face is swollen: [visage gonflé, visage est gonflé, visage gonfle, visage enflé]
  dye in my eye: [teinture dans l'œil, teinture dans l'oeil, teinture dans les yeux]
  bleach in my eye: [décolorant dans l'œil, décolorant dans l'oeil, décolorant dans les yeux]
  smell gas: [sent le gaz, sens le gaz, sens du gaz]
  gas smell: [odeur de gaz, l'odeur de gaz, l'odeur du gaz]
  gas leak: [fuite de gaz]
  rotten eggs: [œuf pourri, l'œuf pourri, d'œuf pourri, l'oeuf pourri, d'oeuf pourri]
  carbon monoxide alarm: [alarme de monoxyde, alarme monoxyde]
  monoxide detector: [détecteur de monoxyde]
  monoxide poisoning: [intoxication au monoxyde, fuite de monoxyde]
  sparks: [étincelles]
  electric shock: [choc électrique, décharge électrique]
  burning smell: [odeur de brûlé, sent le brûlé]
  water in the fuse box: [l'eau dans le tableau électrique]
  emergency: [une urgence]
  flooding: [inondation, inondé, inondée]
  burst: [tuyau a éclaté, tuyau éclaté, canalisation a éclaté]
  water everywhere: [l'eau partout]
  severe pain: [forte douleur, douleur intense, très mal aux dents]
  unbearable: [insupportable]
  swollen: [gonflée, enflé, enflée]
  abscess: [abcès]
