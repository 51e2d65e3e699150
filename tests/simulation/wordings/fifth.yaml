# Model-written, without sight of the reader.
names: Grace Mbeki | Jean-Luc Moreau | Dawn Frost | Nguyen Van An | Priya Raman | Bill Friday | Zoë McAllister | Mohammed bin Rashid | Summer Brown | Pat D'Souza | Ines van der Berg | Chase Young
phones: 07700 900 337 | +447700900852 | 0113 4960 458 | 07700-900-126 | 0044 7700 900573
addresses: 7 March Street, Leeds LS7 2QT | Apartment 14, Dock House, 3 Navigation Walk, Leeds | 56 St John's Close LS3 1EH | 102a Kirkstall Lane, Leeds, LS5 3LF | The Old Forge, Town Street, Leeds

a consultation: a consultation | a consultation appointment | an intro consult | the 30 min consultation
a massage: a sports massage | a massage session | a sport massage | one of your massages
a follow-up: a follow-up | a follow up session | a followup visit | the follow-up
a cut: a cut | a haircut | a tidy up trim | my hair cut
a colour: a colour | my hair coloured | a root colour | a hair dye
a highlights: highlights | my highlights done | a full head of highlights | a few highlights
a blow-dry: a blow-dry | a wash and blow dry | a blow out | just a blowdry
a leak: a leak repair | help with a leak | a leaky pipe fixed | a visit about a leak
a drain: a blocked drain cleared | drain clearing | help with a clogged drain | an unblocking
a heating: a heating repair | my boiler fixed | a heating engineer | help with the central heating
a quote: a quote | a quotation | a free estimate | a visit for a quote
needing a consultation: I'm new and would like a consultation to see what you think | a friend told me to start with a consultation | I could do with a consultation about my knee
needing a massage: my back's really tight from the gym and wants massaging | I've a race coming up and want a massage beforehand | my legs could really use a massage
needing a follow-up: you asked me to book a follow-up after my last visit | it's time for my follow up | I need following up after last month
needing a cut: my fringe is in my eyes and needs a trim | I want to go a lot shorter | I'm overdue a haircut
needing a colour: I'm thinking of going red | I want my hair dyed | my colour has faded
needing a highlights: I'd love some caramel highlights | my foils need redoing | I want highlights for the summer
needing a blow-dry: I've a wedding and want my hair blow dried | I want a nice blow-dry before an interview | I need a wash and a blow dry
needing a leak: there's a puddle under the washing machine pipe | water's seeping from a joint under the bath | the outside tap is leaking
needing a drain: the bath takes forever to empty | the outside drain is overflowing | the loo's backing up
needing a heating: the heating won't come on | the boiler's showing a fault | half the radiators don't warm up
needing a quote: I want to know what a new shower would cost to fit, so a quote | we're getting estimates for a kitchen refit | I need a job priced up

day this week: $wd | $weekday $nth | on $weekday | this $weekday | $d March | $wd the $nth | Mar $nth
day next week: $weekday of next week | $weekday the $nth | $nth March | $wd next week | the $nth | $wd, March $nth | next week, $weekday
full hour: $h$ampm | $h:00 | $h:00 $ampm | $hword o'clock | $h oclock | $h24.00 | $h $ampm sharp
half hour: $h:30$ampm | $h.30 | half $hword | half past $h | $h24.30 | $h 30 $ampm | $hword-thirty
morning: morning | in the a.m. | before midday | sometime in the morning
afternoon: afternoon | any time in the afternoon | after midday | in the pm
after two: after 2pm | any time from 2 | not before 2 | later than two o'clock
before eleven: before 11am | sometime before 11 | 10:30 at the latest | prior to 11
day and time: $day $clock | at $clock $day | $day for $clock | $day at about $clock | $clock, $day | $day, maybe $clock
day and window: $day $window | $day, preferably $window | $day ($window) | $day if you have anything $window
with someone: with $person | with $person please | (with $person) | with $person as my stylist
with anyone: " | "
details: $name $email | my name's $name, email is $email | It's for $name. Email $email | $email, and the name is $name | $name; $email | I am $name, you can reach me at $email
details with phone: $name $phone $email | my name's $name, email is $email and my number's $phone | $name - $email - tel $phone | $email, $phone, and the name is $name | It's $name on $phone or $email

opening: I want to make an appointment for $service | hello, could I arrange $service? | Any availability for $service? | can u book me $service | I need to schedule $service | Wondering if I can get $service $day
opening, terse: $service pls | booking | want $service | book me in
opening, chatty: |
  Good afternoon, I found you on Google and the reviews are lovely. $need, so could I make a booking?
  Hi! Bit of a long story but $need. When could you fit me in?
  Hiya, we've just moved to the area and $need. I'd like to book if you're taking people on
  Hello there :) I'm hoping to set up $service, never used one of these chats before
