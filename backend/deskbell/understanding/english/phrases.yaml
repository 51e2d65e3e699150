# Ways of saying things, one a line, model-written. The notation is described in phrases.py.

# ---- Parts of other phrases
det: a|an|the|my|our|your|some|this|that|another|his|her|their
aux: is|are|was|were|do|does|did|can|could|will|would|should|shall|may|have|has|am
wh: what|where|when|who|which|why|how
visit: appointment|apt|appointments|booking|bookings|reservation|reservations|slot|session|visit|meeting|table|spot|SERVICE
provider: person|stylist|dentist|doctor|barber|therapist|trainer|technician|staff
want: |
  [i|we] [really|just|also|still|urgently] (need|want|would like|would love|will like|require|wish|would prefer)
  (i am|we are|i was) (looking|hoping|trying|wanting) [for]
  (looking|hoping|trying) (for|to get)|^ (looking|hoping)
  (i am|we are) (after|due [for]|interested in)
  i could (use|do with)
may_i: |
  (can|could|may|might) (i|we) [please|just|also|maybe|possibly|still]
  (is it|would it be) possible to
  (wonder|wondered|wondering) (if|whether) (i|we) (can|could|might) [please|just|maybe|possibly]
  any (chance|way) (of|to|i can|i could)
will_you: (can|could|would|will) (you|someone|somebody) [please|just|also|maybe|possibly]
lead_in: |
  and|also|oh|ah|so|but|well|um|uh|er|erm|hm|hmm|now|then|plus|sorry|actually|just|please|hi|hello|hey|ok|yes|yeah|no
  sure [thing]|surely|certainly|of course|thanks|thank you|great|by the way|[one|a] quick question|one more (thing|question)|you too
negation: not|no|never|nope|nothing|none|neither|nor|without

# ---- Requests
a_person: |
  human|humans|human being|person|people|agent|agents|operator|representative|rep|advisor|adviser|executive|employee
  manager|supervisor|owner|boss|receptionist|reception|front desk|staff|team|worker|colleague|specialist|associate
  someone|somebody|anyone|anybody|support|assistant|consultant|technician|director|member|STAFF|customer (service|services|care|support)
human: |
  (speak|speaking|talk|talking|chat|chatting|communicate|a word) [directly|live|now] (to|with) [one of|a member of] [<det>] [_] [_] <a_person>
  (speak|talk|chat|a word) [directly] (to|with) (one|some|any) of (your|the) _
  (need|want|like|prefer|rather|give|get|bring|where is|ask|find|deal with|reach) ... (human|humans|(real|live|actual) (person|people|agent|assistant))
  (help|assistance|answer|hear|ask|asking) ... (from|by) (a|an) [real|live|actual] (human|person|agent|representative)
  ^ [<lead_in>] [a] (human|real person|live (person|agent)) [_] [_] [_] $
  (connect|transfer|pass|forward|redirect|escalate|hand) [me|us|this|it] [over|on|through] (to|with) [<det>] [_] <a_person>
  put (me|us) (through|in touch)
  (put me|get in touch) with [<det>] [_] <a_person>
  (get|give|fetch|find) me [to] [<det>] [real|live|actual] (human|person|agent|manager|supervisor|operator|representative)
  (<want>|<may_i> (get|have)) [<det>] [real|live|actual] (human|agent|manager|operator|representative|customer (service|care|support)) [being|please|now] $
  (<want>|<may_i> (get|have)|is there|prefer) [a|an] (real|live|actual) (person|human|agent|people)
  ^ [please] (contact|call|reach) [the] (support|customer (service|care|support)|agent|manager|staff|team) [please] $
  ^ [<lead_in>] [a|an] [real|live|actual|chat|human] (human|person|agent|operator|representative|manager|receptionist|customer (service|care|support)|live (chat|support|help)) [being|help|please|now] [please|now] $
  (have|get|ask|tell|can|could|want|need) (someone|somebody|them|him|her|a person|[the|your|a] <a_person>) [to|please|just] ((call|ring|phone|contact) me|give me a (call|ring))
  ^ [<lead_in>] [<will_you>] (call|ring|phone) me [back] [please] $
  (<want>|request) a (callback|call back)
  ^ [<lead_in>] [is] [there] (anyone|anybody|a human) (there|here|online) $
  (someone|somebody|anyone|anybody|a person|a human) [real|else] [there|here|available] [who|that] (i can|i could|to) (talk|speak|chat)
