# Model-written, in the notation of first.yaml.
names: |
  Emily Wood | Kwame Mensah | Ana Costa | D'Arcy Bell | Li Na | Fatima El-Sayed | Rob Young | Joy Whitfield
  Sean Ó Briain | Tanvir Hossain | Bill Page | Maria de Souza
phones: 07400 987654 | 0113 4960456 | +44 113 496 0888 | 07400 555 121
addresses: |
  27 Park View, Leeds LS11 7DG | 9a Church Street, Horsforth, Leeds | Unit 4, Kirkstall Mills, Leeds LS5 3BT
  156 Harrogate Road LS7 4NZ

a consultation: a consultation | a half hour consultation | an intro consultation | a consultation slot
a massage: a sports massage | a massage | a leg massage | a sport massage
a follow-up: a follow-up | a follow up appt | another follow up | a follow-up visit
a cut: a haircut | a dry cut | a little trim | my hair cut
a colour: a colour | my hair dyed | a roots touch up | a colour refresh
a highlights: highlights | foils | a few highlights | blonde highlights
a blow-dry: a blow dry | a quick blow-dry | a sleek blowdry | a blowout
a leak: a leak repair | a leak looked at | a leaking toilet fixed | a plumber for a leak
a drain: a drain cleared | a blocked sink sorted | the toilet unblocked | a plumber for a blockage
a heating: a heating repair | a boiler callout | the central heating repaired | an engineer for the boiler
a quote: a quote | an estimate for a job | a quotation | a quote for some plumbing
needing a consultation: I want to talk things through at a consultation | a friend said to book a consultation | I'm ready for a consultation | I could use a consultation
needing a massage: my calves are so tight I need a massage | I'm due a massage | I want to treat myself to a massage | I need a sports massage before a race
needing a follow-up: I need a follow up on my shoulder | it's been six weeks so I need a follow-up | I'm meant to have a follow-up | I want my follow up
needing a cut: my fringe is in my eyes and I need a cut | my hair has got really long | I want it all chopped off | I could do with a trim
needing a colour: the greys are coming through | I want to go red with a new colour | my roots are showing badly | I need my colour topped up
needing a highlights: I'd like to be blonder with highlights | my balayage needs a refresh | I want a few lighter streaks | I'm due for highlights
needing a blow-dry: I need my hair styled for a do | I'd like a blow dry before a night out | I want a wash and style | I could do with a blowdry
needing a leak: the pipe under the sink has a drip | my radiator valve is leaking | there's a puddle from a leaking pipe | the tap won't stop dripping
needing a drain: the drain outside is overflowing | the toilet won't flush away | our sink is clogged up | the bath is draining really slowly
needing a heating: the boiler won't fire up | there's no heating upstairs | we only get cold water from the hot tap | the boiler is making a banging noise
needing a quote: I want a quote for a shower | we need an estimate for the insurers | we're putting in a downstairs bathroom | I'm collecting quotes for a refit

day this week: $weekday | this $wd | on $weekday | $weekday $nth March | $nth | $d Mar | March $d | $d/03
day next week: $weekday next week | $weekday the $nth | the $nth March | $wd $d/3 | $nth of march | Mar $nth | $d/03/2027 | next week, $weekday
full hour: $h$ampm | $h | $h o'clock | $h24.00 | $h:00$ampm | $hword | $h $ampm
half hour: $h:30 | $h.30 $ampm | half past $h | $hword-thirty | $h24:30 | half $hword | $h:30$ampm
morning: morning | in the morning | mid morning or earlier | before 12
afternoon: afternoon | after 12 | in the afternoon sometime | afternoon time
after two: after 2pm | 2 or after | from two | past 2pm
before eleven: before 11 | by half 10 | sometime before 11 | 9-11
day and time: $day at $clock | $day for $clock | at $clock $day | $day - $clock
day and window: $day $window | $day, $window please | $day and $window is best | $day ($window)
with someone: with $person | with $person ideally | with $person again | with $person if available
with anyone: "| | |"
details: $name, $email | $name and it's $email | I am $name, email $email | $name ($email)
details with phone: |
  $name, $phone, $email | $name and it's $email or $phone | I am $name, email $email, tel $phone | $name. $email. $phone

opening: |
  Hello, I would like $service | Could I schedule $service please | Hi do you have space for $service | I'd like to get an appointment
  $need. Can I get booked in? | Hi. $need, what have you got? | Wanting to book $service | Are you taking bookings?
opening, terse: book appt | $service | get $service | new booking | book $service | need to book
opening, chatty: |
  Hi guys, you came highly recommended by a colleague. $need and I'd love to get booked in
  Good afternoon, I do hope you can help me. $need. Might I make an appointment?
  hey! finally getting round to this haha. I'd really like to book $service
  Hello, it's been ages since I last used you. Could I please have $service when you've got a gap?
  Hi there, just on my lunch break and thought I'd try this. Can I book $service?
