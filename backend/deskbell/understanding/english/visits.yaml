# Who is coming, what a visit is made of, and bookings already made. Model-written; see phrases.py.

headcount: one|two|three|four|five|six|seven|eight|nine|ten|1|2|3|4|5|6|7|8|9|10|11|12|15|20
relation: |
  son|daughter|child|kid|boy|girl|baby|toddler|wife|husband|partner|mum|mom|mother|dad|father|friend|sister|brother
  grandson|granddaughter|niece|nephew|girlfriend|boyfriend|colleague
with_children: (me|myself) and (my|our|the) <headcount> (kids|children|boys|girls|sons|daughters)
counted_party: |
  [for] [the] <headcount> of us|for <headcount> (people|person|adults)
# Only where there are classes: a pipe, too, can leak in two places.
counted_seats: |
  [for] <headcount> (seat|seats|place|places|spot|spots|spaces|mats|tickets|people|person|adults)
# "For 2" is more often a time.
counted_after_a_service: SERVICE [class] for (two|three|four) ($|please|on|this|next|tomorrow|tonight)
a_pair: |
  [for] (both of us|us both)|[for] (me|myself) and (a|my) <relation>|[for] (a|my) <relation> and (i|me|myself)
  (bring|bringing|with) a friend|plus one
another_seat: |
  (add (a|one|another)|one more|another|an extra) (seat|spot|place|person)
  (bring|bringing|add) (my|a) <relation> (too|as well|along)|(my|a) <relation> (wants to|would like to|is) (come|coming|join|joining) (too|as well)
one_fewer: |
  ((my|our) <relation>|one of (us|them)) ((can|will) not|is not|can no longer) [be] (come|coming|make it|join|joining) [anymore|any more|now|after all]
  (cancel|release) one of (the|our|my) [_] (seats|spots|places)|(drop|reduce) (it|that) to _ (seat|spot|place|person)
  one (fewer|less) (seat|spot|place|person)|one (seat|spot|place|person) (fewer|less)|(remove|drop|take|take off) (a|one) (seat|spot|place)
alone: (just|only) [for] (me|myself) [now] $|make it (just|only) (1|one) [seat|spot|person] $|(^|is) for (me|myself) [please] $|^ (me|myself) $
for_a_relation: (for|book|get|fit) (my|our) [other|little|eldest|youngest|older|younger] (<relation>|[<headcount>] (kids|children|boys|girls|sons|daughters|twins)) [called|named]|for (someone|somebody) else|(my|our) <relation> (have|get) one
their_names: (boys|girls|kids|children|twins|their names) are [called]|(his|her) name is|(he|she) is called
before_whom: (it is|this is|this one is|one|same|same again|another|and) for

waitlist: (waitlist|waitlisted|(wait|waiting|cancellation|standby) list)|(let me know|tell me|email me|notify me) (if|when) ... (opens up|frees up|comes up|cancels|(comes|becomes) (free|available))
not_waitlist: (not|no|off|leave) ... (waitlist|list)|how (does|do|long)|(do you (have|keep)|is there) a

adding: add|adding|also|as well|too $|too please|plus|both|on top|^ and [a|an] SERVICE|throw in
in_its_place: instead|rather
replacing: <correction>|(just|only) [want|need] [<det>] SERVICE
removing: (remove|drop|skip|lose|forget|cancel|take off|take out|leave out|scrap) [<det>] SERVICE|(take|leave) [<det>] SERVICE (off|out)
# Tells something about the thing, without asking for it.
about_a_service: SERVICE [also|still|always] (is|are|was|were|has|have|had|does|did|keeps|will not|can not)|(my|our|last) SERVICE|(after|before) (the|my|his|her) SERVICE
not_about_a_service: SERVICE is (fine|ok|better|what i|the one|all i)
follows_on: (straight|right|just|directly) (after|afterwards) ($|please|him|her|that|it|me|mine|(the|my|his|her) SERVICE)|back to back|one after (the other|another)
same_again: same|one WHEN|too $|as well|also|one for|another

own_booking: (my|our) [_] [_] (appointment|appointments|booking|bookings|reservation|visit|class|request|seat|seats)|<existing_booking>|cancel the (job|visit|appointment|booking|call)|the (call|appointment|booking|class) (anymore|any more)
lost_track: (have|got|made|booked) (a|an) <visit> ... (not (remember|sure|know)|forgot|forgotten) (when|what time|the (time|date|day))
asks_about_own_booking: |
  <lost_track>
  (when|what time|what day) [exactly] (is|was|are) (my|our) [next] (appointment|appointments|booking|bookings|reservation|visit|class|SERVICE) [again|please] $
  (when|what time|what day) (am i|are we) (booked|coming|due)|(when|what [time|day]) (did i|have i) (book|booked|say)|(when|what time|what day) (is|was) it again|(am i|are we) [still] booked
  (is|has|was) it [been] cancelled [now|then|yet] $
  (is|has|was) (my|our) (appointment|booking|request|visit) [been] [still] (confirmed|approved|accepted|booked|on) [yet] $
  (check|look up|remind me of|show [me]|forgot|forgotten) [on] [when] (my|our) (appointment|appointments|booking|bookings)|remind me when
that_booking: it|that|this|that one|(the|my|this|that|our) (appointment|booking|visit|request|class|seat|seats)
go_ahead: yes|yeah|ok|sure|correct|confirm|confirmed|go ahead|do it|please do|that is (right|correct)|i am sure|definitely|absolutely
cancel_it: |
  [i (want|would like) to] cancel <that_booking>|(yes|yeah|please|confirm) cancel|cancel please
move_it: (move|change|reschedule|push|shift) <that_booking>
moving: |
  <move_it>|(move|change|reschedule|push|shift) _ [_] (appointment|booking|visit|class)
  (can|could) (we|i|you) (do|come|make it) [on|at] WHEN $|(^|i|we) (can|will) not make (it|that|WHEN)
politeness: please|thanks|thank you|and|just|sorry
keep_it: keep <that_booking>|leave (it|that)|(do not|not) (want to cancel|cancel|move)
hesitating: maybe|perhaps|not sure|(let me|need to|have to|i will) (think|check|ask|see)|i do not know|^ (hm|hmm|um) $

# A sentence that speaks of an emergency without reporting one.
supposing: |
  (what|and) if|^ if|in case|in (a|an) emergency|(do|should|happens) [i|we] [do] if|(do|does) (you|anyone|someone) (do|offer|have|handle|cover|take|charge|deal|fix|repair|work)
  how much|what (counts|is an|is your)|is there (a|an)|emergency (fee|fees|rate|rates|price|prices|contact|number|hours)|last (year|winter|month)|years ago

# For whoever does the job.
note: |
  (tenant|lodger|neighbour|neighbor|caretaker) ... PHONE|(tenant|lodger) is (called|named) _|^ [the] (tenant|lodger) is (NAME|_ $)
  (call|ring|phone|text) (her|him|them) [on|at] PHONE|(her|his|their) (number|phone|mobile) is PHONE|will let (you|him|them) in
  (call|ring|phone|text) _ (when|before) (you|he|they) (are on|is on|arrive|set off|come|get here|leave)
  key is (under|in|with|behind)|(gate|door|entry|lockbox) code|(ring|press) (the bell|buzzer)|(use|come to) the (back|side) (door|gate)
