# Model-written, in the notation of first.yaml.
names: |
  Hannah Price | Mohammed Al-Farsi | Chloe Park | Siobhán McAllister | Raj Patel | June Okafor | Lars van der Berg
  Ben Carter | Hope Walker | Nguyen Thi Mai | Mark Long | Zoë Fielding
phones: 07911 123456 | (0113) 496 0777 | +447400111222 | 07400-222-333
addresses: |
  3 St Mary's Close, Leeds LS7 3JW | 41 Victoria Avenue LS9 9DL | Apartment 12, 5 Dock Street, Leeds, LS10 1NA
  Rose Cottage, Back Lane, Leeds LS18 4RF

a consultation: a consultation | a new patient consultation | a quick consultation | a consultation appointment
a massage: a sports massage | a massage | a massage session | one of your sports massages
a follow-up: a follow up | my follow-up | a follow-up session | a follow up check
a cut: a haircut | a quick trim | a restyle | a cut and tidy
a colour: a colour | my roots done | an all over colour | a tint
a highlights: highlights | lowlights | a full head of highlights | my balayage done
a blow-dry: a blow dry | a curly blowdry | a wash and style | a blow out
a leak: a leak repair | a leaky tap fixed | a small leak sorted | help with a leak
a drain: my sink unblocked | a clog cleared | help with a blocked drain | the drains unblocked
a heating: a heating repair | the boiler fixed | help with my boiler | our water heater repaired
a quote: a quote | a free estimate | a quote on some work | a quote visit
needing a consultation: my GP suggested a consultation with you | I'm new and want a consultation | I think I need a consultation first | I'm interested in a consultation
needing a massage: my back is in knots and I need a massage | I ran a marathon and want a massage | I'm desperate for a sports massage | I fancy a massage
needing a follow-up: I need to come back for my follow up | my follow-up is due | the physio wants me in for a follow-up | I should have a follow up
needing a cut: my hair's a mess and needs cutting | I want a few inches off | I badly need a haircut | I'm thinking of going shorter
needing a colour: I'm going grey and want it covered | I want to go a darker brown | my colour has faded | my roots need doing
needing a highlights: I want some lighter bits round my face | my foils need redoing | I'm after some subtle highlights | I'd love to try balayage
needing a blow-dry: I've got a party and want my hair styled | I want a nice blow dry | my hair needs blow drying for an event | I'd love a big blowout
needing a leak: a pipe under the bath is leaking | the outside tap drips constantly | water is seeping from a pipe in the garage | there's a slow leak in the loo
needing a drain: the shower isn't draining | my sink's blocked | the loo keeps backing up | water just sits in the basin and won't go down
needing a heating: the boiler keeps cutting out | the radiators are stone cold | the water won't heat up | my boiler is showing a fault
needing a quote: we want a price for moving a sink | I'd like an estimate on a wet room | we're planning a new ensuite | I need a quote for the landlord

day this week: $weekday | $weekday this week | this coming $weekday | $wd $nth | $nth March | Mar $d | $wd the $nth | $d/3/27
day next week: next week on $weekday | $weekday of next week | $weekday $nth | $nth march | $wd $d Mar | March the $nth | $d/3 | $wd next wk
full hour: $h$ampm | $h | $h oclock | $h:00 | $hword $ampm | ${h}ish | $h.00$ampm
half hour: $h:30$ampm | $h.30 | half $h | half past $hword | $h24.30 | $h 30 | $h:30 $ampm
morning: morning | any time before noon | am | before midday
afternoon: afternoon | sometime in the afternoon | in the pm | any time in the afternoon
after two: after two | anything from 2pm | later than 2 | not before 2
before eleven: before eleven | no later than 10:30 | between 9 and 11 | earlier than 11
day and time: $day at $clock | $day $clock | $clock $day | $day at about $clock | $day @ $clock
day and window: $day $window | $day - $window | $day, preferably $window | $day but $window
with someone: with $person | w/ $person | with $person if she or he is in | preferably with $person
with anyone: "| | |"
details: $name - $email | it's $name, $email | my name's $name, email is $email | $email, $name
details with phone: |
  $name - $email - $phone | it's $name, $phone, $email | my name's $name, email is $email, phone is $phone
  $name / $email / $phone

opening: |
  Hey, could I book $service? | I'd like to arrange $service | Is it possible to get $service | Can I make an appointment
  Morning. $need. When can you fit me in? | $need, any availability? | hi I'm looking for $service | Need to get booked in
opening, terse: booking | $service pls | want $service | need appointment | book me in | $service booking
opening, chatty: |
  Hello, I found you on Google and the reviews are lovely. $need, so I'd like to get something in the diary
  Hi!! So, long story, but $need. Any chance you could fit me in at some point?
  Afternoon! I've been a customer for years but never booked online. I'm hoping to get $service
  Hi, hope I'm in the right place. My neighbour gave me your name. Could I possibly arrange $service?
  Hello there. I tried ringing earlier but couldn't get through. $need and I'd like an appointment please
everything: |
  Hey, after $service $with, $when if you have it. $details
  Could you put me down for $service $when $with? $details. Cheers
  $service, $when $with. $details
  Good morning. $details. I'd like to arrange $service $with. I'm free $when.
  Hi - $need. Hoping for $when $with. $details
