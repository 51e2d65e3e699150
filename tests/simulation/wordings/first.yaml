# Model-written. A move's wordings are separated by lines or bars; "move, kind" replaces them for one kind of visitor.
names: |
  Mia Roy | Tom O'Neill | Aisha Begum | Wei Zhang | Grace Hill | José Álvarez | Anne-Marie Clarke | Oluwaseun Adeyemi
  Will Baker | Katarzyna Nowak | Dave Smith | April Jones
phones: 07400 123456 | 0113 496 0123 | +44 7400 654321 | 07400123999
addresses: |
  14 Elm Road, Leeds LS6 2AB | Flat 2, 88 Cardigan Lane, Leeds LS4 2LE | 7 The Crescent LS17 7LX | 102b Otley Rd, Leeds

a consultation: a consultation | an initial consultation | a consult | a first consultation
a massage: a sports massage | a massage | an hour's massage | a deep sports massage
a follow-up: a follow-up | a follow up visit | a followup | a follow up appointment
a cut: a haircut | a trim | a cut | a hair cut
a colour: a colour | a full head colour | a root tint | a color
a highlights: highlights | balayage | half a head of foils | some highlights
a blow-dry: a blow dry | a blow-dry | a blowdry | a blowout
a leak: a leak repair | a leak fixed | someone to look at a leak | a repair for a leaking pipe
a drain: a drain unblocked | a blocked drain cleared | someone for a blocked drain | a blockage cleared
a heating: a boiler repair | a heating repair | my boiler looked at | the heating fixed
a quote: a quote | an estimate | a visit for a quote | someone to come and give a quote
needing a consultation: I'd like to come in for a consultation | I was told to get a consultation | I need a consultation about my knee | I'm after a consultation
needing a massage: I could really do with a massage | my legs need a sports massage | I'm after a massage | I need a massage for my shoulders
needing a follow-up: I'm due a follow-up | I was told to come back for a follow up | I need my follow-up visit | it's time for my follow up
needing a cut: my hair is way too long | I need my hair cut | I'm overdue a trim | my ends need tidying up
needing a colour: my roots are awful | I want to dye my hair | I need my greys covered | I'd like my hair coloured
needing a highlights: I want my highlights redone | I fancy some balayage | my highlights have grown out | I'd like some blonde streaks put in
needing a blow-dry: I need my hair blow dried | I want my hair styled for a wedding | I'm after a bouncy blow dry | I just need a wash and blow dry
needing a leak: there's water dripping under the sink | the bathroom tap is leaking | we've got a leak behind the washing machine | my shower keeps dripping
needing a drain: the kitchen sink won't drain | our toilet is blocked | the bath takes ages to empty | the outside drain is clogged
needing a heating: the boiler's packed in | we've got no hot water | none of the radiators are getting warm | our heating isn't working
needing a quote: I'd like a quote for a new bathroom | we need an estimate for some pipework | we're thinking of redoing the bathroom | I'm after a quote for an outside tap

day this week: $weekday | this $weekday | $wd | $weekday the $nth | the $nth | $d March | March $nth | $d/3
day next week: $weekday next week | next week $weekday | $wd $nth | the $nth | $weekday $d March | March $d | $d/03 | the $nth of March
full hour: $h$ampm | $h | $h $ampm | $h24:00 | $hword o'clock | $h.00 | $hword
half hour: $h:30 | $h.30$ampm | half $hword | half past $h | $h24:30 | $hword thirty | ${h}30$ampm
morning: morning | in the morning | before lunch | sometime in the morning
afternoon: afternoon | in the afternoon | after lunch | pm
after two: after 2 | any time after 2pm | from 2 onwards | 2pm or later
before eleven: before 11 | before 11am | early, before 11 | any time up to 11
day and time: $day at $clock | $clock on $day | $day, $clock | $day around $clock
day and window: $day $window | $day, $window | $day, ideally $window | $day $window if possible
with someone: with $person | with $person please | with $person if possible | ideally with $person
with anyone: "| | |"
details: $name, $email | I'm $name and my email is $email | $name $email | name is $name, email $email
details with phone: |
  $name, $email, $phone | I'm $name, my email is $email and my number is $phone
  $name $phone $email | name is $name, email $email, mobile $phone

opening: |
  Hi, I'd like to book $service | can I get $service | I need $service please | Hello, do you have any appointments?
  $need | hi, $need, can I book in? | I want to make a booking | Looking to book $service
opening, terse: book | $service | need $service | appointment pls | book $service | appt
opening, chatty: |
  Hi there! Hope you're having a good day. $need, so I was wondering if I could book something in?
  Good morning, my sister recommended you and said you were brilliant. I'd love to book $service if you can fit me in
  Hello! Sorry, never used one of these chat things before. Basically $need. Can you help?
  hiya, been meaning to sort this for ages but life got in the way lol. could I get $service booked please
  Hey, we've just moved to the area and $need. Would be great to get an appointment
everything: |
  Hi, can I book $service $with for $when? $details
  $details. I'd like $service $when $with
  Please book me in for $service $with, $when. $details. Thanks!
  $need. Could you do $when $with? $details
  hello I need $service $when $with. $details
