# The stock templates' texts, by their English.
texts:
  "Vehicle": "Fahrzeug"
  "What's the vehicle? Its make, model and year are enough.":
    "Um welches Fahrzeug geht es? Marke, Modell und Baujahr genügen."
  "Symptom": "Symptom"
  "Have you noticed anything, such as a noise, a smell or a warning light?":
    "Ist Ihnen etwas aufgefallen, etwa ein Geräusch, ein Geruch oder eine Warnleuchte?"
  "What does your vehicle need?": "Was braucht Ihr Fahrzeug?"
  "Book my car in": "Werkstatttermin buchen"
  "You're booked! Please bring the vehicle on {when}.":
    "Ihr Termin ist gebucht! Bitte bringen Sie das Fahrzeug am {when}."
  "What do you charge?": "Was kostet es?"
  "When are you open?": "Wann haben Sie geöffnet?"
  "Don't drive it. If you are on the road, stop somewhere safe, switch on the hazard lights and call for recovery.":
    "Fahren Sie nicht weiter. Wenn Sie unterwegs sind, halten Sie an einer sicheren Stelle, schalten Sie den Warnblinker ein und rufen Sie den Pannendienst."
  "Switch off the engine and get everyone well away from the vehicle and the traffic. If there is smoke or fire, call your local emergency number.":
    "Stellen Sie den Motor ab und bringen Sie alle weit weg von Fahrzeug und Verkehr. Wählen Sie bei Rauch oder Feuer den Notruf."
  "Topic": "Thema"
  "In a sentence or two, what would you like help with?":
    "In ein, zwei Sätzen: Wobei können wir Ihnen helfen?"
  "Team size": "Teamgröße"
  "How many people work in your organisation?": "Wie viele Personen arbeiten in Ihrer Organisation?"
  "Just me": "Nur ich"
  "Up to 50": "Bis zu 50"
  "More than 50": "Mehr als 50"
  "Which kind of meeting would you like?": "Welche Art von Gespräch wünschen Sie?"
  "Book a call": "Gespräch buchen"
  "You're booked! Speak to you on {when}.": "Ihr Termin ist gebucht! Wir sprechen uns am {when}."
  "What do you offer?": "Was bieten Sie an?"
  "If anyone is in danger, call your local emergency number now. Please don't wait for a reply here.":
    "Wenn jemand in Gefahr ist, wählen Sie sofort den Notruf. Bitte warten Sie nicht auf eine Antwort hier."
  "Patient": "Patient"
  "Is this for a new patient, or someone we've seen before?":
    "Ist der Termin für jemanden, der neu bei uns ist oder schon einmal da war?"
  "New patient": "Neu in der Praxis"
  "Please come ten minutes early, with a list of any medicines taken.":
    "Bitte kommen Sie zehn Minuten früher und bringen Sie eine Liste der eingenommenen Medikamente mit."
  "Been before": "Schon einmal da gewesen"
  "Pain": "Schmerzen"
  "Is there any pain or swelling at the moment?": "Gibt es zurzeit Schmerzen oder eine Schwellung?"
  "No pain": "Keine Schmerzen"
  "Some pain": "Leichte Schmerzen"
  "Severe pain or swelling": "Starke Schmerzen oder Schwellung"
  "I can't give medical advice, so I'm alerting the team. If it becomes hard to breathe or swallow, call your local emergency number.":
    "Ich kann keinen medizinischen Rat geben und verständige deshalb das Team. Wenn das Atmen oder Schlucken schwerfällt, wählen Sie den Notruf."
  "What kind of appointment do you need?": "Welche Art von Termin brauchen Sie?"
  "What's the patient's name?": "Wie heißt die Patientin oder der Patient?"
  "Patient's name": "Patientenname"
  "What are your prices?": "Wie sind Ihre Preise?"
  "Call your local emergency number or go to an emergency department now. Please don't wait for a reply here.":
    "Wählen Sie sofort den Notruf oder gehen Sie in eine Notaufnahme. Bitte warten Sie nicht auf eine Antwort hier."
  "Waiver": "Haftungsausschluss"
  "One last thing: everyone you book for takes part at their own risk, and will tell the teacher about any injury, condition or pregnancy. Do you agree?":
    "Noch eines: Alle, für die Sie buchen, nehmen auf eigene Gefahr teil und informieren die Kursleitung über Verletzungen, Erkrankungen oder eine Schwangerschaft. Stimmen Sie zu?"
  "Which class would you like?": "Welchen Kurs möchten Sie?"
  "Book a class": "Kurs buchen"
  "Here are the next classes. Pick one, or tell me what suits you.":
    "Das sind die nächsten Kurse. Wählen Sie einen davon oder einen anderen Tag."
  "It isn't on {day}. These are the nearest classes.":
    "Der Kurs findet {day} nicht statt. Das sind die nächstgelegenen Termine."
  "Teacher": "Kursleitung"
  "What is your timetable?": "Wie ist Ihr Kursplan?"
  "Where are you?": "Wo finde ich Sie?"
  "Stop exercising and call your local emergency number now. Please don't wait for a reply here.":
    "Hören Sie mit dem Training auf und wählen Sie sofort den Notruf. Bitte warten Sie nicht auf eine Antwort hier."
  "What are your opening hours?": "Wie sind Ihre Öffnungszeiten?"
  "What would you like to have done?": "Was dürfen wir für Sie tun?"
  "Do you have a favourite stylist?": "Haben Sie eine Lieblingsstylistin oder einen Lieblingsstylisten?"
  "Stylist": "Stylist/in"
  "What else would you like to have done?": "Was dürfen wir außerdem für Sie tun?"
  "Rinse off any product with plenty of cool water. If there is swelling, trouble breathing or product in an eye, call your local emergency number now. Please don't wait for a reply here.":
    "Spülen Sie das Produkt mit viel kühlem Wasser ab. Wählen Sie bei Schwellungen, Atemnot oder Produkt im Auge sofort den Notruf. Bitte warten Sie nicht auf eine Antwort hier."
  "What would you like to cover on the call?": "Was möchten Sie im Gespräch besprechen?"
  "Hi! I'm the automated assistant at {business}. I can answer questions, help you fix a problem, or book a call with the team.":
    "Guten Tag! Ich bin der automatische Assistent von {business}. Ich kann Fragen beantworten, bei einem Problem helfen oder ein Gespräch mit dem Team buchen."
  "Urgency": "Dringlichkeit"
  "How urgent is it?": "Wie dringend ist es?"
  "Emergency": "Notfall"
  "If water is escaping, turn it off at the main valve and keep away from wet sockets and switches.":
    "Wenn Wasser austritt, drehen Sie den Haupthahn zu und halten Sie sich von nassen Steckdosen und Schaltern fern."
  "Keep everyone away from anything that looks unsafe. If anyone is in danger, call your local emergency number.":
    "Halten Sie alle von allem fern, was unsicher wirkt. Wenn jemand in Gefahr ist, wählen Sie den örtlichen Notruf."
  "If the heating is off, keep one room warm and check on anyone very young, old or unwell. Never heat a room with an oven or a barbecue.":
    "Wenn die Heizung ausgefallen ist, halten Sie einen Raum warm und sehen Sie nach Kleinkindern, älteren und kranken Menschen. Heizen Sie nie mit dem Backofen oder einem Grill."
  "Don't touch anything damaged, hot or wet. Switch off the power at the mains only if that is safe and dry.":
    "Berühren Sie nichts, was beschädigt, heiß oder nass ist. Schalten Sie den Strom nur dann am Hauptschalter ab, wenn das sicher ist und alles trocken ist."
  "In the next few days": "In den nächsten Tagen"
  "No rush": "Es eilt nicht"
  "Address": "Adresse"
  "What's the address of the job, with its postal code?":
    "Wie lautet die Adresse des Einsatzorts, mit Postleitzahl?"
  "Photo": "Foto"
  "A photo helps us bring the right parts. Would you like to add one?":
    "Ein Foto hilft uns, die richtigen Teile mitzubringen. Möchten Sie eines hinzufügen?"
  "What do you need help with?": "Wobei brauchen Sie Hilfe?"
  "We can help with {services}. Which is closest?":
    "Wir helfen bei: {services}. Was passt am besten?"
  "Book a visit": "Termin vor Ort buchen"
  "You're booked! We'll be with you on {when}.": "Ihr Termin ist gebucht! Wir sind am {when} bei Ihnen."
  "Which areas do you cover?": "In welchem Gebiet sind Sie tätig?"
  "If you smell gas, leave the building now and leave the door open. Don't touch switches or light anything. From outside, call your gas emergency line or your local emergency number.":
    "Wenn es nach Gas riecht, verlassen Sie sofort das Gebäude und lassen Sie die Tür offen. Betätigen Sie keine Schalter und zünden Sie nichts an. Rufen Sie von draußen den Gas-Notdienst oder den Notruf an."
  "If a carbon monoxide alarm is sounding, or anyone feels dizzy or sick, get everyone into fresh air now and call your local emergency number. Don't go back in until you are told it is safe.":
    "Wenn ein Kohlenmonoxidmelder Alarm gibt oder jemandem schwindlig oder übel ist, bringen Sie sofort alle an die frische Luft und wählen Sie den Notruf. Gehen Sie erst wieder hinein, wenn Entwarnung gegeben wurde."
  "Keep away from it. Switch off the power at the mains only if that is safe and dry. If there is smoke or fire, or anyone is hurt, get out and call your local emergency number.":
    "Halten Sie Abstand. Schalten Sie den Strom am Sicherungskasten nur ab, wenn es dort sicher und trocken ist. Bei Rauch, Feuer oder Verletzten gehen Sie hinaus und wählen Sie den Notruf."

