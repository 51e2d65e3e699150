# The stock templates' texts, by their English.
texts:
  "Vehicle": "Vehículo"
  "What's the vehicle? Its make, model and year are enough.":
    "¿Qué vehículo es? Basta con la marca, el modelo y el año."
  "Symptom": "Síntoma"
  "Have you noticed anything, such as a noise, a smell or a warning light?":
    "¿Ha notado algo, como un ruido, un olor o un testigo encendido?"
  "What does your vehicle need?": "¿Qué necesita su vehículo?"
  "Book my car in": "Pedir cita en el taller"
  "You're booked! Please bring the vehicle on {when}.":
    "¡Reserva confirmada! Traiga el vehículo el {when}."
  "What do you charge?": "¿Cuánto cobran?"
  "When are you open?": "¿Cuándo abren?"
  "Don't drive it. If you are on the road, stop somewhere safe, switch on the hazard lights and call for recovery.":
    "No lo conduzca. Si está en la carretera, pare en un lugar seguro, encienda las luces de emergencia y llame a la grúa."
  "Switch off the engine and get everyone well away from the vehicle and the traffic. If there is smoke or fire, call your local emergency number.":
    "Apague el motor y aleje a todos del vehículo y del tráfico. Si hay humo o fuego, llame al número de emergencias."
  "Topic": "Tema"
  "In a sentence or two, what would you like help with?":
    "En una o dos frases, ¿con qué necesita ayuda?"
  "Team size": "Tamaño del equipo"
  "How many people work in your organisation?": "¿Cuántas personas trabajan en su organización?"
  "Just me": "Solo yo"
  "Up to 50": "Hasta 50"
  "More than 50": "Más de 50"
  "Which kind of meeting would you like?": "¿Qué tipo de reunión desea?"
  "Book a call": "Reservar una llamada"
  "You're booked! Speak to you on {when}.": "¡Reserva confirmada! Hablamos el {when}."
  "What do you offer?": "¿Qué ofrecen?"
  "If anyone is in danger, call your local emergency number now. Please don't wait for a reply here.":
    "Si alguien está en peligro, llame ahora al número de emergencias. No espere una respuesta aquí."
  "Patient": "Paciente"
  "Is this for a new patient, or someone we've seen before?":
    "¿Es para un paciente nuevo o para alguien a quien ya hemos atendido?"
  "New patient": "Paciente nuevo"
  "Please come ten minutes early, with a list of any medicines taken.":
    "Venga diez minutos antes, por favor, con una lista de los medicamentos que tome."
  "Been before": "Ya es paciente"
  "Pain": "Dolor"
  "Is there any pain or swelling at the moment?": "¿Hay dolor o hinchazón en este momento?"
  "No pain": "Sin dolor"
  "Some pain": "Algo de dolor"
  "Severe pain or swelling": "Dolor intenso o hinchazón"
  "I can't give medical advice, so I'm alerting the team. If it becomes hard to breathe or swallow, call your local emergency number.":
    "No puedo dar consejo médico, así que aviso al equipo. Si le cuesta respirar o tragar, llame al número de emergencias."
  "What kind of appointment do you need?": "¿Qué tipo de cita necesita?"
  "What's the patient's name?": "¿Cómo se llama el paciente?"
  "Patient's name": "Nombre del paciente"
  "What are your prices?": "¿Qué precios tienen?"
  "Call your local emergency number or go to an emergency department now. Please don't wait for a reply here.":
    "Llame ahora al número de emergencias o acuda a urgencias. No espere una respuesta aquí."
  "Waiver": "Exención de responsabilidad"
  "One last thing: everyone you book for takes part at their own risk, and will tell the teacher about any injury, condition or pregnancy. Do you agree?":
    "Una última cosa: todas las personas para las que reserva participan bajo su propia responsabilidad, e informarán al profesor de cualquier lesión, enfermedad o embarazo. ¿Acepta?"
  "Which class would you like?": "¿Qué clase desea?"
  "Book a class": "Reservar una clase"
  "Here are the next classes. Pick one, or tell me what suits you.":
    "Estas son las próximas clases. Elija una, o escoja otro día."
  "It isn't on {day}. These are the nearest classes.":
    "No hay clase {day}. Estas son las más cercanas."
  "Teacher": "Profesor/a"
  "What is your timetable?": "¿Cuál es el horario de clases?"
  "Where are you?": "¿Dónde están?"
  "Stop exercising and call your local emergency number now. Please don't wait for a reply here.":
    "Deje de hacer ejercicio y llame ahora al número de emergencias. No espere una respuesta aquí."
  "What are your opening hours?": "¿Cuál es su horario?"
  "What would you like to have done?": "¿Qué desea hacerse?"
  "Do you have a favourite stylist?": "¿Tiene estilista de preferencia?"
  "Stylist": "Estilista"
  "What else would you like to have done?": "¿Qué más desea hacerse?"
  "Rinse off any product with plenty of cool water. If there is swelling, trouble breathing or product in an eye, call your local emergency number now. Please don't wait for a reply here.":
    "Enjuague cualquier producto con abundante agua fresca. Si hay hinchazón, dificultad para respirar o producto en un ojo, llame ahora al número de emergencias. No espere una respuesta aquí."
  "What would you like to cover on the call?": "¿Qué desea tratar en la llamada?"
  "Hi! I'm the automated assistant at {business}. I can answer questions, help you fix a problem, or book a call with the team.":
    "¡Hola! Soy el asistente automático de {business}. Puedo responder preguntas, ayudarle a resolver un problema o reservar una llamada con el equipo."
  "Urgency": "Urgencia"
  "How urgent is it?": "¿Es muy urgente?"
  "Emergency": "Es una emergencia"
  "If water is escaping, turn it off at the main valve and keep away from wet sockets and switches.":
    "Si sale agua, cierre la llave de paso y no toque enchufes ni interruptores mojados."
  "Keep everyone away from anything that looks unsafe. If anyone is in danger, call your local emergency number.":
    "Mantenga a todos lejos de lo que parezca inseguro. Si alguien corre peligro, llame al número de emergencias local."
  "If the heating is off, keep one room warm and check on anyone very young, old or unwell. Never heat a room with an oven or a barbecue.":
    "Si no hay calefacción, mantenga caliente una habitación y esté pendiente de bebés, mayores y enfermos. Nunca caliente una habitación con el horno o una barbacoa."
  "Don't touch anything damaged, hot or wet. Switch off the power at the mains only if that is safe and dry.":
    "No toque nada dañado, caliente o mojado. Corte la corriente en el cuadro general solo si es seguro y está seco."
  "In the next few days": "En los próximos días"
  "No rush": "Sin prisa"
  "Address": "Dirección"
  "What's the address of the job, with its postal code?":
    "¿Cuál es la dirección del trabajo, con su código postal?"
  "Photo": "Foto"
  "A photo helps us bring the right parts. Would you like to add one?":
    "Una foto nos ayuda a llevar las piezas adecuadas. ¿Desea añadir una?"
  "What do you need help with?": "¿Con qué necesita ayuda?"
  "We can help with {services}. Which is closest?":
    "Podemos ayudarle con {services}. ¿Qué se acerca más?"
  "Book a visit": "Reservar una visita"
  "You're booked! We'll be with you on {when}.": "¡Reserva confirmada! Iremos el {when}."
  "Which areas do you cover?": "¿En qué zonas trabajan?"
  "If you smell gas, leave the building now and leave the door open. Don't touch switches or light anything. From outside, call your gas emergency line or your local emergency number.":
    "Si huele a gas, salga ahora del edificio y deje la puerta abierta. No toque interruptores ni encienda nada. Desde fuera, llame a urgencias del gas o al número de emergencias."
  "If a carbon monoxide alarm is sounding, or anyone feels dizzy or sick, get everyone into fresh air now and call your local emergency number. Don't go back in until you are told it is safe.":
    "Si suena una alarma de monóxido de carbono, o alguien tiene mareos o náuseas, saque a todos al aire libre ahora y llame al número de emergencias. No vuelva a entrar hasta que le digan que es seguro."
  "Keep away from it. Switch off the power at the mains only if that is safe and dry. If there is smoke or fire, or anyone is hurt, get out and call your local emergency number.":
    "No se acerque. Corte la corriente en el cuadro general solo si es seguro y está seco. Si hay humo o fuego, o alguien está herido, salga y llame al número de emergencias."