service: $service | $service please | it's for $service | $need | I'd like $service
service, terse: $service | just $service | $service pls | $service thx
service, chatty: |
  Well, $need, so whatever you'd call that! | I think $service is what I need, thank you
  Oh right, sorry, I should have said. $service please | Let's go for $service, that sounds about right
person: $person | $person please | I usually see $person | can I have $person | with $person
person, chatty: |
  Oh I'd love $person if that's possible, did such a good job last time | My friend swears by $person so let's go with that
  $person please, if it's not too much trouble | I've always gone to $person and I'd rather stick with what I know
anyone: anyone | no preference | don't mind | whoever is free | no | any
anyone, chatty: |
  Oh I'm not fussy at all, whoever's available | No, it's my first time so anybody is fine!
  Honestly I don't mind, I'm sure they're all lovely | Not really, happy to see whoever you've got
urgency soon: fairly urgent | in the next few days | pretty soon please | not an emergency but soon | quite urgent
urgency soon, chatty: |
  Well it's not life or death but I'd like it sorted in the next few days | It's fairly urgent to be honest, it's driving us mad
  Sooner rather than later if you can, we've got guests coming | I'd say quite urgent, though we're coping for now
urgency flexible: no rush | not urgent | it can wait | not very | whenever
urgency flexible, chatty: |
  Oh there's no rush at all, it's been like that for months | Not urgent really, just whenever you can fit us in
  It can wait, we're managing fine for the moment | No hurry, I know how busy you lot are
address: $address | it's $address | we're at $address | the address is $address
address, chatty: |
  Sure, we're at $address. It's the one with the red door | Of course! It's $address
  We live at $address, you can park on the drive | That would be $address, thanks
photo: no | skip | don't have one | no photo | not right now | no thanks
photo, chatty: |
  Sorry, I'm at work so I can't take one right now | I haven't got one I'm afraid, hope that's ok
  Oh I'm useless with that sort of thing, can we skip it? | No sorry, my camera's broken
contact: $details | sure, $details | $details thanks | ok $details
contact, chatty: |
  Of course! $details. Thanks so much | Yes no problem, $details
  $details - I check it all the time | Sure thing. $details. Let me know if you need anything else
my name: $name | it's $name | my name is $name | I'm $name
my email: $email | it's $email | my email is $email | you can use $email
my phone: $phone | it's $phone | my number is $phone | call me on $phone
when: $when | can you do $when? | how about $when | $when would be good | anything $when? | $when please
when, terse: $when | $when? | $when pls | need $when
when, chatty: |
  Hmm, let me look at my diary. I think $when would work best for me
  I've got the kids most of the week, so is there any chance of $when?
  Would $when be possible at all? That'd be perfect
  Ideally $when, as I can get away from work then
pick by time: $clock | $clock please | the $clock one | $clock works | I'll take $clock
pick by place: the $place one | $place | the $place please | I'll take the $place one | $place option
question: |
  where are you based? | how much will it cost? | is there parking? | do you take card? | how long does it take?
  what time do you close? | are you open on Saturdays? | what's your cancellation policy? | what's your phone number

"yes": yes | yes please | that's right | looks good | perfect, thanks | go ahead | confirm | ok great
yes, terse: y | yes | ok | yep | k | ya
yes, chatty: |
  Yes that all looks perfect, thank you so much! | Lovely, that's spot on. See you then!
  Brilliant, yes please go ahead and book that | That's wonderful, thanks for all your help
yes, asking: yes, and where do I park? | yes please. do you take card? | Great, book it. Will I get an email? | yep. how long will it take?
plain yes: "yes"
change day: |
  actually can we do $day instead, same time | sorry, I meant $day | oh wait, I can't do that day. $day at the same time?
  yes but make it $day | hmm, could you move it to $day
change time: actually make it $clock | yes but at $clock | can we do $clock instead? | sorry, $clock would be better | wait, is $clock free?
change service: |
  actually I need $service instead | sorry, can you change that to $service | on second thoughts make it $service
  yes but $service instead
change person: actually can I have $person | yes but with $person | could I see $person instead? | sorry, I'd rather have $person
change email: |
  actually use my work email, $email | sorry wrong email, it's $email | can you send it to $email instead | yes but change the email to $email
wrong service: no, I wanted $service | that's the wrong service, I need $service | it should be $service | no, $service
wrong person: no, with $person | I wanted $person | can I have $person instead | it should be with $person
wrong when: no, I said $when | that's not right, I wanted $when | it should be $when | no, $when
wrong name: my name is $name | the name is wrong, it's $name | no, the name should be $name | name $name
wrong email: my email is $email | the email is wrong, it's $email | no, it's $email | email $email
wrong phone: my number is $phone | the phone is wrong, it's $phone | no, it's $phone | phone $phone
wrong address: the address is $address | the address is wrong, it's $address | no, it's $address | address $address
wrong urgency: $urgently | no, $urgently | I said $urgently | the urgency is wrong, $urgently