everything: |
  I'd like to book $service $with $when. $details
  Hi there, $details. Can I have $service $with, $when?
  Booking request - $service $with, $when. $details
  Do you have space for $service $when $with? If so, $details
  $need so please book me $when $with. $details, thank you
service: $service | that'd be $service | I want $service | $need | $service if poss
service, terse: $service | $service thanks | need $service | for $service
service, chatty: |
  Good question! $need, if that helps | I'm fairly sure it's $service that I want
  Just $service this time, thank you | Ooh, $service please. I've been looking forward to it
person: $person | $person pls | I like $person | $person would be great | is $person available
person, chatty: |
  I do, it's $person. Been going for years | $person was recommended to me, so I'd like to try them
  If $person has space that would be amazing | My daughter sees $person and loves it, so $person please
anyone: anyone is fine | no I don't | not really | either | I don't mind who | first available
anyone, chatty: |
  Gosh, no, I wouldn't know who to pick. Anyone! | I'm happy with whoever is free that day
  No preference at all, you choose for me | Not particularly, they've all been good
urgency soon: urgent | next day or two | fairly soon | in the next couple of days please | kind of urgent
urgency soon, chatty: |
  Not a total emergency, but I'd like someone in the next few days | It's getting quite urgent now, I should have called sooner
  Soon please, before it gets any worse | I'd like it dealt with in the next couple of days if at all possible
urgency flexible: no rush at all | not that urgent | can wait | whenever suits | flexible
urgency flexible, chatty: |
  There's really no hurry, whenever you're in the area | Oh it isn't urgent, I'm just being organised for once
  It can wait a while, no panic | No rush on our side, we're pretty flexible
address: $address | address is $address | its $address | come to $address please
address, chatty: |
  Yes of course, it's $address. There's a blue van outside | We're over at $address, not far from you I think
  So that's $address - ring the top bell | My address is $address and there's plenty of parking
photo: no thank you | nope | I don't have a photo | skip that | maybe later | no need
photo, chatty: |
  Ah, I didn't think to take one, sorry | I'd rather just explain in person if that's alright
  It's too dark in there to get a decent picture | I don't know how to do that on this phone
contact: $details | yes it's $details | $details, ta | okay so $details
contact, chatty: |
  Certainly. $details. Thanks for your help with this | Happy to! $details
  $details. I'm usually quick to reply | So that's $details, and feel free to text
my name: $name | I am $name | the name is $name | its $name
my email: $email | that's $email | email $email | $email is best
my phone: $phone | tel $phone | my mobile's $phone | ring $phone
when: $when | is there anything $when | I'd prefer $when | $when works for me | any chance of $when? | can I come $when
when, terse: $when | $when then | $when please | do $when
when, chatty: |
  Those are a bit awkward for me. I don't suppose you have $when?
  I've just checked the calendar and $when is the only time I can do
  If it's all the same to you I'd love $when
  My day off is the easiest, so $when would be brilliant
pick by time: $clock | $clock would be great | I'll go for $clock | can I have $clock | ok $clock
pick by place: $place one | the $place | the $place one works | I'd like the $place one | the $place time
question: |
  whereabouts are you? | what are your prices | is there a car park? | do you accept amex? | how long is the appointment?
  what are your hours? | are you open bank holidays? | do I need to pay a deposit? | can I bring my toddler?

"yes": yes that's great | yep | all good | confirmed | that works | yes go ahead | great thanks | book it
yes, terse: yes | yeah | ok | good | confirm | yes pls
yes, chatty: |
  Yes, that's all correct. Many thanks for your help | Amazing, yes please. Can't wait!
  That's perfect, you're a star | Yes, lovely. I'll pop it in my diary now
yes, asking: yes thanks. where exactly are you? | Yes. Do I pay on the day? | perfect, is there parking nearby? | yes, and what time do you close?
plain yes: "yes"
change day: |
  sorry, just checked and it needs to be $day, same time | can I change it to $day? | make that $day
  oh no, I'm working. Is $day possible at that time? | actually $day please
change time: sorry can I make it $clock | $clock instead please | is there any way to do $clock? | wait no, $clock | almost, I'd like $clock though
change service: |
  sorry, make that $service | actually could I have $service instead? | I picked the wrong thing, I need $service
  can we change it to $service
change person: can I change to $person? | actually I'd like $person | make it $person please | would $person be able to do it instead?
change email: |
  sorry, my email is actually $email | please use $email instead | change my email to $email | can the confirmation go to $email?
wrong service: no I need $service | that should be $service | I asked for $service | make it $service
wrong person: it's meant to be $person | no I want $person | I said $person | change to $person
wrong when: that's the wrong time, $when please | no I need $when | I asked for $when | change it to $when
wrong name: my name is actually $name | wrong name, I'm $name | change the name to $name | the name is $name
wrong email: my email is actually $email | it should be $email | change the email to $email | the email is $email
wrong phone: my number is actually $phone | it should be $phone | change the number to $phone | the phone is $phone
wrong address: my address is $address | it should be $address | change the address to $address | the address is $address
wrong urgency: $urgently | it's $urgently | I meant $urgently | sorry, $urgently
