# Word lists, model-written.

# Words that hold a booking request together. They name no subject, and are never a person's name.
plain: >
  a about actually after afternoon again ah ahead all almost alright already also always am an and another any
  anybody anyhow anyone anything anytime anyway appointment appointments are around arrange as at availability
  available aw back be because been before being best better book booked booking bookings both but by bye can cancel
  certainly chance change changed cheers choose come coming confirm cool correct could course date day days dear bit
  definitely did different do does doing done earlier earliest either else email er erm even evening ever fine first
  fit for free friday from get getting give go going good got great had has have having he hello her here hey hi him
  his hm hmm hoping how i ideal ideally if in indeed instead into is it just kindly last later latest left let like
  look looking lovely make may maybe me mean meant might mind mine mobile monday more morning move much must my
  myself name need needed needs neither never next nice no none nope nor not nothing now number of oh ok on one
  only oops open opening openings option options or other our out over perfect perhaps phone pick please possible
  possibly prefer preferably probably put quite rather really reservation reserve right said same saturday say
  schedule see session set shall she should slot slots so some somebody someone something sometime soon sooner sorry
  sounds space spot spots squeeze still such suit suits sunday sure surely switch take than thank thanks that the
  their them then there these they thing think this those though thursday time times to today tomorrow tonight too
  try tuesday uh um up us very visit wait want wanted was we wednesday week weekend well were what whatever when
  whenever where which who whoever why will wish with without wondering work works would wrong yeah yes yet you your

# Other frequent words. They are not taken for a mistyped service, nor for a name without good reason.
everyday: >
  able above absolutely accept access account ache across add address adult advice afraid against agent ago agree
  allergic allow allowed alone along amazing angry annoyed answer apologies area arrive asap ask assistant away
  awesome awful baby bad bank basic bathroom beautiful bed begin behind below between big birthday bit blocked body
  boss bot bother boy break brilliant bring broke broken brother building business busy buy call came cancer car card
  care case cash cat certain charge chat cheap cheaper check child children city class clean clear client close closed
  cold colleague company complain complaint complete confused contact continue correction cost cover curious currently customer
  dad daughter deal decide deposit desperate detail difficult dinner discount doctor dog door down drive drop due
  during each early easy eight emergency end enough error every everyone everything exactly excellent excuse existing
  expensive explain extra family fantastic far fast fee feel feeling few fill find finish five fix flexible follow
  food forget forgot form found four friend front full fun funny general gift girl glad goodbye guess guest guy hair half
  hand hang happen happy hard hate head hear heat help high hold holiday home hopefully hot hour house huh human hurry hurt
  husband idea ill important info information inside insurance interested issue job keep keen kid kind kitchen know
  large late leak learn least leave less life light line list little live local located location lol long lose lost
  lot loud low lunch made mail main man manage manager many matter meet meeting member mention message minute miss mistake
  moment money month most mother mum near nearly new night nine noon normal note nobody obviously off offer office often old
  once online order outside own paid pain pardon parent park parking part partner party pass past patient pay payment
  people person photo picture place plan point policy pregnant pretty price private problem quarter question quick
  quote rate read ready real reason refund regular remember repair repeat reply request reschedule rest return
  returning ridiculous ring room run running safe school second seem seen send sent serious service seven several shop short show sick
  side sign simple since sink sir sister six skip small son sort speak special staff standard start stay stop store
  street stuck stuff stupid stylist support suppose system table talk team tell ten tenant terrible test text third thought three
  through ticket till tired together told total town trouble true turn two type typo unfortunately under understand unsure until update
  upset urgent use useless usual usually voucher walk water way website weekday welcome went whether while whole wife
  window woman wonderful word worried worry worse wow write year yesterday young

streets: >
  street st road rd lane ln avenue ave av drive dr close court ct crescent cres terrace place pl way boulevard blvd
  gardens grove square row hill mews parkway pkwy highway hwy circle walk rise view parade green gate mount trail loop
  wharf quay croft approach

# Part of a building, or the end of its name.
dwellings: >
  flat apartment apt unit suite ste floor room building block house cottage farm lodge mansions tower court barn

titles: dr doctor mr mrs ms miss mx prof professor

# Frequent in Spanish, French, German, Italian, Portuguese or Dutch, and not English.
foreign: >
  aber abend abends afspraak ahora algo alguien alle alors annuler anular apres auch aujourd aujourdhui autre avec avez
  besoin bien bitte bonjour bonsoir brauche brauchen buenas buenos bueno cambiar cancelar cest changer cita combien como
  coupe correo creneau cuando cuanto cuesta danke dann demain demas deux dienstag dimanche disponible domani domingo donde
  donnerstag drei ein eine einen ellos entonces esta estan este estoy faire freitag frueh fruh geht gerne gracias graag grazie
  gustaria guten habe haben hablar hacer hallo hatte heisse heure heures heute hola hora horas hoy ich ihr ihre ihnen ist jai
  jaimerais jemand jeudi jueves kann klappt komme konnen konnte kostet lieber llamo luego lundi lunes mais manana mappelle
  mardi martes matin mein meine meinen mejor mercredi merci miercoles mittag mittwoch mochte moechte montag nachmittag nachste
  necesito nein nicht noch nombre nous nueve obrigado oder oui parler pero peut peux plait plutot podria posible pouvez
  prefiero prendre prochain prochaine proxima proximo puede pueden puedo quand quel quelle quelquun quero quiero quisiera
  rendez reserva reservar reserver sabado samedi samstag semaine semana sind soir sonntag soy spater sprechen suis tambien tarde
  temprano tengo termin tiene tienen trois uhr und une vendredi veux viernes vielleicht vormittag vorrei votre voudrais vous wann
  wie wieviel wir woche wurde zwei
  abril aout avril decembre dezember diciembre enero febrero februar fevrier januar janvier juillet juin juli juni junio marz marzo
  novembre noviembre octobre octubre oktober septembre septiembre
  acht cinco cinq cualquiera cuatro dernier diez dix doce douze egal erste ersten funf halb huit letzte mismo moglich neuf neun ocho
  onze premier premiere primera primero quatre sechs segunda segundo seid seis sieben siete vier zehn zweite zwolf antes

# Words and names in their own right, though one slip from another.
no_slips: >
  abel ahmad bets booth boyd compliant dairy dose greta hari hopping latter lest locks loops manny mena moore quiet sadi sing
  watts weeds wherever sundae sundry sundar mondal moaning mourning mooning mooring eventing

# What a plain yes or no is made of in Spanish, French and German.
foreign_assent: si oui ja nein non gracias muchas merci beaucoup danke vielen dank bitte gerne por favor plait vous