# Heard wherever a template listens for the English phrase, with or without accents.
phrases:
  brakes failed: [Bremsen versagen, Bremsen versagt, Bremsen haben versagt, Bremsen ausgefallen, Bremsversagen]
  brakes don't work: [Bremsen funktionieren nicht, Bremse funktioniert nicht, bremst nicht]
  pedal goes to the floor: [Bremspedal fällt durch]
  steering failed: [Lenkung ausgefallen, Lenkung ist ausgefallen, Lenkung blockiert]
  on fire: [es brennt, Auto brennt, Motor brennt, Flammen, Feuer]
  smoke coming: [Rauch, qualmt, raucht]
  fuel leak: [Benzin läuft aus, verliert Benzin, Kraftstoff tritt aus]
  smell petrol: [riecht nach Benzin, Benzingeruch]
  chest pain: [Brustschmerzen, Schmerzen in der Brust]
  can't breathe: [keine Luft, nicht atmen, nicht mehr atmen, atmet nicht, Atemnot]
  kill myself: [mich umbringen, mich umzubringen]
  end my life: [mir das Leben nehmen, mein Leben beenden]
  suicidal: [Suizid, Selbstmord, Suizidgedanken, Selbstmordgedanken]
  hard to breathe: [schlecht Luft, kaum Luft, kaum atmen]
  can't swallow: [nicht schlucken, nicht mehr schlucken]
  hard to swallow: [kaum schlucken, Schluckbeschwerden]
  won't stop bleeding: [hört nicht auf zu bluten, Blutung hört nicht auf]
  broken jaw: [Kiefer gebrochen, Kieferbruch]
  overdose: [Überdosis]
  fainted: [ohnmächtig]
  collapsed: [zusammengebrochen, kollabiert]
  unconscious: [bewusstlos]
  allergic reaction: [allergische Reaktion]
  chemical burn: [Verätzung, verätzt]
  scalp is burning: [Kopfhaut brennt]
  face is swollen: [Gesicht ist geschwollen, Gesicht schwillt]
  dye in my eye: [Farbe im Auge, Farbe ins Auge]
  bleach in my eye: [Blondierung im Auge, Blondierung ins Auge]
  smell gas: [nach Gas, rieche Gas]
  gas smell: [Gasgeruch]
  gas leak: [Gasleck, Gas tritt aus, Gasaustritt]
  rotten eggs: [faulen Eiern]
  carbon monoxide alarm: [Kohlenmonoxidmelder, CO-Melder, CO-Alarm]
  monoxide detector: [Kohlenmonoxid-Melder, CO-Warner]
  monoxide poisoning: [Kohlenmonoxidvergiftung]
  sparks: [Funken]
  electric shock: [Stromschlag]
  burning smell: [Brandgeruch, riecht verbrannt]
  water in the fuse box: [Wasser im Sicherungskasten]
  emergency: [Notfall]
  flooding: [Überschwemmung, überschwemmt, überflutet]
  burst: [Rohrbruch, Wasserrohrbruch, Rohr geplatzt]
  water everywhere: [überall Wasser]
  severe pain: [starke Schmerzen, starke Zahnschmerzen]
  unbearable: [unerträglich, unerträgliche]
  swollen: [geschwollen]
  abscess: [Abszess]