not_human: |
  (not|no) (need|want|have|wish) to (speak|talk|chat) (to|with) (a|an|any|anyone|someone|somebody|the)
  (not|no) (need|want) [for] (a|an) [real|live] (human|person|agent)|(not|no) (need|want) [for] (anyone|anybody|someone|them) to
  do not (have|get|ask) (someone|somebody|anyone|them) [to] (call|ring|phone|contact)
  (add|invite|remove|delete) [a|an|my|another|new] [new] <a_person>
  (am i|are we|i am) (speaking|talking|chatting)|(are you|you are|is this|this is) [a|an] [real|actual|live] (human|person|bot|robot|ai|machine|computer|real)
  (after i|until i|once i|when i|did i) (speak|talk|chat)|(speak|talk|chat) (to|with) (my|our) [_] (wife|husband|partner|boss|mum|mom|dad|parents|family|doctor|insurer|insurance|landlord)
  talk me|human (hair|resources|rights|body|error|contact|readable|friendly|legible|language|translation|translations|voice|consumption)
hints_at_human: <a_person>|speak|talk|talking|chat|connect|transfer|escalate|bot|robot|machine|(call|ring|contact) (me|you|from)|whoever
cancel: |
  (cancel|cancelling|canceling|call off)
  (be|it|get|want) cancelled
  make a cancellation
  (delete|remove|drop|undo|scrap|forget|withdraw|void|kill|nix|erase|get rid of) [about] [<det>] [_] [_] <visit>
  (no longer|not) (need|want|require) (my|the|our|that) [_] (appointment|booking|reservation|table)
  not (want|need) (it (anymore|any more)|<det> [_] (<visit>|call|class) (anymore|any more|after all|now))
  (can not|will not be able to|unable to) (make|attend|keep|come to) [it to] (my|our) [_] <visit>
bought: order|orders|subscription|membership|account|card|payment|transfer|transaction|charge|purchase|plan|contract|delivery|product|item
not_cancel: |
  (not|never|no (need|reason|wish)|without) [want|need|have|going|trying|looking|asking|mean] [you|me] [to] (cancel|cancelling|canceling)
  (cancel|cancelling|canceling) [<det>] [_] <bought>|<bought> [be|is|was] (cancel|cancelled)
drop: |
  never mind|forget (it|that|about it|this)|stop|quit|exit|abort|leave it|start (over|again)|scrap (it|that)
  [i] [have] changed my mind|do not bother|[i am] not interested [anymore]|i give up
  do not book another [one]|(i|we) will leave it|[i] (did|do) not (say|want to|ask to) book
  [i] do not (want|need) (a|the) (call|visit|class|meeting) $
  [i] do not (want|need) (to book|an appointment|a booking) [anything] [anymore|any more|now|after all]
reschedule: |
  reschedule|rescheduling|rescheduled|re schedule|rearrange|postpone
  (change|move|shift|switch|push|modify|amend|swap|bring|alter|delay|update) [back|forward] [the (date|time|day) (of|for|on)] (my|our|the|an) [_] [_] (appointment|booking|reservation|slot|session|visit|meeting)
  (move|push|shift) (my|our) [WHEN] SERVICE
  (change|move|switch) the (date|time|day) (i|we) (booked|reserved)
