# Model-written, without sight of the reader.
names: Oluwaseun Adeyemi | Hope Walker | Siobhán O'Rourke | Mark Price | Wei Zhang | Anne-Marie de la Cruz | Will Day | Ben Okoro | Fatima Al-Sayed | June Cutler | Tomasz Wójcik | Rob Long
phones: 07700 900481 | +44 7700 900 215 | 0113 496 0732 | 07700900664 | (0113) 496-0119
addresses: Flat 2, 118 Cardigan Road, Leeds LS6 3BJ | 9 The Avenue, Leeds | 31b May Terrace LS9 8PQ | Rose Cottage, Church Lane, Leeds LS16 8DE | 240 Otley Rd, Headingley, Leeds

a consultation: a consultation | an initial consultation | a consult | a first consultation
a massage: a sports massage | a massage | the hour massage | a deep sports massage
a follow-up: a follow up | a follow-up appointment | my followup | a follow up visit
a cut: a haircut | a trim | a quick cut | a hair cut
a colour: a colour | a full colour | hair colour | an all over color
a highlights: highlights | some highlights | a half head of highlights | foils
a blow-dry: a blow dry | a blowdry | a blowout | a bouncy blow-dry
a leak: a leak repair | someone for a leak | a leak fixed | a plumber for a leaking pipe
a drain: a drain unblocking | someone for a blocked drain | a drain cleared | a blockage sorted
a heating: a heating repair | a boiler repair | someone for the heating | the boiler looked at
a quote: a quote | an estimate | a quote visit | someone out to quote
needing a consultation: I've not been before so I guess it's a consultation | my GP said to get a consultation with you | I want to talk things through at a consultation first
needing a massage: my calves are wrecked after a half marathon and I need a massage | my shoulders are in knots, a massage would help | coach says I should get a sports massage
needing a follow-up: I was told to come back for a follow up | I'm due my follow-up | I came in a while back and need the follow up now
needing a cut: my hair's got way too long | I need a couple of inches off | my split ends need trimming
needing a colour: I want to dye my hair darker | my greys need covering | my roots are showing badly and need colouring
needing a highlights: I fancy some blonde streaks | my highlights have grown out | I want some lighter bits put through
needing a blow-dry: I need my hair washed and blow dried for a party | got a do coming up and want a blow dry | I just want it blown out nicely
needing a leak: there's water dripping under the kitchen sink | the pipe behind the loo is leaking | our bathroom tap won't stop dripping
needing a drain: the shower won't drain | our toilet is blocked | the kitchen sink is clogged up
needing a heating: the radiators are stone cold | our boiler keeps cutting out | we've got no hot water
needing a quote: we're after a price for a new bathroom | I'd like someone to come and give an estimate | we want a quote for moving some pipework

day this week: $weekday | this $wd | $weekday the $nth | this coming $weekday | $wd $d march | $weekday this week | the $nth
day next week: $weekday next week | $wd $nth | the $nth of March | March $d | next week on $weekday | $weekday $d Mar | next wk $wd
full hour: $h$ampm | $h o'clock | $h24:00 | $h.00 | $hword $ampm | $h $ampm | ${h}ish | $hword o clock
half hour: $h:30 | half $h | half past $hword | $h.30$ampm | $h24:30 | $hword thirty | ${h}30$ampm
morning: in the morning | before lunch | morning time | any time before noon | AM
afternoon: in the afternoon | sometime in the afternoon | PM | between 12 and 5
after two: after 2 | from 2pm onwards | no earlier than two | 2pm or later
before eleven: before 11 | earlier than 11am | between 9 and 10:30 | any time before eleven
day and time: $day at $clock | $clock $day | $day, $clock | $day @ $clock | $day around $clock | $day - say $clock
day and window: $day $window | $day, $window ideally | $day but it has to be $window | $window, $day
with someone: with $person | with $person if poss | w/ $person | and I'd like $person to do it
with anyone: " | "
details: $name, $email | I'm $name and my email's $email | $name ($email) | name $name email $email | $email - $name | put it under $name, $email
details with phone: $name, $email, $phone | I'm $name, mobile $phone, email $email | $name / $phone / $email | name is $name. $email. ring me on $phone | $phone $email $name

opening: Hi can I book $service | I'd like to get booked in for $service | Do you have any space for $service? | Looking to arrange $service please | hiya, after $service if you've got anything | Could you fit me in for $service $day?
opening, terse: book $service | need $service | appointment pls | $service $day
opening, chatty: |
  Morning! Hope you're well. So $need, can I get something in the diary?
  Hi there, my sister recommended you. Basically $need and I was hoping to book in
  Hello, sorry to bother you, I tried ringing but no luck. $need. Any chance of an appointment?
  Hey! Been meaning to do this for weeks lol. Could I book $service please?