service: $service | I'm after $service | $service I think | $need | just $service thanks
service, terse: $service | $service please | want $service | $service ta
service, chatty: |
  So the thing is, $need. Does that make sense? | I had a look at your list and $service is the one for me
  It'd be $service, if that's something you can do | Probably best to go with $service I reckon
person: $person | $person if possible | I'd prefer $person | yes, $person | book me with $person
person, chatty: |
  Yes! $person always gets it just right | I saw $person back in the autumn and was really pleased, so the same again
  Could it be $person? I've heard great things | It has to be $person, nobody else understands my hair
anyone: anybody | nope | not bothered | no one in particular | whoever | doesn't matter
anyone, chatty: |
  I don't know any of them yet so I'll leave it up to you | No favourites here, just whoever has a gap
  Ha, no, I'm easy. Anyone will do | My old stylist left so I really have no preference
urgency soon: pretty urgent | within a couple of days | soonish | it's urgent but not an emergency | sometime this week ideally
urgency soon, chatty: |
  It's not a disaster but I don't want to leave it more than a few days | I'd call it urgent, it's getting worse
  We can live with it for a day or two but not much longer | Fairly soon would be good as my mother is coming to stay
urgency flexible: no hurry | not at all | low priority | it's not urgent | any time is fine
urgency flexible, chatty: |
  Honestly it's not urgent, I just want it off my list | Oh, take your time, there's no great rush
  Nothing that can't wait, don't worry | Not especially, we've put up with it this long
address: $address | I'm at $address | job is at $address | $address thanks
address, chatty: |
  Right, so it's $address. Just past the church | No problem, I live at $address, and the bell doesn't work so please knock
  You'll find us at $address | Ok! The house is $address. Mind the dog
photo: nah | no pic sorry | can't right now | I'll pass | haven't got any | rather not
photo, chatty: |
  I would but my phone's about to die | There's not much to see really so I won't bother
  I'm not at home at the moment, sorry about that | Let's leave that, I'll show you when you get here
contact: $details | here you go - $details | $details cheers | yep $details
contact, chatty: |
  Absolutely, $details. Please don't put me on a mailing list! | Here you are then. $details
  Right, $details. Hope I typed that properly | $details. Email is the best way to get hold of me
my name: $name | name's $name | this is $name | $name here
my email: $email | email is $email | send it to $email | sure, $email
my phone: $phone | mobile is $phone | best number is $phone | you can reach me on $phone
when: $when | have you got $when? | I'm free $when | is $when available | let's say $when | could I come $when
when, terse: $when | $when ok? | $when plz | want $when
when, chatty: |
  None of those really work for me I'm afraid. What about $when?
  I work shifts so it's a bit tricky, but I could manage $when
  Let me think... yes, $when would suit me down to the ground
  My husband has the car a lot, so it would need to be $when
pick by time: $clock | $clock is good | let's do $clock | go with $clock | $clock then
pick by place: the $place | $place one please | the $place slot | let's go with the $place one | $place one looks good
question: |
  what's the address? | how much is it | do you have wifi? | can I pay cash? | roughly how long will it be?
  when do you open? | do you work sundays | can I cancel if something comes up? | is there a number I can ring?

"yes": yeah | yes thanks | all correct | that's fine | sounds great, book it | please do | yep that's it | correct
yes, terse: yup | yes | sure | fine | ok thx | 👍
yes, chatty: |
  Fantastic, that's exactly what I wanted. Thank you! | Yes please, you've made my day
  That all looks right to me, go ahead. Have a lovely day | Oh perfect, yes. That was easier than I expected
yes, asking: yes. is there anything I need to bring? | Yes please, and can I pay by card? | that's fine, what's the address? | yeah book it. do you send reminders?
plain yes: "yes"
change day: |
  ah hang on, could it be $day instead? same time | just realised I'm away then. can we switch to $day
  no wait, $day is better | change the day to $day please | looks good but I need $day
change time: could we push it to $clock | on reflection $clock suits me better | ok but $clock instead | change the time to $clock | oops I meant $clock
change service: |
  hang on, I'd rather have $service | can I swap that for $service? | I've changed my mind, I want $service
  ok but make it $service
change person: could I switch to $person | hmm, is $person free then? | ok but I'd prefer $person | change it to $person please
change email: |
  oops, better use $email | can I give you a different email? $email | that's my old email, use $email | fine but my email should be $email
wrong service: not that, I asked for $service | wrong service. $service please | I need $service | no it's $service I want
wrong person: I asked for $person | not them, $person please | should be $person | no, I'd like $person
wrong when: no I asked for $when | wrong time, I need $when | I meant $when | not then. $when
wrong name: you've got my name wrong, it's $name | my name's $name | name should be $name | it's under $name
wrong email: wrong email, should be $email | email is $email | use $email | please correct my email to $email
wrong phone: wrong number, should be $phone | phone is $phone | use $phone | please correct my number to $phone
wrong address: wrong address, should be $address | address is $address | the job is at $address | please correct the address to $address
wrong urgency: $urgently | actually $urgently | about the urgency, $urgently | change the urgency, $urgently