change_it: (change|move|push|switch|shift) (it|that|this|the (date|dates|time|day))|<reschedule>
book: |
  (<want> [to]|<may_i>|<will_you>|^ [<lead_in>]|please|let us|help me|like to|and) (book|schedule|reserve|rebook|arrange ... SERVICE|(get|be) booked)
  (make|arrange|get|set up|book|need|want|like|request|for|schedule) [me] (a|an|another) [_] [_] (appointment|booking|reservation)
  (<want>|<may_i> (get|have|do|come for)) [to (get|have)|getting] [<det>] ([_] [_]|[_] _ of) SERVICE
  <want> (appointment|booking) ($|please|for|on|WHEN)
  (<want> to|<may_i>) (come in|come by|pop in|get in|be seen|see (STAFF|a|the|someone|<titles>)|join [<det>] [WHEN] SERVICE)
  (fit|squeeze|book|pencil|get|slot) (me|us|him|her|my _) (in|WHEN)
  (sign me up|put me down|(get|put) [me|something] (on|in) the (schedule|diary|calendar|books))
  (<will_you>|<want> (someone|somebody|a _) to) (come|send (someone|somebody|a _ (out|round|over))|(take a look|look at|fix|sort) ... (WHEN|SERVICE)|get (someone|somebody) (out|round|over))
  (can|could) (someone|somebody) (look at|take a look|fix|repair)
  (<may_i> (get|have)|<want>|send) (someone|somebody) (out|round|over|WHEN|to (come|fix|look)|for ... SERVICE)
  ^ [<lead_in>] [an|new] (appointment|booking) [please|WHEN|for|on|with STAFF] $
  ^ [<lead_in>] [a|an] SERVICE please|(<will_you>|<may_i>) [also] add [on] [<det>] SERVICE
  (<want> to|<may_i>) (have|arrange|set up) a [quick|short] (chat|call|catch up) [sometime|on] WHEN
  (<want> to|<may_i>|let us) (arrange|set up|schedule|book) a [quick|short] (call|meeting|time|demo)|(get|have|like) a (call|meeting) with STAFF|(pick|choose) a (time|slot|day)
  (appointment|booking) [for|on] WHEN [please] $
  (i|we) (can|could|want to|would like to) (bring|drop) (it|her|him|the _|my _) [in|off|round|over] [on] WHEN
  (let us|i will|ill) (do|go with|go for|take|have) <det> [_] (<visit>|call|class|one)
  (<will_you>|<may_i>|<want>) ... ... (on|over) a [quick] call [WHEN] $
getting_in: (get|come) in (with|using|without|on|through|by) (a|an|my|our|the) [_] _ $
has_one: ^ [<lead_in>] (i|we) [already] (have|have got|got|had) (a|an|my) [_] (appointment|booking|reservation)
run_by_software: |
  report|reports|export|exports|import|backup|backups|sync|email|emails|message|messages|post|posts|newsletter|campaign
  payment|payments|transfer|invoice|invoices|reminder|reminders|task|tasks
not_book: <lost_track>|come in person|come [in] to (the|your) office|schedule [<det>] [_] <run_by_software>|<getting_in>|get in (touch|contact)|(not|never) [want|need|like|ready|trying|looking] [to|a|an] (book|appointment|SERVICE|RULED_OUT)|<has_one> [on|for|at] [WHEN] $|(get|have) my <bought>
not_finding_a_time: <has_one>
hints_at_book: <visit>|WHEN|STAFF|come|bring|seen|see|send|done|diary|schedule|place|consultation|(need|get) (a|an|my)
existing_booking: |
  existing|(my|our) [WHEN] (appointment|booking|reservation) (on|for|from) WHEN (to|$)|already (booked|have)
  (i|we) [have|had|am|are] [a _] (booked|reserved|scheduled)|(have|made|got) (a|an) [_] (appointment|booking|reservation)
complaint: had|was|were|came out|refund|complain|complaint|unhappy|disappointed|ruined|awful|terrible
looking_back: had|was|were|got|did|came|went|since|ago|booked|not|(my|our) (SERVICE|appointment|booking)
finding_a_time: |
  any chance [of|for|on] [<det>] (WHEN|<visit>)
  (any|have|got|your|what|which) [any|a|an] [free|open|available|WHEN] (availability|openings|opening $|slots|slot|appointments|spaces|spots|cancellations)
  (anything|something|space|room|time|times|slot|opening|spot|appointment) (free|available|open|left|going|[on|for|at] WHEN)
  (time|space|room|availability) for ... SERVICE|are you taking [any|new] (bookings|appointments)
  (is|are) (STAFF|you|WHEN|anyone|someone) [still] (free|available)|is STAFF (working|in|there|around) WHEN
  what [times] (do you have|have you got|is available|is free) ([on|for] WHEN|$)
  (when is|what is) [the|your] (next|first|earliest|soonest|WHEN) (available|appointment|slot|opening|$)
  (when|how (soon|fast|quickly)) (can|could) (i|you|someone|STAFF) (come|be here|be out|get (in|here|out|to (me|us)|an appointment|a [_] SERVICE)|see (me|you|STAFF|someone|the|a)|fit|be seen|do (it|my|a))
  ^ [<lead_in>] how soon $
  <may_i> (get|come) in with <det> [_] <provider>
  (can|could|would|will) STAFF [be able to] (do|see|take|fit)
  (<may_i>|<will_you>) (do|come|get|have|see me) [in] [on|at] WHEN