everything: |
  Please book $service $with for $when. $details
  Hi! $details. Could I get $service $with $when?
  I'd like $service $when $with if that's free, $details
  $when, $service $with. $details. cheers
service: $service | I'd like $service | $need | probably $service | looking for $service
service, terse: $service
service, chatty: Good question! $need, so that I suppose | Let's say $service, that's what I had in mind | It's $service I'm looking for, thank you
person: $person | with $person | I'd prefer $person | is $person around? | $person would be great
person, chatty: I always go to $person, wouldn't trust anyone else! | I've heard good things about $person, so them please | Could it be $person? They did my mum's hair
anyone: anyone | anybody is fine | first available | I don't care who | either
anyone, chatty: Oh I really don't have a favourite, you pick | Whoever can see me is fine by me | It's my first time so no preference at all
urgency soon: within a few days | soon please | sometime this week | in a day or two | quite soon
urgency soon, chatty: Nothing's flooding, but within the next few days would be good | I'd like it done soon, we have guests coming | Not today necessarily, but in the next couple of days please
urgency flexible: no rush really | there's no hurry | any time is fine | I'm flexible | low priority
urgency flexible, chatty: We've lived with it for months so no rush | Take your time, it isn't pressing | It can wait until you have a gap, honestly
address: $address | I'm at $address | my address is $address | the property is $address | $address please
address, chatty: Yes it's $address - just past the Co-op | You'll find us at $address, ring the top bell | So the job is at $address and someone's always home
photo: no | I'll skip that | don't have any | no pic sorry | not now
photo, chatty: I'm hopeless with technology so I'll pass on the photo | There's not much to see to be honest, let's skip it | I'm not home at the moment so no picture, sorry
contact: $details | yes, $details | $details thanks
contact, chatty: Certainly. $details. Email is best as I'm often in meetings | Sure thing! $details :) | Okay so $details, hope that's everything
my name: $name | I'm $name | my name is $name | under $name | $name, thanks
my email: $email | my email's $email | send it to $email | that's $email
my phone: $phone | it's $phone | you can get me on $phone | mob $phone
when: $when please | is $when free? | I was thinking $when | let's try $when | can I come $when | what about $when
when, terse: $when | $when pls
when, chatty: I work shifts, so the only time I can really do is $when | Ideally $when, as my partner has the car otherwise | Ooh let me think. $when would suit me down to the ground | If it's not too much trouble, $when?
pick by time: $clock | $clock is good | can I have $clock | put me down for $clock | ooh $clock please
pick by place: $place one | the $place | I'll have the $place one thanks | let's do the $place time | $place one works for me
question: what's your address? | are you open sundays | can I pay cash | what does it cost? | do I need to bring anything | is there somewhere to park? | whats your cancellation policy
"yes": yes that's correct | looks good | yeah go ahead | great, thanks | please book it | sounds good to me | that's fine
yes, terse: yes | yup | k | yeah | confirm
yes, chatty: Wonderful, yes please, I'm looking forward to it | That's perfect, thanks ever so much for your help | Yes, everything's correct. Have a nice day! | Amazing, lock it in, cheers
yes, asking: Yes. Will I get a reminder? | yes that's fine, how do I find you? | looks good, can I pay by card?
plain yes: "yes"
change day: ah, something's come up, can it be $day? | could I move that to $day | wait, $day is better for me | same time but $day please
change time: could we push it to $clock | hang on, $clock suits me better | change the time to $clock | is $clock possible instead?
change service: wait, I think I want $service instead | could we make that $service | I've changed my mind, $service please | switch it to $service
change person: can it be with $person instead | actually I'd like $person | is $person free then? I'd prefer that | change the stylist to $person
change email: actually my email is $email | better use $email | wait, I don't check that one. $email | please update the email to $email
wrong service: not that, $service | I asked for $service | wrong service, I want $service
wrong person: I wanted $person | should be with $person | wrong stylist, $person please
wrong when: wrong time, I need $when | it should be $when | no I meant $when
wrong name: you've got my name wrong, it's $name | no, I'm $name | change the name to $name
wrong email: the email should be $email | no it's $email
wrong phone: number should be $phone | no my phone is $phone
wrong address: address should be $address | that's not my address, it's $address | change the address to $address
wrong urgency: about the urgency, $urgently | I said $urgently