everything: |
  Hi, can I book $service $with $when? $details
  $details. I'd like $service $when $with
  Need $service $with, $when please. $details. Thanks!
  Hello - looking for $service $when $with. My details: $details
service: $service please | it's for $service | I'm after $service | $need | just $service thanks
service, terse: $service
service, chatty: Well $need, so whatever you call that | I think it'd be $service, if that's the right one | Oh sorry, should have said, $service
person: $person please | can I have $person | I usually see $person | $person if she's free | go with $person
person, chatty: My friend swears by $person so let's try that | I had $person last time and loved it, so the same again please | Ooh, $person if at all possible
anyone: don't mind | whoever's free | no preference | any of them | not fussed
anyone, chatty: Honestly I'm easy, whoever has a gap | I don't know any of them so anyone is fine | Doesn't matter to me, I'm sure they're all great
urgency soon: in the next few days | this week ideally | fairly soon | next couple of days | soonish, not an emergency
urgency soon, chatty: It's not an emergency but I'd like it sorted in the next few days | We can cope for a day or two but not much longer | Pretty soon if you can, it's getting annoying
urgency flexible: no rush | whenever | not urgent | it can wait | no hurry at all
urgency flexible, chatty: Oh there's no great hurry, it's been like that for ages | Whenever suits you really, we're flexible | Not urgent in the slightest
address: |
  $address | it's $address | we're at $address | address: $address | come to $address
address, chatty: Sure, we live at $address, it's the one with the red door | The house is $address. Parking's a bit tight, sorry! | That would be $address, thanks
photo: no photo | skip | haven't got one | can't right now | nah
photo, chatty: Sorry I'm at work so can't take one | I don't have a picture to hand I'm afraid | My camera's broken, can we leave that?
contact: $details | sure, $details | ok $details
contact, chatty: |
  Of course! $details. Please don't add me to any mailing lists | No problem, $details, thanks so much | Right, here you go: $details
my name: $name | it's $name | name's $name | $name here | this is $name
my email: $email | it's $email | use $email | email me at $email
my phone: $phone | my mobile is $phone | call $phone | best number is $phone
when: $when | how about $when | could you do $when? | $when would be ideal | have you got $when | I'm free $when
when, terse: $when | $when?
when, chatty: Let me check my diary... ok $when would work best | I've got the kids most of the week, so $when if you can | Hmm, work is mad at the moment but I could manage $when | Is there any way you could squeeze me in $when?
pick by time: $clock please | I'll take $clock | the $clock one | $clock works | let's go for $clock
pick by place: the $place one | $place please | I'll go with the $place | $place option | the $place slot is good
question: where are you based? | is there parking nearby | what time do you close on saturdays | do you take card? | how much will it be | how long does it take? | can I bring my dog
"yes": yes please | yep that's right | all correct | perfect, book it | that's the one, thanks | confirmed | go for it
yes, terse: y | yep | ok | yes | ya
yes, chatty: Brilliant, that all looks right to me, thank you so much! | Yes that's spot on, see you then | Lovely, please go ahead and book that in | Yep all good, you've been a great help
yes, asking: yes, and is there parking? | Yes please. Do you take cards? | yep book it. where exactly are you?
plain yes: "yes"
change day: actually can we do $day instead | oh wait, I'm working then. $day at the same time? | sorry, make it $day | hmm could we switch to $day, same time
change time: can we make it $clock instead | actually $clock would be better | same day but $clock please | sorry, any chance of $clock?
change service: actually I need $service instead | sorry, change that to $service | on second thoughts make it $service | can I swap it for $service
change person: actually can I have $person instead | could $person do it? | I'd rather see $person | swap to $person please
change email: use $email instead | oh send it to my work one, $email | sorry the email should be $email | can you change my email to $email
wrong service: no I wanted $service | that's the wrong thing, I need $service | it should be $service
wrong person: no, with $person | I asked for $person | it's meant to be $person
wrong when: no, $when | I said $when | that's not right, I wanted $when
wrong name: my name is $name | the name's wrong, it's $name | name should be $name
wrong email: my email is $email | wrong email, it's $email
wrong phone: my number is $phone | the phone's wrong, it's $phone
wrong address: the address is $address | wrong address, it should be $address | no, we're at $address
wrong urgency: the urgency is wrong, $urgently | no, $urgently