# About booking, cancelling or moving, without asking for any.
inquiry: |
  policy|policies|fee|fees|penalty|deadline|in advance|how much notice|what happens|what if|for free|free of charge
  (do|would|will|should) (i|we) (need|have) (to|a|an)
  how (do|can|does|to|would) [i|we|you|one] (book|booking|make (a|an)|schedule|get an)
  (book|cancel|reschedule) (online|by phone|over the phone|by email)
  (if|when|after|once|before) (i|we) [need to|have to|want to] (cancel|reschedule|move|book)
  (cancel|reschedule) ... if (i|we|needed|necessary|something)
  <may_i> (cancel|reschedule) [it|this|that] (later|afterwards|anytime|any time|at any|down the line|nearer|closer)
  how (late|early|far|many|much|long)|until when
  (confirm|verify|check) [on|that i have] (my|a) [_] (appointment|booking|reservation)
  (when|where|what time) [exactly] is (my|our)

# ---- Small talk
greeting: |
  (hi|hello|hey) [there|again|all|everyone|team|anyone|anybody]
  good (morning|afternoon|evening|day)|morning $
  how (are (you|things)|is it going|do you do) [doing] [today]|what is up
thanks: |
  (thanks|thank you|cheers|many thanks) [so much|very much|a lot|a million|again|anyway] [for [<det>|all your] _ [_]]
  [much|i|i really|really] (appreciate|appreciated) [it|that|your help|the help]
farewell: no need (for (anyone|anybody|them) to|to) (call|ring|contact) me [back]|bye|goodbye|bye bye|that is all [i need|i needed|for now]|that will be all|have a (good|nice|great|lovely) _
padding: oh|ah|well|and|so|ok|great|perfect|lovely|brilliant|cool|awesome|sweet|nice
opens_with_yes: ^ [oh|well|ah] (yes|yeah|sure $|correct|absolutely|definitely|of course)
second_thoughts: but|not|no|never|if|unless|maybe|wait|though|however|actually|instead|yeah right|might|perhaps
plain_no: no|nope|non|nein|negative
refusal: |
  ^ (non|nein) ($|merci|danke)|^ no gracias
  ^ [<lead_in>] (no|nope|negative) ($|thanks|thank you|no|not|i|he|she|we|they|all|none|nothing|it|that|this|sorry|please|way|actually|make|change|WHEN|on|at|do|can|the|let|wait $)
  (that|it|this|WHEN|that time) (is not|does not|will not|would not|is no) [really|quite|going to|the] (work|do|suit|good|right|correct|ok|it|true|fine|possible|what)
  (that|it|this) is (wrong|incorrect|false|a no)
  ^ (not (really|now|right now|yet|that|that one|quite|at all|true|correct|right|good|ok)|wrong|incorrect|false|(absolutely|definitely|certainly|of course) not) [thanks] $
  i (do not think so|think not|will pass|would rather not|can not (make|do) (it|that))
  do not (book|confirm|want (that|it|this))
  (none|neither) of (those|these|them)|^ (none|neither) [work|works] $
not_refusal: no (need to|problem|worries|preference|idea|rush|hurry)|^ no i (mean|am asking|was asking|asked)
skip: |
  skip|^ (pass|next|none|n a|nothing|not now|no|nope|no thanks|no thank you|not applicable|later|maybe later) [please|thanks] $
  (not have|have not got|no|without|not (take|send|upload|get)) [a|an|any|the] (photo|one $)
  (rather|prefer) not [to] [say] $|prefer not to|nothing (to add|else)|move on