# Heard wherever a template listens for the English phrase, with or without accents.
phrases:
  brakes failed: [fallan los frenos, fallaron los frenos, fallado los frenos, sin frenos]
  brakes don't work: [frenos no funcionan, no frena]
  pedal goes to the floor: [pedal se va al fondo]
  steering failed: [falla la dirección, falló la dirección]
  on fire: [en llamas, incendio, hay fuego, está ardiendo]
  smoke coming: [sale humo, echa humo, saliendo humo]
  fuel leak: [fuga de gasolina, fuga de combustible, pierde gasolina]
  smell petrol: [huele a gasolina, olor a gasolina]
  chest pain: [dolor en el pecho, dolor de pecho, duele el pecho]
  can't breathe: [no puedo respirar, no puede respirar, no respira]
  kill myself: [matarme, me quiero matar, suicidarme]
  end my life: [quitarme la vida, acabar con mi vida]
  suicidal: [suicida, suicidio]
  hard to breathe: [cuesta respirar, dificultad para respirar]
  can't swallow: [no puedo tragar, no puede tragar]
  hard to swallow: [cuesta tragar, dificultad para tragar]
  won't stop bleeding: [no para de sangrar, no deja de sangrar]
  broken jaw: [mandíbula rota]
  overdose: [sobredosis]
  fainted: [desmayado, desmayada, desmayó]
  collapsed: [desplomado, desplomada]
  unconscious: [inconsciente]
  allergic reaction: [reacción alérgica]
  chemical burn: [quemadura química]
  scalp is burning: [arde el cuero cabelludo, quema el cuero cabelludo]
  face is swollen: [cara hinchada, hincha la cara, hinchando la cara]
  dye in my eye: [tinte en el ojo, tinte en los ojos]
  bleach in my eye: [decolorante en el ojo, decolorante en los ojos]
  smell gas: [huele a gas, huelo gas, huele mucho a gas]
  gas smell: [olor a gas, olor de gas]
  gas leak: [fuga de gas, escape de gas]
  rotten eggs: [huevos podridos, huevo podrido]
  carbon monoxide alarm: [alarma de monóxido]
  monoxide detector: [detector de monóxido]
  monoxide poisoning: [intoxicación por monóxido, fuga de monóxido]
  sparks: [chispas, chispazos]
  electric shock: [descarga eléctrica, calambrazo]
  burning smell: [olor a quemado, huele a quemado]
  water in the fuse box: [agua en el cuadro eléctrico]
  emergency: [emergencia]
  flooding: [inundación, inundado, inundada, inundando]
  burst: [reventado, reventada, tubería rota]
  water everywhere: [agua por todas partes]
  severe pain: [dolor intenso, dolor muy fuerte, mucho dolor]
  unbearable: [insoportable]
  swollen: [hinchado, hinchada]
  abscess: [absceso, flemón]