leave_it: (leave|forget|skip|do without) (it|that|this|the photo|one)
no_photo: <skip>|<negation>|<leave_it>|unable|later|another time|i would but
frustrated: |
  useless|ridiculous|frustrating|frustrated|annoying|infuriating|pathetic|hopeless|unacceptable
  fuck (this|you|off)|(this|you) (is|are) [fucking] shit|bullshit|idiot|fed up|waste of [my] time|wasting my time|for (gods|goodness) sake
  (stupid|dumb|terrible|awful|rubbish|worst|damn) (bot|robot|machine|chat|chatbot|assistant|system|thing|service)
  (this|you) (is|are) [so|really|just] (stupid|dumb|a joke|terrible|awful|rubbish|not helping|not listening|no help|not helpful)
  how many times (do|must|have) i|you (do not|never) (understand|listen|get it)
  (going|round) in circles|i am [so|really|very|getting] (angry|annoyed|furious)|this sucks|you suck
# Frustration, unless the message goes on to ask for something.
swearing: wtf|ffs|ugh|argh|fuck|fucking|shit|dammit|i (already|just|have already) (told|said)
not_frustrated: it is [getting] [<very>] annoying|i am [<very>|a bit|pretty] (useless|hopeless)
correction: actually|instead|change|make (it|that)|i meant|rather|switch|swap

# ---- Details to change, when no new value comes with them
faulty: wrong|incorrect|not (right|correct)|misspelled|misspelt|(spelled|spelt) wrong|mistyped|old|a typo
other: |
  wrong|incorrect|different|another|other|typo in [my|the]|mistake in [my|the]|misspelled [my]|mistyped [my]
  (change|update|fix|edit|switch) [the|my|of]|correct (the|my)|not (my|the right)
wrong_service: <other> (service|treatment)|(service|treatment) is <faulty>
wrong_staff: |
  <other> <provider>
  (with|have|see|prefer) (someone|somebody) else|^ (someone|somebody) else
wrong_when: |
  (<other>|more) (day|days|date|dates|time|times|slot|slots|week|options)|(day|date|time) is <faulty>
  any others|(what|anything) else (have you|do you have|is (there|available|free)|available|free)
wrong_name: <other> name|name is <faulty>|(spelled|spelt) my name|my name wrong
wrong_email: <other> email|email [address] is <faulty>
wrong_phone: <other> (phone|number|mobile)|(phone|number|mobile) is <faulty>
wrong_address: <other> (address|postcode|zip|street)|(^|my|the) (address|postcode) is <faulty>
wrong_detail: <wrong_service>|<wrong_staff>|<wrong_when>|<wrong_name>|<wrong_email>|<wrong_phone>|<wrong_address>

# ---- Choosing
ruling_out: |
  (not|no|never|without|except|other than|rather than|instead of|apart from|besides|avoid|(anyone|anybody|anything|any _) but) [really] [want|need|like|to see|want to see] [with|for|by] [<det>] [<titles>] $
  (change|switch|swap) [it] from [<det>] $
# "The shower won't drain" rules nothing out.
a_fault: ((will|does|can|did|would|is|are) not|no) $
denial_then_but: <negation> ... but
but_a_denial: (but|though) [it is] not
wanting_none: (i|we) (do|did) not (want|need|ask for) [<det>] RULED_OUT
a_denial: ^ [it is] not (a|an) _ $
asking_for: (someone|somebody|a _|help|appointment|booking) (for|with|about) [<det>] $|(make|to|for) (it|that) [<det>] $
any_staff: |
  (anyone|anybody|whoever|whomever) ($|is|will|would|but|except|other|apart|works|please|really|you|has|can|available|free|WHEN|on|at)
  any (<provider>|of them)
  (not (mind|care|matter|fussed|bothered)) (who|which)
free_service: the free (one|call|consultation|session|class|visit|_ $)
cheapest: cheapest|cheaper|(least|less) expensive|(lowest|best) (price|rate)|(costs|charges) [the] (least|less)
either_staff: STAFF or [with] STAFF
not_any_staff: (talk|speak|chat|tell) [to|with] (anyone|anybody)
no_preference: |
  no preference|not (mind|care|matter|fussed|fussy|bothered|picky|have a preference)|any one|(first|next) available|whoever|surprise me|whatever you (think|like|suggest|recommend)|you (choose|pick|decide)|up to you|in particular|no (favourite|favourites|favorite|favorites)
  ^ (any|either|whichever|whatever) [one] [is fine|is ok|works|will do] [please] $
one_of_them: (the|that) [_] (<day_word>|morning|afternoon|evening|early|late) one|for one (too|as)
not_one_of_them: one (thirty|fifteen|forty|pm|am|oclock|o)
day_word: today|tomorrow|monday|tuesday|wednesday|thursday|friday|saturday|sunday|mon|tue|tues|wed|thu|thurs|fri|sat|sun
before_staff: (with|see|by|prefer|want|not|but|except|for|<titles>) $

# ---- Names
name_follows: |
  (my|the|^ [<lead_in>]|booking|and) [first|last|full|family] (name|surname) [is|should be|would be] [actually|spelled|spelt]
  name is|(under|in) the name [of]|(change|correct) (my|the) name to
  i am called|i go by|known as|(can|^|just|please|people|they|friends) call me|calls me
surname_follows: ^ [and] [my] (last name|surname|family name) [is]
name_may_follow: i am|this is|it is|under|put it under
full_name_may_follow: (reservation|booking|appointment|table|booked|book it) ... for
# A lower-case word that runs on, as in "i'm frwe on friday", is a slip and no name.
ends_an_introduction: ^ ($|and|here|i|my|can|could|EMAIL|PHONE)
name_came_before: ^ (here|speaking|is (my|the) name)
after_a_name: ^ (and|from|contact|please|thanks|thank|here|at|phone|email|mobile|number|my|i|on|EMAIL|PHONE)

# A number or an address after one of these is not the visitor's own.
someone_elses_email: (add|invite|include|cc|copy|copy in) [<det>] (colleague|coworker|boss|accountant|<relation>|her|him|them)|cc
not_someone_elses_email: instead|my email
someone_elses_number: tenant|lodger|neighbour|neighbor|housekeeper|caretaker|(call|ring|phone|text) (her|him|them)|(her|his|their) (number|phone|mobile)
not_someone_elses_number: (i am|we are) (the|a|your) _|my (number|phone|mobile)|mine

# ---- What surrounds an address
address_follows: |
  (^|my|the|our|new|home|wrong|job|and) (address|postcode|zip [code]) (is|to|should be|[it] is|it should be)|^ address
  (i|we) live (at|in|on)
elsewhere: (not|never|no longer|from|outside [of]) [live|living|based] [at|in|on|near] $
after_an_address: and|please|thanks|thank|cheers|if|but|which|it|i|we|for|on|at|is|not|instead
street_name: first|may|well|back|great|good|monday|friday|sunday
a_measure: pm|minutes|minute|mins|min|hours|hour|miles|mile

# ---- What was said about the time, and not read
# The time of something other than the visit.
another_time: |
  (^|<lead_in>|as|because|since) (i|we) (have|have got|got) [<det>] [_] <engagement> WHEN
  WHEN so (that|this|it) (works|suits|is (fine|ok|good|perfect)|(will|would|should) (work|do|be))
time_gone_by: (not|never) (been|seen|had|visited|filed|done|used|serviced|changed|cut|exercised) [(to|for) [<det>] _|<det> _|SERVICE|one|here|there|anyone] [in|for] [about|over] WHEN
not_another_time: (after|before) (that|then)
engagement: |
  appointment|meeting|class|lesson|lecture|shift|work|school|call|interview|exam|flight|train|dentist|doctor|pickup|run
  conflict|clash|plans|commitment|thing|something|funeral|delivery
unread_limit: |
  (after|before|until|till|between|during|except|unless|once|depends|depending) (my|the|a|i|we|you|he|she|it|on|they|our|his|her)
  (only|as long as|provided|yes|yeah|ok) if|as long as|but only|when (my|the|i|we|he|she)|same (time|day) as|(week|day) (after|before)

# ---- What overrules the example phrasings
not_yes: <second_thoughts>|wrong|false|^ (<wh>|<aux>) (<subject>|<aux>|it|that|this)
not_no: <not_refusal>|not (know|sure|mind) $
not_reschedule: (not|never) [want to|need to|to] (move|change|reschedule)
not_greeting: SERVICE|STAFF
not_thanks: no thanks to|thanks for nothing
